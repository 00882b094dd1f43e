"""Where a Neo4j server is, and how to log in to it."""

import os
import re
from dataclasses import dataclass, field

from kbgraph.errors import BadInput


@dataclass(frozen=True)
class Address:
    uri: str
    username: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"(bolt|neo4j)(\+s|\+ssc)?://[^@]+", self.uri):
            # The address is not repeated, since one cause is a password written into it.
            raise BadInput(
                "NEO4J_URI is not a Neo4j address. Write it as bolt://host:7687 or neo4j+s://host,"
                " and put the login in NEO4J_USERNAME and NEO4J_PASSWORD."
            )

    @classmethod
    def from_environment(cls) -> "Address | None":
        if not (uri := os.environ.get("NEO4J_URI")):
            return None
        return cls(
            uri,
            os.environ.get("NEO4J_USERNAME") or "neo4j",
            os.environ.get("NEO4J_PASSWORD", ""),
            os.environ.get("NEO4J_DATABASE") or None,
        )

    def environment(self) -> dict[str, str]:
        return {
            "NEO4J_URI": self.uri,
            "NEO4J_USERNAME": self.username,
            "NEO4J_PASSWORD": self.password,
            "NEO4J_DATABASE": self.database or "neo4j",
        }
