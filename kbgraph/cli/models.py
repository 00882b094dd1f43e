"""Commands that use a model: train, discover and evaluate."""

import time
from typing import TYPE_CHECKING, Any

import click

from kbgraph import team
from kbgraph.cli.common import PATH, device_option, json_option, open_graph, seed_option, yes_option
from kbgraph.cli.output import notice, print_json, print_proposals, say
from kbgraph.models import kinds

if TYPE_CHECKING:
    import pandas as pd

ROWS_SHOWN = 20

link_option = click.option(
    "--link", "links", multiple=True, help="A relation to walk.  [default: worked out]"
)


@click.command()
@click.option("--model", type=click.Choice(kinds.KINDS), default=kinds.DEFAULT, show_default=True)
@click.option("--relation", help="Train a specialist for this one relation.")
@link_option
@click.option(
    "--effort",
    type=click.Choice(kinds.EFFORTS),
    default="normal",
    show_default=True,
    help="How much evidence the default model gathers.",
)
@click.option("--name", help="Save it under this name, not its kind's.")
@click.option(
    "--embedding",
    type=click.Choice(kinds.EMBEDDINGS),
    default="analogy",
    show_default=True,
    help="FFD's embedding.",
)
@click.option("--feedback/--no-feedback", default=True, help="FFD's feedback learning.")
@click.option("--prior", type=float, help="CSRI's weight on content.  [default: fitted]")
@click.option("--report", type=PATH, metavar="FILE.html", help="Also write the report, with plots.")
@seed_option
@device_option
def train(**options: Any) -> None:
    """Train a model on the graph and save it. It stops by itself.

    \b
    Example:
      kbgraph train
      kbgraph train --model csri --relation spouse
    """
    started = time.monotonic()
    with team.assembled(options["device"]):
        trained = open_graph().train(**options)
        took = f"{trained.facts:,} facts in {time.monotonic() - started:.0f} s"
        if team.leads():
            say(f"Trained {trained.name} on {took}.", *trained.summary)


@click.command()
@click.option("--model", metavar="NAME", help="A saved model.  [default: the latest]")
@click.option("--head", "given", multiple=True, help="An id or a name.  [default: every entity]")
@click.option("--heads", "listed", metavar="FILE", help="A file of heads, one id a line.")
@click.option("--relation", "relations", multiple=True, help="Propose only this relation.")
@click.option("--top", default=10, show_default=True, help="The most proposals a head.")
@click.option("--min-score", type=float, help="[default: 0.2 where scores are probabilities]")
@click.option("--output", type=PATH, metavar="FILE", help="Also write every proposal here.")
@click.option("--write/--no-write", default=True, help="Store the proposals in the graph.")
@device_option
@yes_option
def discover(given: tuple[str, ...], listed: str | None, **options: Any) -> None:
    """Propose missing facts, in place of the open proposals of the same heads.

    \b
    Example:
      kbgraph discover --head "Stanford Law School"
      kbgraph discover --top 50 --output proposals.tsv
    """
    from kbgraph.formats import read_ids

    def heads() -> list[str] | None:
        return [*given, *read_ids(listed)] if listed else list(given) or None

    shown = max(ROWS_SHOWN, options["top"] * len(given))
    with team.assembled(options["device"]):
        proposals = open_graph().discover(team.from_leader(heads), keep=shown, **options)
        if team.leads():
            _print_discovered(proposals, options["write"])


def _print_discovered(proposals: "pd.DataFrame", wrote: bool) -> None:
    run = proposals.attrs
    if len(proposals):
        print_proposals(proposals)
    elif run["min_score"]:
        notice(f"Nothing scored {run['min_score']:g} or more. See the rest with --min-score 0.")
    stored = f"{run['written']:,} written, {run['replaced']:,} replaced"
    say(
        f"Model {run['model']}: {run['proposals']:,} proposals for {run['heads']:,}"
        f" head{'s' * (run['heads'] != 1)}, {stored if wrote else 'none written'}."
    )


@click.command()
@click.argument("test", required=False)
@click.option("--model", help="A saved model, or with --folds a kind.  [default: the latest]")
@click.option("--folds", type=int, help="Cross-validate a specialist on the graph's own facts.")
@click.option("--relation", help="With --folds: the relation.")
@click.option("--protocol", type=click.Choice(["paper", "strict"]), help="With --folds.")
@link_option
@seed_option
@json_option
@device_option
def evaluate(test: str | None, model: str | None, as_json: bool, device: str, **cross: Any) -> None:
    """Measure a model on facts that the graph lacks. The graph is not changed.

    \b
    Example:
      kbgraph evaluate parts/test.tsv
      kbgraph evaluate --model pra --relation spouse --protocol strict --folds 5
    """
    if test and not any(cross.values()):
        measures = open_graph().evaluate(test, model=model, device=device)
    elif not test and cross["relation"]:
        given = {name: value for name, value in cross.items() if value is not None}
        folds = open_graph().cross_validate(model or kinds.DEFAULT, device=device, **given)
        measures = {"map": folds["map"].mean(), "map_std": folds["map"].std(), "folds": len(folds)}
    else:
        raise click.UsageError("Give either a test file, or --relation to cross-validate.")
    rounded = {name: value and round(value, 4) for name, value in measures.items()}
    if as_json:
        print_json(rounded)
    else:
        say(*(f"{name:<12}{'none' if value is None else value}" for name, value in rounded.items()))
