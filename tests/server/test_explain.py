import json

import pytest

from kbgraph import BadInput
from kbgraph.triples import COLUMNS


@pytest.fixture(scope="module")
def trained(empty, small_world):
    graph = empty()
    graph.load(small_world.facts.frame(), names=small_world.names)
    graph.train()
    return graph


@pytest.fixture(scope="module")
def best(trained):
    return trained.discover(relations="sibling").iloc[0]


def test_every_proposal_says_why_with_names(trained, best):
    stored = trained.query(
        "MATCH ()-[p:DISCOVERED_FACT]->() RETURN p.because AS because, p.score AS score"
    )
    assert stored["because"].str.len().min() > 10
    assert stored["score"].min() >= 0.2
    assert best["because"] in set(stored["because"])
    assert best["because"].startswith(best["head_name"])


def test_it_gives_the_score_of_the_proposal_and_only_real_paths(trained, best, small_world):
    explanation = trained.explain(*best[COLUMNS])
    assert explanation.score == pytest.approx(best["score"], abs=0.02)
    assert max(explanation.contributions, key=explanation.contributions.get) == "path rules"
    cited = {fact for path in explanation.paths for fact in path.facts}
    assert cited
    assert cited <= set(small_world.facts.frame().itertuples(index=False, name=None))
    drawn = explanation.to_networkx()
    assert {(h, r, t) for h, t, r in drawn.edges} == cited | {tuple(best[COLUMNS])}


def test_a_known_fact_is_not_its_own_evidence(trained, small_world):
    fact = tuple(small_world.facts.frame().query("relation == 'spouse'").iloc[0])
    explanation = trained.explain(*fact)
    assert explanation.standing == "known"
    assert explanation.paths
    assert not any(fact in path.facts for path in explanation.paths)


def test_an_absurd_fact_has_no_support(trained, cli):
    explanation = json.loads(cli("explain", "female", "works_for", "male", "--json"))
    assert explanation["score"] < 0.02
    assert explanation["paths"] == []
    assert explanation["notes"][0].startswith("only ")


def test_pictures(trained, best, cli, tmp_path):
    for name, start in {"why.png": b"\x89PNG", "why.svg": b"<?xml"}.items():
        assert "Paths, with how often" in cli(
            "explain", *best[COLUMNS], "--output", tmp_path / name
        )
        assert (tmp_path / name).read_bytes().startswith(start)
    with pytest.raises(BadInput, match=r"\.png or \.svg"):
        trained.explain(*best[COLUMNS]).draw(tmp_path / "why.doc")


def test_a_path_that_was_deleted_meanwhile_is_not_cited(trained, best, write, monkeypatch):
    fact = trained.explain(*best[COLUMNS]).paths[0].facts[0]
    stale = trained.workspace.snapshot()
    monkeypatch.setattr(trained.workspace, "snapshot", lambda: stale)
    write("MATCH ({id: $f[0]})-[e WHERE type(e) = $f[1]]->({id: $f[2]}) DELETE e", f=list(fact))
    assert not any(fact in path.facts for path in trained.explain(*best[COLUMNS]).paths)
