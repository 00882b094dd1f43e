"""Looking at proposals, and judging them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from kbgraph.graph.connection import Connection, FilePath
from kbgraph.server import guide
from kbgraph.steps import audit, browse, review, undo, verdicts
from kbgraph.steps.choosing import Facts, Filters
from kbgraph.store import audits
from kbgraph.store.claims import State


class Checking(Connection):
    def query(self, cypher: str, /, **parameters: Any) -> pd.DataFrame:
        """Run Cypher that only reads. Nodes and edges come back as the driver's objects."""
        return audit.query(self.workspace, cypher, parameters)

    def audits(self) -> pd.DataFrame:
        """The name and summary of each audit."""
        rows = [(found.name, found.summary) for found in audits.audits()]
        return pd.DataFrame(rows, columns=["audit", "summary"])

    def audit(self, name: FilePath) -> pd.DataFrame:
        """Run an audit, by name or from a file. A column of nodes becomes ids and names."""
        return audit.audit(self.workspace, str(name))

    def browse(self, entity: str | None = None) -> str:
        """The address that opens Neo4j Browser on the best proposals, or on one entity."""
        return browse.browser_url(self.workspace, entity)

    def write_guide(self, folder: FilePath | None = None) -> list[Path]:
        """Write Browser's style and guide as files, which an outside server needs."""
        place = self.workspace.folder / "browser" if folder is None else Path(folder)
        return guide.write_guide(place, self.workspace.mapping.names)

    def accept(
        self, facts: "Facts | None" = None, *, yes: bool = False, **filters: Unpack[Filters]
    ) -> verdicts.Judged:
        """Make known facts of a (head, relation, tail), a file or frame, or filtered proposals.

        With a `verdict` column, yes rows are accepted, no rows rejected and blank rows skipped.
        """
        return verdicts.judge(self.workspace, State.ACCEPTED, facts, filters, yes=yes)

    def reject(
        self, facts: "Facts | None" = None, *, yes: bool = False, **filters: Unpack[Filters]
    ) -> verdicts.Judged:
        """Never propose these facts or their mirrors again. Of a `verdict` column, the no rows."""
        return verdicts.judge(self.workspace, State.REJECTED, facts, filters, yes=yes)

    def undo(self, facts: "Facts | None" = None) -> undo.Undone:
        """Reopen judged facts, by default those of the last verdict. A loaded fact always stays."""
        return undo.undo(self.workspace, facts)

    def review(self, **filters: Unpack[Filters]) -> Iterator[review.Item]:
        """Open proposals one at a time, best first. A fact and its mirror are one item."""
        return review.review(self.workspace, filters)
