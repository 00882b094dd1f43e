import io
import sys

import pytest

from kbgraph.errors import BadInput, NotFound
from kbgraph.formats import read_dataset, read_facts, read_ids, read_table, text

FACTS = {("Zoë", "knows", "Smith, J"), ("007", "knows", "Zoë")}
CLEAN = "Zoë\tknows\tSmith, J\n007\tknows\tZoë\n"
SAVED_AS = {
    "clean": CLEAN,
    "no last newline": CLEAN[:-1],
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "semicolons": CLEAN.replace("\t", ";"),
    "commas": 'Zoë,knows,"Smith, J"\n007,knows,Zoë\n',
    "spaces around cells": ' Zoë , knows, "Smith, J"\n007\xa0,knows ,Zoë \n',
    "quoted by a spreadsheet": 'Zoë\tknows\t"Smith, J"\n007\tknows\tZoë\n',
    "all quoted": '"Zoë"\t"knows"\t"Smith, J"\n"007"\t"knows"\t"Zoë"\n',
    "empty rows": "\n" + CLEAN.replace("\n", "\n\t\t\n\n"),
    "empty columns": "\tZoë\tknows\tSmith, J\t\n\t007\tknows\tZoë\t\n",
    "header": "Subject\tPREDICATE\tobject\n" + CLEAN,
    "header twice": "head\trelation\ttail\n" + CLEAN + "head\trelation\ttail\n" + CLEAN,
    "other order": "Target;note;Source;Type\nSmith, J;x;Zoë;knows\nZoë;;007;knows\n",
    "a source of facts": "from;to;type;source\nZoë;Smith, J;knows;web\n007;Zoë;knows;web\n",
    "title": "People, as of May\n\nhead\trelation\ttail\n" + CLEAN,
    "comment": "# exported today\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace("\t", ";"),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_gives_the_same_facts_however_it_was_saved(save, facts, way):
    assert facts(save("facts.csv", SAVED_AS[way])) == FACTS


def test_ids_stay_as_typed(save, facts):
    ids = ["nan", "NA", "null", "007", "1e5", "-5", "a\\tb", "'night", "9" * 40, "x" * 8000]
    path = save("facts.tsv", "".join(f"{id_}\tNone\t{id_}\n" for id_ in ids))
    assert facts(path) == {(id_, "None", id_) for id_ in ids}


@pytest.mark.parametrize("ids", [['"eu"', "5'9\""], ['"Heroes"_(song)', '"a, b"'], ['"open', "x"]])
def test_quotes_in_plain_tsv_belong_to_the_id(save, facts, ids):
    path = save("facts.tsv", "".join(f"a\tr\t{id_}\n" for id_ in ids))
    assert facts(path) == {("a", "r", id_) for id_ in ids}


def test_duplicates_are_counted_and_stored_once(save):
    dataset = read_dataset([save("a.tsv", CLEAN), save("b.tsv", CLEAN)])
    assert (dataset.rows, len(dataset.facts)) == (4, 2)


def test_blocks_keep_their_encoding_and_line_numbers(save, facts, monkeypatch):
    monkeypatch.setattr(text, "BLOCK", 16)
    content = "a\tr\tb\r\n" * 20 + "é\tr\tb\r\n"
    assert facts(save("late.tsv", content.encode("cp1252"))) == {("a", "r", "b"), ("é", "r", "b")}
    with pytest.raises(BadInput, match="line 22: the tail is missing"):
        facts(save("bad.tsv", content + "a\tr\r\n"))


def test_another_encoding_is_taken_from_the_option(save, facts):
    path = save("facts.tsv", "a\tr\tb\nŁódź\tin\tPolska\n".encode("cp1250"))
    assert ("Łódź", "in", "Polska") in facts(path, encoding="cp1250")
    with pytest.raises(BadInput, match=r"line 2: .* not utf-8 .* --encoding"):
        facts(path, encoding="utf-8")
    with pytest.raises(BadInput, match="no encoding"):
        facts(path, encoding="klingon")


def test_a_relation_in_the_third_column_needs_the_option(save, facts):
    path = save("train.txt", "a\tb\tknows\nb\tc\tknows\nc\ta\tlikes\n")
    with pytest.raises(BadInput, match="--columns head,tail,relation"):
        facts(path)
    assert ("c", "likes", "a") in facts(path, columns="head,tail,relation")


def test_unknown_header_names_need_the_option(save, facts):
    path = save("facts.csv", "head,link,tail\na,r,b\n")
    with pytest.raises(BadInput, match=r"is the relation.*--columns"):
        facts(path)
    assert facts(path, columns="tail,link,head") == {("b", "r", "a")}


def test_a_first_row_that_may_be_a_header_is_pointed_out(save):
    dataset = read_dataset([save("facts.csv", "who,how,whom\na,r,b\nb,r,c\n")])
    assert "--columns who,how,whom" in dataset.notes[0]


def test_the_layout_says_how_a_file_was_understood(save):
    path = save("facts.csv", SAVED_AS["other order"].encode("cp1252"))
    assert read_dataset([path]).layout == [
        f"{path}: cp1252 text, semicolons, a header; head = Source, relation = Type, tail = Target"
    ]


@pytest.mark.parametrize(
    "content", [CLEAN, '{"head": "Zoë", "relation": "knows", "tail": "Smith, J"}']
)
def test_standard_input(monkeypatch, facts, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert ("Zoë", "knows", "Smith, J") in facts("-")


def test_a_missing_file(tmp_path):
    with pytest.raises(NotFound, match="no file"):
        read_dataset([tmp_path / "none.tsv"])


@pytest.mark.parametrize("content", ["a, b\r\n\r\nc;d\r\n007", '"a, b"\nc;d\n007\n'])
def test_an_id_is_a_whole_line(save, content):
    assert read_ids(save("heads.txt", content)) == ["a, b", "c;d", "007"]


def test_a_table_keeps_its_further_columns_and_line_numbers(save):
    path = save("v.csv", 'Verdict,head,relation,tail\nyes,"a\nb",r,c\n\n,007,r,d\n')
    assert read_table(path).to_dict("index") == {
        2: {"head": "a\nb", "relation": "r", "tail": "c", "verdict": "yes"},
        5: {"head": "007", "relation": "r", "tail": "d", "verdict": ""},
    }


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("Zo\xeb\tr\tZoe\u0308\n", "look alike were kept apart: 1"),
        ('a\tr\t"open\nb\tr\t12"\n', "line 1: a quoted cell runs over several lines"),
        ("Zoë\tr\tb".encode("cp1252"), "read as Windows-1252"),
    ],
)
def test_a_doubtful_reading_is_pointed_out(save, content, note):
    assert note in read_dataset([save("facts.tsv", content)]).notes[0]


