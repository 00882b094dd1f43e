"""The whole table of speeds: FB15k against the peers, then every command on graphs of five sizes.

    python benchmarks/speed.py DATA [--part peers]... [--effort quick]...

Keep the machine free of other work while it runs. KBGRAPH_PRECISION=float32 times a processor that
has bfloat16 as if it had not.
"""

import json
import shutil
import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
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

from kbgraph import KnowledgeGraph, world
from kbgraph.arrays import run_starts
from kbgraph.evidence import embedding_trainer
from kbgraph.evidence.hardware import fast_dtype
from kbgraph.formats import read_ids, write_table
from kbgraph.models import kinds
from kbgraph.snapshot import Snapshot
from kbgraph.steps.opening import open_model

# People, the facts that are kept of theirs, and the edges of one further entity.
WORLDS = {
    "small": (460, 5000, 0),
    "0.5M": (46_300, 500_000, 0),
    "1.3M": (100_000, 1_300_000, 0),
    "5M": (463_000, 5_000_000, 0),
    "hub": (4630, 50_000, 1_000_000),
}
QUERY = """
MATCH (head)-[proposal:DISCOVERED_FACT]->(tail)
WHERE NOT head.id IN ['hub', 'person/100']
RETURN head.id, proposal.relation, tail.id LIMIT 10
"""
CPU = torch.device("cpu")


def against_peers(data: Path, efforts: list[str]) -> None:
    train, test = (data / f"fb15k/discovery/{part}.tsv.gz" for part in ("train", "test"))
    graph = snapshot(train)
    facts, loads = graph.frame(), {}
    for name, load in peers.LOADERS.items():
        with scratch_graph(), KnowledgeGraph("scratch") as theirs:
            loads[name] = load(theirs, facts)
    epoch = peers.pykeen_epoch(facts)

    with scratch_graph() as folder, KnowledgeGraph("scratch") as loaded:
        loading = kbgraph("load", train).seconds
        heads = heads_file(test, folder)
        table = Table("Effort", "Recall", "AP", "train, s", "discover, s", "GB", "PyKEEN epochs")
        for effort in efforts:
            kbgraph("clear", "--yes")  # so that each starts as after a load
            shutil.rmtree(loaded.workspace.folder / "cache", ignore_errors=True)
            trained = kbgraph("train", "--effort", effort, "--name", effort)
            write = "--no-write" if effort == "quick" else "--write"
            asked = ("--heads", heads, "--top", 50, "--min-score", 0, write)
            found = kbgraph("discover", *asked, "--output", folder / "proposals.tsv")
            measures = json.loads(kbgraph("evaluate", test, "--json").output)
            seconds = (f"{ran.seconds:.1f}" for ran in (trained, found))
            peak = f"{max(trained.gigabytes, found.gigabytes):.1f}"
            share = (trained.seconds + found.seconds) / epoch
            table.add(effort, measures["recall"], measures["ap"], *seconds, peak, share)
        opened = open_model(loaded.workspace, "normal" if "normal" in efforts else None, "cpu")
        asked = opened.find_entities([h for h in read_ids(heads) if h in graph.entities])
        _, scoring = timed(lambda: opened.saved.model.best(opened.graph, asked))

    own_epoch, product_rate, rate = embedding_epoch(graph)
    races = {f"load, against {name}": (loading, seconds) for name, seconds in loads.items()}
    races["An epoch of embeddings, against PyKEEN"] = (own_epoch, epoch)
    races["Scoring, against predict_all"] = (scoring, peers.pykeen_scoring(facts, len(asked)))
    table = Table("", "kbgraph, s", "Peer, s", "Times faster")
    for name, (ours, peer) in races.items():
        table.add(name, f"{ours:.1f}", f"{peer:.1f}", f"{peer / ours:.1f}")
    click.echo(
        f"\nEmbeddings train at {rate:.0f} GFLOP/s, {rate / product_rate:.0%} of the"
        f" {product_rate:.0f} that a matrix product reaches in {fast_dtype(CPU)}."
    )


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


