"""CSRI's content: which attributes two entities share, and which of those matter."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from kbgraph.arrays import Array
from kbgraph.evidence.kernels import compiled
from kbgraph.evidence.similar import Similarity
from kbgraph.snapshot import Snapshot

LEAST_IMPORTANCE = 0.02  # the share of the tree's information gain that selects an attribute
MOST_KNOWN_PAIRS = 20_000  # S2 costs candidates times known pairs, so more than this are thinned
KNOWN_PAIRS_AT_ONCE = 1024


@dataclass(frozen=True)
class Attributes:
    """An attribute is a step that is no link, or a literal property numbered after the steps."""

    holds: sparse.csr_array  # [entities, values]
    attribute_of: Array  # [values], sorted
    _parts: "dict[tuple[int, ...], Attributes]" = field(default_factory=dict)

    @classmethod
    def of(cls, graph: Snapshot, excluded: Array, literals: pd.DataFrame) -> Self:
        """`literals` has an entity, an attribute and a value in each row."""
        steps = graph.steps[~np.isin(graph.steps[:, 1] % len(graph.relations), excluded)]
        values = pd.factorize(literals["value"])[0]
        literal_rows = np.column_stack([literals["entity"], literals["attribute"], values])
        return cls.from_rows(np.concatenate([steps, literal_rows.astype(int)]), len(graph.entities))

    @classmethod
    def from_rows(cls, rows: Array, entities: int) -> Self:
        entity, attribute, value = rows.T.astype(np.int64)
        width = value.max(initial=0) + 1
        values, column = np.unique(attribute * width + value, return_inverse=True)
        ones = np.ones(len(column), np.float32)
        holds = sparse.csr_array((ones, (entity, column)), (entities, len(values))).sign()
        return cls(holds, values // width)

    def only(self, attributes: Array) -> "Attributes":
        """Remembered, since every batch of heads asks for the same."""
        if (key := tuple(attributes)) not in self._parts:
            keep = np.flatnonzero(np.isin(self.attribute_of, attributes))
            self._parts[key] = Attributes(self.holds[:, keep], self.attribute_of[keep])
        return self._parts[key]

    @cached_property
    def search(self) -> Similarity:
        return Similarity.of(self.holds)

    @cached_property
    def rarity(self) -> Array:
        """[values]"""
        rarity: Array = np.log(self.holds.shape[0] / self.holds.sum(axis=0))
        return rarity

    def shared(self, pairs: Array, attributes: Array, weights: Array | None = None) -> Array:
        """[pairs, attributes]: how many values each pair shares, or the sum of their weights."""
        values, columns = np.nonzero(self.attribute_of[:, None] == attributes)
        counted = np.ones(len(values), np.float32) if weights is None else weights[values]
        by_attribute = sparse.csr_array(
            (counted, (values, columns)), (len(self.attribute_of), len(attributes))
        )
        holds = self.holds
        parts = np.array_split(pairs, len(pairs) // 200_000 + 1)
        return np.concatenate(
            [(holds[part[:, 0]] * holds[part[:, 1]] @ by_attribute).toarray() for part in parts]
        )

    def similarity(self, pairs: Array, selected: Array) -> Array:
        """The paper's Sim: the share of the selected attributes in which a pair matches."""
        matches: Array = np.count_nonzero(self.shared(pairs, selected), axis=1)
        return matches / max(len(selected), 1)

    def pair_similarity(
        self, pairs: Array, known: Array, selected: Array, *, tails_are_values: bool
    ) -> Array:
        """The paper's S2: the most that Sim(s, s_i) * Sim(t, t_i) reaches over the known pairs.

        A value, such as a birthplace, is like itself and nothing else.
        """
        if len(known) > MOST_KNOWN_PAIRS:
            known = known[np.linspace(0, len(known) - 1, MOST_KNOWN_PAIRS, dtype=int)]
        chosen = self.only(selected)
        entities = self.holds.shape[0]
        itself = Attributes(sparse.eye_array(entities, format="csr"), np.zeros(entities, np.int64))
        sides = (chosen, itself if tails_are_values else chosen)
        ends = [np.unique(pairs[:, side], return_inverse=True) for side in (0, 1)]
        best = np.zeros(len(pairs), np.int32)
        for start in range(0, len(known), KNOWN_PAIRS_AT_ONCE):
            block = known[start : start + KNOWN_PAIRS_AT_ONCE]
            heads, tails = (sides[side]._matches(ends[side][0], block[:, side]) for side in (0, 1))
            _raise_to_best_product(best, heads, ends[0][1], tails, ends[1][1])
        return best / max(len(selected), 1) ** (1 if tails_are_values else 2)

    def select(self, alike: Array, random: np.random.Generator) -> Array:
        """The attributes by which a decision tree tells these pairs from the same, reshuffled."""
        from sklearn.tree import DecisionTreeClassifier

        alike = random.permutation(alike)[:20_000]
        common = self.holds[alike[:, 0]] * self.holds[alike[:, 1]]
        attributes = np.unique(self.attribute_of[common.indices])
        if not len(attributes):
            return attributes
        unlike = np.column_stack([alike[:, 0], random.permutation(alike[:, 1])])
        right, wrong = (self.shared(pairs, attributes) > 0 for pairs in (alike, unlike))
        # Sim counts what is identical, so an attribute that true pairs share less cannot serve it.
        telling = right.mean(axis=0) > wrong.mean(axis=0)
        tree = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=32, random_state=0)
        tree.fit(np.vstack([right, wrong]) & telling, np.arange(2 * len(alike)) < len(alike))
        selected: Array = attributes[tree.feature_importances_ >= LEAST_IMPORTANCE]
        return selected

    def _matches(self, entities: Array, others: Array) -> Array:
        """[entities, others]: in how many attributes they match."""
        left, right = self.holds[entities].sorted_indices(), self.holds[others].T.tocsr()
        counts = np.zeros((len(entities), len(others)), np.uint8)
        arrays = (left.indptr, left.indices, right.indptr, right.indices, self.attribute_of)
        _count_matches(counts, *(array.astype(np.int64, copy=False) for array in arrays))
        return counts


@compiled
def _count_matches(
    counts: Array, bounds: Array, values: Array, holder_bounds: Array, holders: Array, of: Array
) -> None:
    """A sparse product in which an attribute counts once, however many of its values match."""
    counted = np.empty(counts.shape[1], np.int64)
    for entity in range(len(counts)):
        counted[:] = -1
        for value in values[bounds[entity] : bounds[entity + 1]]:
            for other in holders[holder_bounds[value] : holder_bounds[value + 1]]:
                counts[entity, other] += counted[other] != of[value]
                counted[other] = of[value]


@compiled
def _raise_to_best_product(
    best: Array, heads: Array, head_of: Array, tails: Array, tail_of: Array
) -> None:
    for pair in range(len(best)):
        head, tail = heads[head_of[pair]], tails[tail_of[pair]]
        highest = np.uint16(best[pair])
        for known in range(len(head)):
            highest = max(highest, np.uint16(np.uint16(head[known]) * np.uint16(tail[known])))
        best[pair] = highest
