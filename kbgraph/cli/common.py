"""What the commands share: the graph that -g names, and some options."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from kbgraph.cli.output import plain
from kbgraph.models import kinds

if TYPE_CHECKING:
    from kbgraph import KnowledgeGraph

Command = TypeVar("Command", bound=Callable[..., None])

PATH = click.Path(path_type=Path)

yes_option = click.option("--yes", "-y", is_flag=True, help="Agree without being asked.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
seed_option = click.option(
    "--seed", type=click.IntRange(0), default=0, help="The same seed gives the same result."
)
device_option = click.option(
    "--device", type=click.Choice(kinds.DEVICES), default="auto", help="Where PyTorch works."
)


fact_argument = click.argument("fact", nargs=-1, metavar="[HEAD RELATION TAIL]")
file_option = click.option("--file", metavar="FILE", help="A table of facts, in any format.")


def filter_options(command: Command) -> Command:
    for option in (
        click.option("--max-score", type=float, help="Only proposals that score this or less."),
        click.option("--min-score", type=float, help="Only proposals that score this or more."),
        click.option("--head", "heads", multiple=True, help="Only this head, by id or name."),
        click.option("--relation", "relations", multiple=True, help="Only this relation."),
        click.option("--model", metavar="NAME", help="Only this model's proposals."),
    ):
        command = option(command)
    return command


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user set."""
    return {name: value for name, value in options.items() if value not in (None, ())}


def chosen_facts(fact: tuple[str, ...], file: str | None) -> tuple[str, str, str] | str | None:
    match fact, file:
        case (), _:
            return file
        case (head, relation, tail), None:
            return head, relation, tail
    raise click.UsageError("Give HEAD RELATION TAIL, with quotes around spaces, or else --file.")


def graph_name() -> str | None:
    name: str | None = click.get_current_context().find_root().params["graph"]
    return name


def open_graph(name: str | None = None) -> "KnowledgeGraph":
    """The graph of this command, which is closed when the command ends."""
    from kbgraph import KnowledgeGraph

    graph = KnowledgeGraph(name or graph_name(), ask=_ask if sys.stdin.isatty() else None)
    return click.get_current_context().with_resource(graph)


def _ask(question: str) -> bool:
    return click.confirm(f"{plain(question)}\nGo on?", abort=True, err=True)
