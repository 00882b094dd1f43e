"""Dividing facts into files for training and testing."""

from pathlib import Path

import pandas as pd

from kbgraph.errors import BadInput
from kbgraph.evaluation import protocols
from kbgraph.formats import write_table
from kbgraph.snapshot import Snapshot


def split(
    graph: Snapshot, protocol: str | None, relation: str | None, folds: int | None, seed: int
) -> dict[str, pd.DataFrame]:
    if relation is None:
        if folds:
            raise BadInput("--folds divides the facts of one relation. Name it with --relation.")
        masks = protocols.by_head(graph, protocol or "discovery", seed)
    else:
        every = protocols.by_relation(
            graph, relation, protocol or "paper", folds or protocols.FOLDS, seed
        )
        named = {f"fold-{n}/": fold for n, fold in enumerate(every, 1)} if folds else {"": every[0]}
        masks = {}
        for prefix, fold in named.items():
            masks |= {f"{prefix}train": ~fold.hidden, f"{prefix}test": fold.test}
    return {name: graph.where(mask).frame() for name, mask in masks.items()}


def write_parts(parts: dict[str, pd.DataFrame], folder: Path) -> None:
    paths = {name: folder / f"{name}.tsv" for name in parts}
    if taken := [path for path in paths.values() if path.exists()]:
        raise BadInput(f"{taken[0]} exists already. Give a new folder, or delete the old split.")
    for name, path in paths.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_table(parts[name], path, header=False)
