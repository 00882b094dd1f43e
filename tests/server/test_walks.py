"""The Cypher walks, against networkx."""

from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from kbgraph.store import live
from kbgraph.triples import COLUMNS


def random_graph(graph, write, seed):
    """With self-loops, cycles, parallel edges, proposals, and a node that is no entity."""
    random = np.random.default_rng(seed)
    rows = [
        (f"n{random.integers(14)}", random.choice(list("abc")), f"n{random.integers(14)}")
        for _ in range(40)
    ]
    graph.load(
        pd.DataFrame(
            [*rows, ("n0", "a", "n0"), ("n0", "a", "n1"), ("n1", "a", "n0")], columns=COLUMNS
        )
    )
    write("MATCH (h)-[:a]->(t) CREATE (h)-[:a]->(t)")
    write(
        "MATCH (h {id: 'n0'}), (t:Entity)"
        " CREATE (h)-[:DISCOVERED_FACT {relation: 'a'}]->(t)"
        " CREATE (t)-[:REJECTED_FACT {relation: 'b'}]->(h)"
    )
    write("MATCH (e:Entity) MERGE (other:NoEntity) CREATE (e)-[:a]->(other), (other)-[:b]->(e)")
    return graph.workspace.snapshot()


def as_networkx(snapshot, links, last=None):
    steps = nx.MultiDiGraph()
    steps.add_nodes_from(range(len(snapshot.entities)))
    for head, relation, tail in snapshot.rows.tolist():
        if relation in links or relation == last:
            steps.add_edge(head, tail, key=relation)
        if relation in links:
            steps.add_edge(tail, head, key=relation + len(snapshot.relations))
    return steps


def expected_walks(steps, last):
    chances = Counter()

    def go(source, node, path, chance):
        fans = Counter(step for *_, step in steps.out_edges(node, keys=True))
        for _, end, step in steps.out_edges(node, keys=True):
            if end != source:
                if last in (None, step):
                    chances[source, end, (*path, step)] += chance / fans[step]
                if len(path) < 2 and step != last:
                    go(source, end, (*path, step), chance / fans[step])

    for source in steps:
        go(source, source, (), 1.0)
    return dict(chances)


def walked(snapshot, links, last=None):
    walks = snapshot.database.walks(
        snapshot, np.arange(len(snapshot.entities)), np.array(links), last
    )
    found = {(h, t, tuple(snapshot.path_steps(p))): c for h, t, p, c in zip(*walks, strict=True)}
    assert len(found) == len(walks.heads)
    return found


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("last", [None, 2])
def test_path_types_and_probabilities(graph, write, seed, last, monkeypatch):
    monkeypatch.setattr(live, "SOURCES_A_QUERY", 5)
    whole = random_graph(graph, write, seed)
    for snapshot in (whole, whole.hiding(np.arange(len(whole)) % 4 == 0)):
        expected = expected_walks(as_networkx(snapshot, [0, 1], last), last)
        assert walked(snapshot, [0, 1], last) == pytest.approx(expected, rel=1e-5)
    assert len(graph.workspace.snapshot()) == len(whole)


@pytest.mark.parametrize("seed", range(3))
def test_the_search_reaches_all_within_three_hops(graph, write, seed):
    snapshot = random_graph(graph, write, seed)
    distances = nx.all_pairs_shortest_path_length(as_networkx(snapshot, [1]), cutoff=3)
    near = {(source, end) for source, ends in distances for end in ends if end != source}
    assert {key[:2] for key in walked(snapshot, [1])} == near


def test_walks_reach_a_hub_but_do_not_pass_through_it(graph, facts, monkeypatch):
    monkeypatch.setattr(live, "BREADTH", 20)
    graph.load(facts("a r b", "b r c", "a r hub", *(f"hub r x{i}" for i in range(15))))
    snapshot = graph.workspace.snapshot()
    assert {snapshot.entities[t] for h, t, _ in walked(snapshot, [0]) if h == 0} == {
        "b",
        "c",
        "hub",
    }


def test_sharers_have_rare_values_in_common(graph, facts, monkeypatch):
    monkeypatch.setattr(live, "RARE", 3)
    monkeypatch.setattr(live, "SHARERS", 2)
    graph.load(
        facts(
            *(f"{who} gender f" for who in "abcdef"),
            *(f"{who} town x" for who in "abc"),
            *(f"{who} school y" for who in "ac"),
            *(f"film casts {who}" for who in "ad"),
            "e school x",
        )
    )
    snapshot = graph.workspace.snapshot()

    def sharers(*steps):
        pairs = snapshot.database.sharers(snapshot, np.array([0]), np.array(steps))
        return snapshot.entities[pairs[:, 1]].tolist()

    casts_reversed, gender, school, town = 4, 1, 2, 3
    assert sharers(gender) == []
    assert sharers(gender, school, town) == ["c", "b"]
    assert sharers(casts_reversed, school, town) == ["c", "d"]
    unschooled = snapshot.hiding((snapshot.rows[:, 0] == 2) & (snapshot.rows[:, 1] == school))
    assert not len(unschooled.database.sharers(unschooled, np.array([0, 2]), np.array([school])))
