"""The evidence that is counted straight from the graph: path rules, neighbours and peers.

None of it belongs to a particular entity, so it serves entities loaded after training as well.
"""

from collections.abc import Callable, Container
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from kbgraph.arrays import Array
from kbgraph.evidence import neighbours, peers
from kbgraph.evidence.adjacency import Adjacency
from kbgraph.evidence.rules import Rules
from kbgraph.evidence.sheet import Tally
from kbgraph.evidence.similar import Similarity
from kbgraph.evidence.words import name_words
from kbgraph.snapshot import Snapshot

# Features by kind of evidence, each [candidates, columns].
Features = dict[str, Array]
# Likewise, what the strongest support of each kind was.
Witnesses = dict[str, Array]

KINDS = RULES, NEIGHBOURS, PEERS = "path rules", "similar entities", "shared attributes"
RULE_HEADS = 20_000


@dataclass(frozen=True)
class Patterns:
    adjacency: Adjacency
    similarity: Similarity
    words: pd.Index

    @classmethod
    def of(cls, graph: Snapshot) -> "Patterns":
        """Built once for a snapshot, however many ask."""
        if graph not in _built:
            holds, words = graph.lasting(name_words)
            adjacency = Adjacency.of(graph, holds)
            _built[graph] = cls(adjacency, Similarity.of(adjacency.features()), words)
        return _built[graph]

    def serve(self, graph: Snapshot) -> None:
        """Be the patterns of a snapshot like the one that these were built for."""
        _built[graph] = self

    def tallies(
        self, graph: Snapshot, rules: Rules, heads: Array, kinds: Container[str] = KINDS
    ) -> dict[str, Tally]:
        makers: dict[str, Callable[[], Tally]] = {
            RULES: lambda: rules.tally(graph, self.adjacency),
            NEIGHBOURS: lambda: neighbours.votes(graph, self.adjacency, self.similarity, heads),
            PEERS: lambda: peers.shares(graph, self.adjacency, self.similarity.features),
        }
        return {kind: make() for kind, make in makers.items() if kind in kinds}


_built: WeakKeyDictionary[Snapshot, Patterns] = WeakKeyDictionary()


def learn_rules(
    graph: Snapshot, seed: int, most_heads: int = RULE_HEADS, relation: int | None = None
) -> Rules:
    heads = graph.heads
    if relation is not None:
        heads = np.unique(graph.rows[graph.rows[:, 1] == relation, 0])
    heads = np.random.default_rng(seed).permutation(heads)[:most_heads]
    return Rules.learn(graph, Patterns.of(graph).adjacency, heads, relation)


def measured(tallies: dict[str, Tally], heads: Array, rows: Array) -> tuple[Features, Witnesses]:
    """Logarithms tell small shares apart, and the main columns as they are the large ones."""
    features, witnesses = {}, {}
    for kind, tally in tallies.items():
        shares, witnesses[kind] = tally.measure(heads, rows)
        features[kind] = np.hstack([np.log(shares + 1e-3), shares[:, 1:5].clip(max=1)])
    return features, witnesses
