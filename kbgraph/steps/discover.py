"""From a model to proposals in the database, a file and a frame, one batch of heads at a time."""

import logging
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from kbgraph.arrays import Array
from kbgraph.errors import BadInput
from kbgraph.formats import table_writer
from kbgraph.models.base import Scored
from kbgraph.snapshot import Snapshot, no_rows
from kbgraph.steps.opening import Opened, open_model
from kbgraph.store.bookkeeping import recorded_run
from kbgraph.store.proposals import replace_proposals
from kbgraph.workspace import Workspace

log = logging.getLogger(__name__)

LIKELY = 0.2  # the default cut-off for a model whose scores are probabilities


@dataclass(frozen=True)
class Request:
    model: str | None
    heads: list[str] | None
    relations: list[str]
    top: int
    min_score: float | None
    output: Path | None
    write: bool
    keep: int | None
    device: str

    def __post_init__(self) -> None:
        if self.top < 1:
            raise BadInput(f"--top is {self.top}. Ask for at least 1 proposal a head.")
        if self.min_score is not None and not 0 <= self.min_score <= 1:
            raise BadInput(f"--min-score is {self.min_score}, but scores lie between 0 and 1.")


def discover(workspace: Workspace, request: Request, *, yes: bool) -> pd.DataFrame:
    opened = open_model(workspace, request.model, request.device)
    name, model, graph = opened.saved.card.name, opened.saved.model, opened.graph
    heads = _heads(opened, request.heads)
    relations = _relations(opened, request.relations)
    asked = np.asarray(graph.relations.isin(relations or opened.current.relations))
    floor = LIKELY * model.calibrated if request.min_score is None else request.min_score

    counts = Counter(heads=len(heads), proposals=0, written=0, replaced=0)
    kept = [Scored(no_rows(), np.empty(0))]
    with ExitStack() as stack:
        save: Callable[[pd.DataFrame], None] | None = None
        if request.output:
            save = stack.enter_context(table_writer(request.output))
            save(_frame(graph, kept[0]))
        if request.write:
            workspace.prepare_to_write("proposals", yes=yes)
            job = f"{name} for {len(heads):,} heads"
            run = stack.enter_context(recorded_run(workspace.database, "discover", job, model=name))
            run.counts = counts
        for batch, found in model.discover(graph, heads, asked, request.top):
            found = found.take(found.scores >= floor)
            counts["proposals"] += len(found.rows)
            if request.write:
                written = replace_proposals(
                    workspace.database, workspace.mapping, graph, batch, relations, *found, [],
                    model=name, run=run.id,
                )  # fmt: skip
                counts.update(written._asdict())
            if save:
                save(_frame(graph, found))
            kept.append(found)
            if request.keep is not None:
                kept = [_best(kept, request.keep)]
    proposals = _frame(graph, _best(kept, request.keep))
    proposals.attrs.update(model=name, min_score=floor, **counts)
    return proposals


def _heads(opened: Opened, wanted: list[str] | None) -> Array:
    current = opened.current
    ids = current.entities if wanted is None else current.entities[current.find_entities(wanted)]
    heads: Array = np.unique(opened.graph.entities.get_indexer(ids))
    if new := np.count_nonzero(heads >= len(opened.saved.entities)):
        log.info("%s of the heads came after training. Train again to learn from them.", f"{new:,}")
    return heads


def _relations(opened: Opened, wanted: list[str]) -> list[str] | None:
    """The relations whose proposals this run replaces. None stands for all."""
    card = opened.saved.card
    own = card.settings.relation
    for relation in wanted:
        opened.current.find_relation(relation)
        if own and relation != own:
            raise BadInput(
                f"The model {card.name!r} knows only {own!r}. Pick another with --model."
            )
        if relation not in opened.graph.relations:
            raise BadInput(f"{relation!r} was loaded after {card.name!r} was trained. Train again.")
    return [own] if own else wanted or None


def _best(parts: list[Scored], count: int | None) -> Scored:
    found = Scored(*map(np.concatenate, zip(*parts, strict=True)))
    return found.take(np.argsort(-found.scores, kind="stable")[:count])


def _frame(graph: Snapshot, found: Scored) -> pd.DataFrame:
    frame = graph.named(found.rows)
    frame.insert(3, "score", found.scores)
    return frame
