"""FFD's head-relation and tail-relation facets, as candidates and features for the ranker."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import torch

from kbgraph.arrays import Array, best_of_each, spans
from kbgraph.evidence.autoencoder import Autoencoder
from kbgraph.snapshot import Snapshot

RELATIONS_A_HEAD = 30
TAILS_A_RELATION = 10
MOST_ROUNDS = 3


class UsualTails(NamedTuple):
    """The most common tails of each relation."""

    bounds: Array  # [relations + 1]
    pairs: Array  # [relation, tail]
    log_shares: Array  # of the relation's facts

    @classmethod
    def of(cls, graph: Snapshot) -> Self:
        uses = graph.profiles[:, len(graph.relations) :].tocoo()
        common = best_of_each(uses.col, uses.data, TAILS_A_RELATION)
        relations, tails = uses.col[common], uses.row[common]
        shares = uses.data[common] / uses.sum(axis=0)[relations]
        bounds = relations.searchsorted(np.arange(len(graph.relations) + 1))
        return cls(bounds, np.column_stack([relations, tails]), np.log(shares))


@dataclass(frozen=True)
class Facets:
    """Auto-encoders that see an entity's outgoing and incoming relations together.

    Each half of the entities is judged by the one that learned from the other half. So no facet
    has seen a fact that is later hidden from its entity, and one training serves every hold-out.
    """

    halves: list[Autoencoder]

    @classmethod
    def train(cls, graph: Snapshot, seed: int, device: torch.device) -> Self:
        others = (graph.profiles[1::2], graph.profiles[::2])
        return cls([Autoencoder.start(p, seed, device).fit(p, seed, MOST_ROUNDS) for p in others])

    def propose(
        self, graph: Snapshot, usual: UsualTails, heads: Array, count: int, asked: Array
    ) -> Array:
        """The usual tails of each head's likeliest relations."""
        parts = []
        for half, autoencoder in enumerate(self.halves):
            own = heads[heads % 2 == half]
            relations, chances = autoencoder.likeliest(graph.profiles[own], RELATIONS_A_HEAD, asked)
            sizes = np.diff(usual.bounds)[relations.ravel()]
            at = spans(usual.bounds[relations.ravel()], sizes)
            rows = np.column_stack([own.repeat(relations.shape[1]).repeat(sizes), usual.pairs[at]])
            merit = chances.ravel().repeat(sizes) + usual.log_shares[at]
            parts.append(rows[best_of_each(rows[:, 0], merit, count)])
        return np.concatenate(parts)

    def features(self, graph: Snapshot, rows: Array) -> Array:
        """For the head and the tail: whether it should have the relation, and how much it lacks."""
        count = len(graph.relations)
        ends, steps = rows[:, [0, 2]].ravel(), (rows[:, [1]] + [0, count]).ravel()
        features = np.empty((len(ends), 3), np.float32)
        needed = np.flatnonzero(np.bincount(ends))
        place = np.empty(len(graph.entities), np.int32)
        for half, autoencoder in enumerate(self.halves):
            own = needed[needed % 2 == half]
            for start, stop in pairwise([*range(0, len(own), (1 << 23) // count), len(own)]):
                profile = graph.profiles[own[start:stop]]
                logits = autoencoder.logits(profile)
                lacking = logits.sigmoid()
                lacking[profile.nonzero()] = 0
                lacks = lacking.unflatten(1, (2, count)).sum(2).log1p().cpu().numpy()
                place[:] = -1
                place[own[start:stop]] = np.arange(stop - start)
                at = np.flatnonzero(place[ends] >= 0)
                entity = place[ends[at]]
                features[at] = np.column_stack(
                    [logits.cpu().numpy()[entity, steps[at]], lacks[entity]]
                )
        return features.reshape(-1, 6)
