import json
import zipfile
from pathlib import Path

import pytest

from kbgraph.triples import COLUMNS

SAVED = Path(__file__).parent / "saved"


@pytest.fixture
def saved(graph, write):
    write((SAVED / "graph-1.cypher").read_text())
    return graph


def test_a_graph_of_format_1_opens(saved, lines):
    status = saved.status()
    assert (status.facts, status.proposals, status.rejections) == (3, 1, 2)
    assert status.unfinished == ["load more.tsv (run r2)"]
    assert saved.verdicts()["verdict"].tolist() == ["yes", "yes", "no", "no"]
    saved.undo()
    saved.undo()
    assert lines(saved.proposals()) == ["bob spouse 007", "cy parent bob", "cy spouse bob"]
    assert lines(saved.facts()) == ["007 spouse bob", "cy parent 007"]


def test_a_backup_of_format_1_gives_that_graph(saved, empty, dump):
    expected = dump()
    graph = empty()
    graph.restore(SAVED / "backup-1.zip")
    assert dump() == expected
    assert graph.workspace.snapshot().database.noted_links() == ["spouse"]


def test_a_backup_carries_facts_verdicts_and_models(
    trained, empty, cli, dump, small_world, tmp_path
):
    graph, facts = trained, trained.facts()
    graph.load(literals=small_world.literals)
    found = graph.discover(facts["head"].unique()[:20])[COLUMNS]
    graph.accept(found[:5])
    graph.reject(found[-5:])
    before, next_ones = dump(), graph.discover("person/1", write=False)
    cli("backup", file := tmp_path / "all.zip")
    empty()
    assert cli("restore", file).startswith(f"Restored {len(facts):,} facts")
    assert dump() == before
    assert graph.discover("person/1", write=False).equals(next_ones)
    cli("restore", file, fails="--yes")
    assert cli("restore", file, "--yes") == "Restored 0 facts, 0 proposals, 0 verdicts, 1 models.\n"
    assert dump() == before


def test_a_restore_keeps_later_verdicts(saved, dump):
    saved.reject(("cy", "parent", "bob"))
    before = dump()
    saved.restore(SAVED / "backup-1.zip", yes=True)
    assert dump() == before


def changed_backup(path, **members):
    with zipfile.ZipFile(SAVED / "backup-1.zip") as old, zipfile.ZipFile(path, "w") as new:
        for name, data in ({name: old.read(name) for name in old.namelist()} | members).items():
            new.writestr(name, data)
    return path


def test_a_bad_backup_changes_nothing(graph, cli, dump, tmp_path):
    file = tmp_path / "bad.zip"
    file.write_bytes((SAVED / "backup-1.zip").read_bytes()[:-30])
    cli("restore", file, fails="not a whole kbgraph backup")
    changed_backup(file, **{"kbgraph.json": json.dumps({"format": 2})})
    cli("restore", file, fails="Upgrade kbgraph")
    changed_backup(file, **{"models/m.safetensors": "junk"})
    cli("restore", file, fails="not a whole kbgraph")
    assert dump() == []


def test_a_backup_cannot_write_outside_its_folder(graph, tmp_path):
    target = tmp_path / "escaped"
    graph.restore(changed_backup(tmp_path / "odd.zip", **{f"{'../' * 20}{target}": "x"}))
    assert not target.exists()
