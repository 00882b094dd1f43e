"""On a GPU: embeddings against PyKEEN's, to the same MRR, and the default model against the CPU.

    python benchmarks/gpu.py DATA [--split fb15k-237/discovery] [--seconds 40]

It needs no database. Both trainers learn from `train` less 2,000 facts, and after each epoch the
filtered MRR of those facts' tails is measured, off the clock.
"""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd
import peers
import torch
from harness import Table, data_argument, snapshot, timed

from kbgraph.evaluation.splits import findable
from kbgraph.evaluation.trial import measure
from kbgraph.evidence.embedding_trainer import EmbeddingTrainer
from kbgraph.evidence.hardware import choose_device
from kbgraph.formats import read_facts
from kbgraph.models.fused import Fused
from kbgraph.models.settings import Settings
from kbgraph.models.workshop import Workshop
from kbgraph.snapshot import Snapshot

HELD_OUT = 2000
EPOCHS = 30


class Race:
    """The MRR after each epoch, by the seconds of training so far."""

    def __init__(self, graph: Snapshot, held: np.ndarray, device: torch.device) -> None:
        self.graph, self.held, self.device = graph, held, device
        self.points: dict[float, float] = {}
        self.started = time.perf_counter()

    def note(self, scores: Callable[[], torch.Tensor]) -> float:
        """`scores` gives [held, entities]. Returns the seconds."""
        torch.zeros(1, device=self.device).item()  # waits for the GPU
        seconds = time.perf_counter() - self.started
        with torch.no_grad():
            table = scores().float().clone()
        own = table[np.arange(len(self.held)), self.held[:, 2]][:, None]
        table[self.graph.tails_of(self.held[:, :2])] = -torch.inf
        self.points[seconds] = (1 / (1 + (table >= own).sum(1))).mean().item()
        self.started = time.perf_counter() - seconds
        return seconds


def race_embeddings(graph: Snapshot, device: torch.device, limit: float) -> None:
    order = np.random.default_rng(0).permutation(len(graph))
    mask = findable(graph, order < HELD_OUT)
    rest, held = graph.where(~mask), graph.rows[mask]
    asked = torch.tensor(held[:, :2], dtype=torch.long, device=device)
    EmbeddingTrainer.start(rest, "complex", 1, device).epoch(rest)  # loads the GPU's libraries

    ours = Race(graph, held, device)
    trainer = EmbeddingTrainer.start(rest, "complex", 0, device)
    embeddings = trainer.embeddings
    for _ in range(EPOCHS):
        trainer.epoch(rest)
        if ours.note(lambda: embeddings.queries(*asked.T) @ embeddings.entities.T) > limit / 3:
            break

    # Its default start is a standard normal, from which it would learn far more slowly.
    small = {"entity_initializer": "xavier_normal", "relation_initializer": "xavier_normal"}
    model, triples = peers.pykeen_complex(rest.frame(), **small)
    assert list(triples.entity_to_id) == list(graph.entities)
    races: list[Race] = []

    def start_clock(**_: Any) -> None:
        if not races:
            races.append(Race(graph, held, device))

    def after_epoch(*_: Any, **__: Any) -> None:
        if races[0].note(lambda: model.predict_t(asked)) > limit:
            raise TimeoutError

    hooks = {"pre_batch": start_clock, "post_epoch": after_epoch}
    loaders = torch.get_num_threads() // 2  # without them, its GPU would wait for every batch
    peers.pykeen_train(model.to(device), triples, EPOCHS, 1024, loaders, **hooks)
    curves = {"kbgraph": pd.Series(ours.points), "PyKEEN": pd.Series(races[0].points)}
    goal = min(curve.max() for curve in curves.values())
    table = Table("", "Epochs run", "An epoch, s", "Best MRR", f"Seconds to MRR {goal:.3f}")
    for name, curve in curves.items():
        reached = curve.index[curve >= goal][0]
        table.add(name, len(curve), curve.index[-1] / len(curve), curve.max(), f"{reached:.2f}")


def race_devices(graph: Snapshot, valid: Path, device: torch.device) -> None:
    table = Table("Device", "train, s", "Scoring, s", "Recall", "AP")

    def row(name: str, on: torch.device) -> None:
        fresh = Snapshot.of(graph)
        model, training = timed(lambda: Fused.train(fresh, Settings(), Workshop(on)))
        found, scoring = timed(lambda: measure(model, fresh, read_facts(valid), specialist=False))
        table.add(name, f"{training:.1f}", f"{scoring:.1f}", found["recall"], found["ap"])

    row("GPU, first time", device)
    row("GPU", device)
    row("Processor", torch.device("cpu"))


@click.command(help=__doc__)
@data_argument
@click.option("--split", default="fb15k-237/discovery")
@click.option("--seconds", default=40.0, help="The most that PyKEEN trains for.")
@click.option("--device", default="cuda")
def main(data: Path, split: str, seconds: float, device: str) -> None:
    graph, chosen = snapshot(data / split / "train.tsv.gz"), choose_device(device)
    race_embeddings(graph, chosen, seconds)
    race_devices(graph, data / split / "valid.tsv.gz", chosen)


if __name__ == "__main__":
    main()
