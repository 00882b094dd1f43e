"""Training models, asking them and measuring them."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from kbgraph.errors import memory_explained
from kbgraph.graph.connection import Connection, FilePath, optional_path
from kbgraph.models import kinds
from kbgraph.models.settings import Settings
from kbgraph.steps.choosing import texts

if TYPE_CHECKING:
    from kbgraph.evaluation.measures import Measures
    from kbgraph.explanation import Explanation
    from kbgraph.formats import Source
    from kbgraph.steps.train import Trained


class Modelling(Connection):
    @memory_explained()
    def train(
        self,
        model: str = kinds.DEFAULT,
        *,
        relation: str | None = None,
        links: str | Iterable[str] = (),
        name: str | None = None,
        report: FilePath | None = None,
        device: str = "auto",
        **options: Any,
    ) -> "Trained":
        """Train and save a model. `options` are the other fields of `Settings`, such as `seed`."""
        settings = Settings(model, relation, texts(links), **options)
        from kbgraph.steps.train import train

        return train(self.workspace, settings, name, optional_path(report), device)

    @memory_explained()
    def discover(
        self,
        heads: str | Iterable[str] | None = None,
        *,
        model: str | None = None,
        relations: str | Iterable[str] = (),
        top: int = 10,
        min_score: float | None = None,
        output: FilePath | None = None,
        write: bool = True,
        keep: int | None = None,
        device: str = "auto",
        yes: bool = False,
    ) -> pd.DataFrame:
        """Propose the best `top` new facts of each head, given by id or name, or of every entity.

        The frame is sorted by score. With `keep` it holds only so many rows, and memory stays
        bounded. Its `attrs` name the model and count what was written and replaced.
        """
        from kbgraph.steps.discover import Request, discover

        request = Request(
            model=model,
            heads=None if heads is None else texts(heads),
            relations=texts(relations),
            top=top,
            min_score=min_score,
            output=optional_path(output),
            write=write,
            keep=keep,
            device=device,
        )
        return discover(self.workspace, request, yes=yes)

    @memory_explained()
    def explain(
        self, head: str, relation: str, tail: str, model: str | None = None, device: str = "auto"
    ) -> "Explanation":
        """The score of any fact, proposed or not, and the evidence for it."""
        from kbgraph.steps.explain import explain

        return explain(self.workspace, head, relation, tail, model, device)

    @memory_explained()
    def evaluate(
        self, test: "Source", *, model: str | None = None, device: str = "auto"
    ) -> "Measures":
        """Measure a model on facts that the graph lacks, at 50 predictions a head."""
        from kbgraph.formats import read_facts

        facts = read_facts(test)  # before PyTorch, so that a bad file is refused at once
        from kbgraph.steps.evaluate import evaluate

        return evaluate(self.workspace, facts, model, device)

    @memory_explained()
    def cross_validate(
        self,
        model: str = kinds.DEFAULT,
        *,
        relation: str,
        protocol: str = "paper",
        folds: int | None = None,
        links: str | Iterable[str] = (),
        device: str = "auto",
        **options: Any,
    ) -> pd.DataFrame:
        """Train and measure a specialist with each fold of a relation hidden. Nothing is saved."""
        settings = Settings(model, relation, texts(links), **options)
        from kbgraph.evaluation.protocols import FOLDS
        from kbgraph.steps.evaluate import cross_validate

        return cross_validate(
            self.workspace, settings, protocol, FOLDS if folds is None else folds, device
        )

    def split(
        self,
        folder: FilePath | None = None,
        *,
        source: "Source | None" = None,
        protocol: str | None = None,
        relation: str | None = None,
        folds: int | None = None,
        seed: int = 0,
    ) -> dict[str, pd.DataFrame]:
        """Divide the graph's facts, or a source's, into parts, and write them to a folder."""
        from kbgraph.formats import read_facts
        from kbgraph.snapshot import Snapshot
        from kbgraph.steps import split

        graph = self.workspace.snapshot() if source is None else Snapshot.of(read_facts(source))
        parts = split.split(graph, protocol, relation, folds, seed)
        if folder is not None:
            split.write_parts(parts, Path(folder))
        return parts
