"""FFD on the paper's split of FB15k, through the commands.

    python benchmarks/ffd.py DATA [--referee PROGRAM]

A referee is called as `PROGRAM discovery PREDICTIONS TEST`, and prints its measures as JSON.
"""

import json
import subprocess
import sys
from pathlib import Path

import click
from harness import Table, data_argument, heads_file, kbgraph, scratch_graph


@click.command(help=__doc__)
@data_argument
@click.option("--referee", type=click.Path(exists=True))
def main(data: Path, referee: str | None) -> None:
    train, test = (data / f"fb15k/discovery/{part}.tsv.gz" for part in ("train", "test"))
    with scratch_graph() as folder:
        output = folder / "proposals.tsv"
        runs = {"load": kbgraph("load", train), "train": kbgraph("train", "--model", "ffd")}
        heads = heads_file(test, folder)
        runs["discover"] = kbgraph("discover", "--heads", heads, "--top", 50, "--output", output)
        runs["evaluate"] = kbgraph("evaluate", test, "--json")
        measures = {"evaluate": json.loads(runs["evaluate"].output)}
        if referee:
            command = [sys.executable, referee, "discovery", output, test]
            measures["referee"] = json.loads(subprocess.check_output(command))

    table = Table("", *measures["evaluate"])
    for source, values in measures.items():
        table.add(source, *map(str, values.values()))
    table = Table("Command", "Seconds", "Peak GB")
    for name, ran in runs.items():
        table.add(name, f"{ran.seconds:.1f}", f"{ran.gigabytes:.2f}")


if __name__ == "__main__":
    main()
