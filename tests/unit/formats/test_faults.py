import csv
import gzip
import io
import subprocess
import sys
import tarfile
import zipfile

import pandas as pd
import pytest

from kbgraph.errors import BadInput
from kbgraph.formats import limits, read_dataset

GOOD = "a\tr\tb\nb\tr\tc\n"
BAD_ROWS = {
    "a\tr": "the tail is missing",
    "a\t \tb": "the relation is missing",
    "a\0\tr\tb": "the head holds a NUL",
    "a\tr\t" + "é" * 4001: "the tail is over 8,000 bytes",
    "a\tDISCOVERED_FACT\tb": "DISCOVERED_FACT and REJECTED_FACT are kept",
    "a\tREJECTED_FACT\tb": "DISCOVERED_FACT and REJECTED_FACT are kept",
    "a\tr\tb\tc": "the row has over 3 cells",
}


@pytest.mark.parametrize("row", BAD_ROWS, ids=BAD_ROWS.values())
def test_a_bad_row_names_its_file_line_and_cause(save, row):
    with pytest.raises(BadInput, match=rf"facts.tsv, line 4: {BAD_ROWS[row]}.*--skip-bad"):
        read_dataset([save("facts.tsv", f"{GOOD}\n{row}\n")])


def test_skipped_rows_are_saved_and_the_rest_is_read(save, facts, tmp_path):
    path = save("facts.tsv", GOOD * 3 + "\n".join(BAD_ROWS))
    dataset = read_dataset([path], skip_bad=tmp_path / "bad.tsv")
    assert facts(dataset) == {("a", "r", "b"), ("b", "r", "c")}
    assert "Bad rows skipped: 7" in dataset.notes[-1]
    with (tmp_path / "bad.tsv").open(newline="", encoding="utf-8") as file:
        saved = list(csv.DictReader(file, delimiter="\t"))
    assert [row["line"] for row in saved] == list(map(str, range(7, 14)))
    assert (saved[0]["row"], saved[0]["cause"]) == ("a\tr", "the tail is missing")


def test_skipped_rows_cannot_overwrite_their_source(save):
    path = save("facts.tsv", GOOD)
    with pytest.raises(BadInput, match="would overwrite"):
        read_dataset([path], skip_bad=path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.tsv", "", "is empty"),
        ("two.tsv", "a\tb\nc\td\n", "line 1: a fact needs 3 cells"),
        ("quote.csv", 'a,r,b\na,r,"open\nb,r,c\n', "line 2: a quote"),
        ("above.tsv", "x\ty\tz\nhead\trelation\ttail\n" + GOOD, "line 1: a full row"),
        ("twice.csv", "head,relation,tail,Tail\na,r,b,c\n", "two columns"),
        ("browser.csv", "a.name,type(r),b.name\na,r,b\n", "--columns"),
        ("nodes.csv", ":ID,born:int\na,1.985\n", "line 2: born is not a plain int"),
        ("wide.tsv", GOOD + "\t" * 30_000, "line 3: the row has 30,001 cells"),
        ("cut.tsv.gz", gzip.compress(GOOD.encode())[:-9], "cannot be read"),
        ("not.parquet", GOOD, "cannot be read"),
        ("not.xlsx", GOOD, "cannot be read"),
        ("not.zip", GOOD, "cannot be read"),
        ("not.graphml", GOOD, "cannot be read"),
    ],
    ids=lambda value: str(value)[:14],
)
def test_an_unusable_file_is_refused(save, name, content, message):
    with pytest.raises(BadInput, match=f"{name}.*{message}"):
        read_dataset([save(name, content)])


def test_too_many_relations_are_refused():
    relations = [f"r{number}" for number in range(limits.RELATIONS + 1)]
    with pytest.raises(BadInput, match="60,001 relations"):
        read_dataset([pd.DataFrame({"head": "a", "relation": relations, "tail": "b"})])


def test_an_archive_writes_nothing_and_follows_no_link(save, facts, tmp_path):
    secret = save("secret.tsv", "x\ty\tz\n")
    with tarfile.open(tmp_path / "evil.tar", "w") as tar:
        member = tarfile.TarInfo(str(tmp_path / "escaped.tsv"))
        member.size = len(GOOD)
        tar.addfile(member, io.BytesIO(GOOD.encode()))
        link = tarfile.TarInfo(str(tmp_path / "link.tsv"))
        link.type, link.linkname = tarfile.SYMTYPE, str(secret)
        tar.addfile(link)
    assert facts(tmp_path / "evil.tar") == {("a", "r", "b"), ("b", "r", "c")}
    assert {path.name for path in tmp_path.iterdir()} == {"secret.tsv", "evil.tar"}


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_bombs_are_refused_under_a_cap_on_memory_and_time(save, tmp_path):
    rows = gzip.compress(b"a\tr\tb\n" * 2_000_000)
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("facts.tsv", bytes(110_000_000))
    paths = [save("bomb.tsv.gz", rows * 400), tmp_path / "bomb.zip", save("line.tsv", "a" * 10**7)]
    script = """if True:
        import resource, sys
        from kbgraph.errors import BadInput
        from kbgraph.formats import read_dataset
        resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
        for path in sys.argv[1:]:
            try: read_dataset([path])
            except BadInput as error: print(error)
    """
    command = [sys.executable, "-c", script, *paths]
    messages = subprocess.check_output(command, text=True, timeout=30).splitlines()
    assert ["unpacks to over" in message for message in messages] == [True, True, False]
    assert "line 1: the line is over 4,000,000 characters" in messages[2]
