"""One graph's place: its database, the mapping of its entities, and its folder of models."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import neo4j

from kbgraph import home
from kbgraph.address import Address
from kbgraph.errors import BadInput, NeedsConsent, TooFewFacts
from kbgraph.server import ManagedServer
from kbgraph.store import bookkeeping
from kbgraph.store.database import Database
from kbgraph.store.mapping import Mapping

if TYPE_CHECKING:  # both bring SciPy, which the quick commands do without
    from kbgraph.models.shelf import Shelf
    from kbgraph.snapshot import Snapshot

Ask = Callable[[str], bool]


class Borrowed(NamedTuple):
    """A caller's driver, which kbgraph never closes."""

    driver: neo4j.Driver
    database: str | None


class Workspace:
    """Connects, and starts a managed server, only when the database is first needed."""

    def __init__(self, place: str | Address | Borrowed, ask: Ask | None = None) -> None:
        """`place` is the name of a managed graph, or the way to an outside one."""
        self.place = place
        self.server = ManagedServer(home.graph_folder(place)) if isinstance(place, str) else None
        self._ask = ask

    @cached_property
    def address(self) -> Address:
        if isinstance(self.place, Borrowed):
            raise BadInput("A driver does not tell its login. Open the graph with an Address.")
        if isinstance(self.place, Address):
            return self.place
        assert self.server
        return self.server.start()

    @cached_property
    def database(self) -> Database:
        if isinstance(self.place, Borrowed):
            database = Database.through(*self.place)
        else:
            database = Database.connect(self.address)
        bookkeeping.read_meta(database)  # refuses a newer format
        return database

    @property
    def exists(self) -> bool:
        """False for a managed graph that was never started, so that a slip of -g creates none."""
        return self.server is None or self.server.folder.exists()

    @property
    def existing(self) -> Database:
        """The database, for a step that has nothing to do in a new one."""
        if not self.exists:
            raise self._empty()
        return self.database

    @property
    def name(self) -> str:
        return self.place if isinstance(self.place, str) else self.database.server

    @cached_property
    def folder(self) -> Path:
        if isinstance(self.place, str):
            return home.graph_folder(self.place)
        return home.outside_folder(bookkeeping.database_id(self.database))

    @property
    def mapping(self) -> Mapping:
        return Mapping.read(self.folder)

    @property
    def shelf(self) -> "Shelf":
        from kbgraph.models.shelf import Shelf

        return Shelf(self.folder / "models")

    def snapshot(self) -> "Snapshot":
        from kbgraph.store.reading import read_snapshot

        if not len(graph := read_snapshot(self.existing, self.mapping)):
            raise self._empty()
        return graph

    def confirm(self, question: str, *, yes: bool) -> None:
        if not (yes or (self._ask and self._ask(question))):
            raise NeedsConsent(f"{question}\nNothing was changed. To agree, pass --yes (yes=True).")

    def refuse_if_attached(self, command: str) -> None:
        meta = bookkeeping.read_meta(self.database) if self.exists else None
        if self.mapping.attached or (meta and meta.attached):
            raise BadInput(
                f"This graph is attached, and kbgraph leaves its facts to you, so `{command}` is"
                " refused. Use another graph (-g NAME), or `kbgraph detach` first."
            )

    def prepare_to_write(self, additions: str, *, yes: bool) -> None:
        """Before kbgraph's first write to an outside database, get its owner's consent."""
        if not bookkeeping.read_meta(self.database):
            if not self.server:
                self.confirm(
                    f"kbgraph has not written to {self.name} before. It will add {additions}, and"
                    " KbgraphMeta and KbgraphRun nodes with a constraint. Proposals are"
                    " DISCOVERED_FACT edges, which show up in untyped patterns such as (a)--(b).",
                    yes=yes,
                )
            bookkeeping.prepare(self.database)
        if self.mapping.attached:
            bookkeeping.note_mapping(self.database, self.mapping)

    def close(self) -> None:
        self.__dict__.pop("address", None)
        database = self.__dict__.pop("database", None)
        if database and not isinstance(self.place, Borrowed):
            database.driver.close()

    def _empty(self) -> TooFewFacts:
        which = repr(self.name) if self.server else f"at {self.name}"
        own = "" if self.server else ", or use those it has with `kbgraph attach`"
        return TooFewFacts(f"The graph {which} is empty. Add facts with `kbgraph load FILE`{own}.")
