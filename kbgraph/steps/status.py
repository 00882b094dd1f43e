"""What a graph holds."""

from dataclasses import dataclass

from kbgraph.models.shelf import Card
from kbgraph.store import bookkeeping
from kbgraph.workspace import Workspace


@dataclass(frozen=True)
class Status:
    graph: str  # a managed graph's name, or an outside server's address
    entities: int
    relations: int
    facts: int
    proposals: int
    rejections: int
    models: list[Card]  # the last is the default
    unfinished: list[str]  # runs that are under way or were cut short


def status(workspace: Workspace) -> Status:
    place = workspace.place if isinstance(workspace.place, str) else workspace.database.server
    if not workspace.exists:
        return Status(place, 0, 0, 0, 0, 0, [], [])
    return Status(
        place,
        *bookkeeping.count(workspace.database),
        workspace.shelf.cards(),
        bookkeeping.unfinished_runs(workspace.database),
    )
