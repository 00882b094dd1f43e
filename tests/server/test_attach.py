import json

import pytest

from kbgraph import BadInput, KnowledgeGraph
from kbgraph.formats import read_table

KEYS = ["--key", "Person.number", "--key", "Movie.title"]
FILMS = """
UNWIND range(0, 59) AS i
CREATE (p:Person {number: i, name: 'Person ' + i, born: date({year: 1900 + i}), pin: 'secret' + i})
MERGE (m:Movie {title: toString(i / 4)})
CREATE (p)-[:ACTED_IN {fee: 'secret'}]->(m), (p)-[:ACTED_IN]->(m)
CREATE (p)-[:HAS]->(:Account {iban: 'secret'})
WITH m, collect(p) AS cast
UNWIND cast AS a UNWIND cast AS b
WITH a, b WHERE a <> b AND (a.number + 3 * b.number) % 7 > 0
CREATE (a)-[:KNOWS]->(b), (a)-[:OWES]->(b)
"""


@pytest.fixture
def films(outside, write):
    write(FILMS)
    with KnowledgeGraph() as graph:
        yield graph


@pytest.fixture
def own(cli):
    return lambda *arguments, **options: cli(*arguments, graph=None, **options)


def test_with_no_key_it_suggests_some(films, own):
    shown = own("attach")
    assert "Try: kbgraph attach --key=Person.name --key=Movie.title\n" in shown
    assert "secret" not in shown
    assert films.status().attached == {}


def test_it_reads_only_what_it_was_told_to(films, own):
    shown = own("attach", *KEYS, "--literal", "Person.born", "--exclude", "OWES")
    assert (
        "Person: 60 entities, by number\n  named by  name\n  literals  born\n  not read  pin"
        in shown
    )
    assert ["HAS", "0", "60"] in [line.split() for line in shown.splitlines()]
    graph = films.workspace.snapshot()
    assert graph.relations.tolist() == ["ACTED_IN", "KNOWS"]
    assert graph.named(graph.rows).iloc[0].tolist() == (
        ["Person:0", "ACTED_IN", "Movie:0", "Person 0", "0"]
    )
    assert set(graph.literals["property"]) == {"born"}
    status = films.status()
    assert (status.entities, status.relations, status.facts) == (75, 2, len(graph))
    assert (graph.rows[:, 1] == 0).sum() == 60  # parallel edges count once


def test_with_one_label_an_id_is_the_key(films):
    films.attach("Person.number")
    assert films.facts().iloc[0][["head", "head_name"]].tolist() == ["0", "Person 0"]


def test_keys_that_cannot_serve(films, own, write):
    own("attach", "--key", "Person.nmber", fails="Nearest: 'Person.number'")
    own("attach", "--key", "Person.born", fails="not always text or an integer")
    own("attach", "--key", "Movie.title", fails="No edge joins")
    own("attach", *KEYS, "--literal", "Account.iban", fails="'Account' has no --key")
    own("attach", *KEYS, "--exclude", "OWED", fails="Nearest: 'OWES'")
    write("CREATE (:Person {name: 'Keyless'})")
    assert "1 with the key missing" in own("attach", *KEYS)
    write("CREATE (:Person {number: '7'})")
    own("attach", *KEYS, fails="more than one node has: 1, such as 'Person:7'")
    with pytest.raises(BadInput, match="Person:7"):
        films.facts()


