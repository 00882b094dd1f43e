"""Commands that save or delete: backup, restore, clear, remove and drop."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kbgraph.cli import common
from kbgraph.cli.common import PATH, open_graph, yes_option
from kbgraph.cli.output import say

if TYPE_CHECKING:
    from kbgraph.steps.backup import Carried


@click.command()
@click.argument("file", type=PATH)
def backup(file: Path) -> None:
    """Save the facts, proposals, verdicts and models in one zip file.

    \b
    Example:
      kbgraph backup people.zip
    """
    say(f"Saved {_contents(open_graph().backup(file))} in {file}.")


@click.command()
@click.argument("file", type=PATH)
@yes_option
def restore(file: Path, yes: bool) -> None:
    """Add a backup to a graph, best to a new one.

    \b
    Example:
      kbgraph -g copy restore people.zip
    """
    say(f"Restored {_contents(open_graph().restore(file, yes=yes))}.")


@click.command()
@common.filter_options
@yes_option
def clear(**options: Any) -> None:
    """Delete open proposals. Verdicts stay.

    \b
    Example:
      kbgraph clear --max-score 0.5
    """
    say(f"Deleted {open_graph().clear(**common.given(options)):,} proposals.")


@click.command()
@common.fact_argument
@common.file_option
@yes_option
def remove(fact: tuple[str, ...], file: str | None, yes: bool) -> None:
    """Delete facts that were loaded by mistake, and each entity that is left with none.

    \b
    Example:
      kbgraph remove --file wrong.tsv
    """
    if (facts := common.chosen_facts(fact, file)) is None:
        raise click.UsageError("Give HEAD RELATION TAIL, or --file.")
    removed = open_graph().remove(facts, yes=yes)
    say(f"Deleted {removed.facts:,} facts and {removed.entities:,} entities.")


@click.command()
@yes_option
def drop(yes: bool) -> None:
    """Delete a managed graph, with its verdicts and models.

    \b
    Example:
      kbgraph -g demo drop
    """
    graph = open_graph()
    graph.drop(yes=yes)
    say(f"Dropped {graph.workspace.name}.")


def _contents(carried: "Carried") -> str:
    return ", ".join(f"{count:,} {what}" for what, count in vars(carried).items())
