"""Facts in and out."""

import logging
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

import pandas as pd

from kbgraph.errors import BadInput
from kbgraph.graph.connection import Connection, FilePath, optional_path
from kbgraph.steps import listing, load
from kbgraph.steps.choosing import Filters

if TYPE_CHECKING:
    import networkx as nx
    import py2neo

    from kbgraph.formats import Dataset, Source

log = logging.getLogger(__name__)


class ReadOptions(TypedDict, total=False):
    recipe: str | None
    split: str
    names: "Source | None"
    literals: "Source | None"
    columns: str | None
    encoding: str | None
    dates: str | None
    decimal: str | None
    skip_bad: FilePath | None


class Moving(Connection):
    def read(self, *sources: "Source | nx.Graph", **options: Unpack[ReadOptions]) -> "Dataset":
        """What `load` would add, and how it understands the sources. No server is touched."""
        from kbgraph.formats import read_dataset

        given: dict[str, Any] = {**options, "skip_bad": optional_path(options.get("skip_bad"))}
        if any(not isinstance(source, str | os.PathLike | pd.DataFrame) for source in sources):
            from kbgraph.interop.networkx import from_networkx

            if (
                len(sources) > 1
                or given.get("names") is not None
                or given.get("literals") is not None
            ):
                raise BadInput("Load a networkx graph by itself, and the rest in another call.")
            facts, given["names"], given["literals"] = from_networkx(sources[0])
            sources = (facts,)
        dataset = read_dataset(sources, **given)
        for note in dataset.notes:
            log.info("%s", note)
        return dataset

    def load(
        self, *sources: "Source | nx.Graph", yes: bool = False, **options: Unpack[ReadOptions]
    ) -> load.Loaded:
        """Add facts from files, folders, frames, networkx or a recipe. Twice changes nothing."""
        self.workspace.refuse_if_attached("load")
        given = (*sources, options.get("recipe"), options.get("names"), options.get("literals"))
        job = ", ".join(
            Path(source).name if isinstance(source, str | os.PathLike) else type(source).__name__
            for source in given
            if source is not None
        )
        return load.load(self.workspace, self.read(*sources, **options), job, yes=yes)

    def facts(self) -> pd.DataFrame:
        """Every known fact, accepted ones too, with names."""
        return listing.facts(self.workspace)

    def proposals(self, **filters: Unpack[Filters]) -> pd.DataFrame:
        """Open proposals, each model's best first, with an empty `verdict` column."""
        return listing.proposals(self.workspace, filters)

    def verdicts(self) -> pd.DataFrame:
        """Accepted and rejected facts, oldest first. `verdict` is yes or no."""
        return listing.verdicts(self.workspace.existing, self.workspace.mapping)

    def export(
        self,
        file: FilePath,
        what: Literal["proposals", "facts", "verdicts"] = "proposals",
        **filters: Unpack[Filters],
    ) -> int:
        """Write a file in the format that its name asks for, and count its rows."""
        return listing.export(self.workspace, Path(file), what, filters)

    def to_networkx(self, rows: pd.DataFrame | None = None) -> "nx.MultiDiGraph":
        """The known facts, or any frame of facts, such as `proposals()`."""
        from kbgraph.interop.networkx import to_networkx

        return to_networkx(self.facts() if rows is None else rows)

    def to_subgraph(self, rows: pd.DataFrame | None = None) -> "py2neo.Subgraph | None":
        """The same for py2neo."""
        from kbgraph.interop.py2neo import to_subgraph

        return to_subgraph(self.facts() if rows is None else rows)
