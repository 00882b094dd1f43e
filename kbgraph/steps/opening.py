"""Bringing a saved model together with the graph as it is now."""

from typing import NamedTuple

from kbgraph.evidence.hardware import choose_device
from kbgraph.models.shelf import Saved
from kbgraph.snapshot import Snapshot
from kbgraph.workspace import Workspace


class Opened(NamedTuple):
    saved: Saved
    current: Snapshot  # as the database has it
    graph: Snapshot  # the same, in the model's numbering


def open_model(workspace: Workspace, name: str | None, device: str) -> Opened:
    current = workspace.snapshot()
    saved = workspace.shelf.open(workspace.shelf.choose(name), choose_device(device))
    return Opened(saved, current, current.aligned(saved.entities, saved.relations))
