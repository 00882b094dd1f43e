"""What each kind of evidence adds to the default model: recall / AP on `valid` without it.

python benchmarks/ablation.py DATA [--split fb15k/discovery]... [--without names]...
"""

from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import click
import pandas as pd
from harness import Table, data_argument, snapshot

from kbgraph.evaluation.trial import measure
from kbgraph.evidence.hardware import choose_device
from kbgraph.formats import read_facts
from kbgraph.models import fused
from kbgraph.models.effort import EFFORTS
from kbgraph.models.settings import Settings
from kbgraph.models.workshop import Workshop

NORMAL = EFFORTS["normal"]
SPLITS = ["fb15k/discovery", "fb15k-237/discovery", "wiki44k/discovery"]


def cell(folder: Path, without: str, device: str) -> str:
    graph = snapshot(folder / "train.tsv.gz")
    if without == "names":
        graph = replace(graph, names=pd.Index([""] * len(graph.names), dtype="str"))
    others = {kind: count for kind, count in NORMAL.candidates.items() if kind != without}
    with patch.dict(EFFORTS, normal=NORMAL._replace(candidates=others)):
        model = fused.Fused.train(graph, Settings(), Workshop(choose_device(device)))
        measures = measure(model, graph, read_facts(folder / "valid.tsv.gz"), specialist=False)
    return f"{measures['recall']:.3f} / {measures['ap']:.3f}"


@click.command(help=__doc__)
@data_argument
@click.option("--split", "splits", multiple=True, default=SPLITS)
@click.option("--without", "kinds", multiple=True, default=["nothing", *NORMAL.candidates, "names"])
@click.option("--device", default="auto")
def main(data: Path, splits: list[str], kinds: list[str], device: str) -> None:
    table = Table("Without", *splits)
    for without in kinds:
        table.add(without, *(cell(data / split, without, device) for split in splits))


if __name__ == "__main__":
    main()
