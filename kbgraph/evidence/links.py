"""Telling links, which join entities of one kind, from attributes, which describe an entity."""

import numpy as np
from scipy import sparse

from kbgraph.arrays import Array
from kbgraph.snapshot import Snapshot

SAME_KIND = 0.3  # the least overlap between what a relation's heads and its tails have


def find_links(graph: Snapshot) -> Array:
    """The relations whose tails have much the same relations as their heads."""
    count = len(graph.relations)
    has = graph.profiles.sign()
    # For each step, the share of the entities that take it which have each relation.
    shares = sparse.diags_array(1 / has.sum(axis=0).clip(min=1)) @ (has.T @ has[:, :count]).tocsr()
    heads, tails = shares[:count], shares[count:]
    overlap = heads.minimum(tails).sum(axis=1) / heads.maximum(tails).sum(axis=1).clip(min=1)
    return np.flatnonzero(overlap >= SAME_KIND)
