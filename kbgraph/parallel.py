"""Doing independent jobs on every thread of every worker."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

from kbgraph import team
from kbgraph.progress import bar

Job = TypeVar("Job")
Result = TypeVar("Result")

JOBS_A_TURN = 8  # for each thread, before the workers swap results. It bounds the memory


def dealt(work: Callable[[Job], Result], jobs: Sequence[Job], description: str) -> Iterator[Result]:
    """Every job's result, in order. How many share the jobs changes no result.

    NumPy, PyTorch and the compiled loops release the interpreter's lock, so threads will do.
    """
    size = JOBS_A_TURN * sum(team.gathered(torch.get_num_threads()))
    with bar(description, len(jobs)) as advance:

        def do(job: Job) -> Result:
            result = work(job)
            advance(team.size())
            return result

        for start in range(0, len(jobs), size):
            turn = jobs[start : start + size]
            shares = team.gathered(_on_threads(do, team.share(turn)))
            yield from (shares[at % team.size()][at // team.size()] for at in range(len(turn)))


def _on_threads(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    threads = torch.get_num_threads()
    if min(threads, len(jobs)) < 2:
        return list(map(work, jobs))
    gpu = torch.cuda.current_device() if torch.cuda.is_initialized() else None

    def prepare() -> None:
        torch.set_num_threads(1)  # or each would start as many more, to fight for the cores
        if gpu is not None:
            torch.cuda.set_device(gpu)  # a new thread has no CUDA context

    try:
        with ThreadPoolExecutor(threads, initializer=prepare) as pool:
            return list(pool.map(work, jobs))
    finally:
        torch.set_num_threads(threads)
