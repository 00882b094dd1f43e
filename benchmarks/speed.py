"""The whole table of speeds: FB15k against the peers, then every command on six graphs.

    python benchmarks/speed.py DATA [--part FB15k]... [--effort quick]...

It takes over an hour on two cores. Keep the machine free of other work meanwhile.
"""

import json
import os
import shutil
from pathlib import Path
from unittest.mock import patch

import click
import commands
import numpy as np
import pandas as pd
import peers
import torch
from harness import (
    Ran,
    Table,
    data_argument,
    heads_file,
    kbgraph,
    scratch_graph,
    snapshot,
    timed,
    warm_up,
)

from kbgraph import KnowledgeGraph
from kbgraph.arrays import run_starts
from kbgraph.evidence import embedding_trainer
from kbgraph.evidence.hardware import fast_dtype
from kbgraph.formats import read_ids
from kbgraph.snapshot import Snapshot
from kbgraph.steps.opening import open_model

CPU = torch.device("cpu")
# Besides the normal one. "float32" is that one, on a processor that has no bfloat16.
EFFORTS = ["quick", "thorough", "float32"]


def against_peers(data: Path, efforts: list[str]) -> commands.Column:
    train, test = (data / f"fb15k/discovery/{part}.tsv.gz" for part in ("train", "test"))
    graph = snapshot(train)
    facts, loads = graph.frame(), {}
    for name, load in peers.LOADERS.items():
        with scratch_graph(), KnowledgeGraph("scratch") as theirs:
            loads[name] = load(theirs, facts)

    with scratch_graph() as folder, KnowledgeGraph("scratch") as loaded:
        pipeline = {"load": kbgraph("load", train)}
        heads, epochs = heads_file(test, folder), [peers.pykeen_epoch(facts)]
        table = Table(
            "Effort", "Recall", "AP", "train, s", "discover, s", "GB", "PyKEEN's epoch, s", "Epochs"
        )
        for effort in [*efforts, "normal"]:  # last, since the rest uses its model
            kbgraph("clear", "--yes")  # so that each starts as after a load
            shutil.rmtree(loaded.workspace.folder / "cache", ignore_errors=True)
            both = train_and_discover(effort, heads, folder)
            epochs.append(peers.pykeen_epoch(facts))
            epoch = np.mean(epochs[-2:])  # before and after, since a shared machine's pace drifts
            measures = json.loads(kbgraph("evaluate", test, "--json").output)
            seconds = [ran.seconds for ran in both.values()]
            figures = [*seconds, max(ran.gigabytes for ran in both.values()), epoch]
            cells = (f"{figure:.1f}" for figure in figures)
            table.add(effort, measures["recall"], measures["ap"], *cells, sum(seconds) / epoch)

        races = {f"load, against {n}": (pipeline["load"].seconds, s) for n, s in loads.items()}
        own_epoch, product_rate, rate = embedding_epoch(graph)
        races["An epoch of embeddings, against PyKEEN"] = (own_epoch, epochs[-1])
        asked = [head for head in read_ids(heads) if head in graph.entities]
        scoring, wording = scoring_and_wording(loaded, asked)
        races["Scoring, against predict_all"] = (scoring, peers.pykeen_scoring(facts, len(asked)))
        table = Table("", "kbgraph, s", "Peer, s", "Times faster")
        for name, (ours, peer) in races.items():
            table.add(name, f"{ours:.1f}", f"{peer:.1f}", f"{peer / ours:.1f}")
        click.echo(
            f"\nEmbeddings train at {rate:.0f} GFLOP/s, {rate / product_rate:.0%} of the"
            f" {product_rate:.0f} that a matrix product reaches in {fast_dtype(CPU)}."
            f" Wording `because` takes one thread {wording:.1f} s."
        )
        pipeline |= both
        kbgraph("load", train, "--literals", data / "fb15k/literals.tsv.gz")  # for `audit dates`
        return commands.after(pipeline, loaded, asked[0], folder)


def train_and_discover(effort: str, heads: Path, folder: Path) -> dict[str, Ran]:
    write = "--no-write" if effort == "quick" else "--write"
    asked = ("--heads", heads, "--top", 50, "--min-score", 0, write)
    with patch.dict(os.environ, {"KBGRAPH_PRECISION": effort} if effort == "float32" else {}):
        return {
            "train": kbgraph("train", "--effort", effort.replace("float32", "normal")),
            "discover": kbgraph("discover", *asked, "--output", folder / "proposals.tsv"),
        }


def scoring_and_wording(loaded: KnowledgeGraph, heads: list[str]) -> tuple[float, float]:
    """The seconds for the best 50 facts of each head, and for their reasons."""
    opened = open_model(loaded.workspace, None, "cpu")
    model, graph, asked = opened.saved.model, opened.graph, opened.find_entities(heads)
    _, scoring = timed(lambda: model.best(graph, asked))
    answer = model.answerer(graph, np.ones(len(graph.relations), bool), 50)
    found, reasons = list(map(answer, model.batches(asked))), opened.reasons(graph)
    return scoring, timed(lambda: [reasons.because(f.rows, f.witnesses) for f in found])[1]


def embedding_epoch(graph: Snapshot) -> tuple[float, float, float]:
    """Its seconds; the machine's GFLOP/s; and its own, counting the three large products alone."""
    trainer = embedding_trainer.EmbeddingTrainer.start(graph, "complex", 0, CPU)
    seconds = [timed(lambda: trainer.epoch(graph))[1] for _ in range(2)][-1]
    sizes = np.diff(run_starts(*graph.steps.T[:2]), append=len(graph.steps))
    queries = np.ceil(sizes / embedding_trainer.TAILS_A_QUERY).sum()
    operations = 6 * queries * embedding_trainer.NEGATIVES * embedding_trainer.WIDTH
    square = torch.randn(2048, 2048).to(fast_dtype(CPU))
    product = min(timed(lambda: square @ square)[1] for _ in range(8))
    return seconds, 2 * 2048**3 / product / 1e9, operations / seconds / 1e9


@click.command(help=__doc__)
@data_argument
@click.option("--part", "parts", multiple=True, default=["FB15k", *commands.WORLDS])
@click.option("--effort", "efforts", multiple=True, type=click.Choice(EFFORTS), default=EFFORTS)
def main(data: Path, parts: list[str], efforts: list[str]) -> None:
    warm_up()
    columns = {}
    for part in parts:
        columns[part] = against_peers(data, efforts) if part == "FB15k" else commands.on_world(part)
        click.echo(f"{part}: {columns[part]}", err=True)  # in case a later part fails
    table = Table("Seconds", *columns)
    for row in pd.DataFrame(columns).fillna("not run").itertuples():
        table.add(*row)


if __name__ == "__main__":
    main()
