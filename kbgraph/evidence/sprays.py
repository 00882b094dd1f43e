"""The walks of up to three hops from a head, in compiled code, for rules to count."""

from typing import NamedTuple

import numpy as np

from kbgraph.arrays import Array
from kbgraph.evidence.adjacency import WIDEST_FAN, Adjacency
from kbgraph.evidence.kernels import compiled, inlined, some

MOST_NEIGHBOURS = 200  # that walks leave a head through
BREADTH = 10_000  # a third hop is taken where the degrees along the walk multiply to no more
MOST_SPRAYS = 1 << 15  # from one head


class Sprays(NamedTuple):
    """The walks from one head, in groups that differ only in their last node."""

    path: Array  # see Snapshot.path_base
    fan: Array  # of the last hop
    via: Array  # [sprays, 2]: the nodes on the way, or -1
    weight: Array  # less where the fans are wide, so that no one head dominates a rule


def room() -> Sprays:
    size = MOST_SPRAYS
    return Sprays(
        np.empty(size, np.int64),
        np.empty(size, np.int64),
        np.empty((size, 2), np.int32),
        np.empty(size, np.float32),
    )


@compiled
def walk(graph: Adjacency, head: int, sprays: Sprays) -> int:
    """Fill in a head's sprays, each grown from a shorter one, and count them."""
    base = 2 * graph.relations + 3
    bounds, degrees = graph.ends.bounds, graph.degrees
    count = 0
    for fan in range(
        graph.first_fan[head], min(graph.first_fan[head + 1], graph.first_fan[head] + MOST_SPRAYS)
    ):
        weight = (bounds[fan + 1] - bounds[fan]) ** -0.5
        count = _add(sprays, count, (graph.step[fan] + 1) * base * base, fan, -1, -1, weight)
    most = max(MOST_NEIGHBOURS * 4 // max(count, 4), 2)  # ends of each first fan
    done = 0
    while done < count and sprays.via[done, 1] < 0:
        before = sprays.via[done, 0]
        for node in some(graph.ends, sprays.fan[done], most if before < 0 else WIDEST_FAN):
            if node == head or node == before:  # noqa: SIM109 (a tuple would mix integer types)
                continue
            if before >= 0 and degrees[head] * degrees[before] * degrees[node] > BREADTH:
                continue
            for fan in range(graph.first_fan[node], graph.first_fan[node + 1]):
                size = bounds[fan + 1] - bounds[fan]
                if size > WIDEST_FAN or count == MOST_SPRAYS:
                    continue
                path = sprays.path[done] + (graph.step[fan] + 1) * (base if before < 0 else 1)
                weight = sprays.weight[done] / np.sqrt(np.float32(size))
                if before < 0:
                    count = _add(sprays, count, path, fan, node, -1, weight)
                else:
                    count = _add(sprays, count, path, fan, before, node, weight)
        done += 1
    return count


@inlined
def _add(
    sprays: Sprays, at: int, path: int, fan: int, first: int, second: int, weight: float
) -> int:
    sprays.path[at], sprays.fan[at], sprays.weight[at] = path, fan, weight
    sprays.via[at, 0], sprays.via[at, 1] = first, second
    return at + 1


@inlined
def is_simple(sprays: Sprays, spray: int, head: int, tail: int, entities: int) -> bool:
    """A path must end at an entity. One that came back to a node could use the fact it supports."""
    first, second = sprays.via[spray, 0], sprays.via[spray, 1]
    return bool(
        tail < entities and (first < 0 or (tail != head and tail != first and tail != second))
    )
