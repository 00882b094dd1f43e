"""How alike the names of two entities are, and how far apart their dates."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from kbgraph.arrays import Array, ranks
from kbgraph.evidence.words import bag, split_names
from kbgraph.snapshot import Snapshot

STEM = 5  # letters: what Romanov and Romanova have in common


@dataclass(frozen=True)
class Names:
    """Each matrix is [entities, words], and weighs a word by its rarity."""

    words: sparse.csr_array
    first: sparse.csr_array
    last: sparse.csr_array
    stems: sparse.csr_array

    @classmethod
    def of(cls, graph: Snapshot) -> Self:
        split, count = split_names(graph), len(graph.entities)
        holds, vocabulary = bag(split, count)
        # Numbers and codes, which end many an id, are no surnames.
        split = split[~split.str.contains(r"\d")]
        owners = split.index.to_numpy()
        column = vocabulary.get_indexer(pd.Index(split))

        def only(at_place: Array) -> sparse.csr_array:
            keep = at_place & (column >= 0)
            return sparse.csr_array(
                (np.ones(keep.sum()), (owners[keep], column[keep])), holds.shape
            )

        rarity = _rarity(holds)
        first, last = only(ranks(owners) == 0), only(ranks(owners[::-1])[::-1] == 0)
        stems = bag(split.str[:STEM], count)[0]
        return cls(holds @ rarity, first @ rarity, last @ rarity, stems @ _rarity(stems))

    def likeness(self, pairs: Array) -> Array:
        words, first, last = self.words, self.first, self.last
        compared = [
            (words, words),
            (self.stems, self.stems),
            (first, first),
            (last, last),
            (last, words),
            (words, last),
        ]
        shared = [_overlap(left, right, pairs) for left, right in compared]
        sizes = np.sqrt(words.power(2).sum(axis=1))[pairs]
        cosine = shared[0] ** 2 / (sizes.prod(axis=1) + 1e-3)
        return np.column_stack([*shared, cosine, sizes, np.diff(words.indptr)[pairs]])

    def of_relatives(self, graph: Snapshot, steps: Array) -> list[sparse.csr_array]:
        """For each step, the words of those whom an entity reaches by it."""
        rarity, found = _rarity(self.words.sign()), []
        for step in steps:
            origin, _, end = graph.steps[graph.steps[:, 1] == step].T
            cells = (np.ones(len(end), np.float32), (origin, end))
            reach = sparse.csr_array(cells, (self.words.shape[0],) * 2)
            found.append((reach @ self.words).sign() @ rarity)
        return found

    def through_relatives(self, relatives: list[sparse.csr_array], pairs: Array) -> Array:
        """The words that each end shares with the other's relatives of each kind."""
        sides = [
            each for theirs in relatives for each in [(theirs, self.words), (self.words, theirs)]
        ]
        return np.column_stack([np.empty((len(pairs), 0)), *(_overlap(*s, pairs) for s in sides)])


def gaps(numbers: Array, pairs: Array) -> Array:
    """From each number of the head to each of the tail, on a scale that serves years and counts."""
    differences = (numbers[pairs[:, 1], :, None] - numbers[pairs[:, 0], None, :]).reshape(
        len(pairs), numbers.shape[1] ** 2
    )
    known, sizes = np.isfinite(differences), np.nan_to_num(differences)
    return np.hstack([known, np.arcsinh(sizes), np.tanh(sizes / 50), np.log1p(np.abs(sizes))])


def _rarity(holds: sparse.csr_array) -> sparse.dia_array:
    return sparse.diags_array(np.log(holds.shape[0] / holds.sum(axis=0)).astype(np.float32))


def _overlap(left: sparse.csr_array, right: sparse.csr_array, pairs: Array) -> Array:
    overlap: Array = np.sqrt((left[pairs[:, 0]] * right[pairs[:, 1]]).sum(axis=1))
    return overlap
