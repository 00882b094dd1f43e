"""Reading the whole graph into a snapshot."""

from dataclasses import replace

import neo4j
import numpy as np
import pandas as pd

from kbgraph.arrays import Array, distinct
from kbgraph.progress import track
from kbgraph.snapshot import Snapshot, no_rows
from kbgraph.store.database import Database, overlapped
from kbgraph.store.entities import read_entities
from kbgraph.store.live import LiveDatabase
from kbgraph.store.mapping import Mapping

HEADS_A_QUERY = 8000


def read_snapshot(database: Database, mapping: Mapping) -> Snapshot:
    nodes = read_entities(database, mapping).sort_values("ids")
    elements = pd.Index(nodes["elements"])

    def read(start: int) -> tuple[int, list[neo4j.Record]]:
        heads = elements[start : start + HEADS_A_QUERY].tolist()
        return start, database.rows("snapshot/facts", heads=heads, excluded=mapping.excluded)

    pairs: dict[tuple[str, bool], list[Array]] = {}
    starts = range(0, len(elements), HEADS_A_QUERY)
    for start, rows in track(overlapped(read, starts), "Reading the graph", len(starts)):
        tails = elements.get_indexer(
            pd.Index([t for row in rows for t in row["tails"]], dtype="str")
        )
        bounds = np.cumsum([len(row["tails"]) for row in rows], dtype=int)
        for row, its_tails in zip(rows, np.split(tails, bounds), strict=False):
            ends = np.column_stack([np.add(row["heads"], start), its_tails]).astype(np.int32)
            if len(ends := ends[its_tails >= 0]):  # an edge may lead to a node that is no entity
                pairs.setdefault((row["relation"], row["rejected"]), []).append(ends)

    relations = pd.Index(sorted(name for name, rejected in pairs if not rejected), dtype="str")

    def rows_of(rejected: bool) -> Array:
        parts = [
            np.insert(ends, 1, position, axis=1)
            for position, name in enumerate(relations)
            for ends in pairs.get((name, rejected), [])
        ]
        return distinct(np.concatenate([no_rows(), *parts]))

    graph = Snapshot(
        entities=pd.Index(nodes["ids"]),
        relations=relations,
        rows=rows_of(rejected=False),
        names=pd.Index(nodes["names"]),
        elements=elements,
        live=LiveDatabase(database, mapping),
    )
    rejected = rows_of(rejected=True)
    # A fact that was loaded after its rejection is true, and must not be learned as false too.
    return replace(graph, rejected=rejected[~graph.holds(rejected)]) if len(rejected) else graph
