import pandas as pd
import pytest

from kbgraph import TooFewFacts
from kbgraph.snapshot import Snapshot
from kbgraph.steps.split import split


def pairs(frame, first, second):
    return set(zip(frame[first], frame[second], strict=True))


@pytest.fixture(scope="module")
def graph(small_world):
    return Snapshot.of(small_world.facts)


@pytest.mark.parametrize("protocol", ["discovery", "mixed"])
def test_the_parts_make_up_the_graph(graph, protocol):
    parts = split(graph, protocol, None, None, seed=0)
    joined = pd.concat(parts.values()).sort_values(["head", "relation", "tail"], ignore_index=True)
    assert joined.equals(graph.frame())
    assert not set(parts["valid"]["head"]) & set(parts["test"]["head"])
    assert set(parts["test"]["head"]) <= set(parts["train"]["head"])
    kept_and_lost = pairs(parts["train"], "head", "relation") & pairs(
        parts["test"], "head", "relation"
    )
    assert bool(kept_and_lost) == (protocol == "mixed")
    assert parts["test"].equals(split(graph, protocol, None, None, seed=0)["test"])
    assert not parts["test"].equals(split(graph, protocol, None, None, seed=1)["test"])


def test_only_the_strict_protocol_hides_the_way_back(graph):
    paper, strict = (split(graph, protocol, "child", None, 0) for protocol in ("paper", "strict"))
    assert paper["test"].equals(strict["test"])
    hidden = pairs(paper["test"], "head", "tail") | pairs(paper["test"], "tail", "head")
    assert pairs(paper["train"], "head", "tail") & hidden
    assert pairs(strict["train"], "head", "tail") == pairs(graph.frame(), "head", "tail") - hidden


def test_folds_test_each_fact_once(graph):
    parts = split(graph, None, "spouse", 3, 0)
    tested = pd.concat([parts[f"fold-{n}/test"] for n in (1, 2, 3)])
    spouses = graph.frame().query("relation == 'spouse'")
    assert len(tested) == len(spouses)
    assert pairs(tested, "head", "tail") == pairs(spouses, "head", "tail")


def test_a_small_sparse_graph(snapshot):
    ring = snapshot(*(f"n{i} next n{(i + 1) % 8}" for i in range(8)))
    parts = split(ring, None, None, None, 0)
    assert len(parts["test"]) > 0
    assert {*parts["train"]["head"], *parts["train"]["tail"]} == set(ring.entities)
    with pytest.raises(TooFewFacts):
        split(snapshot("a r b", "c r d"), None, None, None, 0)
