"""Opening and closing a graph."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Self

import neo4j

from kbgraph.address import Address
from kbgraph.errors import BadInput
from kbgraph.workspace import Ask, Borrowed, Workspace

if TYPE_CHECKING:
    import py2neo

FilePath = str | os.PathLike[str]


class Connection:
    def __init__(
        self,
        graph: "str | Address | neo4j.Driver | py2neo.Graph | None" = None,
        *,
        database: str | None = None,
        ask: Ask | None = None,
    ) -> None:
        if database and not isinstance(graph, neo4j.Driver):
            raise BadInput("`database` goes with a driver. An Address names its own.")
        self.workspace = Workspace(_place(graph, database), ask)

    @property
    def address(self) -> Address:
        """Where the server is, and its login. Asking starts a managed one."""
        return self.workspace.address

    def stop(self) -> bool:
        """Stop a managed server, and say whether it ran. The next step starts it again."""
        self.close()
        return bool(self.workspace.server and self.workspace.server.stop())

    def close(self) -> None:
        """Close the connection. A managed server keeps running, and a given driver stays open."""
        self.workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def optional_path(given: FilePath | None) -> Path | None:
    return None if given is None else Path(given)


def _place(graph: object, database: str | None) -> str | Address | Borrowed:
    match graph:
        case None:
            return Address.from_environment() or "default"
        case str() | Address():
            return graph
        case neo4j.Driver():
            return Borrowed(graph, database)
        case _ if type(graph).__module__.startswith("py2neo"):
            from kbgraph.interop.py2neo import address_of

            return address_of(graph)
    raise BadInput(f"A {type(graph).__name__} opens no graph. Give a name, an Address or a driver.")
