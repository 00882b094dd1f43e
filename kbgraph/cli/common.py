"""What the commands share: the graph that -g names, and some options."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kbgraph.models import kinds

if TYPE_CHECKING:
    from kbgraph import KnowledgeGraph

PATH = click.Path(path_type=Path)

yes_option = click.option("--yes", "-y", is_flag=True, help="Agree without being asked.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
seed_option = click.option(
    "--seed", type=click.IntRange(0), default=0, help="The same seed gives the same result."
)
device_option = click.option(
    "--device", type=click.Choice(kinds.DEVICES), default="auto", help="Where PyTorch works."
)


def graph_name() -> str | None:
    name: str | None = click.get_current_context().find_root().params["graph"]
    return name


def open_graph(name: str | None = None) -> "KnowledgeGraph":
    """The graph of this command, which is closed when the command ends."""
    from kbgraph import KnowledgeGraph

    graph = KnowledgeGraph(name or graph_name(), ask=_ask if sys.stdin.isatty() else None)
    return click.get_current_context().with_resource(graph)


def _ask(question: str) -> bool:
    return click.confirm(f"{question}\nGo on?", abort=True, err=True)
