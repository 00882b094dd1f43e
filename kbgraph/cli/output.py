"""Printing. Results go to standard output and notices to standard error, always as plain text."""

import json
import logging
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    import pandas as pd

# Control characters, and those that reorder text, could make a terminal show something else.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notice(record.getMessage())


def plain(text: str) -> str:
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def say(*lines: str) -> None:
    for line in lines:
        click.echo(plain(line))


def notice(line: str) -> None:
    from kbgraph.progress import console

    console.print(plain(line), soft_wrap=True)


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, default=str))


def print_tsv(frame: "pd.DataFrame") -> None:
    """As in a file, except that a terminal gets no control characters."""
    from kbgraph.formats import write_table

    with TemporaryDirectory() as folder:
        write_table(frame, path := Path(folder, "rows.tsv"))
        text = path.read_bytes().decode()
    if sys.stdout.isatty():
        text = re.sub("[^\t\n]+", lambda cell: plain(cell[0]), text)
    click.echo(text.encode(), nl=False)


def print_table(frame: "pd.DataFrame") -> None:
    """In a terminal, cells wrap to fit. In a pipe, a row stays on one line."""
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, dtype in frame.infer_objects().dtypes.items():
        numeric = dtype.kind in "iuf"
        header = Text(plain(str(name)))
        table.add_column(header, justify="right" if numeric else "left", overflow="fold")
    for row in frame.itertuples(index=False):
        table.add_row(*(Text(plain("" if cell is None else str(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else 100_000).print(table)


def print_proposals(proposals: "pd.DataFrame", **extra: Any) -> None:
    shown = proposals[["head_name", "relation", "tail_name", "score"]].assign(**extra)
    shown["score"] = shown["score"].map("{:.3f}".format)
    print_table(shown.rename(columns={"head_name": "head", "tail_name": "tail"}))
