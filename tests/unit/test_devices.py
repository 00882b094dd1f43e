import numpy as np
import pytest
import torch

from kbgraph import BadInput
from kbgraph.evaluation import protocols
from kbgraph.evaluation.trial import measure
from kbgraph.evidence.hardware import choose_device
from kbgraph.models import kinds, shelf
from kbgraph.models.settings import Settings
from kbgraph.models.workshop import Workshop
from kbgraph.snapshot import Snapshot

GPU = torch.cuda.is_available()


@pytest.mark.skipif(GPU, reason="there is a GPU")
def test_a_missing_device_is_named():
    with pytest.raises(BadInput, match="no cuda device"):
        choose_device("cuda")


@pytest.mark.skipif(not GPU, reason="there is no GPU")
@pytest.mark.parametrize("kind", ["fused", "ffd", "complex+"])
def test_a_model_trained_on_a_gpu_answers_alike_on_the_cpu(kind, small_world, tmp_path):
    whole = Snapshot.of(small_world.facts)
    masks = protocols.by_head(whole, "discovery", seed=0)
    graph, test = whole.where(masks["train"]), whole.where(~masks["train"])
    settings = Settings(kind)
    model = kinds.model_class(kind, specialist=False).train(
        graph, settings, Workshop(choose_device("cuda"))
    )
    models = shelf.Shelf(tmp_path)
    moved = models.open(models.save(kind, settings, graph, model), choose_device("cpu")).model
    recalls = [measure(each, graph, test, specialist=False)["recall"] for each in (model, moved)]
    assert recalls[0] > 0.4
    assert np.ptp(recalls) < 0.01
