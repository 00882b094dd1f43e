"""The explain command."""

from pathlib import Path

import click

from kbgraph.cli.common import PATH, json_option, open_graph
from kbgraph.cli.output import print_json, say


@click.command()
@click.argument("head")
@click.argument("relation")
@click.argument("tail")
@click.option("--model", metavar="NAME", help="A saved model.  [default: the latest]")
@click.option("--output", type=PATH, metavar="FILE", help="Also draw it, as .png or .svg.")
@json_option
def explain(
    head: str, relation: str, tail: str, model: str | None, output: Path | None, as_json: bool
) -> None:
    """Show the score of any fact, and the evidence for it.

    \b
    Example:
      kbgraph explain charles_darwin spouse emma_darwin --output why.png
    """
    explanation = open_graph().explain(head, relation, tail, model=model)
    if output:
        explanation.draw(output)
    if as_json:
        print_json(explanation.as_dict())
    else:
        say(*explanation.lines())
