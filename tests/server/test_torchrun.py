import os
import signal
import subprocess
import sys
import time

import pandas as pd
import psutil
import pytest


def torchrun(*arguments):
    launcher = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2"]
    command = [*launcher, "-m", "kbgraph", "-g", "tests", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finished(job):
    output, errors = job.communicate(timeout=200)
    assert job.returncode == 0, errors
    return output


def test_two_workers_train_one_model_and_propose_what_one_would(
    graph, small_world, parts, tmp_path
):
    graph.load(parts["train"], names=small_world.names)
    assert finished(torchrun("train", "--effort", "quick")).count("Trained fused") == 1
    assert graph.evaluate(parts["test"])["ap"] > 0.6

    output = finished(torchrun("discover", "--output", tmp_path / "two.tsv"))
    assert output.count("Model fused") == 1
    stored = graph.query(
        "MATCH (h)-[p:DISCOVERED_FACT]->(t) RETURN h.id, p.relation, t.id, p.run AS run"
    )
    assert stored["run"].nunique() == 1
    assert not stored.duplicated().any()
    graph.discover(output=tmp_path / "one.tsv", write=False)
    one, two = (pd.read_csv(tmp_path / f"{name}.tsv", sep="\t") for name in ("one", "two"))
    assert len(one) == len(stored) > 100
    pd.testing.assert_frame_equal(one, two, atol=1e-4)


@pytest.mark.skipif(os.name != "posix", reason="it sends SIGKILL")
def test_a_dead_worker_fails_the_job_and_loses_nothing(trained, parts):
    before = trained.discover(write=False)
    job = torchrun("train", "--model", "ffd")
    while not trained.status().unfinished:
        assert job.poll() is None
        time.sleep(0.05)
    [follower] = (p for p in psutil.Process(job.pid).children() if p.environ()["RANK"] == "1")
    follower.send_signal(signal.SIGKILL)
    job.communicate(timeout=60)
    assert job.returncode != 0
    assert trained.discover(write=False).equals(before)

    alone = trained.evaluate(parts["test"])["recall"]
    finished(torchrun("train", "--model", "ffd"))
    assert trained.status().unfinished == []
    assert trained.evaluate(parts["test"])["recall"] == pytest.approx(alone, abs=0.05)
