"""The commands: parse, call the library, print."""

import atexit
import gc
import logging
import sys
from typing import Any

import click

from kbgraph.cli import (
    demo,
    explain,
    facts,
    inspect,
    keeping,
    models,
    own_graph,
    review,
    server,
    verdicts,
)
from kbgraph.cli.output import Notices, plain
from kbgraph.errors import KbgraphError


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # as in `kbgraph query … | head`, which click ends quietly
            raise
        except (KbgraphError, OSError) as error:
            raise click.ClickException("\n".join(map(plain, str(error).split("\n")))) from error

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order of use


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("-g", "--graph", metavar="NAME", help="A managed graph.  [default: default]")
@click.version_option(package_name="kbgraph")
def main(graph: str | None) -> None:
    """Find the facts that a knowledge graph is missing.

    With NEO4J_URI set and no -g, kbgraph uses that server instead of its own.

    \b
    Example:
      kbgraph load facts.tsv
      kbgraph train
      kbgraph discover
      kbgraph browse
    """
    # The libraries make a million objects that live to the end, so sweep less often.
    gc.set_threshold(1_000_000)
    atexit.register(_skip_last_sweep)
    log = logging.getLogger("kbgraph")
    log.handlers = [Notices()]
    log.setLevel(logging.INFO)
    logging.getLogger("neo4j").addHandler(logging.NullHandler())  # it logs each retry


def _skip_last_sweep() -> None:
    """It takes over a second once PyTorch is imported. Without it, Triton would report leaks."""
    if "triton" not in sys.modules:
        gc.freeze()


for command in (
    demo.demo,
    facts.load,
    own_graph.attach,
    models.train,
    models.discover,
    explain.explain,
    inspect.browse,
    inspect.audit,
    review.review,
    verdicts.accept,
    verdicts.reject,
    verdicts.undo,
    facts.export,
    facts.split,
    models.evaluate,
    inspect.status,
    inspect.query,
    keeping.backup,
    keeping.restore,
    keeping.clear,
    keeping.remove,
    own_graph.detach,
    keeping.drop,
    server.server,
):
    main.add_command(command)
