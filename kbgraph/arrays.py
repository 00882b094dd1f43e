"""Sorting and grouping on integer arrays, which keeps loops over facts out of Python."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def distinct(rows: Array) -> Array:
    """The rows in sorted order, each once."""
    if not len(rows):
        return rows.astype(np.int32)
    widths = [int(column.max()).bit_length() for column in rows.T]
    if sum(widths) > 63:
        raise OverflowError("the rows do not fit in one integer each")
    keys = np.zeros(len(rows), np.int64)
    for column, width in zip(rows.T, widths, strict=True):
        keys <<= width
        keys |= column
    keys.sort()
    keys = keys[np.append(True, keys[1:] != keys[:-1])]
    found = np.empty((len(keys), len(widths)), np.int32)
    for column, width in zip(found.T[::-1], widths[::-1], strict=True):
        np.bitwise_and(keys, (1 << width) - 1, out=column, casting="unsafe")
        keys >>= width
    return found


def batches(items: Array, most: int) -> list[Array]:
    """As few as will do, of even sizes."""
    return np.array_split(items, -(-len(items) // most)) if len(items) else []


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
