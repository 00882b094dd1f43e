"""Between the ids and names that people use and Neo4j's element ids."""

from collections.abc import Iterable

import pandas as pd

from kbgraph.errors import BadInput, NotFound
from kbgraph.store.database import Reader, Transaction
from kbgraph.store.mapping import Mapping


def read_entities(reader: Reader, mapping: Mapping) -> pd.DataFrame:
    """The elements, ids and names of all entities."""
    return _unique(_table(reader, "snapshot/entities", mapping))


def find_entities(
    reader: Reader, mapping: Mapping, texts: Iterable[str], *, by_name: bool = True
) -> dict[str, str]:
    """The element id for each text that is an id or else a name. Other texts are left out."""
    wanted = set(texts)
    found: dict[str, str] = {}
    if not mapping.attached:
        found.update(zip(*reader.row("entities/by_id", ids=list(wanted)), strict=True))
    if not (wanted := wanted - found.keys()):
        return found
    nodes = _unique(_table(reader, "entities/matching", mapping, texts=list(wanted)))
    named = nodes[nodes["names"].isin(wanted - set(nodes["ids"]) if by_name else [])]
    if len(twins := named["names"][named["names"].duplicated()]):
        name = twins.iloc[0]
        raise BadInput.shared_name(name, named["ids"][named["names"] == name])
    for column, rows in [("names", named), ("ids", nodes[nodes["ids"].isin(wanted)])]:
        found.update(zip(rows[column], rows["elements"], strict=True))
    return found


def require_entities(reader: Reader, mapping: Mapping, texts: Iterable[str]) -> dict[str, str]:
    texts = list(texts)
    found = find_entities(reader, mapping, texts)
    if missing := [text for text in texts if text not in found]:
        nodes = read_entities(reader, mapping)
        raise NotFound.among("entity", missing[0], [*nodes["names"], *nodes["ids"]])
    return found


def with_names(
    reader: Reader, mapping: Mapping, frame: pd.DataFrame, columns: Iterable[str] = ("head", "tail")
) -> pd.DataFrame:
    """The frame with ids for the element ids in some columns, and a `…_name` column for each."""
    columns = list(columns)
    elements = list({e for column in columns for e in frame[column].dropna().unique().tolist()})
    nodes = _table(reader, "entities/describe", mapping, elements=elements).set_index("elements")
    found = {column: nodes.reindex(frame[column]).set_axis(frame.index) for column in columns}
    return frame.assign(
        **{column: found[column]["ids"] for column in columns},
        **{f"{column}_name": found[column]["names"] for column in columns},
    )


def delete_stranded(tx: Transaction, elements: Iterable[str]) -> int:
    return int(tx.row("entities/delete_stranded", elements=list(elements))["deleted"])


def _table(reader: Reader, query: str, mapping: Mapping, **parameters: object) -> pd.DataFrame:
    return pd.DataFrame(dict(reader.row(query, **mapping.parameters(), **parameters)), dtype="str")


def _unique(nodes: pd.DataFrame) -> pd.DataFrame:
    """Nothing stops the owner of an attached graph from giving two nodes one key."""
    if len(twins := nodes["ids"][nodes["ids"].duplicated()].unique()):
        raise BadInput(
            f"Keys that more than one node has: {len(twins):,}, such as {min(twins)!r}."
            " Merge those nodes, or attach with another --key."
        )
    return nodes
