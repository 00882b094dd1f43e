"""Where a Neo4j server is, and how to log in to it."""

import os
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Address:
    uri: str
    username: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str | None = None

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
