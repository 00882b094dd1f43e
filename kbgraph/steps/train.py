"""From the database to a saved model. Training only reads the database."""

from dataclasses import dataclass
from pathlib import Path

from kbgraph.evidence.hardware import choose_device
from kbgraph.home import checked_name
from kbgraph.models import kinds
from kbgraph.models.settings import Settings
from kbgraph.models.shelf import default_name
from kbgraph.workspace import Workspace


@dataclass(frozen=True)
class Trained:
    name: str
    facts: int
    summary: list[str]  # what was learned, in words


def train(
    workspace: Workspace, settings: Settings, name: str | None, report: Path | None, device: str
) -> Trained:
    name = checked_name("model", name or default_name(settings))
    kind = kinds.model_class(settings.kind, specialist=bool(settings.relation))
    chosen = choose_device(device)
    graph = workspace.snapshot()
    model = kind.train(graph, settings, chosen)
    workspace.shelf.save(name, settings, graph, model)
    return Trained(name, len(graph), model.summary(graph))
