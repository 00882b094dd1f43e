import csv

import pandas as pd
import pytest

from kbgraph import BadInput, NeedsConsent, NotFound
from kbgraph.triples import COLUMNS


@pytest.fixture
def family(graph, facts, propose):
    """`spouse` is symmetric, `parent` and `child` are inverse, and `father` is half of `parent`."""
    known = ["ada likes tea", "bob likes tea", "cy likes tea"]
    for i in range(5):
        known += [f"m{i} spouse f{i}", f"f{i} spouse m{i}", f"k{i} father f{i}"]
        known += [line for p in "mf" for line in (f"k{i} parent {p}{i}", f"{p}{i} child k{i}")]
    names = pd.DataFrame({"id": ["ada", "bob", "cy"], "name": ["Ada L", "Twin", "Twin"]})
    graph.load(facts(*known), names=names)
    propose("ada spouse bob 0.9", "bob spouse ada 0.8", "cy parent ada 0.7", "cy father bob 0.3")
    return graph


def rejected(graph):
    snapshot = graph.workspace.snapshot()
    return sorted(map(" ".join, snapshot.decode(snapshot.rejected).to_numpy()))


def test_an_accepted_fact_is_known_and_remembers_its_proposal(family, cli, lines):
    assert cli("accept", "Ada L", "spouse", "bob") == "1 accepted, 0 rejected.\n"
    [fact] = family.query("MATCH ({id: 'ada'})-[f:spouse]->({id: 'bob'}) RETURN f")["f"]
    assert (fact["kbgraph_score"], fact["kbgraph_run"]) == (0.9, "run-1")
    assert fact["kbgraph_decided_at"].year > 2000
    assert "ada spouse bob" in lines(family.facts())
    assert lines(family.proposals()) == ["bob spouse ada", "cy father bob", "cy parent ada"]
    assert cli("accept", "ada", "spouse", "bob") == "0 accepted, 0 rejected, 1 unchanged.\n"


@pytest.mark.parametrize(
    ("fact", "negatives"),
    [
        ("ada spouse bob", ["ada spouse bob", "bob spouse ada"]),
        ("cy parent ada", ["ada child cy", "cy parent ada"]),
        ("cy father bob", ["cy father bob"]),  # she may still be his child
    ],
)
def test_a_rejection_takes_its_mirror_along_and_so_does_its_undo(family, dump, fact, negatives):
    before = dump()
    family.reject(tuple(fact.split()))
    assert rejected(family) == negatives
    family.undo(tuple(negatives[0].split()))
    assert dump() == before


def test_undo_goes_back_one_command_at_a_time(family, cli, dump):
    states = []
    for command in ["accept cy father bob", "reject ada spouse bob", "accept --head cy -y"]:
        states.append(dump())
        cli(*command.split())
    while states:
        cli("undo")
        assert dump() == states.pop()
    cli("undo", fails="no verdict to undo")


def test_an_undo_never_removes_a_loaded_fact(family, cli, facts, lines):
    family.accept(("ada", "spouse", "bob"))
    family.reject(("cy", "father", "bob"))
    family.load(facts("ada spouse bob", "cy father bob"))
    assert rejected(family) == []
    assert cli("undo", "ada", "spouse", "bob") == "0 undone, 1 kept as loaded facts.\n"
    cli("undo", "cy", "father", "bob")
    cli("undo", "ada", "likes", "tea", fails="no verdict to undo")
    assert {"ada spouse bob", "cy father bob", "ada likes tea"} <= set(lines(family.facts()))
    assert lines(family.proposals()) == ["bob spouse ada", "cy parent ada"]


def test_slips_change_nothing(family, cli, dump):
    family.reject(("cy", "father", "bob"))
    before = dump()
    cli("accept", fails="either a fact, or a file, or filters")
    cli("accept", "ada", "spouse", fails="HEAD RELATION TAIL")
    cli("accept", "ada", "spouse", "bob", "--min-score", 0.1, fails="either a fact")
    cli("accept", "ada", "spouse", "Twin", fails="one id of: bob, cy")
    cli("accept", "Ada K", "spouse", "bob", fails="Nearest: 'Ada L'")
    cli("accept", "ada", "spuose", "bob", "--yes", fails="Nearest: 'spouse'")
    cli("accept", "ada", "DISCOVERED_FACT", "bob", "--yes", fails="no relation")
    cli("accept", "ada", "parent", "cy", fails="not an open proposal")
    cli("accept", "cy", "father", "bob", fails="`kbgraph undo` it first")
    cli("reject", "ada", "likes", "tea", fails="is a known fact")
    cli("reject", "--relation", "spuose", fails="Nearest: 'spouse'")
    cli("reject", "--min-score", 80, fails="between 0 and 1")
    assert dump() == before


