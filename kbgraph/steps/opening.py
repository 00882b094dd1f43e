"""Bringing a saved model together with the graph as it is now."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from kbgraph import team
from kbgraph.arrays import Array
from kbgraph.errors import BadInput
from kbgraph.models.shelf import Saved
from kbgraph.snapshot import Snapshot
from kbgraph.steps.cache import Cache
from kbgraph.store import bookkeeping
from kbgraph.store.live import LiveDatabase
from kbgraph.workspace import Workspace

if TYPE_CHECKING:
    from kbgraph.evidence.reasons import Reasons


class Opened(NamedTuple):
    saved: Saved
    current: Snapshot  # as the database has it
    graph: Snapshot  # the same, in the model's numbering
    cache: Cache | None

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
    current, cache = current_graph(workspace)
    from kbgraph.evidence.hardware import choose_device

    card = team.from_leader(lambda: workspace.shelf.choose(name))
    saved = workspace.shelf.open(card, choose_device(device))
    graph = current.aligned(saved.entities, saved.relations)
    if cache:
        cache.write(current)
    return Opened(saved, current, graph, cache)


def current_graph(workspace: Workspace) -> tuple[Snapshot, Cache | None]:
    """The leader reads it for all, so that all see the same, and only the leader has a cache."""
    if workspace.server and team.spans_machines():
        raise BadInput(
            "A managed graph serves one machine only. Set NEO4J_URI to a server that all can reach,"
            " and leave out -g."
        )
    database = workspace.existing  # connecting takes many small steps, which an import holds up
    if team.size() > 1 and len(set(team.gathered(bookkeeping.database_id(database)))) > 1:
        raise BadInput("The workers reach different databases. Give all the same NEO4J_URI.")
    cache = Cache.of(workspace) if workspace.server and team.leads() else None
    graph = cache.read() if cache else None
    if graph is None and team.leads():
        with ThreadPoolExecutor(1) as pool:  # PyTorch takes as long to import as a graph to read
            pool.submit(import_module, "torch")
            graph = workspace.snapshot()
    sent, mapping = team.from_leader(lambda: (_detached(graph), workspace.mapping))
    return (replace(sent, live=LiveDatabase(database, mapping)) if graph is None else graph), cache


def _detached(graph: Snapshot | None) -> Snapshot:
    assert graph is not None
    return replace(graph, live=None)
