"""The graph at one moment, as integer arrays: what evidence and models work on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol, Self, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from kbgraph.arrays import Array, distinct, run_starts
from kbgraph.errors import BadInput, NotFound
from kbgraph.triples import Triples

Made = TypeVar("Made")


def no_rows() -> Array:
    return np.empty((0, 3), np.int32)


class Walks(NamedTuple):
    """One item for each head, tail and type of path between them."""

    heads: Array
    tails: Array
    paths: Array  # see Snapshot.path_base
    chances: Array  # that a random walk of this type from the head ends at the tail


class Live(Protocol):
    """The database behind a snapshot."""

    def noted_links(self) -> list[str]:
        """The relations that a recipe has named as links."""

    def literals(self, graph: "Snapshot") -> pd.DataFrame:
        """Entity, property and value."""

    def walks(self, graph: "Snapshot", sources: Array, links: Array, last: int | None) -> Walks:
        """Up to three hops over links, either way, that end with the relation `last` if given."""

    def sharers(self, graph: "Snapshot", sources: Array, steps: Array) -> Array:
        """[pairs, 2]: a source, and an entity that shares a rare value of one of these steps."""

    def holds_paths(self, graph: "Snapshot", paths: list[Array]) -> list[bool]:
        """Whether the database has every fact of each, at this moment."""


@dataclass(frozen=True, eq=False)
class Snapshot(Triples):
    names: pd.Index  # [entities]
    elements: pd.Index  # [entities]: Neo4j's element ids, good for one command; "" if deleted
    rejected: Array = field(default_factory=no_rows)  # [rejections, 3], sorted
    hidden: Array = field(default_factory=no_rows)  # facts of the database that walks must not see
    live: Live | None = None
    _lasting: dict[object, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, facts: Triples) -> Self:
        """A snapshot of facts that are in no database."""
        return cls(facts.entities, facts.relations, facts.rows, facts.entities, facts.entities)

    def hiding(self, mask: Array) -> Self:
        """The graph without some facts. The database keeps them."""
        return replace(self.where(~mask), hidden=np.concatenate([self.hidden, self.rows[mask]]))

    @property
    def database(self) -> Live:
        assert self.live, "this snapshot was not read from a database"
        return self.live

    def lasting(self, make: "Callable[[Snapshot], Made]") -> Made:
        """What depends on no fact, made once for a graph and all that hide parts of it."""
        if make not in self._lasting:
            self._lasting[make] = make(self)
        made: Made = self._lasting[make]
        return made

    @property
    def literals(self) -> pd.DataFrame:
        return self.lasting(_read_literals)

    @cached_property
    def steps(self) -> Array:
        """[2 * facts, 3], sorted: each fact, and its reverse under `relation + len(relations)`."""
        reverse = self.rows[:, ::-1] + np.array([0, len(self.relations), 0], np.int32)
        return distinct(np.concatenate([self.rows, reverse]))

    @cached_property
    def profiles(self) -> sparse.csr_array:
        """[entities, 2 * relations]: how many times each entity takes each step."""
        entity, step, _ = self.steps.T
        starts = run_starts(entity, step)
        times = np.diff(starts, append=len(step)).astype(np.float32)
        bounds = np.append(0, np.bincount(entity[starts], minlength=len(self.entities)).cumsum())
        shape = (len(self.entities), 2 * len(self.relations))
        return sparse.csr_array((times, step[starts], bounds.astype(np.int32)), shape)

    @property
    def word_step(self) -> int:
        """From an entity to a word of its name. The step after it leads back."""
        return 2 * len(self.relations)

    @property
    def path_base(self) -> int:
        """A path type is a number of three digits in this base: each a step plus 1, or 0."""
        return self.word_step + 3

    def path_steps(self, path: int) -> list[int]:
        digits = (path // self.path_base**place % self.path_base for place in (2, 1, 0))
        return [digit - 1 for digit in digits if digit]

    def step_name(self, step: int) -> str:
        backward, relation = divmod(step, len(self.relations))
        return f"{self.relations[relation]}{' (reversed)' * backward}"

    def path_name(self, path: int) -> str:
        return " → ".join(map(self.step_name, self.path_steps(path)))

    def from_elements(self, elements: list[str]) -> Array:
        """The positions of nodes by element id, and -1 for those that are no entities."""
        positions = self._by_element.index.get_indexer(pd.Index(elements, dtype="str"))
        found: Array = np.append(self._by_element, -1)[positions]
        return found

    @cached_property
    def _by_element(self) -> pd.Series:
        return pd.Series(np.flatnonzero(self.present), self.elements[self.present])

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

    @property
    def _settled(self) -> Triples:
        """Not cached, since a snapshot that held itself would outlive its use."""
        return self._with_rejected if len(self.rejected) else self

    @cached_property
    def _with_rejected(self) -> Triples:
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
            _lasting={},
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
            raise BadInput.shared_name(name, self.entities[matches])
        return int(matches[0])


def _read_literals(graph: Snapshot) -> pd.DataFrame:
    return graph.database.literals(graph)