def test_filters_count_ask_and_keep_to_one_model(family, propose, lines):
    with pytest.raises(NeedsConsent, match="accept 3 proposals"):
        family.accept(min_score=0.7)
    propose("m0 likes tea 0.99", model="svd")
    with pytest.raises(BadInput, match="--model with one of: ffd, svd"):
        family.accept(min_score=0.7, yes=True)
    assert family.accept(min_score=0.85, relations="spouse", yes=True).accepted == 1
    assert family.accept(relations="child").accepted == 0
    assert family.reject(max_score=0.3, model="ffd", yes=True).rejected == 1
    assert lines(family.proposals()) == ["bob spouse ada", "cy parent ada", "m0 likes tea"]


def fill(path, *verdicts):
    """Do what a spreadsheet does: read cells, change one column, save."""
    with path.open(newline="") as file:
        header, *rows = csv.reader(file)
    for row, verdict in zip(rows, verdicts, strict=True):
        row[header.index("verdict")] = verdict
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file).writerows([header, *rows])
    return rows


def test_a_filled_spreadsheet(family, cli, tmp_path, lines):
    cli("export", sheet := tmp_path / "check.csv")
    assert cli("accept", "--file", sheet) == "0 accepted, 0 rejected, 4 skipped.\n"
    fill(sheet, "yes", "", "maybe", "no")
    cli("accept", "--file", sheet, fails="Line 4: the verdict is 'maybe'")
    assert family.verdicts().empty
    fill(sheet, "Yes", "no", "", "NO")
    assert cli("accept", "--file", sheet) == "1 accepted, 2 rejected, 1 skipped.\n"
    assert cli("accept", "--file", sheet) == "0 accepted, 0 rejected, 3 unchanged, 1 skipped.\n"
    assert rejected(family) == ["bob spouse ada", "cy father bob"]
    assert lines(family.proposals()) == ["cy parent ada"]


def test_a_file_cannot_say_the_opposite_of_what_it_means(family, facts):
    rows = facts("ada spouse bob", "cy father bob")
    with pytest.raises(BadInput, match="Rename it `verdict`"):
        family.accept(rows.assign(decision=["yes", "no"]))
    with pytest.raises(BadInput, match="Keep one row"):
        family.accept(rows.iloc[[0, 0]].assign(verdict=["yes", "no"]))
    family.reject(rows.assign(verdict=["yes", "no"]))
    assert family.verdicts()[["head", "verdict"]].to_numpy().tolist() == [["cy", "no"]]


def test_a_verdict_may_come_after_its_proposal_has_gone(family, facts, lines):
    family.clear(yes=True)
    assert family.accept(facts("ada spouse bob"), yes=True).accepted == 1
    family.undo()
    assert family.proposals().empty
    assert "ada spouse bob" not in lines(family.facts())


def test_formulas_stay_text_through_a_spreadsheet(graph, write, cli, tmp_path):
    fact = ["=cmd|' /C calc'!A0", "+r`]", "@SUM(1,2) "]
    graph.load(pd.DataFrame([[fact[2], fact[1], fact[0]]], columns=COLUMNS))
    write("MATCH (t)-[r]->(h) CREATE (h)-[:DISCOVERED_FACT {relation: type(r), score: 0.5}]->(t)")
    cli("export", sheet := tmp_path / "check.csv")
    [row] = fill(sheet, "yes")
    assert not any(cell.startswith(("=", "+", "@")) for cell in row)
    cli("accept", "--file", sheet)
    assert fact in graph.facts()[COLUMNS].to_numpy().tolist()


@pytest.mark.parametrize("suffix", ["tsv", "csv", "jsonl", "parquet", "nt", "graphml"])
def test_every_export_reads_back(family, cli, tmp_path, lines, suffix):
    family.reject(("cy", "parent", "ada"))
    for what in ("proposals", "facts"):
        cli("export", file := tmp_path / f"{what}.{suffix}", f"--{what}")
        assert lines(family.read(file).facts.frame()) == lines(getattr(family, what)()) != []
    if suffix in {"nt", "graphml"}:
        cli("accept", "--file", file, fails="not a table")
        cli("export", file, "--verdicts", fails="cannot hold verdicts")
    else:
        cli("export", file, "--verdicts")
        cli("load", file, fails="the verdict is no")
        assert cli("accept", "--file", file) == "0 accepted, 0 rejected, 2 unchanged.\n"


