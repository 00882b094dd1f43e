import csv
import json

import numpy as np
import pandas as pd
import pytest

from kbgraph.errors import BadInput, NotFound
from kbgraph.formats import read_facts, read_table, table_writer, write_table, writers

COLUMNS = ["head", "relation", "tail"]


def frame(*ids, **further):
    return pd.DataFrame({"head": ids, "relation": "r", "tail": "t", **further})


@pytest.mark.parametrize(("suffix", "delimiter"), [("tsv", "\t"), ("csv", ",")])
def test_formulas_are_guarded_and_ordinary_ids_are_not(tmp_path, suffix, delimiter):
    formulas, plain = ["=1+1", "+a", "-2+3", "@x", "'=y"], ["-5", "/m/0x", "'night", '"eu"', "-"]
    write_table(frame(*formulas, *plain), path := tmp_path / f"out.{suffix}")
    with path.open(newline="") as file:
        heads = [row["head"] for row in csv.DictReader(file, delimiter=delimiter)]
    assert heads == ["'" + formula for formula in formulas] + plain
    assert read_table(path)["head"].tolist() == formulas + plain


def test_a_split_is_written_for_programs_that_cut_at_tabs(tmp_path):
    write_table(frame('"Heroes"_(song)', "a, b"), tmp_path / "test.tsv", header=False)
    assert (tmp_path / "test.tsv").read_text() == '"Heroes"_(song)\tr\tt\na, b\tr\tt\n'


@pytest.mark.parametrize("suffix", ["tsv", "csv.gz", "jsonl.zst", "parquet", "tsv.bz2"])
@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_streamed_scores_keep_their_order(tmp_path, suffix, kind):
    scores = np.array([np.nextafter(kind(0.5), kind(1)), 0.5, 1e-30], kind)
    with table_writer(tmp_path / f"out.{suffix}") as write:
        write(pd.DataFrame(columns=[*COLUMNS, "score", "name"]))
        write(frame("a", score=scores[:1], name=None))
        write(frame("b", "c", score=scores[1:], name="N"))
    table = read_table(tmp_path / f"out.{suffix}")
    assert table["score"].astype(float).astype(kind).tolist() == scores.tolist()
    assert table["name"].tolist() == ["", "N", "N"]


@pytest.mark.parametrize("suffix", ["tsv", "csv", "jsonl", "parquet", "nt", "graphml"])
def test_an_empty_table_reads_back_empty(tmp_path, suffix):
    write_table(pd.DataFrame(columns=[*COLUMNS, "score"]), path := tmp_path / f"out.{suffix}")
    assert len(read_facts(path)) == 0
    assert suffix != "tsv" or path.read_text() == "head\trelation\ttail\tscore\n"


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("suffix", writers.WRITERS)
def test_a_table_written_in_slices_is_whole(tmp_path, monkeypatch, suffix, header):
    monkeypatch.setattr(writers, "ROWS_AT_ONCE", 2)
    write_table(table := frame(*"abcde"), path := tmp_path / f"out{suffix}", header=header)
    assert read_facts(path).frame().to_numpy().tolist() == table.to_numpy().tolist()


def test_json_lines_hold_numbers_and_nulls(tmp_path):
    write_table(frame("é", score=0.25, rank=np.nan), tmp_path / "out.jsonl")
    record = json.loads((tmp_path / "out.jsonl").read_bytes())
    assert record == {"head": "é", "relation": "r", "tail": "t", "score": 0.25, "rank": None}


def test_a_failure_leaves_the_old_file(save):
    path = save("out.graphml", "old")
    with pytest.raises(BadInput, match="GraphML cannot hold"), table_writer(path) as write:
        write(frame("a"))
        write(frame("bell\a"))
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


@pytest.mark.parametrize(("name", "error"), [("out.doc", BadInput), ("none/out.tsv", NotFound)])
def test_a_bad_path_fails_before_any_work(tmp_path, name, error):
    with pytest.raises(error), table_writer(tmp_path / name):
        pytest.fail("the block ran")
