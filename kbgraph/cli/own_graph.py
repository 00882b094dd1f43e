"""Commands for a graph that is already in Neo4j: attach and detach."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kbgraph.cli.common import PATH, graph_name, open_graph, yes_option
from kbgraph.cli.output import print_table, say

if TYPE_CHECKING:
    import pandas as pd

    from kbgraph.steps.attach import Attached

PROPERTY: dict[str, Any] = {"multiple": True, "metavar": "LABEL.PROPERTY"}


@click.command()
@click.option("--key", "keys", **PROPERTY, help="What identifies the nodes of a label.")
@click.option("--name", "names", **PROPERTY, help="What names them.  [default: name or title]")
@click.option("--literal", "literals", **PROPERTY, help="A property that models may read.")
@click.option("--exclude", multiple=True, metavar="RELATION", help="A type to leave out.")
def attach(keys: tuple[str, ...], **options: tuple[str, ...]) -> None:
    """Use the graph that is already in the database. With no --key, suggest some.

    \b
    Example:
      kbgraph attach
      kbgraph attach --key Person.name --key Movie.title --literal Person.born
    """
    if keys or any(options.values()):
        _report(open_graph().attach(keys, **options))
    else:
        _suggest(open_graph().suggest_keys())


@click.command()
@click.option("--output", type=PATH, metavar="FILE", help="Where to save the verdicts.")
@yes_option
def detach(output: Path | None, yes: bool) -> None:
    """Save the verdicts, then delete all that kbgraph added but facts.

    \b
    Example:
      kbgraph detach --output verdicts.tsv
    """
    saved = open_graph().detach(output, yes=yes)
    say(f"Detached. The verdicts are in {saved}." if saved else "Detached. There were no verdicts.")


def _suggest(labels: "pd.DataFrame") -> None:
    if labels.empty:
        say("The database has no node with a label.")
        return
    keys = labels["keys"].map(", ".join)
    print_table(labels[["nodes"]].assign(**{"possible keys": keys}).reset_index())
    command = ["kbgraph", *(["-g", name] if (name := graph_name()) else []), "attach"]
    best = [f"--key={label}.{keys[0]}" for label, keys in labels["keys"].items() if keys]
    hint = "No label has a property that every node has, each with its own value."
    say("", f"Try: {shlex.join([*command, *best])}" if best else hint, "Nothing was attached.")


def _report(attached: "Attached") -> None:
    mapping, relations = attached.mapping, attached.relations
    for label, row in attached.labels.iterrows():
        if (label := str(label)) not in mapping.keys:
            say(f"{label}: no --key, so this label makes no entities")
            continue
        say(f"{label}: {row['entities']:,} entities, by {mapping.keys[label]}")
        missing = row["nodes"] - row["entities"]
        lines = {
            "named by": mapping.names[label],
            "literals": ", ".join((mapping.literals or {})[label]),
            "not read": ", ".join(row["unread"]),
            "skipped": missing
            and f"{missing:,} with the key missing, or keyed by an earlier label",
        }
        say(*(f"  {what:<10}{text}" for what, text in lines.items() if text))
    say("")
    print_table(relations.add_prefix("edges ").reset_index())
    say("", "Attached. Next: `kbgraph train`.")