@pytest.mark.parametrize(
    ("header", "marks", "refusal"),
    [
        ("", ["yes", "no"], "'column 4' looks like verdicts"),
        ("head,relation,tail,ok", ["y", "N"], "'ok' looks like verdicts"),
        ("head,relation,tail,ok", ["1", "0"], "'ok' looks like verdicts"),
        ("head,relation,tail,ok", ["TRUE", "FALSE"], "'ok' looks like verdicts"),
        ("head,relation,tail,,score", ["x,0.9", ",0.3"], "'column 4' looks like verdicts"),
        ("head,relation,tail,verdict,Verdict", ["yes,yes", "yes,no"], "two columns named"),
        ("head,relation,tail,stimmt", ["ja", "nein"], "all 2 rows, whatever 'stimmt' says"),
    ],
)
def test_marks_in_another_column_are_not_overlooked(family, cli, tmp_path, header, marks, refusal):
    file = tmp_path / "checked.csv"
    file.write_text(f"{header}\nada,spouse,bob,{marks[0]}\nbob,spouse,ada,{marks[1]}\n")
    cli("accept", "--file", file, fails=refusal)
    assert family.verdicts().empty


def test_review_takes_a_fact_and_its_mirror_as_one(family, cli, lines):
    shown = cli("review", input="y?snq")
    assert "1 of 4\n  0.900  Ada L (ada)  spouse  Twin (bob)\n  0.800  Twin (bob)  spouse" in shown
    assert "because of a hunch" in shown
    assert shown.endswith("No more proposals.\n1 accepted, 1 rejected, 1 skipped.\n")
    assert lines(family.verdicts().query("verdict == 'yes'")) == [
        "ada spouse bob",
        "bob spouse ada",
    ]
    assert lines(family.proposals()) == ["cy parent ada"]


def test_review_explains_on_a_key(trained, cli):
    best = trained.discover("person/1", top=1).iloc[0]
    shown = cli("review", input="eq")
    assert f"because {best['because']}" in shown
    assert "\n".join(trained.explain(*best[COLUMNS]).lines()) in shown


def test_review_can_step_back(family, cli):
    shown = cli("review", input="uyun")
    assert shown.count("1 of 4") == 2
    assert shown.endswith("0 accepted, 1 rejected, 0 skipped.\n")
    assert rejected(family) == ["ada spouse bob", "bob spouse ada"]


def test_clear_keeps_verdicts(family, cli):
    family.reject(("cy", "father", "bob"))
    cli("clear", fails="delete 3 open proposals")
    assert cli("clear", "--relation", "spouse", "--yes") == "Deleted 2 proposals.\n"
    assert cli("clear", "--yes") == "Deleted 1 proposals.\n"
    assert rejected(family) == ["cy father bob"]


def test_clear_goes_on_until_no_batch_is_left(family, monkeypatch):
    monkeypatch.setattr("kbgraph.store.claims.DELETED_AT_ONCE", 1)
    others = family.proposals().query("relation != 'spouse'")
    assert family.clear(relations="spouse", yes=True) == 2
    assert family.proposals().equals(others.reset_index(drop=True))


def test_remove_takes_back_a_wrong_load(family, cli, dump, tmp_path):
    before = dump()
    (wrong := tmp_path / "wrong.tsv").write_text("ada\tlikes\tjunk\nada\thates\ttea\n")
    cli("load", wrong)
    cli("remove", "--file", wrong, fails="delete 2 of the 2 facts")
    assert cli("remove", "--file", wrong, "--yes") == "Deleted 2 facts and 1 entities.\n"
    assert dump() == before
    with pytest.raises(NotFound, match="holds no such fact"):
        family.remove(("ada", "spouse", "bob"), yes=True)


def test_proposals_keep_their_order_across_batches(graph, facts, propose, monkeypatch):
    monkeypatch.setattr("kbgraph.store.claims.EDGES_A_QUERY", 2)
    graph.load(facts(*(f"h{i} likes tea" for i in range(7)), "h0 likes jam"))
    propose(*(f"h{i} likes jam 0.{i}" for i in range(1, 7)))
    assert graph.proposals()["head"].tolist() == [f"h{i}" for i in range(6, 0, -1)]