@pytest.mark.parametrize("ids", ["ID WA", "id de", "head arm", "arm head leg"])
@pytest.mark.parametrize("line", ["{}\n", "{}\tIts name\n"])
def test_an_id_that_looks_like_a_header_is_an_id(save, ids, line):
    assert read_ids(save("heads.txt", "".join(map(line.format, ids.split())))) == ids.split()


@pytest.mark.parametrize("content", ["Name\tID\nAnn\ta\n", "head\trelation\ttail\na\tr\tb\n"])
def test_ids_from_a_column_of_a_table(save, content):
    assert read_ids(save("heads.tsv", content)) == ["a"]


def test_an_empty_list_of_ids_is_refused(save):
    with pytest.raises(BadInput, match="one id a line"):
        read_ids(save("heads.txt", "\n"))


def test_a_first_id_may_look_like_a_comment(save, facts):
    assert len(facts(save("facts.tsv", "# 1\tr\tb\nb\tr\tc\n"))) == 2


@pytest.mark.parametrize("read", [read_facts, read_table, read_ids])
def test_every_reader_reports_its_notes(save, caplog, read):
    caplog.set_level("INFO", "kbgraph")
    read(save("rows.tsv", "Zoë\tr\tb".encode("cp1252")))
    assert "read as Windows-1252" in caplog.text
    assert "--" not in caplog.text


@pytest.mark.parametrize("read", [read_facts, read_table])
@pytest.mark.parametrize(
    "content",
    [
        b"a\tb\tr\nb\tc\tr\nc\ta\tr\n",
        b"head\tlink\ttail\na\tr\tb\n",
        b"a\tr\t\x81\n",
        b"a\tr\tb\nb\tr\tc\nc\tr\n",
        "a,r\n".encode("utf-16-le"),
    ],
)
def test_only_load_is_told_of_its_options(save, read, content):
    with pytest.raises(BadInput, match="--"):
        read_dataset([path := save("rows.tsv", content)])
    with pytest.raises(BadInput) as error:
        read(path)
    assert "--" not in str(error.value)
