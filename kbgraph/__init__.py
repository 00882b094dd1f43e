"""Find the facts that a knowledge graph is missing."""

from typing import TYPE_CHECKING, Any

from kbgraph.address import Address
from kbgraph.errors import (
    BadInput,
    HardwareError,
    KbgraphError,
    NeedsConsent,
    NotFound,
    ServerError,
    TooFewFacts,
)

if TYPE_CHECKING:
    from kbgraph.graph import KnowledgeGraph

__all__ = [
    "Address",
    "BadInput",
    "HardwareError",
    "KbgraphError",
    "KnowledgeGraph",
    "NeedsConsent",
    "NotFound",
    "ServerError",
    "TooFewFacts",
]


def __getattr__(name: str) -> Any:
    # On first use, so that `kbgraph --help` waits for neither pandas nor the driver.
    if name == "KnowledgeGraph":
        from kbgraph.graph import KnowledgeGraph

        return KnowledgeGraph
    raise AttributeError(f"module 'kbgraph' has no attribute {name!r}")
