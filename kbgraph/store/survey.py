"""Looking over a graph that is already in the database."""

import pandas as pd

from kbgraph.store.database import Database
from kbgraph.store.mapping import Mapping


def labels(database: Database) -> pd.DataFrame:
    """By label: its `nodes`, and the names of their `properties`."""
    return _indexed(database, "attach/labels", ["label", "nodes", "properties"])


def key_candidates(database: Database) -> dict[str, list[str]]:
    return {row["label"]: row["candidates"] for row in database.rows("attach/key_candidates")}


def keys(database: Database, mapping: Mapping) -> pd.DataFrame:
    """By key label: how many nodes are `keyed`, `missing` the key, or have a `mistyped` one."""
    columns = ["label", "keyed", "missing", "mistyped"]
    found = _indexed(database, "attach/keys", columns, **mapping.parameters())
    return found.reindex(list(mapping.keys), fill_value=0)


def relations(database: Database, mapping: Mapping) -> pd.DataFrame:
    """By relationship type: the edges `used`, which join two entities, and those `skipped`."""
    columns = ["relation", "used", "skipped"]
    return _indexed(database, "attach/relations", columns, **mapping.parameters())


def _indexed(
    database: Database, query: str, columns: list[str], /, **parameters: object
) -> pd.DataFrame:
    return pd.DataFrame(database.rows(query, **parameters), columns=columns).set_index(columns[0])
