import numpy as np
import pytest
import torch

from kbgraph.evidence.embedding_trainer import MOST_EPOCHS, EmbeddingTrainer
from kbgraph.evidence.tails import TailPools
from kbgraph.snapshot import Snapshot

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def graph(small_world):
    return Snapshot.of(small_world.facts)


@pytest.mark.parametrize(("kind", "scalars"), [("distmult", 8), ("complex", 0), ("analogy", 4)])
def test_a_score_is_the_bilinear_form_of_its_paper(graph, kind, scalars):
    model = EmbeddingTrainer.start(graph, kind, 0, CPU, width=8).embeddings
    head, step, tail = model.entities[3], model.steps[1], model.entities[5]
    blocks = [torch.tensor([[a, b], [-b, a]]) for a, b in step[scalars:].reshape(-1, 2)]
    diagonal = step[:scalars] * (2**0.5 if kind == "analogy" else 1)
    matrix = torch.block_diag(diagonal.diag(), *blocks)
    assert model.scores(torch.tensor([[3, 1, 5]])).item() == pytest.approx(
        (head @ matrix @ tail).item(), abs=1e-7
    )


def test_training_stops_by_itself_with_a_distribution_over_tails(graph):
    trainer = EmbeddingTrainer.start(graph, "complex", 0, CPU, width=64)
    model = trainer.converge(graph)
    assert 2 < trainer.epochs < MOST_EPOCHS
    known = model.log_probabilities(torch.tensor(graph.rows).long())
    assert known.mean() > -np.log(len(graph.entities)) / 2
    every_tail = torch.tensor([[20, 0, tail] for tail in range(len(graph.entities))])
    assert model.log_probabilities(every_tail).exp().sum().item() == pytest.approx(1, abs=0.05)


def test_analogy_learns_with_its_scalars_as_much_as_with_its_pairs(graph):
    model = EmbeddingTrainer.start(graph, "analogy", 0, CPU).converge(graph)
    scalars, pairs = (half.norm() for half in model.entities.chunk(2, 1))
    assert 0.8 < scalars / pairs < 1.25


def test_the_search_finds_the_best_new_tails_of_a_pool(graph):
    model = EmbeddingTrainer.start(graph, "analogy", 0, CPU).embeddings
    head, relation, known = graph.rows[100]
    pool = np.union1d(np.arange(0, len(graph.entities), 3), [known])
    bonuses = np.where(pool == known, 9.0, pool / 1e4)
    pools = TailPools.of(np.full(len(pool), relation), pool, bonuses, len(graph.relations))
    found = pools.search(model, graph, np.array([[head, relation]]), 5)
    rows = np.array([[head, relation, tail] for tail in pool])
    expected = np.where(
        graph.holds(rows), -np.inf, model.scores(torch.tensor(rows)).numpy() + bonuses
    )
    assert found.tail.tolist() == pool[np.argsort(-expected)[:5]].tolist()
