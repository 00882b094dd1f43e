import shutil

import pytest
from xopen import xopen

from kbgraph.errors import BadInput, NotFound
from kbgraph.formats import read_dataset, read_facts

TRAIN, TEST = ("a b", "r", "007"), ("007", "s", "a b")
LAYOUTS = {
    "plain": {"x-train.txt": "a b\tr\t007\r\n", "x-test.txt": "007\ts\ta b\r\n", "README": "Hello"},
    "OpenKE": {
        "entity2id.txt": "2\r\na b\t1\r\n007\t0\r\n",
        "relation2id.txt": "2\nr\t0\ns\t1\n",
        "train2id.txt": "1\n1 0 0\n",
        "test2id.txt": "1\n0 1 1\n",
        "test2id_all.txt": "1\n3 0 1 1\n",
    },
    "LibKGE": {
        "entity_ids.del": "0\t007\n1\ta b\n",
        "relation_ids.del": "0\tr\n1\ts\n",
        "train.del": "1\t0\t0\n",
        "test.del": "0\t1\t1\n",
        "train_sample.del": "1\t1\t1\n",
    },
}


@pytest.fixture
def folder(save):
    return lambda files: [save(f"in/set/{name}", files[name]) for name in files][0].parent  # noqa: RUF015


@pytest.mark.parametrize("packing", [None, "zip", "gztar", "bztar"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_benchmark_gives_its_train_split_and_says_so(folder, facts, tmp_path, layout, packing):
    source = folder(LAYOUTS[layout])
    source = shutil.make_archive(tmp_path / "set", packing, source.parent) if packing else source
    dataset = read_dataset([source])
    assert facts(dataset) == {TRAIN}
    assert "Only the train split" in dataset.notes[0]
    assert facts(source, split="all") == {TRAIN, TEST}
    assert read_facts(source).frame().to_numpy().tolist() == [list(TEST)]


def test_a_missing_split(folder):
    with pytest.raises(NotFound, match="no split 'valid'"):
        read_dataset([folder(LAYOUTS["plain"])], split="valid")


@pytest.mark.parametrize(
    ("content", "message"),
    [("2\n1 0 0\n", "announces 2 rows and holds 1"), ("1\n1 9 0\n", "line 2: the tail's number")],
)
def test_damaged_numbers_are_refused(folder, content, message):
    with pytest.raises(BadInput, match=message):
        read_dataset([folder(LAYOUTS["OpenKE"] | {"train2id.txt": content})])


def test_numbers_are_not_loaded_without_their_maps(folder):
    with pytest.raises(BadInput, match="Name the folder"):
        read_dataset([folder(LAYOUTS["LibKGE"]) / "train.del"])


def test_any_other_folder_is_read_whole_with_its_names(folder, facts):
    files = {"a.csv": "a,r,b", "b.tsv": "b\tr\tc", "names.tsv": "a\tAnn", "._a.csv": "\0"}
    dataset = read_dataset([folder(files | {"old/c.tsv": "x\ty\tz"})])
    assert facts(dataset) == {("a", "r", "b"), ("b", "r", "c")}
    assert dataset.names.to_dict() == {"a": "Ann"}
    assert "c.tsv" in dataset.notes[0]


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_compressed_files(tmp_path, facts, suffix):
    with xopen(tmp_path / f"facts.tsv.{suffix}", "w") as file:
        file.write("\t".join(TRAIN))
    assert facts(tmp_path / f"facts.tsv.{suffix}") == {TRAIN}
