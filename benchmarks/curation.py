"""Audits, `explain` and `because` on FB15k with 100,000 proposals, as whole commands.

python benchmarks/curation.py DATA
"""

import json
import statistics
from pathlib import Path

import click
import numpy as np
from harness import Table, data_argument, heads_file, kbgraph, scratch_graph, timed

from kbgraph import KnowledgeGraph
from kbgraph.parallel import dealt
from kbgraph.steps.opening import open_model
from kbgraph.triples import COLUMNS

REPEATS = 3
# Of the best 1,000 proposals, by the edges at their two ends.
BY_DEGREE = """
MATCH (head)-[proposal:DISCOVERED_FACT]->(tail)
WITH head, proposal, tail ORDER BY proposal.score DESC LIMIT 1000
RETURN [head.id, proposal.relation, tail.id] AS fact
ORDER BY COUNT { (head)--() } + COUNT { (tail)--() }
"""


def because_seconds() -> float:
    """What it takes, from a cold start, to word the reasons for the stored proposals."""
    with KnowledgeGraph("scratch") as loaded:
        opened = open_model(loaded.workspace, None, "cpu")
        stored = loaded.query("MATCH (h)-[p:DISCOVERED_FACT]->(t) RETURN h.id, p.relation, t.id")
    rows = opened.graph.encode(stored.set_axis(COLUMNS, axis=1))
    batches = [rows[np.isin(rows[:, 0], heads)] for heads in opened.saved.model.batches(rows[:, 0])]
    return timed(lambda: list(dealt(opened.reasons(opened.graph).because, batches, "")))[1]


@click.command(help=__doc__)
@data_argument
def main(data: Path) -> None:
    fb15k = data / "fb15k"
    with scratch_graph() as folder:
        described = ["--names", fb15k / "names.tsv.gz", "--literals", fb15k / "literals.tsv.gz"]
        kbgraph("load", fb15k / "discovery/train.tsv.gz", *described)
        kbgraph("train")
        heads = heads_file(fb15k / "discovery/valid.tsv.gz", folder)
        discover = kbgraph("discover", "--heads", heads, "--top", 50, "--min-score", 0)
        because = because_seconds()
        click.echo(discover.output.splitlines()[-1])
        added = because / (discover.seconds - because)
        click.echo(
            f"Of its {discover.seconds:.1f} s, `because` takes {because:.1f}, adding {added:.0%}."
        )

        commands = {"status": ["status"]}
        for audit in json.loads(kbgraph("audit", "--json").output):
            commands[f"audit {audit['audit']}"] = ["audit", audit["audit"]]
        facts = [row["fact"] for row in json.loads(kbgraph("query", BY_DEGREE, "--json").output)]
        commands["query"] = ["query", "MATCH (e:Entity) RETURN e.name LIMIT 10"]
        commands["explain, ordinary fact"] = ["explain", *facts[len(facts) // 2]]
        commands["explain, hub"] = ["explain", *facts[-1]]
        commands["discover, one head"] = ["discover", "--head", "Stanford Law School"]
        table = Table("Command", "First run, s", f"Median of {REPEATS} more, s")
        for name, arguments in commands.items():
            first, *more = (kbgraph(*arguments).seconds for _ in range(1 + REPEATS))
            table.add(name, f"{first:.1f}", f"{statistics.median(more):.1f}")


if __name__ == "__main__":
    main()
