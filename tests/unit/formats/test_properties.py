"""Generated input: facts survive every format, and no bytes get past the readers as a crash."""

import os
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kbgraph.errors import KbgraphError
from kbgraph.formats import read_dataset, read_ids, write_table
from kbgraph.formats.guard import guarded, unguarded

quick = settings(
    max_examples=int(os.environ.get("KBGRAPH_EXAMPLES", "20")),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)


def soup(pieces, **sizes):
    return st.lists(st.sampled_from(pieces), **sizes).map("".join)


AWKWARD = [*"\"'\t\n,;|\\ =-+@#<>&%_:.5aé\xa0\ufeff", "nan", "007", "http://x/", "kbgraph:/"]
PLAIN = st.text(st.characters(codec="utf-8", exclude_categories=["Cc", "Cn"]), min_size=1)
IDS = (soup(AWKWARD, min_size=1, max_size=5) | PLAIN).filter(str.strip)
FORMATS = ["tsv", "csv", "jsonl", "parquet", "nt", "graphml"]


@pytest.mark.parametrize(("suffix", "header"), [*((f, True) for f in FORMATS), ("tsv", False)])
@quick
@given(st.sets(st.tuples(IDS, IDS, IDS), min_size=1, max_size=6))
def test_any_facts_survive_writing_and_reading(tmp_path, facts, suffix, header, written):
    frame = pd.DataFrame(sorted(written), columns=["head", "relation", "tail"])
    write_table(frame, tmp_path / f"facts.{suffix}", header=header)
    columns = None if header else "head,relation,tail"
    assert facts(tmp_path / f"facts.{suffix}", columns=columns) == written


@quick
@given(st.lists(soup([*"'=-5a \t\r\n\x1c\x85\u2003"], max_size=5), min_size=30))
def test_guarding_is_reversible_and_leaves_no_formula(texts):
    cells = guarded(pd.Series(texts, dtype="str"))
    assert unguarded(cells).tolist() == texts
    assert not any(cell.strip().startswith("=") and len(cell) > 1 for cell in cells)


PIECES = [
    *'\t\t\n\n,,;"\r\0 #é\\',
    *["a", "b", "id", "name", "head", "relation", "tail", "1,5", "1.234", "1/2/2003", "-0383"],
    *["head,relation,tail\n", "a\tr\tb\n", ":START_ID", ":END_ID", ":ID(x)", "x:int[]"],
    *["<a:b>", "<hasChild>", " .\n", '"x"@en', "^^xsd:date", "_:b", '{"s":', "}", "[", "null"],
]
READERS = {
    "table": lambda path: read_dataset([path], skip_bad=path.with_name("bad.csv")),
    "names": lambda path: read_dataset([], names=path),
    "literals": lambda path: read_dataset([], literals=path),
    "ids": read_ids,
    "dump": lambda path: read_dataset([path], recipe="yago-people"),
}


@pytest.mark.parametrize("reader", READERS)
@quick
@given(soup(PIECES, max_size=25) | st.binary(), st.sampled_from(["txt", "csv", "jsonl", "nt"]))
def test_any_bytes_are_read_or_refused_with_a_message(save, reader, content, suffix):
    with suppress(KbgraphError):
        READERS[reader](save(f"fuzz.{suffix}", content))
