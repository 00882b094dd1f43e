import json

import pandas as pd
import pytest

from kbgraph import BadInput, NotFound
from kbgraph.models.ffd import FFD
from kbgraph.triples import COLUMNS

PROPOSALS = """
MATCH (h)-[p:DISCOVERED_FACT]->(t)
RETURN h.id AS head, p.relation AS relation, t.id AS tail,
       p.score AS score, p.model AS model, p.run AS run
"""


def as_set(frame, columns=COLUMNS):
    return set(map(tuple, frame[columns].to_numpy()))


def test_the_graph_the_file_and_the_frame_agree(trained, parts, tmp_path, monkeypatch):
    monkeypatch.setattr(FFD, "heads_a_batch", 100)
    found = trained.discover(top=3, output=tmp_path / "out.tsv")
    written = pd.read_csv(tmp_path / "out.tsv", sep="\t")
    stored = trained.query(PROPOSALS)
    scored = [*COLUMNS, "score"]
    assert list(written)[:4] == scored
    assert as_set(found, scored) == as_set(written, scored) == as_set(stored, scored)
    assert len(stored) == len(found) == 3 * trained.status().entities
    assert found["score"].between(0, 1).all()
    assert found["score"].is_monotonic_decreasing
    assert not as_set(found) & as_set(parts["train"])
    assert set(stored["model"]) == {"ffd"}
    assert trained.discover(top=3, keep=7, write=False).equals(found.head(7))
    assert trained.status().facts == len(parts["train"])


def test_a_run_replaces_only_what_it_was_asked_about(trained):
    trained.discover(["person/1", "person/2"], top=30)
    before = trained.query(PROPOSALS)
    relation = before.query("head == 'person/1'")["relation"].iloc[0]
    again = trained.discover("person/1", relations=relation, top=1)
    asked = (before["head"] == "person/1") & (before["relation"] == relation)
    after = trained.query(PROPOSALS)
    assert again.attrs["replaced"] == asked.sum()
    assert as_set(after[after["run"] == before["run"][0]]) == as_set(before[~asked])
    assert as_set(after[after["run"] != before["run"][0]]) == as_set(again)


def test_a_rejected_fact_is_never_proposed_again(trained, write):
    best = trained.discover("person/1", top=1, write=False)
    write(
        "MATCH (h {id: $head}), (t {id: $tail})"
        " CREATE (h)-[:REJECTED_FACT {relation: $relation}]->(t)",
        **best.iloc[0][COLUMNS],
    )
    assert not as_set(best) & as_set(trained.discover("person/1", top=100))


def test_a_fact_loaded_during_a_run_is_not_written_as_a_proposal(trained, monkeypatch):
    best = trained.discover("person/1", top=1, write=False)
    stale = trained.workspace.snapshot()
    trained.load(best[COLUMNS])
    monkeypatch.setattr(trained.workspace, "snapshot", lambda: stale)
    assert trained.discover("person/1", top=2).attrs["written"] == 1
    assert not as_set(best) & as_set(trained.query(PROPOSALS))


def test_the_graph_may_change_after_training(trained, write, facts):
    before = trained.discover("person/1", top=5, write=False)
    gone = before["tail"][0]
    write("MATCH (e:Entity {id: $id}) DETACH DELETE e", id=gone)
    trained.load(facts("a-newcomer admires person/1"))
    after = trained.discover()
    assert gone not in {*after["head"], *after["tail"]}
    assert as_set(before[before["tail"] != gone]) & as_set(after)
    with pytest.raises(BadInput, match="Train again"):
        trained.discover(relations="admires")


def test_heads_go_by_id_or_name(trained, cli):
    names = {"person/1": "Only One", "person/2": "Twin", "person/3": "Twin", "person/4": "person/1"}
    trained.load(names=pd.DataFrame(names.items(), columns=["id", "name"]))
    assert set(trained.discover(["Only One", "person/1"])["head"]) == {"person/1"}
    shown = cli("discover", "--head", "Only One")
    assert shown.count("Only One ") >= 10
    assert shown.endswith("Model ffd: 10 proposals for 1 head, 10 written, 10 replaced.\n")
    cli("discover", "--head", "Twin", fails="person/2, person/3")
    cli("discover", "--head", "Only Oen", fails="Nearest: 'Only One'")
    cli("discover", "--relation", "spuose", fails="Nearest: 'spouse'")
    cli("discover", "--model", "fdd", fails="Nearest: 'ffd'")


def test_evaluate_counts_what_discover_proposes(trained, parts, cli, tmp_path):
    test = parts["test"]
    test.to_csv(tmp_path / "test.tsv", sep="\t", header=False, index=False)
    measures = json.loads(cli("evaluate", tmp_path / "test.tsv", "--json"))
    assert trained.status().proposals == 0
    found = trained.discover(test["head"], top=50, write=False)
    assert measures["recall"] == round(len(as_set(found) & as_set(test)) / len(test), 4)
    assert measures["recall"] > 0.5
    with pytest.raises(BadInput, match="The graph holds 5 of the 5 test facts"):
        trained.evaluate(parts["train"].head(5))


def test_status_lists_models_and_counts(trained, cli):
    trained.discover("person/1")
    status = json.loads(cli("status", "--json"))
    assert (status["proposals"], status["unfinished"]) == (10, [])
    assert [card["name"] for card in status["models"]] == ["ffd"]


def test_before_there_is_a_graph_or_a_model(graph, cli, facts):
    cli("discover", fails="is empty. Add facts with `kbgraph load FILE`")
    graph.load(facts("a r b"))
    with pytest.raises(NotFound, match="Run `kbgraph train` first"):
        graph.discover()


def test_split_writes_files_and_overwrites_none(trained, cli, tmp_path):
    cli("split", tmp_path)
    lines = [
        len((tmp_path / f"{part}.tsv").read_text().splitlines())
        for part in ("train", "valid", "test")
    ]
    assert sum(lines) == trained.status().facts
    assert min(lines) > 0
    cli("split", tmp_path, fails="exists already")
