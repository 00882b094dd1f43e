import numpy as np
import pytest

from kbgraph.evaluation.measures import Outcomes, discovery_measures, inference_measures

# Pooled by score, the hits are first, third and fourth.
OUTCOMES = Outcomes(
    heads=np.array([0, 0, 0, 2, 2]),
    scores=np.array([0.95, 0.55, 0.05, 0.9, 0.5]),
    hits=np.array([True, True, False, False, True]),
)


def test_discovery_by_hand():
    precisions = 1 / 1 + 2 / 3 + 3 / 4
    assert discovery_measures(OUTCOMES, test_facts=6, test_heads=3) == pytest.approx(
        {
            "map": precisions / 3,
            "precision": 3 / 150,
            "recall": 3 / 6,
            "f1": 6 / 156,
            "ap": precisions / 6,
            "ece": (abs(0.95 + 0.9 - 1) + abs(0.55 + 0.5 - 2)) / 4,
            "predictions": 5,
        }
    )


def test_inference_by_hand_with_an_unanswered_source():
    measures = inference_measures(OUTCOMES, wanted=np.array([4, 1, 1]), sources=3)
    assert measures == pytest.approx({"map": (2 / 4 + 0 + 1 / 2) / 3, "sources": 3, "answered": 2})


def test_no_predictions():
    nothing = Outcomes(*(column[:0] for column in OUTCOMES))
    assert discovery_measures(nothing, 6, 3)["ap"] == 0
    assert discovery_measures(nothing, 6, 3)["ece"] is None
    assert inference_measures(nothing, np.array([1]), 1)["map"] == 0
