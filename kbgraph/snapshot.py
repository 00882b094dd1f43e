"""The graph at one moment, as integer arrays: what evidence and models work on."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from kbgraph.arrays import Array, distinct
from kbgraph.errors import BadInput, NotFound
from kbgraph.triples import Triples


def no_rows() -> Array:
    return np.empty((0, 3), np.int32)


@dataclass(frozen=True)
class Snapshot(Triples):
    names: pd.Index  # [entities]
    elements: pd.Index  # [entities]: Neo4j's element ids, good for one command; "" if deleted
    rejected: Array = field(default_factory=no_rows)  # [rejections, 3], sorted

    @classmethod
    def of(cls, facts: Triples) -> Self:
        """A snapshot of facts that are in no database."""
        return cls(facts.entities, facts.relations, facts.rows, facts.entities, facts.entities)

    @cached_property
    def steps(self) -> Array:
        """[2 * facts, 3], sorted: each fact, and its reverse under `relation + len(relations)`."""
        reverse = self.rows[:, ::-1] + np.array([0, len(self.relations), 0], np.int32)
        return distinct(np.concatenate([self.rows, reverse]))

    @cached_property
    def present(self) -> Array:
        """Which entities are in the database. A model may remember some that no longer are."""
        return np.asarray(self.elements != "")

    def is_new(self, rows: Array) -> Array:
        """Which of the rows may be proposed."""
        head, relation, tail = rows.T
        possible = self.present[tail] & ((head != tail) | self._reflexive[relation])
        new: Array = possible & ~self._settled.holds(rows)
        return new

    def settled_tails(self, pairs: Array) -> tuple[Array, Array]:
        """The known and rejected tails of [head, relation] pairs: which pair, and the tail."""
        return self._settled.tails_of(pairs)

    @cached_property
    def _settled(self) -> Triples:
        if not len(self.rejected):
            return self
        return replace(self, rows=distinct(np.concatenate([self.rows, self.rejected])))

    @cached_property
    def _reflexive(self) -> Array:
        loops = self.rows[self.rows[:, 0] == self.rows[:, 2], 1]
        return np.bincount(loops, minlength=len(self.relations)) > 0

    def aligned(self, entities: pd.Index, relations: pd.Index) -> Self:
        """The same graph in a model's numbering, however it has changed since training.

        New entities are numbered after the model's. New relations are left out.
        """
        if entities.equals(self.entities) and relations.equals(self.relations):
            return self
        entities = entities.append(self.entities.difference(entities))
        entity, relation = (
            entities.get_indexer(self.entities),
            relations.get_indexer(self.relations),
        )

        def renumbered(rows: Array) -> Array:
            rows = np.column_stack([entity[rows[:, 0]], relation[rows[:, 1]], entity[rows[:, 2]]])
            return distinct(rows[rows[:, 1] >= 0])

        def reordered(values: pd.Index) -> pd.Index:
            return values.insert(len(values), "")[self.entities.get_indexer(entities)]

        return replace(
            self,
            entities=entities,
            relations=relations,
            rows=renumbered(self.rows),
            rejected=renumbered(self.rejected),
            names=reordered(self.names),
            elements=reordered(self.elements),
        )

    def find_entities(self, wanted: Iterable[str]) -> Array:
        """The positions of entities given by id or by name. An exact id wins."""
        texts = pd.Index(list(wanted), dtype="str")
        found: Array = self.entities.get_indexer(texts)
        for at in np.flatnonzero(found < 0).tolist():
            found[at] = self._find_by_name(texts[at])
        return found

    def find_relation(self, name: str) -> int:
        if name not in self.relations:
            raise NotFound.among("relation", name, self.relations)
        return int(self.relations.get_indexer(pd.Index([name]))[0])

    def named(self, rows: Array) -> pd.DataFrame:
        """The rows as text, with the names of their heads and tails."""
        return self.decode(rows).assign(
            head_name=self.names[rows[:, 0]], tail_name=self.names[rows[:, 2]]
        )

    def _find_by_name(self, name: str) -> int:
        matches = self.names.get_indexer_for(pd.Index([name]))
        if matches[0] < 0:
            raise NotFound.among("entity", name, self.names)
        if len(matches) > 1:
            ids = ", ".join(self.entities[matches[:20]]) + (", …" if len(matches) > 20 else "")
            raise BadInput(f"{len(matches)} entities are named {name!r}. Give one id of: {ids}")
        return int(matches[0])
