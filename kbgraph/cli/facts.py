"""Commands that move facts: load, export and split."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from kbgraph.cli.common import PATH, filter_options, given, open_graph, seed_option, yes_option
from kbgraph.cli.output import print_table, say

if TYPE_CHECKING:
    from kbgraph.formats import Dataset


@click.command()
@click.argument("sources", nargs=-1, metavar="SOURCE...")
@click.option("--recipe", metavar="NAME", help="Read the sources by a recipe: its name or file.")
@click.option("--split", default="train", metavar="NAME", help="train, valid, test or all.")
@click.option("--names", metavar="FILE", help="A table of ids and their names.")
@click.option("--literals", metavar="FILE", help="A table of values, such as dates of birth.")
@click.option("--columns", metavar="ORDER", help="Such as head,tail,relation.")
@click.option("--encoding", metavar="NAME", help="If not UTF-8, UTF-16 or Windows-1252.")
@click.option("--dates", type=click.Choice(["dmy", "mdy"]), help="Whether day or month is first.")
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark of literals.")
@click.option("--skip-bad", type=PATH, metavar="FILE", help="Load the good rows, save the bad.")
@click.option("--dry-run", is_flag=True, help="Show how the files are understood. Write nothing.")
@yes_option
def load(sources: tuple[str, ...], dry_run: bool, yes: bool, **options: Any) -> None:
    """Add facts from files, a folder or a recipe. Loading twice changes nothing.

    \b
    Example:
      kbgraph load facts.tsv --names names.tsv
      kbgraph load fb15k-237
    """
    if not (sources or options["recipe"] or options["names"] or options["literals"]):
        raise click.UsageError("Name a file, a folder or a recipe to load.")
    if dry_run:
        _describe(open_graph().read(*sources, **options))
        return
    loaded = open_graph().load(*sources, yes=yes, **options)
    say(
        f"{loaded.rows:,} rows read, {loaded.added:,} facts added,"
        f" {loaded.duplicates:,} duplicates.",
        f"The graph has {loaded.entities:,} entities and {loaded.relations:,} relations.",
    )


def _describe(dataset: "Dataset") -> None:
    facts = dataset.facts
    say(*dataset.layout, "")
    for sample in (facts.decode(facts.rows[:: len(facts) // 5 + 1]), dataset.literals.head()):
        if len(sample):
            print_table(sample)
            say("")
    say(
        f"{dataset.rows:,} rows read: {len(facts):,} facts, {len(facts.entities):,} entities,"
        f" {len(facts.relations):,} relations, {len(dataset.names):,} names and"
        f" {len(dataset.literals):,} literals. Nothing was loaded."
    )


@click.command()
@click.argument("file", type=PATH)
@click.option("--proposals", "what", flag_value="proposals", default=True, help="The default.")
@click.option("--facts", "what", flag_value="facts", help="Known facts, accepted ones too.")
@click.option("--verdicts", "what", flag_value="verdicts", help="Accepted and rejected facts.")
@filter_options
def export(file: Path, what: Literal["proposals", "facts", "verdicts"], **filters: Any) -> None:
    """Write a .tsv, .csv, .jsonl, .parquet, .nt or .graphml file.

    Proposals have an empty `verdict` column. Fill it with yes or no for `accept --file`.

    \b
    Example:
      kbgraph export to-check.csv --min-score 0.5
      kbgraph export graph.nt --facts
    """
    say(f"Wrote {open_graph().export(file, what, **given(filters)):,} {what} to {file}.")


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
