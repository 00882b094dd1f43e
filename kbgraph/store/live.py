"""What a snapshot asks of its database later: walks from given entities, and literals."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import neo4j
import numpy as np
import pandas as pd

from kbgraph.arrays import Array, batches
from kbgraph.snapshot import Snapshot, Walks
from kbgraph.store import bookkeeping
from kbgraph.store.database import Database, overlapped
from kbgraph.store.mapping import Mapping

BREADTH = 5000  # the most walks that one hop makes from a source
RARE = 100  # the most holders of an attribute value that makes them each other's candidates
SHARERS = 30  # a source
SOURCES_A_QUERY = 400


@dataclass(frozen=True)
class LiveDatabase:
    database: Database
    mapping: Mapping

    def noted_links(self) -> list[str]:
        meta = bookkeeping.read_meta(self.database)
        return meta.links if meta else []

    def literals(self, graph: Snapshot) -> pd.DataFrame:
        entities = np.flatnonzero(graph.present)
        found = [
            (batch[position], row["property"], value)
            for batch, rows in self._batched("snapshot/literals", graph, entities, 20_000)
            for row in rows
            for position, value in zip(row["entities"], row["values"], strict=True)
        ]
        frame = pd.DataFrame(found, columns=["entity", "property", "value"], dtype=object)
        return frame.astype({"entity": int})

    def walks(self, graph: Snapshot, sources: Array, links: Array, last: int | None) -> Walks:
        count = len(graph.relations)
        forward = [*links.tolist(), *([] if last is None else [last])]
        none = np.empty(0, np.int64)
        parts = [Walks(none, none, none, np.empty(0, np.float32))]
        for batch, rows in self._batched(
            "walks/paths",
            graph,
            sources,
            SOURCES_A_QUERY,
            forward={graph.relations[relation]: relation + 1 for relation in forward},
            backward={graph.relations[link]: link + count + 1 for link in links.tolist()},
            base=graph.path_base,
            last=None if last is None else last + 1,
            hidden=self._edges(graph, graph.hidden),
            breadth=BREADTH,
        ):
            targets = graph.from_elements([row["target"] for row in rows])
            parts.append(
                Walks(
                    batch[_joined(rows, "sources", np.int64)],
                    targets.repeat([len(row["sources"]) for row in rows]),
                    _joined(rows, "paths", np.int64),
                    _joined(rows, "chances", np.float32),
                )
            )
        walks = Walks(*map(np.concatenate, zip(*parts, strict=True)))
        return Walks(*(column[walks.tails >= 0] for column in walks))

    def sharers(self, graph: Snapshot, sources: Array, steps: Array) -> Array:
        count = len(graph.relations)
        hidden = graph.hidden[np.isin(graph.hidden[:, 1], steps % count)]
        parts = [np.empty((0, 2), np.int64)]
        for batch, [(positions, sharers)] in self._batched(
            "walks/sharers",
            graph,
            sources,
            4 * SOURCES_A_QUERY,
            outgoing=graph.relations[steps[steps < count]].tolist(),
            incoming=graph.relations[steps[steps >= count] - count].tolist(),
            hidden=self._edges(graph, hidden),
            rare=RARE,
            most=SHARERS,
        ):
            heads = batch[positions].repeat(list(map(len, sharers)))
            parts.append(np.column_stack([heads, graph.from_elements(list(chain(*sharers)))]))
        pairs = np.concatenate(parts)
        return pairs[pairs[:, 1] >= 0]

    def holds_paths(self, graph: Snapshot, paths: list[Array]) -> list[bool]:
        hops = [
            [
                {
                    "head": graph.elements[h],
                    "relation": graph.relations[r],
                    "tail": graph.elements[t],
                }
                for h, r, t in path.tolist()
            ]
            for path in paths
        ]
        fetched = {row["position"] for row in self.database.rows("walks/fetch", paths=hops)}
        return [not path or position in fetched for position, path in enumerate(hops)]

    def _edges(self, graph: Snapshot, rows: Array) -> list[str]:
        heads: dict[str, dict[str, list[str]]] = {}
        ends = (graph.elements[rows[:, 0]], graph.relations[rows[:, 1]], graph.elements[rows[:, 2]])
        for head, relation, tail in zip(*(end.tolist() for end in ends), strict=True):
            heads.setdefault(head, {}).setdefault(tail, []).append(relation)
        return list(self.database.row("walks/edges", heads=heads)["edges"])

    def _batched(
        self, query: str, graph: Snapshot, sources: Array, size: int, **parameters: Any
    ) -> Iterator[tuple[Array, list[neo4j.Record]]]:
        parameters |= self.mapping.parameters()

        def run(batch: Array) -> tuple[Array, list[neo4j.Record]]:
            elements = graph.elements[batch].tolist()
            return batch, self.database.rows(query, sources=elements, **parameters)

        return overlapped(run, batches(sources, size))


def _joined(rows: list[neo4j.Record], column: str, dtype: type) -> Array:
    return np.fromiter(chain.from_iterable(row[column] for row in rows), dtype)
