"""The measures of discovery and of inference. docs/evaluation.md defines them."""

from typing import NamedTuple

import numpy as np

from kbgraph.arrays import Array, ranks

TOP = 50  # predictions a head

Measures = dict[str, float | int | None]


class Outcomes(NamedTuple):
    """Predictions grouped by head, each head's best first."""

    heads: Array
    scores: Array
    hits: Array


def discovery_measures(outcomes: Outcomes, test_facts: int, test_heads: int) -> Measures:
    hits = outcomes.hits[np.argsort(-outcomes.scores, kind="stable")]
    found = int(hits.sum())
    precisions = float((np.arange(1, found + 1) / (np.flatnonzero(hits) + 1)).sum())
    slots = TOP * test_heads
    return {
        "map": precisions / max(found, 1),
        "precision": found / slots,
        "recall": found / test_facts,
        "f1": 2 * found / (slots + test_facts),
        "ap": precisions / test_facts,
        "ece": calibration_error(outcomes),
        "predictions": len(hits),
    }


def inference_measures(outcomes: Outcomes, wanted: Array, sources: int) -> Measures:
    """`wanted` holds the number of test facts of each entity."""
    heads, _, hits = outcomes
    precisions = (ranks(heads[hits]) + 1) / (ranks(heads)[hits] + 1)
    return {
        "map": float((precisions / wanted[heads[hits]]).sum()) / sources,
        "sources": sources,
        "answered": len(np.unique(heads)),
    }


def calibration_error(outcomes: Outcomes) -> float | None:
    """In ten bins, over the predictions scored 0.1 or more."""
    likely = outcomes.scores >= 0.1
    if not likely.any():
        return None
    scores, hits = outcomes.scores[likely], outcomes.hits[likely]
    gaps = np.bincount((scores * 10).astype(int).clip(max=9), scores - hits)
    return float(np.abs(gaps).sum() / len(scores))
