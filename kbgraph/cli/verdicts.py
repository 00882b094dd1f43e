"""Commands that judge proposals: accept, reject and undo."""

from typing import TYPE_CHECKING, Any

import click

from kbgraph.cli.common import (
    chosen_facts,
    fact_argument,
    file_option,
    filter_options,
    given,
    open_graph,
    yes_option,
)
from kbgraph.cli.output import say

if TYPE_CHECKING:
    from kbgraph.steps.verdicts import Judged


@click.command()
@fact_argument
@file_option
@filter_options
@yes_option
def accept(fact: tuple[str, ...], file: str | None, **options: Any) -> None:
    """Turn proposals into known facts: one, a file of them, or all that pass the filters.

    If the file has a `verdict` column, yes rows are accepted, no rows rejected and blanks skipped.

    \b
    Example:
      kbgraph accept "Ada Lovelace" spouse "William King"
      kbgraph accept --file checked.csv
      kbgraph accept --relation spouse --min-score 0.95
    """
    say(summary(open_graph().accept(chosen_facts(fact, file), **given(options))))


@click.command()
@fact_argument
@file_option
@filter_options
@yes_option
def reject(fact: tuple[str, ...], file: str | None, **options: Any) -> None:
    """Reject proposals, so that neither they nor their mirrors are proposed again.

    If the file has a `verdict` column, only its no rows are rejected.

    \b
    Example:
      kbgraph reject "Ada Lovelace" spouse "Lord Byron"
      kbgraph reject --file doubtful.tsv
    """
    say(summary(open_graph().reject(chosen_facts(fact, file), **given(options))))


@click.command()
@fact_argument
@file_option
def undo(fact: tuple[str, ...], file: str | None) -> None:
    """Take verdicts back, by default those of the last command. A loaded fact always stays.

    \b
    Example:
      kbgraph undo
      kbgraph undo "Ada Lovelace" spouse "Lord Byron"
    """
    undone = open_graph().undo(chosen_facts(fact, file))
    for row in undone.verdicts.head(10).to_dict("records"):
        was = "accepted" if row["verdict"] == "yes" else "rejected"
        say(f"No longer {was}: {row['head_name']}  {row['relation']}  {row['tail_name']}")
    kept = f", {undone.kept:,} kept as loaded facts" if undone.kept else ""
    say(f"{len(undone.verdicts):,} undone{kept}.")


def summary(judged: "Judged") -> str:
    further = {
        "rejected as their mirrors": judged.mirrors,
        "unchanged": judged.unchanged,
        "skipped": judged.skipped,
    }
    parts = "".join(f", {count:,} {what}" for what, count in further.items() if count)
    return f"{judged.accepted:,} accepted, {judged.rejected:,} rejected{parts}."
