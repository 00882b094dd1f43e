"""What a graph holds."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from kbgraph.store import bookkeeping
from kbgraph.workspace import Workspace

if TYPE_CHECKING:
    from kbgraph.models.shelf import Card


@dataclass(frozen=True)
class Status:
    graph: str  # a managed graph's name, or an outside server's address
    entities: int
    relations: int
    facts: int
    proposals: int
    rejections: int
    models: list["Card"]  # the last is the default
    unfinished: list[str]  # runs that are under way or were cut short
    attached: dict[str, str]  # the key of each label, if the graph is the user's own


def status(workspace: Workspace) -> Status:
    if not workspace.exists:
        return Status(workspace.name, 0, 0, 0, 0, 0, [], [], {})
    mapping = workspace.mapping
    return Status(
        workspace.name,
        *bookkeeping.count(workspace.database, mapping),
        workspace.shelf.cards(),
        bookkeeping.unfinished_runs(workspace.database) + workspace.shelf.unfinished(),
        mapping.keys if mapping.attached else {},
    )
