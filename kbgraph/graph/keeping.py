"""The graph as a whole: what it holds, whose it is, and saving or deleting it."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import pandas as pd

from kbgraph.graph.connection import Connection, FilePath, optional_path
from kbgraph.steps import attach, deleting, status
from kbgraph.steps.choosing import Facts, Filters, texts

if TYPE_CHECKING:
    from kbgraph.steps.backup import Carried


class Keeping(Connection):
    def status(self) -> status.Status:
        return status.status(self.workspace)

    def suggest_keys(self) -> pd.DataFrame:
        """The database's labels, each with the properties that could be its key."""
        return attach.suggest_keys(self.workspace)

    def attach(
        self,
        keys: str | Iterable[str],
        *,
        names: str | Iterable[str] = (),
        literals: str | Iterable[str] = (),
        exclude: str | Iterable[str] = (),
    ) -> attach.Attached:
        """Use the graph that is in the database. Properties are given as "Label.property"."""
        return attach.attach(self.workspace, *map(texts, (keys, names, literals, exclude)))

    def detach(self, output: FilePath | None = None, *, yes: bool = False) -> Path | None:
        """Delete all that kbgraph added but facts, and return the file that has the verdicts."""
        return attach.detach(self.workspace, optional_path(output), yes=yes)

    def backup(self, file: FilePath) -> "Carried":
        """Save the facts, proposals, verdicts and models in one zip file."""
        from kbgraph.steps.backup import backup

        return backup(self.workspace, Path(file))

    def restore(self, file: FilePath, *, yes: bool = False) -> "Carried":
        """Add a backup to this graph."""
        from kbgraph.steps.backup import restore

        return restore(self.workspace, Path(file), yes=yes)

    def clear(self, *, yes: bool = False, **filters: Unpack[Filters]) -> int:
        """Delete open proposals, and count them."""
        return deleting.clear(self.workspace, filters, yes=yes)

    def remove(self, facts: Facts, *, yes: bool = False) -> deleting.Removed:
        """Delete known facts, and each entity that is left with none."""
        return deleting.remove(self.workspace, facts, yes=yes)

    def drop(self, *, yes: bool = False) -> None:
        """Delete a managed graph, with its models."""
        deleting.drop(self.workspace, yes=yes)
