"""The specialists, laid out as the CSRI paper's Table 1, under its protocol and the strict one.

    python benchmarks/people.py DATA [--graph fb13]... [--model pra]... [--protocol strict]...

Each graph is loaded into Neo4j once, and a relation's test facts are hidden from the walks. Where
DATA has no test file for a relation, a random fifth of it is hidden. In brackets is MAP on the
hidden pairs that no path of up to three links joins.
"""

from pathlib import Path

import click
import numpy as np
import torch
from harness import Table, data_argument, scratch_graph

from kbgraph import KnowledgeGraph, TooFewFacts, world
from kbgraph.arrays import Array
from kbgraph.evaluation import protocols, splits
from kbgraph.evaluation.trial import measure
from kbgraph.formats import read_facts
from kbgraph.models import kinds
from kbgraph.models.settings import Settings
from kbgraph.models.task import Task
from kbgraph.models.workshop import Workshop
from kbgraph.snapshot import Snapshot

RELATIONS = {
    "fb13": ["children", "spouse", "parents", "place_of_birth", "nationality"],
    "wiki44k": ["child_P40", "spouse_P26", "brother_P7"],
    "yago2-sample": ["hasChild", "isMarriedTo"],
    "generated": ["colleague"],
}


def load(graph: KnowledgeGraph, data: Path, name: str) -> None:
    if name == "generated":
        made = world.generate(5000)
        graph.load(made.facts.frame(), names=made.names, literals=made.literals)
    else:
        literals = data / name / "literals.tsv.gz"
        graph.load(data / name / "all.tsv.gz", literals=literals if literals.exists() else None)


def test_mask(graph: Snapshot, file: Path, relation: str) -> Array:
    if not file.exists():
        return protocols.by_relation(graph, relation, "paper", protocols.FOLDS, seed=0)[0].test
    return np.isin(graph.keys(graph.rows), graph.keys(graph.encode(read_facts(file).frame())))


def cell(settings: Settings, rest: Snapshot, test: Snapshot, pathless: Snapshot) -> str:
    try:
        kind = kinds.model_class(settings.kind, specialist=True)
        model = kind.train(rest, settings, Workshop(torch.device("cpu")))
    except TooFewFacts:
        return "too few paths"
    maps = [measure(model, rest, t, specialist=True)["map"] for t in (test, pathless) if len(t)]
    return f"{maps[0]:.3f}" + "".join(f" ({value:.3f})" for value in maps[1:])


@click.command(help=__doc__)
@data_argument
@click.option("--graph", "names", multiple=True, default=list(RELATIONS))
@click.option("--model", "models", multiple=True, default=["foil", "pra", "csri", "fused"])
@click.option("--protocol", "chosen", multiple=True, default=protocols.BY_RELATION)
def main(data: Path, names: list[str], models: list[str], chosen: list[str]) -> None:
    table = Table("Graph", "Relation", "Protocol", "No path", *models)
    for name in names:
        with scratch_graph(), KnowledgeGraph("scratch") as loaded:
            load(loaded, data, name)
            graph = loaded.workspace.snapshot()
            for relation in RELATIONS[name]:
                mask = test_mask(graph, data / name / f"people/{relation}.test.tsv.gz", relation)
                test, task = graph.where(mask), Task.of(graph, Settings("pra", relation))
                # An attribute has no way back to hide, so its two protocols are one.
                for protocol in chosen if task.is_link else chosen[-1:]:
                    strict = protocol == "strict"
                    rest = graph.hiding(splits.between_the_pairs(graph, mask) if strict else mask)
                    walked = task.candidates(rest, np.unique(test.rows[:, 0])).rows
                    pathless = test.where(~np.isin(graph.keys(test.rows), graph.keys(walked)))
                    cells = [cell(Settings(m, relation), rest, test, pathless) for m in models]
                    table.add(name, relation, protocol, f"{len(pathless) / len(test):.0%}", *cells)


if __name__ == "__main__":
    main()
