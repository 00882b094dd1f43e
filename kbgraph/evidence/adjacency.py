"""The graph in the form that compiled loops walk, with the words of names as further nodes."""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from kbgraph.arrays import Array, distinct, run_starts
from kbgraph.evidence.kernels import Lists
from kbgraph.snapshot import Snapshot

WIDEST_FAN = 100  # that a walk goes on by; a wider one says little of any one end


class Adjacency(NamedTuple):
    """A fan is one node's edges of one step. A node's outgoing facts come first.

    Seen from its far ends, a fan is a feature that they share, such as "born in Paris". Words are
    numbered after the entities, and the steps to and from them after those of the relations, so
    every kind of evidence learns from names without knowing of them.
    """

    first_fan: Array  # [nodes + 1]
    origin: Array  # [fans]: the node
    step: Array  # [fans]
    ends: Lists  # of each fan
    degrees: Array  # [nodes]: the ends of its fans that are no wider than WIDEST_FAN, or 1
    relations: int
    entities: int

    @classmethod
    def of(cls, graph: Snapshot, words: sparse.csr_array) -> Self:
        """`words` is [entities, words]."""
        owner, word = words.nonzero()
        to_words = np.column_stack(
            [owner, np.full(len(word), graph.word_step), word + words.shape[0]]
        ).astype(np.int32)
        back = to_words[:, ::-1] + np.array([0, 1, 0], np.int32)
        node, step, end = distinct(np.concatenate([graph.steps, to_words, back])).T
        starts = run_starts(node, step)
        origin, nodes = node[starts], sum(words.shape)
        first_fan = np.append(0, np.bincount(origin, minlength=nodes).cumsum())
        ends = Lists(np.append(starts, len(end)), end.copy())
        sizes = np.diff(ends.bounds)
        degrees = np.bincount(origin, sizes * (sizes <= WIDEST_FAN), nodes).clip(min=1)
        counts = (len(graph.relations), words.shape[0])
        return cls(first_fan, origin, step[starts], ends, degrees, *counts)

    def features(self) -> sparse.csr_array:
        """[entities, fans]: the fans that each entity is an end of."""
        ones = np.ones(len(self.ends.items), np.float32)
        shape = (len(self.step), len(self.first_fan) - 1)
        by_fan = sparse.csr_array((ones, self.ends.items, self.ends.bounds), shape)
        return by_fan.T.tocsr()[: self.entities]
