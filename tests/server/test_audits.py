import json

import pandas as pd
import pytest

from kbgraph.store.audits import audits

PEOPLE = 12


@pytest.fixture(scope="module")
def line_of_descent(empty, facts):
    """p0 is the parent of p1, and so on. Each p has a spouse s, and all were born in one town."""
    known = ["town in land", "city in land", "hermit owns hut"]
    for i in range(PEOPLE):
        known += [f"p{i} spouse s{i}", f"s{i} spouse p{i}", f"p{i + 1} parent p{i}"]
        known += [f"p{i} born_in town", f"p{i} likes tea", f"p{i} likes jam", f"s{i} likes jam"]
    years = [(f"{kind}{i}", "born", 1700 + 25 * i) for kind in "ps" for i in range(PEOPLE)]
    years[0] = ("p0", "born", "1700-05-01")
    graph = empty()
    graph.load(facts(*known), literals=pd.DataFrame(years, columns=["id", "property", "value"]))
    return graph


@pytest.fixture
def graph(line_of_descent, write):
    write("MATCH ()-[e]->() WHERE e.relation IS NOT NULL OR e.kbgraph_score > 0 DELETE e")
    return line_of_descent


@pytest.mark.parametrize(
    ("audit", "clean", "planted"),
    [
        ("second-value", ["s0 born_in city", "s0 likes tea"], "p0 born_in city"),
        ("rival-values", ["s0 born_in town 0.9", "s1 born_in city"], "s0 born_in city 0.4"),
        ("both-ways", ["s1 parent s0 0.9", "s3 spouse s4", "s4 spouse s3"], "s0 parent s1"),
        ("unusual-kind", ["s0 born_in city", "s1 parent s0"], "s2 born_in p3"),
        ("unusual-kind", ["s0 likes tea"], "city spouse p0"),
        ("cycles", ["p5 parent p2", "s0 spouse p1"], "p2 parent p5"),
        ("dates", ["s5 parent p4", "s0 spouse p1", "s0 likes p9"], "s4 parent p5"),
        ("dates", ["p0 spouse s2"], "p0 spouse s9"),
        ("unsupported", ["s0 parent p7"], "hermit likes tea"),
    ],
)
def test_a_planted_violation_is_found_and_nothing_else(
    graph, propose, lines, audit, clean, planted
):
    propose(*clean)
    assert graph.audit(audit).empty
    propose(planted)
    assert lines(graph.audit(audit)) == [" ".join(planted.split()[:3])]


def test_popular_tails(graph, propose):
    propose(*(f"s{i} born_in town" for i in range(PEOPLE)))
    assert graph.audit("popular-tails").empty
    propose(*(f"s{i} born_in city" for i in range(PEOPLE)))
    assert graph.audit("popular-tails").to_numpy().tolist() == [["born_in", "city", 12, 0, "city"]]


def test_the_summaries(graph, propose):
    assert all(graph.audit(name).empty for name in ("best", "bands", "acceptance"))
    propose("s0 likes tea 1", "s1 likes tea 0.8", "s2 likes tea 0.79", "s3 born_in town 0.1")
    assert graph.audit("best")["head"].tolist() == ["s0", "s1", "s2", "s3"]
    assert graph.audit("bands").to_numpy().tolist() == [
        ["ffd", "likes", 3, 2, 1, 0, 0, 0],
        ["ffd", "born_in", 1, 0, 0, 0, 0, 1],
    ]
    graph.accept(graph.proposals().assign(verdict=["yes", "no", "yes", ""]))
    assert graph.audit("acceptance").to_numpy().tolist() == [
        ["ffd", "0.8-1.0", 1, 1, 0.5],
        ["ffd", "0.6-0.8", 1, 0, 1.0],
    ]
    runs = graph.audit("runs")
    assert dict(runs.dropna(subset="command")[["command", "written"]].to_numpy()) == {
        "accept": 3,
        "load": 3 + 7 * PEOPLE,
    }
    assert runs.set_index("id")["open"]["run-1"] == 1


def test_the_best_include_proposals_that_name_no_model(graph, propose, lines):
    propose("s0 likes tea", model=None)
    propose("s1 likes tea")
    assert lines(graph.audit("best")) == ["s0 likes tea", "s1 likes tea"]


def test_the_rows_come_as_a_table_json_or_a_file_to_reject(graph, propose, cli, tmp_path):
    assert cli("audit", "second-value") == "Nothing found.\n"
    propose("p0 born_in city 0.12345")
    assert cli("audit", "second-value").splitlines()[-1].split() == (
        ["p0", "born_in", "city", "0.123", "ffd", "town"]
    )
    assert json.loads(cli("audit", "second-value", "--json"))[0]["score"] == 0.12345
    cli("audit", "second-value", "--output", file := tmp_path / "doubtful.tsv")
    assert cli("audit", "second-value", "--tsv") == file.read_text()
    assert cli("reject", "--file", file) == "0 accepted, 1 rejected.\n"
    cli("audit", "secnod-value", fails="Nearest: 'second-value'")


def test_a_users_own_audit_is_listed_and_cannot_write(graph, cli, home, tmp_path):
    (home / "audits").mkdir(exist_ok=True)
    mine = home / "audits/huts.cypher"
    mine.write_text("// Who owns what.\nMATCH (owner)-[:owns]->() RETURN owner;\n")
    try:
        assert {"audit": "huts", "summary": "Who owns what."} in json.loads(cli("audit", "--json"))
        assert graph.audit("huts").to_dict("list") == {
            "owner": ["hermit"],
            "owner_name": ["hermit"],
        }
    finally:
        mine.unlink()
    (wipe := tmp_path / "wipe.cypher").write_text("MATCH (n) DETACH DELETE n")
    cli("audit", wipe, fails="only reads")


def test_each_audit_has_a_summary_a_limit_and_no_parameter():
    for audit in audits():
        assert audit.summary.endswith(".")
        assert "LIMIT" in audit.cypher.splitlines()[-1]
        assert "$" not in audit.cypher
