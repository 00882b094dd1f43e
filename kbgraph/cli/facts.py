"""Commands that move facts: load and split."""

from pathlib import Path
from typing import Any

import click

from kbgraph.cli.common import PATH, open_graph, seed_option, yes_option
from kbgraph.cli.output import say


@click.command()
@click.argument("sources", nargs=-1, metavar="SOURCE...")
@click.option("--recipe", metavar="NAME", help="Read the sources by a recipe: its name or file.")
@click.option("--split", default="train", metavar="NAME", help="train, valid, test or all.")
@click.option("--names", metavar="FILE", help="A table of ids and their names.")
@click.option("--literals", metavar="FILE", help="A table of values, such as dates of birth.")
@click.option("--columns", metavar="ORDER", help="Such as head,tail,relation.")
@click.option("--encoding", metavar="NAME", help="If not UTF-8, UTF-16 or Windows-1252.")
@click.option("--skip-bad", type=PATH, metavar="FILE", help="Load the good rows, save the bad.")
@yes_option
def load(sources: tuple[str, ...], **options: Any) -> None:
    """Add facts from files, a folder or a recipe. Loading twice changes nothing.

    \b
    Example:
      kbgraph load facts.tsv --names names.tsv
      kbgraph load fb15k-237
    """
    if not (sources or options["recipe"] or options["names"] or options["literals"]):
        raise click.UsageError("Name a file, a folder or a recipe to load.")
    loaded = open_graph().load(*sources, **options)
    say(
        f"{loaded.rows:,} rows read, {loaded.added:,} facts added,"
        f" {loaded.duplicates:,} duplicates.",
        f"The graph has {loaded.entities:,} entities and {loaded.relations:,} relations.",
    )


@click.command()
@click.argument("folder", type=PATH)
@click.option("--source", metavar="FILE", help="Divide this file instead of the graph.")
@click.option(
    "--protocol",
    type=click.Choice(["discovery", "mixed", "paper", "strict"]),
    help="discovery by default, or paper with --relation.",
)
@click.option("--relation", help="Hide a fifth of this relation's facts.")
@click.option("--folds", type=int, help="With --relation, write every fold of so many.")
@seed_option
def split(folder: Path, **options: Any) -> None:
    """Divide the facts into files for training and testing. The graph is not changed.

    \b
    Example:
      kbgraph split parts
      kbgraph -g trial load parts/train.tsv
    """
    for name, facts in open_graph().split(folder, **options).items():
        say(f"{folder / name}.tsv: {len(facts):,} facts")
