"""What single edges say of a fact: that it is known, proposed, accepted or rejected."""

import sys
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field
from datetime import UTC
from enum import StrEnum
from typing import Any, NamedTuple

import pandas as pd
from neo4j.time import DateTime

from kbgraph.store.database import Database, Reader, Transaction, check_types, overlapped
from kbgraph.store.mapping import PROPOSAL, REJECTION
from kbgraph.triples import COLUMNS

EDGES_A_QUERY = 20_000
DELETED_AT_ONCE = 100_000
PROPOSED = {"score": "float", "model": "str", "run": "str", "because": "str"}  # with their types
# `mirror` is the relation of a reverse fact that was rejected in the same breath.
# `loaded` marks an accepted fact that a load has brought since.
DETAILS = [*PROPOSED, "decided_at", "mirror", "loaded"]


class Fact(NamedTuple):
    head: str
    relation: str
    tail: str

    def reverse(self, relation: str) -> "Fact":
        return Fact(self.tail, relation, self.head)


class State(StrEnum):
    """Weakest first: where two edges speak of one fact, the later state holds."""

    OPEN = "open"
    REJECTED = "rejected"
    ACCEPTED = "accepted"
    KNOWN = "known"


@dataclass(frozen=True)
class Claim:
    fact: Fact  # by element ids
    state: State
    details: dict[str, Any] = field(default_factory=dict)
    edge: str = ""  # its element id, once it is stored

    @property
    def proposed(self) -> dict[str, Any]:
        """What the model said of the fact. Empty if none ever proposed it."""
        return {key: self.details[key] for key in PROPOSED if key in self.details}

    @property
    def is_loaded(self) -> bool:
        return self.state is State.KNOWN or "loaded" in self.details


@dataclass(frozen=True)
class Filters:
    model: str | None = None
    relations: list[str] | None = None
    heads: list[str] | None = None
    min_score: float | None = None
    max_score: float | None = None


def about(reader: Reader, facts: Collection[Fact]) -> list[Claim]:
    columns = {f"{name}s": [fact[i] for fact in facts] for i, name in enumerate(COLUMNS)}
    return read(reader, reader.row("claims/stating", **columns)["edges"])


def strongest(claims: Iterable[Claim]) -> dict[Fact, Claim]:
    return {claim.fact: claim for claim in sorted(claims, key=lambda c: _RANKS[c.state])}


def open_edges(reader: Reader, filters: Filters, most: int = sys.maxsize) -> list[str]:
    """The element ids of open proposals, in no order."""
    return list(reader.row("claims/open", **asdict(filters), most=most)["edges"])


def delete_open(database: Database, filters: Filters) -> int:
    """In batches, since Neo4j holds a whole transaction in its memory."""

    def batch(tx: Transaction) -> int:
        delete(tx, edges := open_edges(tx, filters, DELETED_AT_ONCE))
        return len(edges)

    return sum(iter(lambda: database.write(batch), 0))


def open_kinds(reader: Reader) -> pd.DataFrame:
    return pd.DataFrame(reader.rows("claims/open_kinds"), columns=["model", "relation"])


def decided(reader: Reader, *, latest: bool = False) -> list[Claim]:
    return read(reader, reader.row("claims/decided")["latest" if latest else "edges"])


def read(reader: Reader, edges: list[str]) -> list[Claim]:
    def claim(edge: str, kind: str, head: str, relation: str, tail: str, *values: Any) -> Claim:
        details = {key: v for key, v in zip(DETAILS, values, strict=True) if v is not None}
        if isinstance(details.get("decided_at"), DateTime):
            details["decided_at"] = details["decided_at"].to_native().astimezone(UTC)
        plain = State.ACCEPTED if "decided_at" in details else State.KNOWN
        return Claim(Fact(head, relation, tail), _STATES.get(kind, plain), details, edge)

    *columns, details = reader.row("claims/read", edges=edges, details=DETAILS)
    return list(map(claim, *columns, *details))


def open_table(database: Database, filters: Filters) -> pd.DataFrame:
    """Open proposals, each model's best first. They may be millions, so none gets an object."""
    edges = open_edges(database, filters)

    def part(start: int) -> pd.DataFrame:
        some = edges[start : start + EDGES_A_QUERY]
        found = database.row("claims/read", edges=some, details=list(PROPOSED))
        facts = pd.DataFrame({column: found[column] for column in COLUMNS}, dtype="str")
        details = pd.DataFrame(dict(zip(PROPOSED, found["details"], strict=True)))
        return facts.join(details.astype(PROPOSED))

    parts = overlapped(part, range(0, max(len(edges), 1), EDGES_A_QUERY))
    table = pd.concat(parts)
    return table.sort_values(["model", "score"], ascending=[True, False], ignore_index=True)


def swap(tx: Transaction, old: Iterable[Claim], new: Iterable[Claim] = ()) -> None:
    delete(tx, [claim.edge for claim in old])
    if edges := list(map(_edge, new)):
        check_types(tx.row("claims/create", edges=edges)["created"], len(edges))


def delete(tx: Transaction, edges: list[str]) -> None:
    tx.rows("claims/delete", edges=edges)


def _edge(claim: Claim) -> dict[str, Any]:
    head, relation, tail = claim.fact
    if kind := _TYPES.get(claim.state):
        properties = {"relation": relation, **claim.details}
        if claim.state is State.OPEN and "score" in properties:
            properties["rounded"] = round(properties["score"], 2)  # for Browser's captions
    else:
        properties = {f"kbgraph_{key}": value for key, value in claim.details.items()}
    return {"head": head, "tail": tail, "type": kind or relation, "properties": properties}


_TYPES = {State.OPEN: PROPOSAL, State.REJECTED: REJECTION}
_STATES = {kind: state for state, kind in _TYPES.items()}
_RANKS = {state: rank for rank, state in enumerate(State)}
