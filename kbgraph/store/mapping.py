"""Which nodes are entities, and what identifies them. The other queries take element ids."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from kbgraph.atomic import replacing

PROPOSAL = "DISCOVERED_FACT"
REJECTION = "REJECTED_FACT"
FILE = "mapping.json"  # in the graph's folder


@dataclass(frozen=True)
class Mapping:
    """By default, the graph that `load` writes. A node with two key labels goes by the first."""

    keys: dict[str, str] = field(default_factory=lambda: {"Entity": "id"})  # label: property
    names: dict[str, str] = field(default_factory=lambda: {"Entity": "name"})
    literals: dict[str, list[str]] | None = None  # None: every other property
    excluded: list[str] = field(default_factory=list)  # relationship types that are no facts

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / FILE
        return cls(**json.loads(path.read_text("utf-8"))) if path.exists() else cls()

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / FILE) as draft:
            draft.write_text(json.dumps(asdict(self), indent=2), "utf-8")

    @property
    def attached(self) -> bool:
        """Whether the graph is the user's own, of which kbgraph reads only what it was told to."""
        return self.literals is not None

    def parameters(self) -> dict[str, object]:
        prefixes = {label: f"{label}:" if len(self.keys) > 1 else "" for label in self.keys}
        return {**asdict(self), "labels": list(self.keys), "prefixes": prefixes}
