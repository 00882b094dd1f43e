"""FFD's head-relation and tail-relation facets, as candidates and features for the ranker."""

from dataclasses import dataclass
from threading import Lock
from typing import NamedTuple, Self

import numpy as np
import torch
from scipy import sparse

from kbgraph.arrays import Array, batches, best_of_each, run_starts, spans
from kbgraph.evidence.autoencoder import Autoencoder
from kbgraph.evidence.descent import Weights, learned_apart
from kbgraph.evidence.hardware import scores_at_once
from kbgraph.evidence.kernels import compiled
from kbgraph.snapshot import Snapshot

RELATIONS_A_HEAD = 30
TAILS_A_RELATION = 10
MOST_ROUNDS = 3
FEW_HEADS = 20  # whose candidates are quicker to encode than every entity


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
        def learn(profiles: sparse.csr_array) -> Weights:
            start = Autoencoder.start(profiles, seed, device)
            return start.fit(profiles, seed, MOST_ROUNDS).weights

        halves = [graph.profiles[1::2], graph.profiles[::2]]
        return cls(list(map(Autoencoder, learned_apart(learn, halves, device, "Auto-encoders"))))


class _Codes(NamedTuple):
    place: Array  # [entities]: the row of each that has one
    hidden: Array  # [rows, hidden units]
    lacks: Array  # [rows, 2]: how many outgoing and incoming relations it seems to lack


class FacetsOn:
    """What the facets say of one graph."""

    def __init__(self, graph: Snapshot, facets: Facets) -> None:
        self._graph, self._halves, self._usual = graph, facets.halves, UsualTails.of(graph)
        self._decoders, self._biases = (
            np.stack([half.weights[name].cpu().numpy() for half in facets.halves])
            for name in ("decode", "decode_bias")
        )
        self._everyone: _Codes | None = None
        self._first = Lock()

    def propose(self, heads: Array, count: int, asked: Array | None) -> Array:
        """The usual tails of each head's likeliest relations."""
        graph, usual, parts = self._graph, self._usual, []
        asked = np.ones(len(graph.relations), bool) if asked is None else asked
        for half, autoencoder in enumerate(self._halves):
            own = heads[heads % 2 == half]
            relations, chances = autoencoder.likeliest(graph.profiles[own], RELATIONS_A_HEAD, asked)
            sizes = np.diff(usual.bounds)[relations.ravel()]
            at = spans(usual.bounds[relations.ravel()], sizes)
            rows = np.column_stack([own.repeat(relations.shape[1]).repeat(sizes), usual.pairs[at]])
            merit = chances.ravel().repeat(sizes) + usual.log_shares[at]
            parts.append(rows[best_of_each(rows[:, 0], merit, count)])
        return np.concatenate(parts)

    def features(self, rows: Array) -> Array:
        """For the head and the tail: whether it should have the relation, and how much it lacks."""
        ends = rows[:, [0, 2]].ravel()
        steps = (rows[:, [1]] + [0, len(self._graph.relations)]).ravel()
        if len(run_starts(rows[:, 0])) <= FEW_HEADS:
            codes = self._codes(np.unique(ends))
        else:
            with self._first:
                self._everyone = self._everyone or self._codes(np.arange(len(self._graph.entities)))
            codes = self._everyone
        place, half = codes.place[ends], ends % 2
        logits = _products(codes.hidden, place, self._decoders, half, steps)
        features = np.column_stack([logits + self._biases[half, steps], codes.lacks[place]])
        return features.reshape(-1, 6)

    def lacking(self, heads: Array) -> Array:
        """How many outgoing relations each seems to lack, for every one that it has."""
        has = self._graph.profiles[heads][:, : len(self._graph.relations)].count_nonzero(axis=1)
        shares: Array = np.expm1(self._codes(heads).lacks[:, 0]) / has
        return shares

    def _codes(self, entities: Array) -> _Codes:
        graph, count = self._graph, len(self._graph.relations)
        place = np.empty(len(graph.entities), np.int32)
        place[entities] = np.arange(len(entities))
        hidden = np.empty((len(entities), self._decoders.shape[2]), np.float32)
        lacks = np.empty((len(entities), 2), np.float32)
        for half, autoencoder in enumerate(self._halves):
            size = scores_at_once(autoencoder.device) // (2 * count + hidden.shape[1]) + 1
            for batch in batches(entities[entities % 2 == half], size):
                profile = graph.profiles[batch]
                code = autoencoder.encode(profile)
                lacking = autoencoder.decode(code).sigmoid_()
                lacking[profile.nonzero()] = 0
                hidden[place[batch]] = code.cpu().numpy()
                lacks[place[batch]] = lacking.unflatten(1, (2, count)).sum(2).log1p().cpu().numpy()
        return _Codes(place, hidden, lacks)


@compiled
def _products(codes: Array, rows: Array, decoders: Array, halves: Array, steps: Array) -> Array:
    """Single cells of the decoders' output, of which a candidate needs two."""
    products = np.empty(len(rows), np.float32)
    for i in range(len(rows)):
        products[i] = np.dot(codes[rows[i]], decoders[halves[i], steps[i]])
    return products
