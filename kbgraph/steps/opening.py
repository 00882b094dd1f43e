"""Bringing a saved model together with the graph as it is now."""

from typing import NamedTuple

from kbgraph.arrays import Array
from kbgraph.errors import BadInput
from kbgraph.evidence.hardware import choose_device
from kbgraph.models.shelf import Saved
from kbgraph.snapshot import Snapshot
from kbgraph.workspace import Workspace


class Opened(NamedTuple):
    saved: Saved
    current: Snapshot  # as the database has it
    graph: Snapshot  # the same, in the model's numbering

    def find_entities(self, wanted: list[str]) -> Array:
        ids = self.current.entities[self.current.find_entities(wanted)]
        return self.graph.entities.get_indexer(ids)

    def find_relation(self, name: str) -> int:
        """One that both the graph and the model know."""
        self.current.find_relation(name)
        model, own = self.saved.card.name, self.saved.card.settings.relation
        if own and name != own:
            raise BadInput(f"The model {model!r} knows only {own!r}. Pick another with --model.")
        if name not in self.graph.relations:
            raise BadInput(f"{name!r} was loaded after {model!r} was trained. Train again.")
        return self.graph.find_relation(name)


def open_model(workspace: Workspace, name: str | None, device: str) -> Opened:
    current = workspace.snapshot()
    saved = workspace.shelf.open(workspace.shelf.choose(name), choose_device(device))
    return Opened(saved, current, current.aligned(saved.entities, saved.relations))
