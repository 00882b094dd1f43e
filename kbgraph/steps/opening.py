"""Bringing a saved model together with the graph as it is now."""

from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from kbgraph.arrays import Array
from kbgraph.errors import BadInput
from kbgraph.models.shelf import Saved
from kbgraph.snapshot import Snapshot
from kbgraph.workspace import Workspace

if TYPE_CHECKING:
    from kbgraph.evidence.reasons import Reasons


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

    def reasons(self, graph: Snapshot) -> "Reasons":
        from kbgraph.evidence.reasons import Reasons

        return Reasons(graph, self.saved.rules, self.saved.model.goes_by)


def open_model(workspace: Workspace, name: str | None, device: str) -> Opened:
    _ = workspace.existing  # connecting takes many small steps, which an import would hold up
    with ThreadPoolExecutor(1) as pool:  # PyTorch takes as long to import as a graph to read
        pool.submit(import_module, "torch")
        current = workspace.snapshot()
    from kbgraph.evidence.hardware import choose_device

    saved = workspace.shelf.open(workspace.shelf.choose(name), choose_device(device))
    return Opened(saved, current, current.aligned(saved.entities, saved.relations))