def test_from_attach_to_detach(films, own, dump, write, tmp_path, lines):
    write("DROP CONSTRAINT kbgraph_meta IF EXISTS")
    before, schema = dump(), write("SHOW INDEXES YIELD name")
    own("attach", *KEYS, "--exclude", "OWES")
    own("train", "--model", "csri", "--relation", "KNOWS")
    own("discover", "--no-write", "--output", tmp_path / "found.tsv")
    assert (dump(), write("MATCH (n:KbgraphMeta) RETURN n")) == (before, [])
    own("load", tmp_path / "found.tsv", fails="is attached")
    own("remove", "Person:0", "ACTED_IN", "Movie:0", "--yes", fails="is attached")

    films.discover(min_score=0, yes=True)
    best = films.proposals()
    assert set(best["relation"]) == {"KNOWS"}
    assert "Person " in own("explain", *best.loc[0, ["head", "relation", "tail"]])
    own("accept", *best.loc[0, ["head_name", "relation", "tail_name"]])
    own("reject", *best.iloc[-1][["head", "relation", "tail"]])
    own("browse", "Person 1", "--no-open")
    own("export", tmp_path / "proposals.tsv")
    own("backup", tmp_path / "films.zip")
    printed = [own("audit", name, "--json") for name in films.audits()["audit"]]
    assert json.loads(own("audit", "best", "--json"))[0]["head"].startswith("Person:")
    files = [*tmp_path.iterdir(), *films.workspace.shelf.folder.iterdir()]
    assert not any(b"secret" in file.read_bytes() for file in files)
    assert not any("secret" in text for text in printed)

    judged, verdicts = dump(), films.verdicts()
    own("detach", fails="--yes")
    own("detach", "--yes", "--output", tmp_path / "verdicts.tsv")
    [accepted] = set(dump()) - set(before)
    assert "kbgraph_score" in accepted
    assert len(dump()) == len(before) + 1
    assert write("MATCH (n:KbgraphMeta|KbgraphRun) RETURN n") == []
    assert write("SHOW INDEXES YIELD name") == schema
    assert lines(read_table(tmp_path / "verdicts.tsv")) == lines(verdicts)
    assert (films.status().models, films.status().attached) == ([], {})

    own("restore", tmp_path / "films.zip", "--yes")
    assert dump() == judged


def test_the_audit_of_dates_reads_only_named_literals(films, write):
    write(
        "MATCH (a:Person), (b:Person) WHERE b.number = a.number + 30 CREATE (a)-[:TAUGHT]->(b)"
        " WITH a, b LIMIT 1 CREATE (b)-[:DISCOVERED_FACT {relation: 'TAUGHT', score: 0.5}]->(a)"
    )
    films.workspace.prepare_to_write("proposals", yes=True)
    films.attach("Person.number")
    assert films.audit("dates").empty
    films.attach("Person.number", literals="Person.born")
    assert films.audit("dates")["as_a_rule"].tolist() == ["the head is born first"]


@pytest.fixture
def judged(films):
    films.attach(["Person.number", "Movie.title"])
    films.reject(("Person:0", "ACTED_IN", "Movie:9"), yes=True)
    return films


def test_a_verdict_that_cannot_be_saved_is_not_lost(judged, own, dump, tmp_path):
    before = dump()
    for name in ("verdicts.nt", "verdicts.nt.gz", "verdicts.graphml"):
        own("detach", "--yes", "--output", tmp_path / name, fails="cannot hold verdicts")
    judged.attach("Person.number")
    own("detach", "--yes", fails="1 rejected facts cannot be saved")
    own("backup", tmp_path / "films.zip", fails="cannot be saved")
    own("export", tmp_path / "verdicts.tsv", "--verdicts", fails="cannot be saved")
    assert (dump(), list(tmp_path.iterdir())) == (before, [])


def test_another_machine_knows_that_the_graph_is_attached(judged, own, dump, monkeypatch, tmp_path):
    before = dump()
    monkeypatch.setenv("KBGRAPH_HOME", str(tmp_path))
    (file := tmp_path / "facts.tsv").write_text("a\tr\tb\n")
    own("load", file, "--yes", fails="is attached")
    own("remove", "--file", file, "--yes", fails="is attached")
    own("detach", "--yes", fails="cannot be saved")
    assert json.loads(own("status", "--json"))["facts"] == 0
    assert dump() == before


def test_a_refused_restore_keeps_the_mapping(judged, own, tmp_path):
    judged.backup(file := tmp_path / "films.zip")
    judged.attach("Person.name")
    own("restore", file, fails="attached as it was then, by Person.number, Movie.title")
    assert judged.status().attached == {"Person": "name"}


def test_a_restore_takes_no_name_for_an_id(judged, own, write, tmp_path):
    judged.backup(file := tmp_path / "films.zip")
    write("MATCH (p:Person {number: 0}) DETACH DELETE p")
    write("MATCH (p:Person {number: 1}) SET p.name = 'Person:0'")
    assert "0 proposals, 0 verdicts" in own("restore", file, "--yes")
    assert judged.status().rejections == 0
