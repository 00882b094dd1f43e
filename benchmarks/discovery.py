"""The default model on each discovery split, through the commands and Neo4j.

python benchmarks/discovery.py DATA [--split fb15k/discovery]...
"""

import json
from pathlib import Path

import click
import pandas as pd
from harness import Table, data_argument, heads_file, kbgraph, scratch_graph, warm_up

from kbgraph.formats import read_facts, read_table

SPLITS = ["fb15k/discovery", "fb15k-237/discovery", "wiki44k/discovery", "fb15k-237/mixed"]


def wrong_kind(proposals: pd.DataFrame, facts: pd.DataFrame) -> float:
    """The share whose head or tail lacks a Freebase type that 90% of the relation's have.

    An entity has the type /film/film if it is the head of a relation /film/film/…, in any part.
    """
    typed = facts.assign(type=facts["relation"].str.extract(r"^(/[^/]+/[^/]+)", expand=False))
    types = typed[["head", "type"]].drop_duplicates().rename(columns={"head": "entity"})
    wrong = pd.Series(False, proposals.index)
    for end in ("head", "tail"):
        members = facts[["relation", end]].drop_duplicates()
        counts = (
            members.merge(types, left_on=end, right_on="entity")
            .groupby(["relation", "type"])
            .size()
        )
        shares = counts / members.groupby("relation").size()
        expected = (
            shares[shares >= 0.9].sort_values().reset_index().groupby("relation")["type"].last()
        )
        needed = proposals["relation"].map(expected)
        has = pd.MultiIndex.from_arrays([proposals[end], needed]).isin(
            pd.MultiIndex.from_frame(types)
        )
        wrong |= needed.notna() & ~has
    return float(wrong.mean())


@click.command(help=__doc__)
@data_argument
@click.option("--split", "splits", multiple=True, default=SPLITS)
def main(data: Path, splits: tuple[str, ...]) -> None:
    warm_up()
    table = Table(
        "Split",
        "Recall",
        "AP",
        "ECE",
        "Wrong kind",
        "train, s",
        "discover, s",
        "Peak GB",
    )
    for split in splits:
        files = {part: data / split / f"{part}.tsv.gz" for part in ("train", "valid", "test")}
        with scratch_graph() as folder:
            kbgraph("load", files["train"])
            train = kbgraph("train")
            heads, output = heads_file(files["test"], folder), folder / "proposals.tsv"
            discover = kbgraph("discover", "--heads", heads, "--top", 50, "--output", output)
            measures = json.loads(kbgraph("evaluate", files["test"], "--json").output)
            proposals = read_table(output)
        facts = {part: read_facts(file).frame() for part, file in files.items()}
        table.add(
            split,
            *(f"{measures[name]:.4f}" for name in ("recall", "ap", "ece")),
            f"{wrong_kind(proposals, pd.concat(facts.values())):.2%}" if "fb15k" in split else "",
            f"{train.seconds:.0f}",
            f"{discover.seconds:.0f}",
            f"{max(train.gigabytes, discover.gigabytes):.1f}",
        )


if __name__ == "__main__":
    main()
