import numpy as np
import pytest
from scipy import sparse

from kbgraph.evidence import nearness
from kbgraph.evidence.adjacency import Adjacency


def test_the_chances_are_powers_of_the_transition_matrix(snapshot):
    """With self-loops and parallel edges."""
    random = np.random.default_rng(0)
    graph = snapshot(*(f"{h} r{r} {t}" for h, r, t in random.integers([20, 3, 20], size=(90, 3))))
    count = len(graph.entities)
    facts = np.zeros((3, count, count))
    facts[graph.rows[:, 1], graph.rows[:, 0], graph.rows[:, 2]] = 1
    edges = facts.sum(0) + facts.sum(0).T
    hop = edges / edges.sum(1, keepdims=True)
    last_hop = facts / edges.sum(1, keepdims=True)

    rows = np.argwhere(np.ones((count, 3, count)))
    head, relation, tail = rows.T
    adjacency = Adjacency.of(graph, sparse.csr_array((count, 0)))
    expected = [
        (hop @ hop)[head, tail],
        (edges @ edges)[head, tail],
        (hop @ hop @ hop)[head, tail],
        (hop @ last_hop)[relation, head, tail],
        (hop @ hop @ last_hop)[relation, head, tail],
    ]
    assert nearness.Nearness(adjacency).features(rows) == pytest.approx(
        np.log(np.column_stack(expected) + nearness.FLOORS), abs=1e-4
    )
