"""Sorting and grouping on integer arrays, which keeps loops over facts out of Python."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def distinct(rows: Array) -> Array:
    """The rows in sorted order, each once."""
    if not len(rows):
        return rows.astype(np.int32)
    shape = tuple(rows.max(axis=0).astype(np.int64) + 1)
    keys = np.sort(np.ravel_multi_index(tuple(rows.T), shape))
    return np.column_stack(np.unravel_index(keys[run_starts(keys)], shape)).astype(np.int32)


def position_of(row: Array, rows: Array) -> int:
    return int(np.flatnonzero((rows == row).all(axis=1))[0])


def run_starts(*columns: Array) -> Array:
    """The positions at which a run of equal rows begins."""
    starts = np.zeros(len(columns[0]), bool)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(starts)


def spans(starts: Array, sizes: Array) -> Array:
    """`range(start, start + size)` for each pair, end to end."""
    positions: Array = np.repeat(starts - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
    return positions


def ranks(groups: Array) -> Array:
    """Each item's place within its run of equal `groups`, from 0."""
    sizes = np.diff(run_starts(groups), append=len(groups))
    return spans(np.zeros_like(sizes), sizes)


def best_of_each(groups: Array, scores: Array, count: int) -> Array:
    """The positions of each group's `count` highest scores, by group and then best first."""
    order = np.lexsort((-scores, groups))
    best: Array = order[ranks(groups[order]) < count]
    return best
