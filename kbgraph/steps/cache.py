"""A managed graph's snapshot and its patterns, kept on disk for as long as the graph is unchanged.

The file is named after Neo4j's latest transaction, so a change by anyone, in Browser too, leaves it
behind. It saves time and nothing else, so failing to write it is no error.
"""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Self

from kbgraph.models.shelf import DAMAGED
from kbgraph.snapshot import Snapshot
from kbgraph.store import bookkeeping
from kbgraph.store.live import LiveDatabase
from kbgraph.workspace import Workspace


@dataclass(frozen=True)
class Cache:
    workspace: Workspace
    transaction: int
    sizes: tuple[int, ...]

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        """For the graph as it is now. Make it before reading a snapshot, never after."""
        transaction = workspace.existing.last_transaction()
        counts = bookkeeping.count(workspace.database, workspace.mapping)
        return cls(workspace, transaction, (counts.entities, counts.facts, counts.rejections))

    def read(self) -> Snapshot | None:
        if not self._path.exists():
            return None
        from kbgraph.models import prepared

        with suppress(OSError, *DAMAGED):
            live = LiveDatabase(self.workspace.database, self.workspace.mapping)
            return prepared.load(self._path, live)
        with suppress(OSError):
            self._path.unlink()
        return None

    def write(self, graph: Snapshot) -> None:
        from kbgraph.models import prepared

        with suppress(OSError):
            for stale in set(self._path.parent.glob("*.safetensors")) - {self._path}:
                stale.unlink()
            if not self._path.exists():
                prepared.save(self._path, graph)

    def outlast(self, transactions: int) -> None:
        """Stay good after so many that changed no fact, unless another came between them."""
        with suppress(OSError):
            self._path.rename(replace(self, transaction=self.transaction + transactions)._path)

    @property
    def _path(self) -> Path:
        stamp = repr((version("kbgraph"), self.transaction, self.sizes, self.workspace.mapping))
        name = hashlib.sha256(stamp.encode()).hexdigest()[:16]
        return self.workspace.folder / "cache" / f"{name}.safetensors"