def write_world(people: int, facts: int, hub: int, folder: Path) -> str:
    """Also gives the head to ask about alone."""
    made = world.generate(people, seed=7)
    spokes = pd.Series(np.arange(hub)).astype("str").radd("page/")
    parts = [
        made.facts.frame().sample(facts, random_state=0),
        pd.DataFrame({"head": "hub", "relation": "cites", "tail": spokes[::2]}),
        pd.DataFrame({"head": spokes[1::2], "relation": "cites", "tail": "hub"}),
    ]
    write_table(pd.concat(parts), folder / "facts.tsv")
    write_table(made.names, folder / "names.tsv")
    return "hub" if hub else "person/100"


def cell(ran: Ran, library: float | None = None) -> str:
    call = "" if library is None else f" ({library:.2f})"
    return f"{ran.seconds:.{1 + (ran.seconds < 2)}f}{call}"


def every_command(name: str) -> dict[str, str]:
    """Seconds, with those of the library call in brackets, and peaks of memory."""
    with scratch_graph() as folder, KnowledgeGraph("scratch") as graph:
        head = write_world(*WORLDS[name], folder)
        some = ("--head", head, "--head", "person/200", "--min-score", 0)
        long = {
            "load": kbgraph("load", folder / "facts.tsv", "--names", folder / "names.tsv"),
            "train": kbgraph("train"),
            "discover": kbgraph("discover", *some * (name == "hub")),  # its spokes are a million
        }
        status = graph.status()
        column = {"Facts": f"{status.facts:,}", "Entities": f"{status.entities:,}"}
        column |= {"Proposals": f"{status.proposals:,}"}
        column |= {f"{command}, s": cell(ran) for command, ran in long.items()}
        column |= {f"{command}, GB": f"{ran.gigabytes:.1f}" for command, ran in long.items()}
        column["With Neo4j, GB"] = f"{max(ran.with_server for ran in long.values()):.1f}"
        click.echo(f"{name}: {column}", err=True)  # in case a later command fails

        facts = [tuple(fact) for fact in graph.query(QUERY).to_numpy()]
        short: dict[str, tuple[tuple[str, ...], Callable[[], object]]] = {
            "status": ((), graph.status),
            "query": ((QUERY,), partial(graph.query, QUERY)),
            "audit best": ((), partial(graph.audit, "best")),
            "discover --head": ((head,), partial(graph.discover, head)),
            "explain": (facts[0], partial(graph.explain, *facts[0])),
        }
        for command, (arguments, call) in short.items():
            runs = [kbgraph(*command.split(), *arguments) for _ in range(3)]
            median = statistics.median_low(run.seconds for run in runs)
            call()
            column[f"{command}, s"] = cell(runs[0]._replace(seconds=median), timed(call)[1])
        graph.accept(facts[1], yes=True)
        accepted = kbgraph("accept", *facts[2], "--yes")
        column["accept, s"] = cell(accepted, timed(lambda: graph.accept(facts[3], yes=True))[1])
        column["discover --head after it, s"] = cell(kbgraph("discover", "--head", head))
        column["export, s"] = cell(kbgraph("export", folder / "proposals.tsv"))
        if name != "5M":
            column["train --relation, s"] = cell(kbgraph("train", "--relation", "spouse"))
    return column


@click.command(help=__doc__)
@data_argument
@click.option("--part", "parts", multiple=True, default=["peers", *WORLDS])
@click.option("--effort", "efforts", multiple=True, default=kinds.EFFORTS)
def main(data: Path, parts: list[str], efforts: list[str]) -> None:
    warm_up()
    if "peers" in parts:
        against_peers(data, efforts)
    columns = pd.DataFrame({name: every_command(name) for name in parts if name in WORLDS})
    if not columns.empty:
        table = Table("", *columns)
        for row in columns.fillna("not run").itertuples():
            table.add(*row)


if __name__ == "__main__":
    main()
