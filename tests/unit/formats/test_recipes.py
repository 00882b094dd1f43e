import re
import shutil
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from threading import Thread

import msgspec
import pytest

from kbgraph.errors import BadInput, NotFound
from kbgraph.formats import read_dataset, recipe_names
from kbgraph.formats.recipes import Recipe


@pytest.fixture
def site(tmp_path, monkeypatch):
    """The address of a local web server for the folder `www`."""
    monkeypatch.setenv("KBGRAPH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "www")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def mirrored(site, monkeypatch):
    """Point a built-in recipe at the local server, behind two mirrors that fail."""

    def mirrored(name):
        recipe = Recipe.named(name)
        urls = {f: [f"{site}/gone", f"{site}/", f"{site}/{f}"] for f in recipe.downloads}
        if len(urls) > 1:  # a page in place of an archive is found out, but not in place of text
            urls = {file: [mirrors[0], mirrors[2]] for file, mirrors in urls.items()}
        local = msgspec.structs.replace(recipe, downloads=urls)
        monkeypatch.setattr(Recipe, "named", lambda _: local)

    return mirrored


@pytest.mark.parametrize("name", recipe_names())
def test_every_built_in_recipe_is_valid(name):
    recipe = Recipe.named(name)
    assert recipe.description and (recipe.downloads or recipe.dump)


def test_an_archive_is_downloaded_once_from_the_mirror_that_works(save, facts, mirrored, tmp_path):
    save("set/test.txt", "b\tr\tc\r\n")
    folder = save("set/train.txt", "a\tr\tb\r\n").parent
    shutil.make_archive(tmp_path / "www/FB15k-237", "gztar", folder)
    mirrored("fb15k-237")
    assert facts("fb15k-237") == {("a", "r", "b")}
    shutil.rmtree(tmp_path / "www")
    assert facts("fb15k-237", split="test") == {("b", "r", "c")}


def test_a_wrong_checksum_is_refused_and_not_kept(save, mirrored, tmp_path):
    folder = save("set/FB15k/freebase_mtr100_mte100-train.txt", "a\tr\tb\n").parent
    shutil.make_archive(tmp_path / "www/fb15k", "gztar", folder.parent)
    mirrored("fb15k")
    with pytest.raises(NotFound, match=r"404.*wrong checksum.*--recipe fb15k"):
        read_dataset(["fb15k"])
    assert not list((tmp_path / "cache").rglob("*.gz"))


def test_fb13_is_downloaded_file_by_file(save, facts, mirrored):
    save("www/entity2id.txt", "2\na\t0\nb\t1\n")
    save("www/relation2id.txt", "1\nspouse\t0\n")
    for split in ("train", "valid", "test"):
        save(f"www/{split}2id.txt", "1\n1 0 0\n")
    mirrored("fb13")
    dataset = read_dataset([], recipe="fb13")
    assert (facts(dataset), dataset.links) == ({("b", "spouse", "a")}, ("spouse",))


def test_a_recipe_of_ones_own_derives_capped_relations(save, facts):
    recipe = """
        columns = "head,tail,relation"
        links = ["colleague"]
        derived = [{ relation = "colleague", sharing = ["works_at"], cap = 2 }]
    """
    path = save(
        "f.csv", "".join(f"{p},{at},works_at\n" for p, at in ["aX", "bX", "cY", "dY", "eY"])
    )
    dataset = read_dataset([path], recipe=save("mine.toml", recipe))
    colleagues = {fact for fact in facts(dataset) if fact[1] == "colleague"}
    assert colleagues == {("a", "colleague", "b"), ("b", "colleague", "a")}
    assert dataset.links == ("colleague",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("link = []", "unknown field `link`"),
        ("links = 'a'", "links"),
        ("links = [", "not a recipe"),
        ("[[derived]]\nrelation = 'x'", "Give either"),
        ("[dump]\nrewrite = ['(', '']", "not a pattern"),
    ],
)
def test_a_faulty_recipe_is_explained(save, content, message):
    with pytest.raises(BadInput, match=message):
        read_dataset([save("f.tsv", "a\tr\tb")], recipe=save("mine.toml", content))


def test_a_recipe_that_is_unknown_or_needs_files():
    with pytest.raises(NotFound, match="Nearest: 'yago-people'"):
        read_dataset(["x.tsv"], recipe="yago")
    with pytest.raises(BadInput, match="--recipe yago-people"):
        read_dataset(["yago-people"])


def test_the_recipe_in_the_manual(save, facts):
    manual = (Path(__file__).parents[3] / "docs/recipes.md").read_text("utf-8")
    recipe = save("staff.toml", manual.split("```toml")[1].split("```")[0])
    statements = ["a membership m", "b membership n", "m inTeam t", "n inTeam t"]
    dump = "".join(re.sub(r"\w+", r"<http://example.org/\g<0>>", s) + " .\n" for s in statements)
    assert facts(save("staff.nt", dump), recipe=recipe) == {
        *[("a", "team", "t"), ("b", "team", "t")],
        *[("a", "teammate", "b"), ("b", "teammate", "a")],
    }
