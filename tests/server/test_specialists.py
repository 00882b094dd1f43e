import json

import numpy as np
import pytest

from kbgraph import BadInput, NotFound, TooFewFacts
from kbgraph.models.settings import Settings
from kbgraph.models.task import Task


@pytest.fixture(scope="module")
def parts(running, small_world):
    return running.split(source=small_world.facts.frame(), relation="spouse", protocol="strict")


@pytest.fixture(scope="module")
def people(empty, parts, small_world):
    graph = empty()
    graph.load(parts["train"], names=small_world.names, literals=small_world.literals)
    return graph


@pytest.mark.parametrize(
    ("kind", "says"),
    [
        ("pra", "strongest of"),
        ("csri", "Priors: "),
        ("foil", "spouse if "),
        ("fused", "Links, worked"),
    ],
)
def test_a_specialist_finds_pairs_that_no_edge_joins(people, parts, cli, kind, says):
    assert says in cli("train", "--model", kind, "--relation", "spouse")
    assert people.evaluate(parts["test"])["map"] > 0.35
    best = people.discover(parts["test"]["head"], write=False, min_score=0).iloc[0]
    assert best["relation"] == "spouse"
    explained = people.explain(best["head"], "spouse", best["tail"])
    assert explained.score == pytest.approx(best["score"], abs=0.02)


def test_links_are_worked_out_unless_given(people):
    links = "child, colleague, located_in, parent, sibling, spouse."
    assert links in people.train("pra", relation="spouse").summary[0]
    assert (
        "--link: child, spouse." in people.train("pra", relation="spouse", links="child").summary[0]
    )


def test_the_prior_can_be_set(people):
    summary = people.train("csri", relation="spouse", prior=0.01).summary
    assert "Priors: 0.01 on attributes, 0.99 on paths." in summary


def test_cross_validation_of_an_attribute_changes_nothing(people, cli):
    before = people.status()
    result = cli("evaluate", "--model", "csri", "--relation", "nationality", "--folds", 2, "--json")
    assert json.loads(result)["map"] > 0.8
    assert people.status() == before


def test_the_paper_protocol_is_the_easier(people):
    paper, strict = (
        people.cross_validate("pra", relation="child", protocol=protocol, folds=2)["map"].mean()
        for protocol in ("paper", "strict")
    )
    assert paper > 0.9
    assert paper > strict + 0.05 > 0.3


def test_the_fused_specialist_trusts_an_inverse_edge(people):
    measures = people.cross_validate("fused", relation="child", protocol="paper", folds=2)
    assert measures["map"].mean() > 0.9


def test_a_specialist_replaces_only_its_own_relation(people, write):
    write(
        "MATCH (h {id: 'person/1'}), (t {id: 'town/0'})"
        " CREATE (h)-[:DISCOVERED_FACT {relation: 'visited'}]->(t)"
    )
    people.train("pra", relation="sibling")
    people.discover("person/1")
    stored = people.query("MATCH ()-[p:DISCOVERED_FACT]->() RETURN DISTINCT p.relation AS r")
    assert set(stored["r"]) == {"visited", "sibling"}
    with pytest.raises(BadInput, match="knows only 'sibling'"):
        people.discover(relations="child")


def test_mistakes(people, facts):
    with pytest.raises(NotFound, match="Nearest: 'spouse'"):
        people.train("csri", relation="spuose")
    with pytest.raises(BadInput, match="Name it with --relation"):
        people.train("csri")
    with pytest.raises(BadInput, match="Leave out --relation"):
        people.train("ffd", relation="spouse")
    people.load(facts("person/1 rival person/2"))
    with pytest.raises(TooFewFacts, match="'rival' has 1 facts, too few to learn from"):
        people.train("pra", relation="rival")
    assert people.status().unfinished == []


def test_a_hidden_fact_does_not_show_through_its_inverse(graph, facts):
    towns = np.random.default_rng(0).integers(30, size=200)
    graph.load(
        facts(*(f for p, t in enumerate(towns) for f in (f"p{p} born t{t}", f"t{t} bore p{p}")))
    )
    snapshot = graph.workspace.snapshot()
    task = Task.of(snapshot, Settings("csri", "born"))
    whole = task.attributes(snapshot)
    paper, strict = (make() for make in task.folds(snapshot, 0)[:2])
    assert task.attributes_in(paper, whole).holds[paper.sources].nnz == len(paper.sources)
    assert task.attributes_in(strict, whole).holds[strict.sources].nnz == 0


def test_a_specialist_with_no_candidates_says_so(graph, facts):
    graph.load(facts(*(f"a{i} likes b{i}" for i in range(40)), "a0 likes a1"))
    with pytest.raises(TooFewFacts, match="nothing to learn from"):
        graph.train(relation="likes", links="likes")
