"""The most similar entities: cosine over features that weigh more the rarer they are."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from kbgraph.arrays import Array
from kbgraph.evidence.kernels import Lists, best_positions, compiled, some

MOST_HOLDERS = 1000  # of one feature, that a search looks at
MOST_FEATURES = 500  # of one entity, likewise


@dataclass(frozen=True)
class Similarity:
    features: Lists  # of each entity
    holders: Lists  # of each feature
    weights: Array  # [features]: squared inverse document frequency
    norms: Array  # [entities]

    @classmethod
    def of(cls, holds: sparse.csr_array) -> Self:
        """From an [entities, features] matrix of ones."""
        holders = holds.T.tocsr()
        weights = np.log1p(holds.shape[0] / np.diff(holders.indptr).clip(min=1)) ** 2
        norms = np.sqrt(holds @ weights).clip(min=1e-9)
        return cls(
            Lists.of(holds), Lists.of(holders), *(a.astype(np.float32) for a in (weights, norms))
        )

    def nearest(self, entities: Array, count: int) -> tuple[Array, Array]:
        """[entities, count] twice: the most similar first, and their cosines, padded with zeros."""
        found = np.zeros((len(entities), count), np.int32)
        cosines = np.zeros((len(entities), count), np.float32)
        index = (self.features, self.holders, self.weights, self.norms)
        _nearest(*index, entities.astype(np.int64), found, cosines)
        return found, cosines

    def pairs(self, entities: Array, count: int) -> Array:
        """[pairs, 2]: each entity with its nearest."""
        found, cosines = self.nearest(entities, count)
        return np.column_stack([entities.repeat(count), found.ravel()])[cosines.ravel() > 0]


@compiled
def _nearest(
    features: Lists,
    holders: Lists,
    weights: Array,
    norms: Array,
    entities: Array,
    found: Array,
    cosines: Array,
) -> None:
    count = found.shape[1]
    overlap = np.zeros(len(norms), np.float32)
    met = np.empty(len(norms), np.int32)
    own = np.zeros(len(weights), np.float32)
    for i, entity in enumerate(entities):
        size = 0
        for feature in some(features, entity, MOST_FEATURES):
            own[feature] = weights[feature]
            for other in some(holders, feature, MOST_HOLDERS):
                if other != entity:
                    if overlap[other] == 0:
                        met[size] = other
                        size += 1
                    overlap[other] += weights[feature]
        rough = np.empty(size, np.float32)
        for j in range(size):
            rough[j] = overlap[met[j]] / norms[met[j]]
            overlap[met[j]] = 0
        # Thinning missed some of what they share, so a shortlist is scored again in full.
        shortlist = best_positions(rough, 2 * count)
        exact = np.empty(len(shortlist), np.float32)
        for j, at in enumerate(shortlist):
            total = np.float32(0)
            for feature in some(features, met[at], 8 * MOST_FEATURES):
                total += own[feature]
            exact[j] = max(total / norms[met[at]], rough[at]) / norms[entity]
        for j, at in enumerate(best_positions(exact, count)):
            found[i, j], cosines[i, j] = met[shortlist[at]], exact[at]
        for feature in some(features, entity, MOST_FEATURES):
            own[feature] = 0
