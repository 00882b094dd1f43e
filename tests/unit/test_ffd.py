import numpy as np
import pytest
import torch
from torch.nn.functional import logsigmoid

from kbgraph.evidence.autoencoder import Autoencoder
from kbgraph.models import ffd
from kbgraph.models.settings import Settings
from kbgraph.models.workshop import Workshop

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def graph(snapshot):
    """People have a job and a town, films a genre and a year. Only `p0` lacks a town."""
    people = [f"p{i} job j{i % 3}" for i in range(60)] + [
        f"p{i} town t{i % 3}" for i in range(1, 60)
    ]
    films = [
        f"f{i} {relation} {relation}{i % 4}" for i in range(60) for relation in ("genre", "year")
    ]
    return snapshot(*people, *films)


@pytest.fixture(scope="module")
def model(graph):
    return ffd.FFD.train(graph, Settings("ffd", feedback=False), Workshop(CPU))


def proposals(model, graph, head):
    everything = np.ones(len(graph.relations), bool)
    return model.answerer(graph, everything, 1000)(graph.find_entities([head]))


def test_the_missing_fact_comes_first(model, graph):
    assert graph.decode(proposals(model, graph, "p0").rows).iloc[0].tolist() == ["p0", "town", "t0"]


def test_a_score_is_the_exponential_of_equation_3(model, graph):
    found = proposals(model, graph, "p0")
    rows, scores = found.rows, found.scores
    head, relation, tail = rows[0]
    outgoing, incoming = (graph.profiles[:, side] for side in (slice(4), slice(4, 8)))
    tail_facet = Autoencoder.start(incoming, 0, CPU).fit(incoming, 0)
    confidence = (
        ffd.HEAD_WEIGHT * logsigmoid(model.head_facet.logits(outgoing[[head]]))[0, relation]
        + ffd.TAIL_WEIGHT * logsigmoid(tail_facet.logits(incoming[[tail]]))[0, relation]
        + ffd.INFERENCE_WEIGHT * model.inference_facet.log_probabilities(torch.tensor(rows[:1]))
    )
    assert scores[0] == pytest.approx(confidence.exp().item(), rel=0.02)


def test_the_limits_of_the_search(graph, monkeypatch):
    for name, limit in {
        "RELATIONS_A_HEAD": 2,
        "RELATIONS_A_TAIL": 1,
        "TAILS_A_RELATION": 2,
    }.items():
        monkeypatch.setattr(ffd, name, limit)
    model = ffd.FFD.train(graph, Settings("ffd", feedback=False), Workshop(CPU))
    assert len(model.tail_facet.tails) == len(graph.entities)
    found = graph.decode(proposals(model, graph, "p0").rows)
    assert found["relation"].value_counts().to_dict() == {"job": 2, "town": 2}


def test_feedback_trains_only_the_head_facet(model, graph):
    fed = ffd.FFD.train(graph, Settings("ffd"), Workshop(CPU))
    assert fed.inference_facet.entities.equal(model.inference_facet.entities)
    assert not fed.head_facet.weights["decode"].equal(model.head_facet.weights["decode"])
