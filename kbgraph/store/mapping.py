"""Which nodes are entities, and what identifies them. The other queries take element ids."""

from dataclasses import dataclass, field

PROPOSAL = "DISCOVERED_FACT"
REJECTION = "REJECTED_FACT"


@dataclass(frozen=True)
class Mapping:
    keys: dict[str, str] = field(default_factory=lambda: {"Entity": "id"})  # label: property
    name: str = "name"

    def parameters(self) -> dict[str, object]:
        return {"keys": self.keys, "name": self.name}
