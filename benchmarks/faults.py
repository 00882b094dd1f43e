"""Fills the disk under `load`, `accept`, `export` and `backup`, and checks that nothing is lost.

    sudo python benchmarks/faults.py

It mounts a small tmpfs as KBGRAPH_HOME, so it needs Linux and root. The other faults are tests.
"""

import errno
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import pandas as pd

from kbgraph import KnowledgeGraph, world

GRAPH = "full-disk"
SPARE = 200_000  # bytes, so that a command gets under way before it fails


@contextmanager
def small_disk() -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=120m", "tmpfs", folder], check=True)
        os.environ["KBGRAPH_HOME"] = folder
        try:
            yield Path(folder)
        finally:
            KnowledgeGraph(GRAPH).stop()
            subprocess.run(["umount", folder], check=True)


@contextmanager
def filled(disk: Path, spare: int) -> Iterator[None]:
    with (ballast := disk / "ballast").open("wb", buffering=0) as file:
        try:
            while True:
                file.write(bytes(1 << 20))
        except OSError as error:
            assert error.errno == errno.ENOSPC
        file.truncate(file.tell() - spare)
    yield
    ballast.unlink()


def run(*arguments: object) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "kbgraph", "-g", GRAPH, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def fail_then_repeat(disk: Path, *arguments: object, spare: int = SPARE) -> None:
    """The command must fail in words on the full disk, and succeed once there is room."""
    files = {file: file.read_bytes() for file in disk.glob("old.*")}
    with filled(disk, spare):
        failed = run(*arguments)
    click.echo(f"{arguments[0]}: {failed.stderr.strip()}")
    assert failed.returncode == 1 and "Traceback" not in failed.stderr
    assert all(file.read_bytes() == old for file, old in files.items())
    if "server stop" in failed.stderr:
        run("server", "stop")
    repeated = run(*arguments)
    click.echo(f"  with room: {(repeated.stdout + repeated.stderr).splitlines()[0]}")
    assert repeated.returncode == 0


@click.command(help=__doc__)
def main() -> None:
    facts = world.generate(6000).facts.frame()
    first, second, judged = facts[::3], facts[1::3], facts[2::3]
    known = {*first["head"], *first["tail"]}
    judged = judged[judged["head"].isin(known) & judged["tail"].isin(known)]
    with TemporaryDirectory() as inputs, small_disk() as disk:
        second.to_csv(more := Path(inputs, "more.csv"), index=False)
        judged.to_csv(verdicts := Path(inputs, "verdicts.csv"), index=False)
        with KnowledgeGraph(GRAPH) as graph:
            graph.load(first)
        fail_then_repeat(disk, "load", more)
        fail_then_repeat(disk, "accept", "--file", verdicts, "--yes")
        for name in ("old.tsv", "old.zip"):
            (disk / name).write_text("an earlier file")
        fail_then_repeat(disk, "export", disk / "old.tsv", "--facts")
        fail_then_repeat(disk, "backup", disk / "old.zip")
        with KnowledgeGraph(GRAPH) as graph:
            expected = pd.concat([first, second, judged]).sort_index()
            assert graph.facts()[list(facts)].equals(expected.reset_index(drop=True))
            assert (graph.status().facts, graph.status().unfinished) == (len(expected), [])
            assert len(graph.verdicts()) == len(judged)
    click.echo(f"All {len(expected):,} facts are there, each once.")


if __name__ == "__main__":
    main()
