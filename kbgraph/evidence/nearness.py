"""How likely a random walk from the head is to end at the tail, whatever relations it follows.

Path rules miss what is spread over many rare types of path, or goes through hubs.
"""

import numpy as np

from kbgraph.arrays import Array
from kbgraph.evidence.adjacency import Adjacency
from kbgraph.evidence.kernels import Lists, compiled, some

WIDEST_FAN = 150  # of a node's edges; more are thinned

# The columns. "By relation" counts only the walks whose last hop is a fact of the same relation.
COLUMNS = 5
TWO_HOPS, TWO_HOP_WALKS, THREE_HOPS, TWO_BY_RELATION, THREE_BY_RELATION = range(COLUMNS)
FLOORS = np.array([1e-5, 1, 1e-6, 1e-5, 1e-6], np.float32)  # under their logarithms


class Nearness:
    def __init__(self, graph: Adjacency) -> None:
        self._graph = graph
        self._around = Lists(graph.ends.bounds[graph.first_fan], graph.ends.items)

    def features(self, rows: Array) -> Array:
        """For rows that are sorted by head."""
        chances = np.zeros((len(rows), COLUMNS), np.float32)
        _walk(self._graph, self._around, rows.astype(np.int64), chances)
        features: Array = np.log(chances + FLOORS)
        return features


@compiled
def _walk(graph: Adjacency, around: Lists, rows: Array, chances: Array) -> None:
    """Two hops are taken from the head, and the last is looked at from the tail."""
    # For each node: the chance of leaving it by a given edge after one hop and two, and the walks.
    leaving = np.zeros((len(graph.degrees), 3), np.float32)
    met, count = np.empty(WIDEST_FAN * (WIDEST_FAN + 1), np.int32), 0
    for i in range(len(rows)):
        head, relation, tail = rows[i, 0], rows[i, 1], rows[i, 2]
        if i == 0 or head != rows[i - 1, 0]:
            for node in met[:count]:
                leaving[node, 0] = leaving[node, 1] = leaving[node, 2] = 0
            count = _spread(around, head, leaving, met)
        chances[i, TWO_HOPS] = leaving[tail, 1] * (around.bounds[tail + 1] - around.bounds[tail])
        chances[i, TWO_HOP_WALKS] = leaving[tail, 2]
        chances[i, THREE_HOPS] = _arriving(around, tail, leaving)[1]
        first = graph.first_fan[tail]
        steps = graph.step[first : graph.first_fan[tail + 1]]
        at = np.searchsorted(steps, relation + graph.relations)
        if at < len(steps) and steps[at] == relation + graph.relations:
            by_relation = _arriving(graph.ends, first + at, leaving)
            chances[i, TWO_BY_RELATION], chances[i, THREE_BY_RELATION] = by_relation


@compiled
def _spread(around: Lists, head: int, leaving: Array, met: Array) -> int:
    """Returns how many nodes it met, with repeats."""
    bounds, count = around.bounds, 0
    firsts = some(around, head, WIDEST_FAN)
    for first in firsts:
        leaving[first, 0] += 1 / (len(firsts) * (bounds[first + 1] - bounds[first]))
        met[count] = first
        count += 1
        seconds = some(around, first, WIDEST_FAN)
        for node in seconds:
            leaving[node, 1] += 1 / (len(firsts) * len(seconds) * (bounds[node + 1] - bounds[node]))
            leaving[node, 2] += 1
            met[count] = node
            count += 1
    return count


@compiled
def _arriving(lists: Lists, which: int, leaving: Array) -> tuple[float, float]:
    """The chances of coming from one of these nodes, as the second hop and as the third."""
    nodes, second, third = some(lists, which, WIDEST_FAN), 0.0, 0.0
    for node in nodes:
        second, third = second + leaving[node, 0], third + leaving[node, 1]
    scale = (lists.bounds[which + 1] - lists.bounds[which]) / max(len(nodes), 1)
    return second * scale, third * scale
