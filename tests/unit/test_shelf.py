import numpy as np
import pytest
import torch

from kbgraph import BadInput
from kbgraph.models import kinds, saving, shelf
from kbgraph.models.settings import Settings
from kbgraph.models.workshop import Workshop

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def graph(snapshot):
    return snapshot(
        *(f"e{i} {r} e{i % n}" for i in range(40) for r, n in [("r", 3), ("s", 6)] if i % 7 != n)
    )


@pytest.fixture(scope="module")
def quick(graph):
    return kinds.model_class("svd", specialist=False).train(graph, Settings("svd"), Workshop(CPU))


def everything(model, graph):
    found = model.answerer(graph, np.ones(2, bool), 5)(np.arange(40))
    return found.rows.tolist(), found.scores.tolist()


@pytest.mark.parametrize("kind", kinds.GENERAL)
def test_a_model_repeats_from_checkpoints_and_survives_saving(graph, kind, tmp_path):
    settings = Settings(kind, seed=3)
    model = kinds.model_class(kind, specialist=False).train(
        graph, settings, Workshop(CPU, tmp_path / "a", patience=0)
    )
    for stage in sorted(tmp_path.glob("a/*"))[1::2]:  # these are made again, from the same seed
        stage.unlink()
    again = type(model).train(graph, settings, Workshop(CPU, tmp_path / "a", patience=0))
    models = shelf.Shelf(tmp_path)
    models.save(kind, settings, graph, again)
    saved = models.open(models.choose(None), CPU)
    assert everything(saved.model, graph) == everything(model, graph) != ([], [])
    rows, scores = everything(model, graph)
    assert model.score(graph, np.array(rows[0]))[0] == pytest.approx(scores[0], rel=0.05)
    assert saved.card.settings == settings
    assert saved.entities.equals(graph.entities)


def test_the_latest_is_the_default(graph, quick, tmp_path):
    models = shelf.Shelf(tmp_path)
    for name in "bca":
        models.save(name, Settings(), graph, quick)
    assert models.choose(None).name == "a"


def test_a_failed_save_keeps_the_old_model(graph, quick, tmp_path, monkeypatch):
    def half_written(tensors, path, metadata):
        path.write_bytes(b"half")
        raise OSError("No space left on device")

    models = shelf.Shelf(tmp_path)
    card = models.save("m", Settings(), graph, quick)
    monkeypatch.setattr(saving, "save_file", half_written)
    with pytest.raises(OSError, match="No space"):
        models.save("m", Settings(seed=1), graph, quick)
    assert models.cards() == [card]
    assert len(list(tmp_path.iterdir())) == 1


def test_a_newer_or_broken_file_is_refused(graph, quick, tmp_path, monkeypatch):
    models = shelf.Shelf(tmp_path)
    with monkeypatch.context() as future:
        future.setattr(shelf, "FORMAT", 99)
        models.save("m", Settings(), graph, quick)
    with pytest.raises(BadInput, match="Upgrade kbgraph"):
        models.choose("m")
    (tmp_path / "m.safetensors").write_bytes(b"\x80\x04 a pickle")
    with pytest.raises(BadInput, match="not a whole kbgraph model"):
        models.choose("m")


def test_rules_that_would_lead_compiled_code_astray_are_refused(graph, quick, tmp_path):
    models = shelf.Shelf(tmp_path)
    rules = quick.path_rules(graph, 0)
    rules.bounds[-1] += 1000
    contents = {"model": quick, "rules": rules, "entities": [], "relations": []}
    saving.save(tmp_path / "m.safetensors", contents, {})
    with pytest.raises(BadInput, match="not a whole kbgraph model"):
        models.open(shelf.Card("m", Settings("svd"), 0, ""), CPU)


@pytest.mark.parametrize(
    "options",
    [
        {"embedding": "complex"},
        {"feedback": False},
        {"prior": 0.1},
        {"kind": "ffd", "effort": "quick"},
    ],
)
def test_an_option_that_a_model_would_ignore_is_refused(options):
    with pytest.raises(BadInput, match="applies only to --model"):
        Settings(**options)


def test_relations_that_look_alike_get_different_model_names():
    names = [
        shelf.default_name(Settings("pra", r)) for r in ("spouse", "Spouse", "/spouse", "配偶")
    ]
    assert names[0] == "pra-spouse"
    assert len({name.lower() for name in names}) == 4
