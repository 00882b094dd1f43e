"""Measuring a saved model on a file of held-out facts, or a kind by cross-validation."""

import logging

import numpy as np
import pandas as pd

from kbgraph.errors import BadInput
from kbgraph.evaluation import protocols
from kbgraph.evaluation.measures import Measures
from kbgraph.evaluation.trial import measure
from kbgraph.evidence.hardware import choose_device
from kbgraph.models import kinds
from kbgraph.models.settings import Settings
from kbgraph.models.workshop import Workshop
from kbgraph.progress import track
from kbgraph.steps.opening import open_model
from kbgraph.triples import Triples
from kbgraph.workspace import Workspace

log = logging.getLogger(__name__)


def evaluate(workspace: Workspace, test: Triples, model: str | None, device: str) -> Measures:
    saved, current, graph, _ = open_model(workspace, model, device)
    if own := saved.card.settings.relation:
        test = test.where(np.asarray(test.relations == own)[test.rows[:, 1]])
    if not len(test):
        raise BadInput(f"The test file has no facts{f' of {own!r}' if own else ''}.")
    rows = current.encode(test.frame())
    if (held := current.holds(rows)).any():
        example = " ".join(current.decode(rows[held][:1]).iloc[0])
        raise BadInput(
            f"The graph holds {held.sum():,} of the {len(test):,} test facts, such as {example}."
            " Load only the training facts, into a new graph (-g NAME); `kbgraph split` makes them."
        )
    if (rows[:, 0] < 0).all():
        raise BadInput("No head of the test file is in this graph. Check the file, and -g.")
    if unknown := np.count_nonzero((rows < 0).any(axis=1)):
        log.info("%s test facts name something not in the graph, and count as missed.", unknown)
    log.info("Evaluating %s on %s facts.", saved.card.name, f"{len(test):,}")
    return measure(saved.model, graph, test, specialist=bool(own))


def cross_validate(
    workspace: Workspace, settings: Settings, protocol: str, count: int, device: str
) -> pd.DataFrame:
    """One row of measures a fold."""
    kind, chosen = kinds.model_class(settings.kind, specialist=True), choose_device(device)
    graph = workspace.snapshot()
    folds = protocols.by_relation(graph, settings.relation or "", protocol, count, settings.seed)
    rows = []
    for fold in track(folds, "Cross-validating"):
        rest = graph.hiding(fold.hidden)
        model = kind.train(rest, settings, Workshop(chosen))
        rows.append(measure(model, rest, graph.where(fold.test), specialist=True))
    return pd.DataFrame(rows)
