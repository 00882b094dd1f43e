"""From a model to proposals in the database, a file and a frame, one batch of heads at a time."""

import logging
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from kbgraph import team
from kbgraph.arrays import Array
from kbgraph.errors import BadInput
from kbgraph.formats import table_writer
from kbgraph.snapshot import Snapshot, no_rows
from kbgraph.steps.opening import Opened, open_model
from kbgraph.store.bookkeeping import Run, recorded_run
from kbgraph.store.proposals import Written, replace_proposals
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
    from kbgraph.parallel import dealt  # after the graph, whose reading hides PyTorch's import

    name, model, graph = opened.saved.card.name, opened.saved.model, opened.graph
    heads = _heads(opened, request.heads)
    relations = _relations(opened, request.relations)
    asked = np.asarray(graph.relations.isin(relations or opened.current.relations))
    floor = LIKELY * model.calibrated if request.min_score is None else request.min_score
    answer, reasons = model.answerer(graph, asked, request.top, floor), opened.reasons(graph)

    def propose(batch: Array) -> tuple[pd.DataFrame, Written]:
        found = answer(batch)
        offers = (found.rows, found.scores, reasons.because(found.rows, found.witnesses))
        written = Written(0, 0)
        if run:
            written = replace_proposals(graph, batch, relations, *offers, name, run.id)
        return _frame(graph, *offers), written

    def start() -> Run:
        workspace.prepare_to_write("proposals", yes=yes)
        job = f"{name} for {len(heads):,} heads"
        return stack.enter_context(recorded_run(workspace.database, "discover", job, model=name))

    counts = Counter(heads=len(heads), proposals=0, written=0, replaced=0)
    kept = [_frame(graph, no_rows(), np.empty(0), [])]
    transactions = 2  # the run's start and end
    with ExitStack() as stack:
        output = request.output if team.leads() else None
        save = stack.enter_context(table_writer(output)) if output else lambda _: None
        save(kept[0])
        if run := team.from_leader(start) if request.write else None:
            run.counts = counts
        for frame, written in dealt(propose, model.batches(heads), "Discovering"):
            counts.update(written._asdict(), proposals=len(frame))
            transactions += any(written)
            save(frame)
            kept.append(frame)
            if request.keep is not None:
                kept = [_best(kept, request.keep)]
    if run and opened.cache:
        opened.cache.outlast(transactions)
    proposals = _best(kept, request.keep)
    proposals.attrs.update(model=name, min_score=floor, **counts)
    return proposals


def _heads(opened: Opened, wanted: list[str] | None) -> Array:
    everyone = np.flatnonzero(opened.graph.present)
    heads: Array = everyone if wanted is None else np.unique(opened.find_entities(wanted))
    if (new := np.count_nonzero(heads >= len(opened.saved.entities))) and team.leads():
        log.info("%s of the heads came after training. Train again to learn from them.", f"{new:,}")
    return heads


def _relations(opened: Opened, wanted: list[str]) -> list[str] | None:
    """The relations whose proposals this run replaces. None stands for all."""
    for relation in wanted:
        opened.find_relation(relation)
    own = opened.saved.card.settings.relation
    return [own] if own else wanted or None


def _best(parts: list[pd.DataFrame], count: int | None) -> pd.DataFrame:
    return pd.concat(parts).sort_values("score", ascending=False, kind="stable", ignore_index=True)[
        :count
    ]


def _frame(graph: Snapshot, rows: Array, scores: Array, because: list[str]) -> pd.DataFrame:
    frame = graph.named(rows).assign(because=pd.Series(because, dtype="str"))
    frame.insert(3, "score", scores)
    return frame
