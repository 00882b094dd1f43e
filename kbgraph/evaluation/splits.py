"""Choosing facts to hide. Each function returns a mask over the graph's facts."""

import numpy as np

from kbgraph.arrays import Array, best_of_each, ranks, run_starts
from kbgraph.triples import Triples

RELATION_SHARE = 0.5  # of a head's relations, when they go missing whole: the FFD paper's protocol
FACT_SHARE = 0.25  # of a head's facts, when they go missing one by one


def whole_relations(graph: Triples, heads: Array, random: np.random.Generator) -> Array:
    """Half of each head's relations, with all their facts. A head keeps at least one."""
    places = graph.places_of(np.sort(heads))
    head, relation, _ = graph.rows[places].T
    starts = run_starts(head, relation)
    hidden = _share_of_each(head[starts], RELATION_SHARE, random)
    return _mask(graph, places[hidden.repeat(np.diff(starts, append=len(places)))])


def single_facts(graph: Triples, heads: Array, random: np.random.Generator) -> Array:
    """A quarter of each head's facts. A head keeps at least one."""
    places = graph.places_of(np.sort(heads))
    return _mask(graph, places[_share_of_each(graph.rows[places, 0], FACT_SHARE, random)])


def one_fact_each(graph: Triples, heads: Array, random: np.random.Generator) -> Array:
    """One fact of each head, even its only one."""
    places = graph.places_of(heads)
    return _mask(graph, places[best_of_each(graph.rows[places, 0], random.random(len(places)), 1)])


def both_kinds(graph: Triples, heads: Array, random: np.random.Generator) -> Array:
    """Every other head loses whole relations, and the rest lose single facts."""
    mask: Array = whole_relations(graph, heads[::2], random) | single_facts(
        graph, heads[1::2], random
    )
    return mask


def findable(graph: Triples, hidden: Array) -> Array:
    """The mask, less the facts of entities and relations that would vanish from the graph."""
    head, relation, tail = graph.rows.T
    kept = graph.rows[~hidden]
    entities = np.bincount(kept[:, [0, 2]].ravel(), minlength=len(graph.entities)) > 0
    relations = np.bincount(kept[:, 1], minlength=len(graph.relations)) > 0
    mask: Array = hidden & entities[head] & relations[relation] & entities[tail]
    return mask


def shuffled_heads(graph: Triples, random: np.random.Generator) -> Array:
    """The heads that have a fact to spare."""
    return random.permutation(np.flatnonzero(np.bincount(graph.rows[:, 0]) > 1))


def relation_folds(graph: Triples, relation: int, count: int, random: np.random.Generator) -> Array:
    """[count, facts]: the facts of one relation, dealt out evenly."""
    facts = random.permutation(np.flatnonzero(graph.rows[:, 1] == relation))
    masks = np.zeros((count, len(graph)), bool)
    masks[np.arange(len(facts)) % count, facts] = True
    return masks


def between_the_pairs(graph: Triples, hidden: Array) -> Array:
    """Every fact, in either direction, that joins the two entities of a hidden one."""
    head, _, tail = graph.rows.T.astype(np.int64)
    pairs = np.minimum(head, tail) * len(graph.entities) + np.maximum(head, tail)
    return np.isin(pairs, pairs[hidden])


def _mask(graph: Triples, places: Array) -> Array:
    mask = np.zeros(len(graph), bool)
    mask[places] = True
    return mask


def _share_of_each(groups: Array, share: float, random: np.random.Generator) -> Array:
    """A random share of each run of equal groups, rounded at random, and never the whole run."""
    sizes = np.diff(run_starts(groups), append=len(groups))
    quotas = np.minimum((sizes * share + random.random(len(sizes))).astype(int), sizes - 1)
    chosen = np.zeros(len(groups), bool)
    chosen[np.lexsort((random.random(len(groups)), groups))] = ranks(groups) < quotas.repeat(sizes)
    return chosen
