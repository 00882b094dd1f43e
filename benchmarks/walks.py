"""The speed of the Cypher walks and of CSRI, on FB13 and on a generated world of the paper's size.

python benchmarks/walks.py DATA
"""

from pathlib import Path

import click
import numpy as np
from harness import Table, data_argument, kbgraph, scratch_graph, timed

from kbgraph import KnowledgeGraph, world
from kbgraph.evidence.links import find_links
from kbgraph.formats import write_table

PEOPLE = 96_000  # about 1.3 million facts
SOURCES = 8000  # about as many as FB13 has linked people


def measure(table: Table, name: str, source: Path, folder: Path) -> None:
    kbgraph("load", source)
    with KnowledgeGraph("scratch") as loaded:
        graph = loaded.workspace.snapshot()
        links = find_links(graph)
        linked = np.unique(graph.rows[np.isin(graph.rows[:, 1], links)][:, [0, 2]])
        linked = linked[:: max(1, len(linked) // SOURCES)]
        cold, warm = (
            timed(lambda: graph.database.walks(graph, linked, links, None))[1] for _ in "12"
        )
    (folder / "heads.txt").write_text("\n".join(graph.entities[linked]), "utf-8")
    runs = [
        kbgraph("train", "--model", "csri", "--relation", "spouse"),
        kbgraph("discover", "--heads", folder / "heads.txt"),
    ]
    seconds = (f"{s:.1f}" for s in (cold, warm, *(run.seconds for run in runs)))
    table.add(
        name,
        f"{len(graph):,}",
        f"{len(linked):,}",
        *seconds,
        f"{max(r.gigabytes for r in runs):.1f}",
    )


@click.command(help=__doc__)
@data_argument
def main(data: Path) -> None:
    table = Table(
        "Graph", "Facts", "Sources", "Walks, s", "Again, s", "train, s", "discover, s", "Peak GB"
    )
    with scratch_graph() as folder:
        measure(table, "FB13", data / "fb13/all.tsv.gz", folder)
    with scratch_graph() as folder:
        write_table(world.generate(PEOPLE).facts.frame(), folder / "world.tsv")
        measure(table, "generated", folder / "world.tsv", folder)


if __name__ == "__main__":
    main()
