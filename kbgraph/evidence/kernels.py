"""What the compiled loops share. They release the interpreter's lock, so threads run them."""

from collections.abc import Callable
from typing import NamedTuple, Self, TypeVar, cast

import numpy as np
from numba import njit
from scipy import sparse

from kbgraph.arrays import Array

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    return cast(Function, njit(function, cache=True, nogil=True, error_model="numpy"))


def inlined(function: Function) -> Function:
    return cast(Function, njit(function, inline="always", error_model="numpy"))


class Lists(NamedTuple):
    """Lists of numbers, end to end, in a form that compiled code takes."""

    bounds: Array
    items: Array

    @classmethod
    def of(cls, matrix: sparse.csr_array) -> Self:
        return cls(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False))


@inlined
def some(lists: Lists, which: int, most: int) -> Array:
    """One list, thinned evenly if it is longer than `most`."""
    start, stop = lists.bounds[which], lists.bounds[which + 1]
    return lists.items[start : stop : (stop - start - 1) // most + 1 if stop > start else 1]


@compiled
def best_positions(scores: Array, count: int) -> Array:
    """Of the `count` highest scores, best first. A heap, which also compiles faster than a sort."""
    size = min(count, len(scores))
    heap = np.arange(size)
    for root in range(size // 2 - 1, -1, -1):
        _sink(heap, scores, root, size)
    for position in range(size, len(scores)):
        if scores[position] > scores[heap[0]]:
            heap[0] = position
            _sink(heap, scores, 0, size)
    for end in range(size - 1, 0, -1):
        heap[0], heap[end] = heap[end], heap[0]
        _sink(heap, scores, 0, end)
    return heap


@compiled
def best_of_runs(bounds: Array, scores: Array, count: int) -> Array:
    """A mask of the `count` highest scores between each bound and the next."""
    best = np.zeros(len(scores), np.bool_)
    for run in range(len(bounds) - 1):
        for position in best_positions(scores[bounds[run] : bounds[run + 1]], count):
            best[bounds[run] + position] = True
    return best


@compiled
def _sink(heap: Array, scores: Array, parent: int, size: int) -> None:
    while 2 * parent + 1 < size:
        child = 2 * parent + 1
        if child + 1 < size and scores[heap[child + 1]] < scores[heap[child]]:
            child += 1
        if scores[heap[parent]] <= scores[heap[child]]:
            return
        heap[parent], heap[child] = heap[child], heap[parent]
        parent = child


@inlined
def slot_of(table: Array, size: int, key: int) -> int:
    """Where a key is, or belongs, in a hash table of a power-of-two size whose gaps hold -1."""
    slot = (key * 0x2545F4914F6CDD1D >> 32) & (size - 1)
    while table[slot] != key and table[slot] >= 0:
        slot = (slot + 1) & (size - 1)
    return int(slot)
