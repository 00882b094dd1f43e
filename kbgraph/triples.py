"""Facts as integers: the form in which they pass between files, Neo4j and models."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from kbgraph.arrays import Array, distinct, run_starts, spans

COLUMNS = ["head", "relation", "tail"]


@dataclass(frozen=True, eq=False)
class Triples:
    """Distinct facts, sorted by head, relation and tail, over two vocabularies of exact strings."""

    entities: pd.Index
    relations: pd.Index
    rows: Array  # [facts, 3] of int32: positions in entities, relations and entities

    @classmethod
    def from_frames(cls, frames: Iterable[pd.DataFrame]) -> "Triples":
        """Encode batches of text, holding only one batch as text at a time.

        The vocabularies are sorted, so nothing downstream depends on the order of a file.
        """
        chunks: dict[str, list[Any]] = {column: [] for column in COLUMNS}
        for frame in frames:
            for column in COLUMNS:
                text = pa.chunked_array(pa.array(frame[column], pa.large_string()))
                chunks[column] += text.dictionary_encode().chunks
        entities, ends = _unify(chunks["head"] + chunks["tail"])
        names, middle = _unify(chunks["relation"])
        rows = np.column_stack([ends[: len(middle)], middle, ends[len(middle) :]])
        return Triples(entities, names, distinct(rows))

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def heads(self) -> Array:
        """The entities that have a fact, sorted."""
        return self.rows[:, 0].take(run_starts(self.rows[:, 0]))

    def places_of(self, heads: Array) -> Array:
        """Where the facts of these heads are among the rows."""
        width = len(self.relations) * len(self.entities)
        first, last = self._keys.searchsorted(np.stack([heads, heads + 1]).astype(np.int64) * width)
        return spans(first, last - first)

    def where(self, keep: Array) -> Self:
        """The facts that a mask keeps, over the same vocabularies."""
        return replace(self, rows=self.rows[keep])

    def encode(self, facts: pd.DataFrame) -> Array:
        """Rows for a frame of text, with -1 for each word that the vocabularies lack."""
        vocabularies = (self.entities, self.relations, self.entities)
        columns = [
            v.get_indexer(pd.Index(facts[c])) for v, c in zip(vocabularies, COLUMNS, strict=True)
        ]
        return np.column_stack(columns).astype(np.int32)

    def decode(self, rows: Array) -> pd.DataFrame:
        head, relation, tail = rows.T
        columns = (self.entities[head], self.relations[relation], self.entities[tail])
        return pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)))

    def frame(self) -> pd.DataFrame:
        return self.decode(self.rows)

    def keys(self, rows: Array) -> Array:
        """One integer a row, which sorts as the rows do."""
        head, relation, tail = rows.T.astype(np.int64)
        keys: Array = (head * len(self.relations) + relation) * len(self.entities) + tail
        return keys

    def holds(self, rows: Array) -> Array:
        """Which of the rows are among these facts."""
        asked = self.keys(rows)
        held: Array = self._keys[self._keys.searchsorted(asked)] == asked
        held[(rows < 0).any(axis=1)] = False
        return held

    def tails_of(self, pairs: Array) -> tuple[Array, Array]:
        """The tails of [head, relation] pairs: which pair each belongs to, and the tail."""
        lowest = self.keys(np.insert(pairs, 2, 0, axis=1))
        first, last = self._keys.searchsorted([lowest, lowest + len(self.entities)])
        sizes = last - first
        return np.repeat(np.arange(len(pairs)), sizes), self.rows[spans(first, sizes), 2]

    @cached_property
    def _keys(self) -> Array:
        """With a last one above all others, so that every search lands on a key."""
        return np.append(self.keys(self.rows), np.iinfo(np.int64).max)


def _unify(chunks: list[Any]) -> tuple[pd.Index, Array]:
    """One sorted vocabulary for dictionary-encoded chunks, and their codes in it."""
    merged = pa.chunked_array(chunks, pa.dictionary(pa.int32(), pa.large_string())).combine_chunks()
    vocabulary, order = pd.Index(merged.dictionary, dtype="str").sort_values(return_indexer=True)
    return vocabulary, np.argsort(order).astype(np.int32)[merged.indices.to_numpy()]
