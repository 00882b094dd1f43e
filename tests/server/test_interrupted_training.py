import subprocess
import sys
import time

EAGER = """
from functools import partial
from kbgraph.steps import train
from kbgraph.cli import main
train.Workshop = partial(train.Workshop, patience=0)
main(["-g", "tests", "train", "--model", "ffd"])
"""


def test_a_killed_training_keeps_the_old_model_and_resumes_to_the_same_result(
    graph, small_world, caplog
):
    graph.load(small_world.facts.frame())
    graph.train("ffd")
    undisturbed = graph.discover(write=False)
    folder = graph.workspace.shelf.folder
    with subprocess.Popen([sys.executable, "-c", EAGER]) as training:
        while not any(folder.glob("ffd.training/*/embeddings.safetensors")):
            assert training.poll() is None
            time.sleep(0.01)
        training.kill()
    assert graph.status().unfinished == ["train ffd"]
    assert graph.discover(write=False).equals(undisturbed)
    with caplog.at_level("INFO", "kbgraph"):
        graph.train("ffd")
    assert "Resuming the training of ffd" in caplog.text
    assert graph.discover(write=False).equals(undisturbed)
    assert graph.status().unfinished == []
