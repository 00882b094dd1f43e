"""The public library. Each method hands its work to a file of `steps`.

Steps that need PyTorch are imported when they are called, which keeps the others quick.
"""

import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from kbgraph import formats
from kbgraph.address import Address
from kbgraph.errors import BadInput
from kbgraph.evaluation.measures import Measures
from kbgraph.evaluation.protocols import FOLDS
from kbgraph.formats import Source
from kbgraph.models import kinds
from kbgraph.models.settings import Settings
from kbgraph.snapshot import Snapshot
from kbgraph.steps import browse, demo, load, split, status
from kbgraph.workspace import Ask, Workspace

if TYPE_CHECKING:
    from kbgraph.steps.train import Trained

log = logging.getLogger(__name__)

FilePath = str | os.PathLike[str]


class KnowledgeGraph:
    """A graph in Neo4j, with the models trained on it.

    A name means a managed graph, and an `Address` an outside server. With neither, NEO4J_URI
    decides, and without that the graph is the managed one called "default". `ask` is called with
    a question wherever a step needs consent and was not given `yes=True`.
    """

    def __init__(self, graph: str | Address | None = None, *, ask: Ask | None = None) -> None:
        place = (Address.from_environment() or "default") if graph is None else graph
        self.workspace = Workspace(place, ask)

    def load(
        self,
        *sources: Source,
        recipe: str | None = None,
        split: str = "train",
        names: Source | None = None,
        literals: Source | None = None,
        columns: str | None = None,
        encoding: str | None = None,
        skip_bad: FilePath | None = None,
        yes: bool = False,
    ) -> load.Loaded:
        """Add facts from files, folders, frames or a recipe. Loading twice changes nothing."""
        dataset = formats.read_dataset(
            sources,
            recipe=recipe,
            split=split,
            names=names,
            literals=literals,
            columns=columns,
            encoding=encoding,
            skip_bad=_path(skip_bad),
        )
        for note in dataset.notes:
            log.info("%s", note)
        given = [s for s in (*sources, names, literals) if s is not None]
        job = ", ".join("a frame" if isinstance(s, pd.DataFrame) else Path(s).name for s in given)
        return load.load(self.workspace, dataset, job, yes=yes)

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
        settings = Settings(model, relation, _texts(links), **options)
        from kbgraph.steps.train import train

        return train(self.workspace, settings, name, _path(report), device)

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
            heads=None if heads is None else _texts(heads),
            relations=_texts(relations),
            top=top,
            min_score=min_score,
            output=_path(output),
            write=write,
            keep=keep,
            device=device,
        )
        return discover(self.workspace, request, yes=yes)

    def evaluate(self, test: Source, *, model: str | None = None, device: str = "auto") -> Measures:
        """Measure a model on facts that the graph lacks, at 50 predictions a head."""
        facts = formats.read_facts(test)
        from kbgraph.steps.evaluate import evaluate

        return evaluate(self.workspace, facts, model, device)

    def cross_validate(
        self,
        model: str = kinds.DEFAULT,
        *,
        relation: str,
        protocol: str = "paper",
        folds: int = FOLDS,
        links: str | Iterable[str] = (),
        device: str = "auto",
        **options: Any,
    ) -> pd.DataFrame:
        """Train and measure a specialist with each fold of a relation hidden. Nothing is saved."""
        settings = Settings(model, relation, _texts(links), **options)
        from kbgraph.steps.evaluate import cross_validate

        return cross_validate(self.workspace, settings, protocol, folds, device)

    def split(
        self,
        folder: FilePath | None = None,
        *,
        source: Source | None = None,
        protocol: str | None = None,
        relation: str | None = None,
        folds: int | None = None,
        seed: int = 0,
    ) -> dict[str, pd.DataFrame]:
        """Divide the graph's facts, or a source's, into parts, and write them to a folder."""
        graph = (
            self.workspace.snapshot() if source is None else Snapshot.of(formats.read_facts(source))
        )
        parts = split.split(graph, protocol, relation, folds, seed)
        if folder is not None:
            split.write_parts(parts, Path(folder))
        return parts

    def query(self, cypher: str, /, **parameters: Any) -> pd.DataFrame:
        """Run Cypher that only reads. Nodes and edges come back as the driver's objects."""
        if not cypher.strip():
            raise BadInput('The query is empty. Try "MATCH (e:Entity) RETURN e.name LIMIT 5".')
        columns, rows = self.workspace.database.ask(cypher, parameters)
        # From objects, so that a null does not turn a column of integers into floats.
        return pd.DataFrame(rows, columns=columns, dtype=object).infer_objects()

    def status(self) -> status.Status:
        return status.status(self.workspace)

    def browse(self) -> str:
        """The address that opens Neo4j Browser on the best proposals."""
        return browse.browser_url(self.workspace)

    def demo(self) -> demo.Demo:
        """Load a made-up world less some facts into this graph, train, and look for those facts."""
        return demo.demo(self)

    @property
    def address(self) -> Address:
        """Where the server is, and its login. Asking starts a managed one."""
        return self.workspace.address

    def stop(self) -> bool:
        """Stop a managed server, and say whether it ran. The next step starts it again."""
        self.close()
        return bool(self.workspace.server and self.workspace.server.stop())

    def close(self) -> None:
        """Close the connection. A managed server keeps running."""
        self.workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _texts(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _path(given: FilePath | None) -> Path | None:
    return None if given is None else Path(given)
