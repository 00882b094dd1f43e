"""Plain counts: how busy a fact's head, relation and tail are already."""

import numpy as np

from kbgraph.arrays import Array
from kbgraph.snapshot import Snapshot


class Counts:
    def __init__(self, graph: Snapshot) -> None:
        self._profiles = graph.profiles
        self._relations = count = len(graph.relations)
        sides = (graph.profiles[:, :count], graph.profiles[:, count:])
        degrees = [n for side in sides for n in (side.sum(axis=1), side.count_nonzero(axis=1))]
        facts = sides[0].sum(axis=0)
        fans = [facts / side.count_nonzero(axis=0).clip(min=1) for side in sides]
        self._of_entity = np.log1p(np.column_stack(degrees), dtype=np.float32)
        self._of_relation = np.log1p(np.column_stack([facts, *fans]), dtype=np.float32)

    def features(self, rows: Array) -> Array:
        if not len(rows):  # SciPy answers an empty look-up with a matrix
            return self.features(np.zeros((1, 3), int))[:0]
        head, relation, tail = rows.T
        steps = (relation, relation + self._relations)
        taken = np.column_stack([self._profiles[end, s] for end in (head, tail) for s in steps])
        parts = [np.log1p(taken), taken[:, [0, 3]] > 0, head == tail]
        parts += [self._of_entity[head], self._of_entity[tail], self._of_relation[relation]]
        return np.column_stack(parts)
