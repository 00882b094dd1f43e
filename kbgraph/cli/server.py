"""Commands for the managed Neo4j."""

from typing import TYPE_CHECKING

import click

from kbgraph import home
from kbgraph.address import Address
from kbgraph.cli.common import graph_name
from kbgraph.cli.output import say
from kbgraph.errors import BadInput

if TYPE_CHECKING:
    from kbgraph.server import ManagedServer


@click.group()
def server() -> None:
    """Start, stop or look at the managed Neo4j. Other commands start it by themselves.

    \b
    Example:
      kbgraph server stop --all
    """


@server.command()
def start() -> None:
    """Start the server, unless it runs.

    \b
    Example:
      kbgraph -g people server start
    """
    name = _managed_name()
    _server(name).start()
    _describe(name)


@server.command()
@click.option("--all", "every", is_flag=True, help="Stop the servers of all graphs.")
def stop(every: bool) -> None:
    """Stop the server. Its graph stays on disk.

    \b
    Example:
      kbgraph server stop --all
    """
    names = home.graph_names() if every else [_managed_name()]
    say(*[f"Stopped {name}." for name in names if _server(name).stop()] or ["Nothing was running."])


@server.command()
def status() -> None:
    """Say which servers run, and where.

    \b
    Example:
      kbgraph server status
    """
    if not graph_name() and (outside := Address.from_environment()):
        say(f"NEO4J_URI is set, so commands without -g use {outside.uri}.")
    for name in [chosen] if (chosen := graph_name()) else home.graph_names() or ["default"]:
        _describe(name)


@server.command()
def env() -> None:
    """Print the address and login, for other programs.

    \b
    Example:
      export $(kbgraph server env)
    """
    outside = None if graph_name() else Address.from_environment()
    address = outside or _server(_managed_name()).start()
    say(*(f"{name}={value}" for name, value in address.environment().items()))


def _managed_name() -> str:
    if not graph_name() and Address.from_environment():
        raise BadInput("NEO4J_URI names a server that kbgraph does not manage. Add -g NAME.")
    return graph_name() or "default"


def _server(name: str) -> "ManagedServer":
    from kbgraph.server import ManagedServer

    return ManagedServer(home.graph_folder(name))


def _describe(name: str) -> None:
    managed = _server(name)
    if process := managed.process():
        bolt, http = managed.ports
        where = f"bolt://127.0.0.1:{bolt}, Browser at http://127.0.0.1:{http}"
        say(f"{name}: running as process {process.pid} at {where}")
    else:
        say(f"{name}: stopped")
