"""A snapshot in a file, with what the models would otherwise derive from it at each start."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import torch

from kbgraph.arrays import Array
from kbgraph.evidence.patterns import Patterns
from kbgraph.models import saving
from kbgraph.snapshot import Live, Snapshot


@dataclass(frozen=True)
class _Prepared:
    entities: pd.Index
    relations: pd.Index
    rows: Array
    names: pd.Index
    elements: pd.Index
    rejected: Array
    steps: Array
    patterns: Patterns


def save(path: Path, graph: Snapshot) -> None:
    read = (graph.entities, graph.relations, graph.rows, graph.names, graph.elements)
    saving.save(path, _Prepared(*read, graph.rejected, graph.steps, Patterns.of(graph)), {})


def load(path: Path, live: Live) -> Snapshot:
    parts = vars(saving.load(path, _Prepared, torch.device("cpu")))
    steps, patterns = parts.pop("steps"), parts.pop("patterns")
    graph = Snapshot(**parts, live=live)
    vars(graph)["steps"] = steps  # where the cached property looks first
    patterns.serve(graph)
    return graph
