import time

import pytest
import torch

from kbgraph.parallel import dealt


def test_results_keep_their_order_and_pytorch_its_threads():
    def work(job):
        time.sleep(0.01 * (job % 3 == 0))
        return job, torch.get_num_threads()

    threads = torch.get_num_threads()
    assert list(dealt(work, range(48 * threads), "")) == [(n, 1) for n in range(48 * threads)]
    assert torch.get_num_threads() == threads


def test_a_failed_job_stops_the_rest():
    started = []

    def work(job):
        started.append(job)
        raise KeyError(job)

    with pytest.raises(KeyError):
        list(dealt(work, range(10_000), ""))
    assert len(started) < 10_000
