"""GraphML, through networkx. An edge's `relation`, `type` or `label` is its relation."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import networkx as nx
import pandas as pd

from kbgraph.errors import BadInput
from kbgraph.formats.columns import FACT_ROLES
from kbgraph.formats.files import File, unreadable
from kbgraph.formats.grid import Write
from kbgraph.formats.reading import LITERAL_COLUMNS, Reading
from kbgraph.formats.table import find
from kbgraph.formats.typed import cell_text
from kbgraph.triples import COLUMNS

NOT_XML = "[\x00-\x08\x0b-\x1f\ufffe\uffff]"  # XML also turns a carriage return into a newline


def read_graphml(file: File, reading: Reading) -> Iterator[pd.DataFrame]:
    with unreadable(file.label):
        graph = nx.read_graphml(file.read(), force_multigraph=True)
    defaults = graph.graph.get("edge_default", {})
    if not graph.is_directed():
        reading.notes.append(f"{file.label} is undirected, so each edge was read both ways.")
    edges = [(h, defaults | data, t) for h, t, data in graph.to_directed(True).edges(data=True)]
    keys = list({key: None for _, data, _ in edges for key in data})
    found = find(keys, {"relation": [*FACT_ROLES["relation"], "interaction", "name"]})
    if edges and not found:
        raise BadInput(f"{file.label}: the edges have no relation. Give each a `relation` key.")
    key = keys[found["relation"]] if found else "relation"
    reading.layout.append(f"{file.label}: GraphML; relation = {key}")
    facts = [(head, cell_text(data.get(key)), tail) for head, data, tail in edges]
    rows = pd.DataFrame(facts, range(1, len(facts) + 1), COLUMNS, "str")
    yield reading.checked(f"{file.label}, edge", rows, COLUMNS)

    cells = [
        (number, node, name, value if type(value) in (int, float) else cell_text(value))
        for number, (node, data) in enumerate(graph.nodes(data=True), 1)
        for name, value in (graph.graph.get("node_default", {}) | data).items()
        if cell_text(value)
    ]
    nodes = pd.DataFrame(cells, columns=["node", *LITERAL_COLUMNS], dtype=object).set_index("node")
    nodes = nodes.astype({"id": "str", "property": "str"})
    named = nodes["property"] == ("name" if (nodes["property"] == "name").any() else "label")
    names = nodes[named].assign(name=nodes["value"][named].astype("str"))
    reading.add_names(f"{file.label}, node", names)
    reading.add_literals(f"{file.label}, node", nodes[~named])


@contextmanager
def graphml_writer(stream: IO[bytes]) -> Iterator[Write]:
    graph = nx.MultiDiGraph()

    def write(frame: pd.DataFrame) -> None:
        for _, column in frame.astype("str").items():
            if len(bad := column[column.str.contains(NOT_XML)]):
                raise BadInput(f"GraphML cannot hold {bad.iloc[0]!r}. Choose another format.")
        for row in frame.to_dict("records"):
            head, tail = row.pop("head"), row.pop("tail")
            data = {name: value for name, value in row.items() if pd.notna(value)}
            graph.add_edges_from([(head, tail, data)])

    yield write
    nx.write_graphml_xml(graph, stream, named_key_ids=True)
