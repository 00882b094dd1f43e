"""What the benchmarks share: a graph that is thrown away, timed commands, and Markdown tables."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

import click
import pandas as pd

from kbgraph.formats import read_facts
from kbgraph.snapshot import Snapshot

Result = TypeVar("Result")

data_argument = click.argument(
    "data", type=click.Path(exists=True, file_okay=False, path_type=Path)
)


class Ran(NamedTuple):
    output: str
    seconds: float
    gigabytes: float  # the peak of the Python process


def kbgraph(*arguments: object) -> Ran:
    """Run a command on the scratch graph."""
    command = [sys.executable, "-m", "kbgraph", "-g", "scratch", *map(str, arguments)]
    # Without cached bytecode, compiling the libraries would take most of a short command's time.
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(f"kbgraph {arguments[0]} failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return Ran(output, time.perf_counter() - started, usage.ru_maxrss * unit / 1e9)


@contextmanager
def scratch_graph() -> Iterator[Path]:
    """An empty graph called "scratch" with its server up, and a folder for files."""
    folder = Path(tempfile.mkdtemp(prefix="kbgraph-benchmark-"))
    os.environ["KBGRAPH_HOME"] = str(folder)
    try:
        kbgraph("server", "start")
        yield folder
    finally:
        kbgraph("server", "stop")
        shutil.rmtree(folder)


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def snapshot(path: Path) -> Snapshot:
    return Snapshot.of(read_facts(path))


def heads_file(test: Path, folder: Path) -> Path:
    path = folder / "heads.txt"
    path.write_text("\n".join(read_facts(test).frame()["head"].unique()), "utf-8")
    return path


class Table:
    """Prints each row as soon as it is measured."""

    def __init__(self, *columns: str) -> None:
        click.echo(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")

    def add(self, *cells: object) -> None:
        shown = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
        click.echo(f"| {' | '.join(shown)} |")


def as_set(facts: pd.DataFrame) -> set[tuple[str, ...]]:
    return set(facts[["head", "relation", "tail"]].itertuples(index=False, name=None))
