import subprocess
import sys

import numpy as np
import pytest
import torch

from kbgraph import BadInput, HardwareError
from kbgraph.errors import memory_explained
from kbgraph.evaluation import protocols
from kbgraph.evaluation.trial import measure
from kbgraph.evidence.hardware import choose_device
from kbgraph.models import kinds, shelf
from kbgraph.models.settings import Settings
from kbgraph.models.workshop import Workshop
from kbgraph.snapshot import Snapshot

GPU = torch.cuda.is_available()
needs_gpu = pytest.mark.skipif(not GPU, reason="there is no GPU")

WORKER = """
import sys
from kbgraph import team, world
from kbgraph.evaluation import protocols
from kbgraph.evaluation.trial import measure
from kbgraph.evidence.hardware import choose_device
from kbgraph.models import kinds
from kbgraph.models.settings import Settings
from kbgraph.models.workshop import Workshop
from kbgraph.snapshot import Snapshot

whole = Snapshot.of(world.generate(400, seed=1).facts)
train = protocols.by_head(whole, "discovery", seed=0)["train"]
graph, test = whole.where(train), whole.where(~train)
with team.assembled("cuda"):
    for settings in (Settings(effort="quick"), Settings("ffd", feedback=False)):
        kind = kinds.model_class(settings.kind, specialist=False)
        model = kind.train(graph, settings, Workshop(choose_device("cuda")))
        recall = measure(model, graph, test, specialist=False)["recall"]
        if team.leads():
            print(recall)
"""


@pytest.mark.skipif(GPU, reason="there is a GPU")
def test_a_missing_device_is_named():
    with pytest.raises(BadInput, match="no cuda device"):
        choose_device("cuda")


@pytest.mark.parametrize(
    ("device", "says"),
    [("cpu", "machine ran out"), pytest.param("cuda", "GPU ran out", marks=needs_gpu)],
)
def test_running_out_of_memory_is_said_plainly(device, says):
    with pytest.raises(HardwareError, match=says), memory_explained():
        torch.empty(1 << 50, device=device)


@needs_gpu
@pytest.mark.parametrize("workers", [1, 2], ids=["nccl", "two on one"])
def test_workers_learn_on_a_gpu(workers, tmp_path):
    (script := tmp_path / "worker.py").write_text(WORKER)
    launcher = [sys.executable, "-m", "torch.distributed.run", "--standalone"]
    output = subprocess.check_output([*launcher, f"--nproc-per-node={workers}", script], text=True)
    fused, ffd = map(float, output.split()[-2:])
    assert fused > ffd > 0.4


@needs_gpu
@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("devices", [("cuda", "cpu"), ("cpu", "cuda")], ids=" to ".join)
@pytest.mark.parametrize("kind", ["fused", "ffd", "complex+"])
def test_a_model_answers_alike_on_another_device(kind, devices, small_world, tmp_path):
    first, second = map(choose_device, devices)
    whole = Snapshot.of(small_world.facts)
    masks = protocols.by_head(whole, "discovery", seed=0)
    graph, test = whole.where(masks["train"]), whole.where(~masks["train"])
    settings = Settings(kind)
    model = kinds.model_class(kind, specialist=False).train(graph, settings, Workshop(first))
    models = shelf.Shelf(tmp_path)
    moved = models.open(models.save(kind, settings, graph, model), second).model
    recalls = [measure(each, graph, test, specialist=False)["recall"] for each in (model, moved)]
    assert recalls[0] > 0.4
    assert np.ptp(recalls) < 0.01
