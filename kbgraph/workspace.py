"""One graph's place: its database, the mapping of its entities, and its folder of models."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from kbgraph import home
from kbgraph.address import Address
from kbgraph.errors import NeedsConsent, TooFewFacts
from kbgraph.models.shelf import Shelf
from kbgraph.server import ManagedServer
from kbgraph.snapshot import Snapshot
from kbgraph.store import bookkeeping
from kbgraph.store.database import Database
from kbgraph.store.mapping import Mapping
from kbgraph.store.reading import read_snapshot

Ask = Callable[[str], bool]


class Workspace:
    """Connects, and starts a managed server, only when the database is first needed."""

    def __init__(self, place: str | Address, ask: Ask | None = None) -> None:
        """`place` is the name of a managed graph or the address of an outside one."""
        self.place = place
        self.server = ManagedServer(home.graph_folder(place)) if isinstance(place, str) else None
        self.mapping = Mapping()
        self._ask = ask

    @cached_property
    def address(self) -> Address:
        if isinstance(self.place, Address):
            return self.place
        assert self.server
        return self.server.start()

    @cached_property
    def database(self) -> Database:
        database = Database.connect(self.address)
        bookkeeping.read_meta(database)  # refuses a newer format
        return database

    @cached_property
    def folder(self) -> Path:
        if isinstance(self.place, str):
            return home.graph_folder(self.place)
        return home.outside_folder(bookkeeping.database_id(self.database))

    @property
    def shelf(self) -> Shelf:
        return Shelf(self.folder / "models")

    @property
    def exists(self) -> bool:
        """False for a managed graph that was never started, so that a slip of -g creates none."""
        return self.server is None or self.server.folder.exists()

    def snapshot(self) -> Snapshot:
        if self.exists and len(graph := read_snapshot(self.database, self.mapping)):
            return graph
        which = repr(self.place) if self.server else f"at {self.address.uri}"
        raise TooFewFacts(f"The graph {which} is empty. Add facts with `kbgraph load FILE`.")

    def confirm(self, question: str, *, yes: bool) -> None:
        if not (yes or (self._ask and self._ask(question))):
            raise NeedsConsent(f"{question}\nNothing was changed. To agree, pass --yes (yes=True).")

    def prepare_to_write(self, additions: str, *, yes: bool) -> None:
        """Before kbgraph's first write to an outside database, get its owner's consent."""
        if bookkeeping.read_meta(self.database):
            return
        if not self.server:
            self.confirm(
                f"kbgraph has not written to {self.database.server} before. It will add"
                f" {additions}, and KbgraphMeta and KbgraphRun nodes with a constraint. Proposals"
                " are DISCOVERED_FACT edges, which show up in untyped patterns such as (a)--(b).",
                yes=yes,
            )
        bookkeeping.prepare(self.database)

    def close(self) -> None:
        self.__dict__.pop("address", None)
        if database := self.__dict__.pop("database", None):
            database.driver.close()
