"""Trying a model on facts that its graph lacks."""

from typing import TYPE_CHECKING

import numpy as np

from kbgraph.evaluation.measures import (
    Measures,
    Outcomes,
    discovery_measures,
    inference_measures,
)
from kbgraph.snapshot import Snapshot
from kbgraph.triples import Triples

if TYPE_CHECKING:
    from kbgraph.models.base import Model


def measure(model: "Model", graph: Snapshot, test: Triples, *, specialist: bool) -> Measures:
    """Test facts of entities or relations that the graph lacks count as missed."""
    rows = graph.encode(test.frame())
    sources = len(np.unique(test.rows[:, 0]))
    heads = rows[rows[:, 0] >= 0, 0]
    found = model.best(graph, heads[graph.present[heads]])
    outcomes = Outcomes(
        found.rows[:, 0],
        found.scores,
        np.isin(graph.keys(found.rows), graph.keys(rows[(rows >= 0).all(axis=1)])),
    )
    if specialist:
        return inference_measures(outcomes, np.bincount(heads), sources)
    return discovery_measures(outcomes, len(test), sources)
