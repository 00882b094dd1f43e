"""PRA's structure: candidate pairs, with the random walks that join them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from kbgraph.arrays import Array, distinct
from kbgraph.snapshot import Snapshot, Walks

LEAST_SUPPORT = 2  # true pairs that a path type must join to be selected
MOST_PATHS = 300


@dataclass(frozen=True)
class Candidates:
    rows: Array  # [candidates, 3], sorted
    # One item for each candidate and type of path:
    row_of: Array
    paths: Array
    chances: Array

    @classmethod
    def of(cls, graph: Snapshot, relation: int, walks: Walks, others: Array, also: Array) -> Self:
        """The new facts among the walks' ends and other [head, tail] pairs, and the rows `also`."""
        walked = np.column_stack([walks.heads, np.full(len(walks.heads), relation), walks.tails])
        rows = distinct(np.concatenate([walked, np.insert(others, 1, relation, axis=1)]))
        rows = distinct(np.concatenate([rows[graph.is_new(rows)], also]))
        kept = replace(graph, rows=rows).holds(walked)
        row_of = graph.keys(rows).searchsorted(graph.keys(walked[kept]))
        return cls(rows, row_of, walks.paths[kept], walks.chances[kept])

    @property
    def pairs(self) -> Array:
        return self.rows[:, [0, 2]]

    @property
    def joined(self) -> Array:
        """Which of the candidates any path leads to."""
        return np.bincount(self.row_of, minlength=len(self.rows)) > 0

    def take(self, mask: Array) -> "Candidates":
        keep = mask[self.row_of]
        row_of = (mask.cumsum() - 1)[self.row_of[keep]]
        return Candidates(self.rows[mask], row_of, self.paths[keep], self.chances[keep])

    def matrix(self, selected: Array) -> sparse.csr_array:
        """[candidates, selected paths]: the square roots of the random-walk probabilities.

        The root lets a sure path count even where it forks, as to each of six children.
        """
        columns = pd.Index(selected).get_indexer(pd.Index(self.paths))
        keep = columns >= 0
        cells = (self.row_of[keep], columns[keep])
        shape = (len(self.rows), len(selected))
        return sparse.csr_array((np.sqrt(self.chances[keep]), cells), shape)


def select_paths(examples: list[tuple[Candidates, Array]]) -> Array:
    """The path types, best first, that lead to the most true candidates the most reliably."""
    paths, which = np.unique(np.concatenate([c.paths for c, _ in examples]), return_inverse=True)
    support = np.bincount(which, np.concatenate([true[c.row_of] for c, true in examples]))
    merit = support**2 / np.bincount(which)
    best = np.argsort(-merit, kind="stable")[:MOST_PATHS]
    selected: Array = paths[best[support[best] >= LEAST_SUPPORT]]
    return selected
