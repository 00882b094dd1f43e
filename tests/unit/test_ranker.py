import numpy as np
import torch

from kbgraph.models.network import HIDDEN, MOOT, Shape
from kbgraph.models.ranker import Examples, Ranker

SHAPE = Shape(width=16, pooled=0, networks=2, most_rounds=8, doubts_labels=False, whitens=True)
COMMON, OWN = np.random.default_rng(0).normal(size=(2, 4000))


def likely(features, labels):
    questions = np.arange(len(labels)) // 10
    rows = np.column_stack([questions, 0 * questions, np.arange(len(labels))])
    features = np.column_stack(features).astype(np.float16)
    examples = Examples(questions, rows, features, labels.astype(np.int8), 0 * questions)
    return Ranker.fit(examples, SHAPE, 1, 0, torch.device("cpu")).logits(examples) > 0


def test_it_finds_what_tells_only_as_the_difference_of_two_features():
    assert np.mean(likely([COMMON, COMMON + 0.05 * OWN], HIDDEN * (OWN > 1)) == (OWN > 1)) > 0.95


def test_moot_candidates_are_not_taken_for_misses():
    labels = np.where(COMMON > 0.5, HIDDEN, MOOT) * (OWN > 0)
    assert np.mean(likely([OWN], labels) == (OWN > 0)) > 0.9
