from datetime import date

import openpyxl
import pandas as pd
import pytest

from kbgraph.errors import BadInput
from kbgraph.formats import read_dataset, read_ids


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_is_read_from_the_sheets_that_have_a_header(tmp_path, facts):
    rows = [["Family"], [], [None, "Head", "Relation", "Tail"], [None, "007 ", "knows", 42]]
    dataset = read_dataset([workbook(tmp_path / "f.xlsx", about=[["Notes"]], data=rows)])
    assert facts(dataset) == {("007", "knows", "42")}
    assert "sheet 'about' has no known header" in dataset.notes[0]


def test_a_workbook_names_its_bad_row(tmp_path):
    path = workbook(tmp_path / "f.xlsx", data=[[], ["a", "r", "b"], ["a", None, "b"]])
    with pytest.raises(BadInput, match="sheet 'data', row 3: the relation is missing"):
        read_dataset([path])


def test_a_workbook_of_literals_or_ids(tmp_path, literals):
    path = workbook(tmp_path / "l.xlsx", data=[["id", "born", "m"], [7, date(1912, 6, 23), 1.755]])
    expected = {("7", "born", "1912-06-23"), ("7", "m", 1.755)}
    assert literals(read_dataset([], literals=path)) == expected
    assert read_ids(workbook(tmp_path / "h.xlsx", data=[[7], ["ID"]])) == ["7", "ID"]


def test_json_numbers_are_ids_as_written_and_keys_come_in_any_order(save, facts):
    path = save(
        "f.jsonl", '{"s": 1e5, "p": "r", "o": 1.50}\n\n{"o": "b", "x": 1, "p": "r", "s": "a"}'
    )
    assert facts(path) == {("1e5", "r", "1.50"), ("a", "r", "b")}


@pytest.mark.parametrize(
    "line", ['{"s": "a", "p"', "[1, 2, 3]", '{"s": "a", "p": "r", "o": ["b"]}', '{"s": "\\ud800"}']
)
def test_a_bad_json_line(save, line):
    with pytest.raises(BadInput, match="line 2"):
        read_dataset([save("f.jsonl", '{"s": "a", "p": "r", "o": "b"}\n' + line)])


def test_long_integers_beside_a_gap_are_not_rounded(tmp_path, facts):
    heads = pd.array([2**60 + 1, None], "Int64")
    frame = pd.DataFrame({"source": heads, "type": "r", "target": pd.Categorical(["b", "c"])})
    frame.to_parquet(tmp_path / "f.parquet")
    for source in (frame, tmp_path / "f.parquet"):
        assert facts(source, skip_bad=tmp_path / "bad.tsv") == {(str(2**60 + 1), "r", "b")}


def test_a_frame_without_column_names(facts):
    assert facts(pd.DataFrame([("a", "r", 1), ("b", "r", 2)])) == {("a", "r", "1"), ("b", "r", "2")}
