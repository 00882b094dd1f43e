"""The experiments of the FFD paper (Fu et al. 2019) on its split, with its figures beside ours.

    python benchmarks/ffd_paper.py DATA [table] [sparsity] [relations] [case]

They need no database: models are trained on the files as they would be on a snapshot.
"""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import pandas as pd
from harness import Table, as_set, data_argument, snapshot
from matplotlib.figure import Figure

from kbgraph.arrays import best_of_each, ranks, run_starts
from kbgraph.evaluation.trial import measure
from kbgraph.evidence.hardware import choose_device
from kbgraph.formats import read_facts
from kbgraph.models import kinds
from kbgraph.models.base import Model
from kbgraph.models.settings import Settings
from kbgraph.models.workshop import Workshop
from kbgraph.snapshot import Snapshot

MEASURES = ["map", "precision", "recall", "f1"]
# The paper's Table 1: MAP, precision, recall and F1.
METHODS = {
    "SVD": (Settings("svd"), (0.0873, 0.0897, 0.2143, 0.1265)),
    "NMF": (Settings("nmf"), (0.0827, 0.0857, 0.2048, 0.1209)),
    "DistMult+": (Settings("distmult+"), (0.1086, 0.1068, 0.2552, 0.1506)),
    "ComplEx+": (Settings("complex+"), (0.2384, 0.1608, 0.3842, 0.2267)),
    "ANALOGY+": (Settings("analogy+"), (0.2367, 0.1606, 0.3837, 0.2265)),
    "FFD (DistMult)": (Settings("ffd", embedding="distmult"), (0.2486, 0.1939, 0.4633, 0.2734)),
    "FFD (ComplEx)": (Settings("ffd", embedding="complex"), (0.2723, 0.1991, 0.4758, 0.2808)),
    "FFD (ANALOGY)": (Settings("ffd"), (0.2769, 0.2001, 0.4779, 0.2821)),
    "FFD (ANALOGY), no feedback": (
        Settings("ffd", feedback=False),
        (0.2308, 0.1978, 0.4725, 0.2788),
    ),
}
# Its Table 3, by the percentage of a test head's relations that training keeps.
SPARSITY = {
    50: (0.2101, 0.1851, 0.4421, 0.2609),
    40: (0.2099, 0.1768, 0.4224, 0.2493),
    30: (0.2167, 0.1686, 0.4029, 0.2378),
    20: (0.2236, 0.1623, 0.3878, 0.2289),
    10: (0.2497, 0.1534, 0.3664, 0.2162),
}
# Its Table 4: how many of the 11 facts that it lists each method found.
CASE = {"SVD": 5, "ANALOGY+": 6, "FFD (ANALOGY)": 11}
STANFORD_LAW_SCHOOL = "/m/021s9n"


@dataclass
class Study:
    data: Path
    device: str
    scratch: Path
    models: dict[tuple[str, int], Model] = field(default_factory=dict)

    @cached_property
    def graph(self) -> Snapshot:
        return snapshot(self.data / "fb15k/discovery/train.tsv.gz")

    @cached_property
    def test(self) -> pd.DataFrame:
        return read_facts(self.data / "fb15k/discovery/test.tsv.gz").frame()

    def train(self, settings: Settings, graph: Snapshot) -> Model:
        kind = kinds.model_class(settings.kind, specialist=False)
        # Through checkpoints, methods with the same embeddings on the same graph train them once.
        embedding = settings.embedding if settings.kind == "ffd" else settings.kind.rstrip("+")
        folder = self.scratch / f"{embedding}-{len(graph)}"
        if (key := (repr(settings), len(graph))) not in self.models:
            workshop = Workshop(choose_device(self.device), folder, patience=0)
            self.models[key] = kind.train(graph, settings, workshop)
        return self.models[key]

    def compared(
        self, settings: Settings, graph: Snapshot, published: tuple[float, ...]
    ) -> list[str]:
        ours = measure(self.train(settings, graph), graph, read_facts(self.test), specialist=False)
        ap = f"{ours['ap']:.3f} ({published[0] * published[2]:.3f})"
        return [*(f"{ours[m]:.3f} ({p:.3f})" for m, p in zip(MEASURES, published, strict=True)), ap]

    def proposals(self, heads: list[str]) -> dict[str, pd.DataFrame]:
        """Of the three methods that the paper looks at closely, and of the default."""
        chosen = {name: METHODS[name][0] for name in CASE} | {"fused": Settings()}
        asked = self.graph.find_entities(h for h in heads if h in self.graph.entities)
        return {
            name: self.graph.decode(self.train(settings, self.graph).best(self.graph, asked).rows)
            for name, settings in chosen.items()
        }


