"""Commands that only look: status, query, audit and browse."""

import webbrowser
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kbgraph.cli.common import PATH, graph_name, json_option, open_graph
from kbgraph.cli.output import notice, print_json, print_table, print_tsv, say

if TYPE_CHECKING:
    import pandas as pd

ROWS_SHOWN = 100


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
    say(*(f"{'attached':<12}{label}.{key}" for label, key in found.attached.items()))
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
    _print_rows(open_graph().query(cypher), as_json)


@click.command()
@click.argument("name", required=False)
@json_option
@click.option("--tsv", "as_tsv", is_flag=True, help="Print TSV.")
@click.option("--output", type=PATH, metavar="FILE", help="Write the rows to a file.")
def audit(name: str | None, as_json: bool, as_tsv: bool, output: Path | None) -> None:
    """Run an audit, by name or from a .cypher file. With no name, list the audits.

    \b
    Example:
      kbgraph audit
      kbgraph audit second-value --output doubtful.tsv
    """
    if as_json + as_tsv + bool(output) > 1:
        raise click.UsageError("Give only one of --json, --tsv and --output.")
    rows = open_graph().audit(name) if name else open_graph().audits()
    if output:
        from kbgraph.formats import write_table

        write_table(_as_cells(rows), output)
        say(f"Wrote {len(rows):,} rows to {output}.")
    elif as_tsv:
        print_tsv(_as_cells(rows))
    elif as_json:
        _print_rows(rows, as_json)
    elif rows.empty:
        say("Nothing found.")
    else:
        _print_rows(_for_reading(rows.head(ROWS_SHOWN)), as_json)
        if len(rows) > ROWS_SHOWN:
            notice(f"These are the first {ROWS_SHOWN} of {len(rows):,} rows. --tsv gives all.")


@click.command()
@click.argument("entity", required=False)
@click.option("--open/--no-open", "launch", default=True, help="Or only print the address.")
@click.option("--files", type=PATH, metavar="FOLDER", help="Write the style and the guide here.")
def browse(entity: str | None, launch: bool, files: Path | None) -> None:
    """Open Neo4j Browser on the best proposals, or on one entity.

    \b
    Example:
      kbgraph -g demo browse
      kbgraph browse "Ada Lovelace"
    """
    graph = open_graph()
    url = graph.browse(entity)
    option = f" -g {graph_name()}" if graph_name() else ""
    say(
        url,
        f"Log in as {graph.address.username}: `kbgraph{option} server env` shows the password.",
        "Then run the query that waits in the editor.",
    )
    if files or not graph.workspace.server:
        style, guide = graph.write_guide(files)
        say(f"For the colours, drop {style} on Browser.", f"Queries to copy are in {guide}.")
    if launch:
        webbrowser.open(url)


def _print_rows(rows: "pd.DataFrame", as_json: bool) -> None:
    if as_json:
        print_json(_as_cells(rows).to_dict("records"))
    else:
        print_table(_as_cells(rows))


def _for_reading(rows: "pd.DataFrame") -> "pd.DataFrame":
    """Names in place of ids, short numbers, and no column that is empty."""
    named = {str(column): f"{column}_name" for column in rows if f"{column}_name" in rows}
    rows = rows.assign(**{column: rows[name] for column, name in named.items()})
    for column in rows.select_dtypes(float).columns:
        rows[column] = rows[column].map("{:.3f}".format, na_action="ignore")
    return rows.drop(columns=list(named.values())).dropna(axis=1, how="all")


def _as_cells(rows: "pd.DataFrame") -> "pd.DataFrame":
    import pandas as pd

    values = rows.astype(object).where(rows.notna(), None).to_numpy()
    # Kept as objects, so that a null does not turn a column of integers into floats.
    return pd.DataFrame([list(map(_as_data, row)) for row in values], None, rows.columns, object)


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
