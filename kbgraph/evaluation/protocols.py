"""The protocols by which `split` and cross-validation divide a graph."""

from typing import NamedTuple

import numpy as np

from kbgraph.arrays import Array
from kbgraph.errors import BadInput, NotFound, TooFewFacts
from kbgraph.evaluation import splits
from kbgraph.snapshot import Snapshot

BY_HEAD = {"discovery": splits.whole_relations, "mixed": splits.both_kinds}
BY_RELATION = ["paper", "strict"]
HEAD_SHARE = 0.15  # for each of valid and test
MOST_HEADS = 2000
FOLDS = 5  # so that each hides the CSRI paper's 20%


class Fold(NamedTuple):
    test: Array  # masks over the graph's facts
    hidden: Array  # the test facts, and whatever else the protocol withholds from training


def by_head(graph: Snapshot, protocol: str, seed: int) -> dict[str, Array]:
    """Masks for train, valid and test. The last two have different heads."""
    _check(protocol, list(BY_HEAD), "needs --relation")
    random = np.random.default_rng(seed)
    heads = splits.shuffled_heads(graph, random)
    # Heads are taken from those that do lose a fact, so that a sparse graph still has some.
    losses = splits.findable(graph, BY_HEAD[protocol](graph, heads, random))
    size = min(MOST_HEADS, int(HEAD_SHARE * len(heads)) + 1)
    chosen = random.permutation(np.unique(graph.rows[losses, 0]))
    test, valid = (losses & np.isin(graph.rows[:, 0], chosen[i::2][:size]) for i in (0, 1))
    if not test.any():  # no head has facts to spare, so take any that leave their entities in
        test = _any_findable(graph, random)
    return {"train": ~(valid | test), "valid": valid, "test": test}


def by_relation(graph: Snapshot, relation: str, protocol: str, count: int, seed: int) -> list[Fold]:
    _check(protocol, BY_RELATION, "takes no --relation")
    if count < 2:
        raise BadInput(f"--folds is {count}. Cross-validation needs at least 2.")
    random = np.random.default_rng(seed)
    tests = splits.relation_folds(graph, graph.find_relation(relation), count, random)
    if not tests[-1].any():
        raise TooFewFacts(f"{relation!r} has {tests.sum()} facts, too few for {count} folds.")
    strict = protocol == "strict"
    return [Fold(t, splits.between_the_pairs(graph, t) if strict else t) for t in tests]


def _any_findable(graph: Snapshot, random: np.random.Generator) -> Array:
    for _ in range(100):
        if (test := splits.findable(graph, random.random(len(graph)) < HEAD_SHARE)).any():
            return test
    raise TooFewFacts(
        "No fact can be hidden without taking an entity or a relation out of the graph."
        " Load more facts."
    )


def _check(protocol: str, allowed: list[str], otherwise: str) -> None:
    if protocol not in (known := [*BY_HEAD, *BY_RELATION]):
        raise NotFound.among("protocol", protocol, known)
    if protocol not in allowed:
        raise BadInput(f"The {protocol} protocol {otherwise}.")
