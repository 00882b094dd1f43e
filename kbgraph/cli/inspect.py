"""Commands that only look: status, query and browse."""

import webbrowser
from dataclasses import asdict
from typing import Any

import click

from kbgraph.cli.common import graph_name, json_option, open_graph
from kbgraph.cli.output import print_json, print_table, say


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Show the graph's size, its models and any unfinished run.

    \b
    Example:
      kbgraph -g demo status
    """
    found = open_graph().status()
    if as_json:
        print_json(asdict(found))
        return
    say(f"{'graph':<12}{found.graph}")
    for name in ("entities", "relations", "facts", "proposals", "rejections"):
        say(f"{name:<12}{getattr(found, name):,}")
    for card in reversed(found.models):
        when = card.trained_at[:16].replace("T", " ")
        say(f"{'model':<12}{card.name}, trained on {card.facts:,} facts at {when} UTC")
    say(*(f"{'unfinished':<12}{run}" for run in found.unfinished))


@click.command()
@click.argument("cypher")
@json_option
def query(cypher: str, as_json: bool) -> None:
    """Run Cypher that only reads.

    \b
    Example:
      kbgraph query "MATCH (:Entity)-[r]->() RETURN type(r), count(*)"
    """
    rows = open_graph().query(cypher).astype(object)
    rows = rows.where(rows.notna(), None).map(_as_data)
    if as_json:
        print_json(rows.to_dict("records"))
    else:
        print_table(rows)


@click.command()
@click.option("--open/--no-open", "launch", default=True, help="Or only print the address.")
def browse(launch: bool) -> None:
    """Open Neo4j Browser on the best proposals.

    \b
    Example:
      kbgraph -g demo browse
    """
    graph = open_graph()
    url = graph.browse()
    option = f" -g {graph_name()}" if graph_name() else ""
    say(
        url, f"Log in as {graph.address.username}. `kbgraph{option} server env` shows the password."
    )
    if launch:
        webbrowser.open(url)


def _as_data(value: Any) -> Any:
    """Nodes and edges as their properties, and paths as lists of nodes and edges."""
    from neo4j.graph import Node, Path, Relationship

    match value:
        case Relationship():
            return {"type": value.type, **value}
        case Path():
            hops = zip(value.relationships, value.nodes[1:], strict=True)
            return _as_data([value.start_node, *(part for hop in hops for part in hop)])
        case Node() | dict():
            return {key: _as_data(item) for key, item in value.items()}
        case list():
            return [_as_data(item) for item in value]
    return value
