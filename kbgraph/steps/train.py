"""From the database to a saved model. Training only reads the database."""

import hashlib
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from kbgraph import team
from kbgraph.errors import BadInput
from kbgraph.evaluation.report import Report
from kbgraph.evidence.hardware import choose_device
from kbgraph.home import checked_name
from kbgraph.models import kinds
from kbgraph.models.settings import Settings
from kbgraph.models.shelf import default_name
from kbgraph.models.workshop import Workshop
from kbgraph.snapshot import Snapshot
from kbgraph.steps.opening import current_graph
from kbgraph.workspace import Workspace

NO_REPORT = "Too few facts could be held out for a report, so take the scores as rough."


@dataclass(frozen=True)
class Trained:
    name: str
    facts: int
    summary: list[str]  # what was learned, and how well, in words
    report: Report | None  # of a fused model


def train(
    workspace: Workspace, settings: Settings, name: str | None, page: Path | None, device: str
) -> Trained:
    name = checked_name("model", name or default_name(settings))
    kind = kinds.model_class(settings.kind, specialist=bool(settings.relation))
    if page and not kind.calibrated:
        raise BadInput(f"{settings.kind} holds out no facts to report on. Use `kbgraph evaluate`.")
    if page and team.leads() and not page.parent.is_dir():
        raise BadInput(f"The report cannot be written, since there is no folder {page.parent}.")
    chosen = choose_device(device)
    graph, cache = current_graph(workspace)
    if settings.relation:
        graph.find_relation(settings.relation)
    with workspace.shelf.training(name, _fingerprint(graph, settings)) as checkpoints:
        model = kind.train(graph, settings, Workshop(chosen, checkpoints))
        workspace.shelf.save(name, settings, graph, model)
    if cache:
        cache.write(graph)

    summary, report = model.summary(graph), getattr(model, "report", None)
    if kind.calibrated:
        summary += report.lines() if report else [NO_REPORT]
    if page and report and team.leads():
        from kbgraph.evaluation.page import write_page

        write_page(report, f"The model {name}, trained on {len(graph):,} facts", page)
    return Trained(name, len(graph), summary, report)


def _fingerprint(graph: Snapshot, settings: Settings) -> str:
    """Of everything that training reads, since a checkpoint serves only the very same job."""
    texts = [index.tolist() for index in (graph.entities, graph.relations, graph.names)]
    if settings.relation:
        texts += [graph.literals.to_numpy().tolist(), graph.database.noted_links()]
    digest = hashlib.sha256(repr((version("kbgraph"), settings, texts)).encode())
    digest.update(graph.rows.tobytes() + b"rejected" + graph.rejected.tobytes())
    return digest.hexdigest()[:16]
