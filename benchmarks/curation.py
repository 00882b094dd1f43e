"""Times each audit, and `explain`, as whole commands on FB15k with 100,000 proposals.

    python benchmarks/curation.py DATA

DATA holds fb15k/ with train.tsv.gz, names.tsv.gz and literals.tsv.gz. The graph is kept, and a
second run uses it as it is.
"""

import json
import math
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import click

PROPOSALS = 100_000
BOUND = 3.0  # seconds
# Of the best 1,000 proposals, by the edges at their two ends.
BY_DEGREE = """
MATCH (head)-[proposal:DISCOVERED_FACT]->(tail)
WITH head, proposal, tail ORDER BY proposal.score DESC LIMIT 1000
RETURN [head.id, proposal.relation, tail.id] AS fact
ORDER BY COUNT { (head)--() } + COUNT { (tail)--() }
"""


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-g", "--graph", default="bench-curation", show_default=True)
@click.option("--repeats", default=3, show_default=True)
@click.option("--explain/--no-explain", default=True)
def main(data: Path, graph: str, repeats: int, explain: bool) -> None:
    # Without cached bytecode, compiling pandas would take most of each command's time.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

    def run(*arguments: object) -> str:
        command = [sys.executable, "-m", "kbgraph", "-g", graph, *map(str, arguments)]
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout

    def seconds(arguments: list[str]) -> float:
        started = time.perf_counter()
        run(*arguments)
        return time.perf_counter() - started

    try:
        if json.loads(run("status", "--json"))["proposals"] < PROPOSALS:
            file = {name: data / f"fb15k/{name}.tsv.gz" for name in ("train", "names", "literals")}
            run("load", file["train"], "--names", file["names"], "--literals", file["literals"])
            run("train")
            heads = json.loads(run("status", "--json"))["entities"]
            run("discover", "--top", math.ceil(PROPOSALS / heads), "--min-score", 0)
        commands = {"status": ["status"]}
        for audit in json.loads(run("audit", "--json")):
            commands[f"audit {audit['audit']}"] = ["audit", audit["audit"]]
        if explain:
            facts = [row["fact"] for row in json.loads(run("query", BY_DEGREE, "--json"))]
            commands["explain, ordinary fact"] = ["explain", *facts[len(facts) // 2]]
            commands["explain, hub"] = ["explain", *facts[-1]]

        click.echo(f"{json.loads(run('status', '--json'))['proposals']:,} proposals\n")
        click.echo(f"| Command | First run | Median of {repeats} more | Within {BOUND:g} s |")
        click.echo("|---|--:|--:|---|")
        for name, arguments in commands.items():
            first = seconds(arguments)  # Neo4j plans the query, and compiles its hot loops
            median = statistics.median(seconds(arguments) for _ in range(repeats))
            within = "yes" if max(first, median) <= BOUND else "later" if median <= BOUND else "NO"
            click.echo(f"| {name} | {first:.2f} s | {median:.2f} s | {within} |")
    finally:
        run("server", "stop")


if __name__ == "__main__":
    main()
