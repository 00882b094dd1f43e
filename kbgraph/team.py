"""The workers that torchrun started, and what they tell each other through `torch.distributed`.

Every worker runs the same code, and so makes the same calls here in the same order. Outside
`assembled` a process is a team of one, for which nothing here imports PyTorch.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from kbgraph.errors import HardwareError

if TYPE_CHECKING:
    from torch import Tensor

Value = TypeVar("Value")
Items = TypeVar("Items")

PATIENCE = timedelta(minutes=5)  # with a machine that falls silent. A closed socket tells at once


class _Team(NamedTuple):
    rank: int
    size: int
    values: Any  # the process group for objects
    tensors: Any  # and for tensors,
    wire: str  # with the kind of device that they are sent from


_team: _Team | None = None


@contextmanager
def assembled(device: str = "auto") -> Iterator[None]:
    """Under torchrun, share the training and discovery in this block among its workers."""
    global _team
    if "TORCHELASTIC_RUN_ID" not in os.environ:
        yield
        return
    import torch

    gpus = torch.cuda.device_count() if device in ("auto", "cuda") else 0
    if gpus:
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]) % gpus)
    with _talking() as distributed:
        distributed.init_process_group("gloo")  # its longer patience is for `from_leader`
        values = distributed.new_group(timeout=PATIENCE)
        _team = _Team(distributed.get_rank(), distributed.get_world_size(), values, values, "cpu")
        if all(gathered(gpus >= int(os.environ["LOCAL_WORLD_SIZE"]))):  # NCCL needs a GPU each
            nccl = distributed.new_group(backend="nccl", timeout=PATIENCE)
            _team = _team._replace(tensors=nccl, wire="cuda")
    try:
        yield
        gathered(None)  # so that none reports success for a job that another failed
    finally:
        _team = None
    distributed.destroy_process_group()


def size() -> int:
    return _team.size if _team else 1


def leads() -> bool:
    """Whether this is the worker that saves and prints."""
    return not _team or _team.rank == 0


def spans_machines() -> bool:
    return bool(_team and _team.size > int(os.environ["LOCAL_WORLD_SIZE"]))


def share(items: Items) -> Items:
    """This worker's part of a list or an array."""
    return cast(Any, items)[_team.rank :: _team.size] if _team else items


def gathered(value: Value) -> list[Value]:
    """Every worker's value."""
    values = [value] * size()
    if _team:
        with _talking() as distributed:
            distributed.all_gather_object(values, value, _team.values)
    return values


def from_leader(make: Callable[[], Value]) -> Value:
    """What the leader makes, which the others need no disk of their own for."""
    box = [make() if leads() else None]
    if _team:
        with _talking() as distributed:
            distributed.broadcast_object_list(box)
    return cast(Value, box[0])


def joined(*tensors: "Tensor") -> "list[Tensor]":
    """Every worker's rows of each tensor, end to end. A worker's tensors have as many rows each."""
    if not _team:
        return list(tensors)
    import torch

    def everyones(own: "Tensor", rows: int) -> "Tensor":
        padded = own.new_empty(rows, *own.shape[1:], device=wire)
        padded[: len(own)] = own
        whole = padded.new_empty(size(), *padded.shape)
        with _talking() as distributed:
            distributed.all_gather(list(whole), padded, group)
        return whole

    group, wire = _team.tensors, _team.wire
    counts = everyones(torch.tensor([len(tensors[0])]), 1).flatten().tolist()
    parts = (zip(everyones(tensor, max(counts)), counts, strict=True) for tensor in tensors)
    return [torch.cat([part[:n] for part, n in each]).to(tensors[0].device) for each in parts]


@contextmanager
def _talking() -> Iterator[Any]:
    from torch import OutOfMemoryError, distributed

    try:
        yield distributed
    except OutOfMemoryError:
        raise
    except RuntimeError as error:
        raise HardwareError(
            "Another worker has stopped or cannot be reached. Nothing is lost: see what it printed,"
            " then run the command again."
        ) from error
