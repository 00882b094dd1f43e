"""What the benchmarks share: a graph that is thrown away, timed commands, and Markdown tables."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import click
import pandas as pd
import psutil

from kbgraph import home
from kbgraph.formats import read_facts
from kbgraph.server import ManagedServer
from kbgraph.snapshot import Snapshot

Result = TypeVar("Result")

# Without cached bytecode, compiling the libraries would take most of a short command's time.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

data_argument = click.argument(
    "data", type=click.Path(exists=True, file_okay=False, path_type=Path)
)


class Ran(NamedTuple):
    output: str
    seconds: float
    gigabytes: float  # the peak of the Python process
    with_server: float  # the peak of that and Neo4j together


def kbgraph(*arguments: object) -> Ran:
    """Run a command on the scratch graph, and look at its memory twenty times a second."""
    command = [sys.executable, "-m", "kbgraph", "-g", "scratch", *map(str, arguments)]
    server = ManagedServer(home.graph_folder("scratch")).process()
    sizes = [(0, 0)]

    def watch() -> None:
        with suppress(psutil.Error):
            while not done.wait(0.05):
                sizes.append(tuple(p.memory_info().rss if p else 0 for p in (process, server)))

    started, done = time.perf_counter(), threading.Event()
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        threading.Thread(target=watch).start()
        output, _ = process.communicate()
        done.set()
    if process.returncode:
        raise click.ClickException(f"kbgraph {arguments[0]} failed")
    peaks = (max(own for own, _ in sizes), max(map(sum, sizes)))
    return Ran(output, time.perf_counter() - started, *(peak / 1e9 for peak in peaks))


@contextmanager
def scratch_graph() -> Iterator[Path]:
    """An empty graph called "scratch" with its server up, and a folder for files."""
    folder = Path(tempfile.mkdtemp(prefix="kbgraph-benchmark-"))
    os.environ["KBGRAPH_HOME"] = str(folder)
    try:
        kbgraph("server", "start")
        yield folder
    finally:
        kbgraph("server", "stop", "--all")
        shutil.rmtree(folder)


def warm_up() -> None:
    """So that no timing includes compiling."""
    with scratch_graph():
        subprocess.run([sys.executable, "-m", "kbgraph", "demo"], check=True, capture_output=True)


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
