"""The graph in the form that compiled loops walk, with the words of names as further nodes."""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from kbgraph.arrays import Array, distinct, run_starts
from kbgraph.evidence.kernels import Lists
from kbgraph.snapshot import Snapshot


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
    relations: int
    entities: int

    @classmethod
    def of(cls, graph: Snapshot, words: sparse.csr_array) -> Self:
        """`words` is [entities, words]."""
        owner, word = words.nonzero()
        to_words = np.column_stack(
            [owner, np.full(len(word), graph.word_step), word + words.shape[0]]
        )
        node, step, end = distinct(
            np.concatenate([graph.steps, to_words, to_words[:, ::-1] + [0, 1, 0]])
        ).T
        starts = run_starts(node, step)
        first_fan = node[starts].searchsorted(np.arange(sum(words.shape) + 1))
        ends = Lists(np.append(starts, len(end)), end.copy())
        return cls(
            first_fan, node[starts], step[starts], ends, len(graph.relations), words.shape[0]
        )

    def features(self) -> sparse.csr_array:
        """[entities, fans]: the fans that each entity is an end of."""
        ones = np.ones(len(self.ends.items), np.float32)
        shape = (len(self.step), len(self.first_fan) - 1)
        by_fan = sparse.csr_array((ones, self.ends.items, self.ends.bounds), shape)
        return by_fan.T.tocsr()[: self.entities]