@click.group(help=__doc__, chain=True)
@data_argument
@click.option("--device", default="auto")
@click.pass_context
def main(context: click.Context, data: Path, device: str) -> None:
    context.obj = Study(data, device, Path(context.with_resource(TemporaryDirectory())))


@main.command()
@click.option(
    "--method", "methods", multiple=True, type=click.Choice(METHODS), default=list(METHODS)
)
@click.pass_obj
def table(study: Study, methods: list[str]) -> None:
    """Table 1. The published figures are in brackets."""
    rows = Table("Method", *MEASURES, "ap")
    for name in methods:
        settings, published = METHODS[name]
        rows.add(name, *study.compared(settings, study.graph, published))


@main.command()
@click.option("--kept", "ratios", multiple=True, type=int, default=list(SPARSITY))
@click.pass_obj
def sparsity(study: Study, ratios: list[int]) -> None:
    """Table 3: FFD as the test heads keep fewer of their relations."""
    graph = study.graph
    starts = run_starts(graph.rows[:, 0], graph.rows[:, 1])
    heads = graph.rows[starts, 0]
    place = np.empty(len(heads))  # of each relation among its head's, at random, from 0 to 1
    shuffled = best_of_each(heads, np.random.default_rng(0).random(len(heads)), len(heads))
    place[shuffled] = ranks(heads) / np.bincount(heads)[heads]
    place = place.repeat(np.diff(starts, append=len(graph)))
    tested = graph.entities.isin(study.test["head"])[graph.rows[:, 0]]
    rows = Table("Relations kept", "Training facts", *MEASURES, "ap")
    for ratio in ratios:
        thinned = graph.where(~tested | (place < ratio / 50))
        rows.add(
            f"{ratio}%",
            f"{len(thinned):,}",
            *study.compared(Settings("ffd"), thinned, SPARSITY[ratio]),
        )


@main.command()
@click.option("--output", default="precision-by-relation.png", show_default=True)
@click.pass_obj
def relations(study: Study, output: str) -> None:
    """Figure 3: each relation's precision, against its heads a tail and tails a head."""
    facts = study.graph.frame().groupby("relation")
    fans = {
        "heads a tail": facts.size() / facts["tail"].nunique(),
        "tails a head": facts.size() / facts["head"].nunique(),
    }
    true = as_set(study.test)
    proposals = study.proposals(list(study.test["head"].unique()))
    figure = Figure(figsize=(11, 5), layout="constrained")
    grid = figure.subplots(2, len(proposals), sharex="row", sharey=True)
    for column, (name, found) in zip(grid.T, proposals.items(), strict=True):
        hits = pd.Series([fact in true for fact in found.itertuples(index=False, name=None)])
        by_relation = hits.groupby(found["relation"]).agg(["mean", "size"]).query("size >= 10")
        for axes, (label, fan) in zip(column, fans.items(), strict=True):
            axes.scatter(
                fan[by_relation.index],
                by_relation["mean"],
                by_relation["size"] ** 0.6,
                alpha=0.4,
                linewidths=0,
            )
            axes.set(xscale="log", xlabel=label)
        column[0].set_title(name)
    figure.supylabel("precision at 50 a head; a larger dot has more proposals", size=10)
    figure.savefig(output, dpi=90)


@main.command()
@click.pass_obj
def case(study: Study) -> None:
    """Table 4: which of Stanford Law School's hidden facts each method finds."""
    names = pd.read_csv(
        study.data / "fb15k/names.tsv.gz", sep="\t", header=None, quoting=3, index_col=0
    )[1]
    found = {name: as_set(facts) for name, facts in study.proposals([STANFORD_LAW_SCHOOL]).items()}
    hidden = sorted(as_set(study.test[study.test["head"] == STANFORD_LAW_SCHOOL]))
    rows = Table("Relation", "Tail", *found)
    for fact in hidden:
        marks = ("yes" if fact in facts else "" for facts in found.values())
        rows.add(fact[1].rsplit("/", 1)[-1], names.get(fact[2], fact[2]), *marks)
    rows.add(f"found of {len(hidden)}", "", *(len(facts & set(hidden)) for facts in found.values()))
    rows.add("published, of 11", "", *CASE.values(), "")


if __name__ == "__main__":
    main()
