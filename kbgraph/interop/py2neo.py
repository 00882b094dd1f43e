"""py2neo, which is end-of-life and optional. Nothing else imports it."""

import pandas as pd

from kbgraph.address import Address
from kbgraph.errors import BadInput
from kbgraph.interop.networkx import to_networkx

try:
    import py2neo
except ImportError:
    raise BadInput("This needs py2neo. Install it with `pip install 'kbgraph[py2neo]'`.") from None


def address_of(graph: "py2neo.Graph") -> Address:
    profile = graph.service.profile
    if profile.protocol != "bolt":
        raise BadInput("This py2neo Graph speaks HTTP. Open it with a bolt:// address.")
    return Address(profile.uri, profile.user, profile.password, graph.name)


def to_subgraph(facts: pd.DataFrame) -> "py2neo.Subgraph | None":
    """A copy that is bound to no database. None for no facts, as py2neo has no empty Subgraph."""
    graph = to_networkx(facts)
    nodes = {id_: py2neo.Node("Entity", id=id_, **data) for id_, data in graph.nodes(data=True)}
    edges = [
        py2neo.Relationship.type(data.pop("relation"))(nodes[head], nodes[tail], **data)
        for head, tail, data in graph.edges(data=True)
    ]
    return py2neo.Subgraph(nodes.values(), edges) if edges else None
