"""networkx graphs to frames, and back."""

from typing import NamedTuple

import networkx as nx
import pandas as pd

from kbgraph.errors import BadInput


class Frames(NamedTuple):
    facts: pd.DataFrame
    names: pd.DataFrame | None
    literals: pd.DataFrame | None


def from_networkx(graph: nx.Graph) -> Frames:
    """An edge's `relation`, `type` or `label` is its relation. Undirected edges hold both ways."""
    if not isinstance(graph, nx.Graph):
        raise BadInput(
            f"A {type(graph).__name__} cannot be loaded. Give a path, a frame or a graph."
        )
    facts = [
        (head, next((data[k] for k in ("relation", "type", "label") if k in data), None), tail)
        for head, tail, data in graph.to_directed(as_view=True).edges(data=True)
    ]
    if bare := [(head, tail) for head, relation, tail in facts if relation is None]:
        raise BadInput(f"The edge {bare[0]} has no relation. Give each edge a `relation`.")
    values = [
        (node, key, item)
        for node, data in graph.nodes(data=True)
        for key, value in data.items()
        for item in (value if isinstance(value, list | tuple | set) else [value])
    ]
    literals = pd.DataFrame(values, columns=["id", "property", "value"], dtype=object)
    named = literals["property"] == "name"
    names = literals[named][["id", "value"]].rename(columns={"value": "name"})
    return Frames(
        pd.DataFrame(facts, columns=["head", "relation", "tail"], dtype=object),
        *(frame if len(frame) else None for frame in (names, literals[~named])),
    )


def to_networkx(facts: pd.DataFrame) -> nx.MultiDiGraph:
    """Nodes are ids with a `name`. An edge is keyed by its relation, and has the other columns."""
    graph = nx.MultiDiGraph()
    for row in facts.to_dict("records"):
        head, tail = row.pop("head"), row.pop("tail")
        graph.add_node(head, name=row.pop("head_name", head))
        graph.add_node(tail, name=row.pop("tail_name", tail))
        data = {key: value for key, value in row.items() if pd.notna(value)}
        graph.add_edges_from([(head, tail, row["relation"], data)])
    return graph
