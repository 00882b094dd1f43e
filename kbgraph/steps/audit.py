"""Running queries that only read: a user's own, and the audits."""

from typing import Any

import pandas as pd
from neo4j.graph import Node

from kbgraph.errors import BadInput
from kbgraph.store import audits, entities
from kbgraph.workspace import Workspace


def query(workspace: Workspace, cypher: str, parameters: dict[str, Any]) -> pd.DataFrame:
    if not cypher.strip():
        raise BadInput('The query is empty. Try "MATCH (e:Entity) RETURN e.name LIMIT 5".')
    columns, rows = workspace.database.ask(cypher, parameters)
    # From objects, so that a null does not turn a column of integers into floats.
    return pd.DataFrame(rows, columns=columns, dtype=object).infer_objects()


def audit(workspace: Workspace, name: str) -> pd.DataFrame:
    """An audit returns nodes, which Browser draws. Here each becomes an id and a name."""
    cypher, database = audits.find_audit(name).cypher, workspace.existing
    rows = query(workspace, cypher, {})
    nodes = [
        column for column in rows.columns if any(isinstance(cell, Node) for cell in rows[column])
    ]
    rows[nodes] = rows[nodes].map(lambda cell: getattr(cell, "element_id", None))
    return entities.with_names(database, workspace.mapping, rows, nodes)
