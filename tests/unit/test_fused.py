import gc
import weakref
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch

from kbgraph import TooFewFacts, world
from kbgraph.arrays import distinct
from kbgraph.evaluation import protocols
from kbgraph.evaluation.page import write_page
from kbgraph.evaluation.trial import measure
from kbgraph.evidence.facets import FacetsOn
from kbgraph.evidence.patterns import KINDS
from kbgraph.evidence.reasons import Reasons
from kbgraph.models.fused import Fused
from kbgraph.models.settings import Settings
from kbgraph.models.workshop import Workshop
from kbgraph.snapshot import Snapshot
from kbgraph.triples import Triples


def train(graph, effort="normal"):
    return Fused.train(graph, Settings(effort=effort), Workshop(torch.device("cpu")))


@pytest.fixture(scope="module")
def parts():
    whole = Snapshot.of(world.generate(800, seed=2).facts)
    masks = protocols.by_head(whole, "mixed", seed=5)
    return whole.where(masks["train"]), whole.where(~masks["train"])


@pytest.fixture(scope="module")
def model(parts):
    return train(parts[0])


def test_it_finds_hidden_facts_and_its_scores_are_probabilities(model, parts):
    measures = measure(model, *parts, specialist=False)
    assert measures["recall"] > 0.9
    assert measures["ap"] > 0.75
    assert measures["ece"] < 0.08
    assert model.report.recall == pytest.approx(measures["recall"], abs=0.07)


def test_heads_that_lost_relations_seem_to_lack_more(model, parts):
    graph, hidden = parts
    lacking = FacetsOn(graph, model.facets).lacking(graph.heads)
    lost = hidden.rows[graph.profiles[hidden.rows[:, 0], hidden.rows[:, 1]] == 0, 0]
    assert np.mean(lacking[np.isin(graph.heads, lost)] > np.median(lacking)) > 0.75


def test_a_hold_outs_graph_is_freed_without_the_garbage_collector(model, parts):
    graph = parts[0].where(parts[0].rows[:, 1] > 0)
    alive = weakref.ref(graph)
    gc.disable()
    try:
        model.best(graph, graph.heads[:100])
        del graph
        assert alive() is None
    finally:
        gc.enable()


def test_a_quick_effort_does_nearly_as_well(model, parts):
    quick, normal = (
        measure(m, *parts, specialist=False) for m in (train(parts[0], "quick"), model)
    )
    assert quick["ap"] > normal["ap"] - 0.1


def test_the_number_of_threads_changes_no_proposal(model, parts):
    graph, threads = parts[0], torch.get_num_threads()
    usual = model.best(graph, graph.heads)
    torch.set_num_threads(1 if threads > 1 else 2)
    try:
        other = model.best(graph, graph.heads)
    finally:
        torch.set_num_threads(threads)
    assert np.array_equal(usual.rows, other.rows)


def test_the_witnesses_that_scoring_found_give_the_same_reasons(model, parts):
    graph = parts[0]
    found = model.answerer(graph, np.ones(len(graph.relations), bool), 5)(graph.heads[:100])
    reasons = Reasons(graph, model.rules, "")
    assert set(found.witnesses) == set(KINDS)
    assert reasons.because(found.rows, found.witnesses) == reasons.because(found.rows)


def test_what_it_proposes_is_of_the_right_kind(model, parts):
    graph = parts[0]
    found = model.best(graph, np.arange(len(graph.entities)))
    likely = graph.decode(found.rows[found.scores >= 0.2])

    def kinds(facts):
        return facts.replace({end: {r"/\d+$|^[a-z]+$": ""} for end in ("head", "tail")}, regex=True)

    usual = set(kinds(graph.frame()).itertuples(index=False))
    assert np.mean([fact in usual for fact in kinds(likely).itertuples(index=False)]) > 0.98


def test_an_entity_loaded_after_training_gets_proposals(model, parts, facts):
    graph = parts[0]
    grown = Snapshot.of(
        Triples.from_frames([graph.frame(), facts("person/700 child baby", "baby born_in town/0")])
    )
    grown = grown.aligned(graph.entities, graph.relations)
    best = grown.decode(model.best(grown, grown.find_entities(["baby"])).rows[:4])
    assert ["baby", "parent", "person/700"] in best.to_numpy().tolist()


def test_no_feature_sees_the_fact_that_it_is_asked_about():
    """Nothing predicts a random graph, so any skill on its held-out facts would be a leak."""
    ids = np.random.default_rng(0).integers([500, 4, 500], size=(4000, 3)).astype(str)
    noise = pd.DataFrame(ids, columns=["head", "relation", "tail"])
    assert train(Snapshot.of(Triples.from_frames([noise]))).report.ap < 0.01


def test_rejections_teach_it_to_doubt_their_like(model, parts):
    graph = parts[0]
    found = model.best(graph, np.arange(len(graph.entities)))
    siblings = found.take(
        (found.rows[:, 1] == graph.find_relation("sibling")) & (found.scores > 0.3)
    )
    judged = replace(graph, rejected=distinct(siblings.rows[::2]))
    after = train(judged).best(judged, siblings.rows[1::2, 0])
    others = np.isin(graph.keys(after.rows), graph.keys(siblings.rows[1::2]))
    assert after.scores[others].sum() < 0.7 * siblings.scores[1::2].sum()


def test_fifty_facts_are_enough_and_five_are_not(snapshot):
    couples = [f"{a}{i} spouse {b}{i}" for i in range(13) for a, b in ("mw", "wm")]
    towns = [f"{who}{i} town t{i % 4}" for i in range(13) for who in "mw"]
    graph = snapshot(*couples[1:], *towns)
    best = graph.decode(train(graph).best(graph, graph.find_entities(["m0"])).rows)
    assert best.iloc[0].tolist() == ["m0", "spouse", "w0"]
    with pytest.raises(TooFewFacts, match="too small"):
        train(snapshot(*(f"a{i} r b{i}" for i in range(5))))


def test_the_page_has_plots_and_keeps_text_as_text(model, tmp_path):
    report = replace(model.report, relations="<b>" + model.report.relations)
    write_page(report, "<script>", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "data:image/png;base64,iVBOR" in page
    assert "&lt;b&gt;spouse" in page
    assert "<b>" not in page
    assert "<script>" not in page
