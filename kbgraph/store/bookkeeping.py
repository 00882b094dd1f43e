"""What kbgraph notes in a database about itself: its format, its runs, its size."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from kbgraph.errors import ServerError
from kbgraph.store.database import Database, Transaction
from kbgraph.store.mapping import PROPOSAL, REJECTION, Mapping

FORMAT = 1


class Meta(NamedTuple):
    format: int
    links: list[str]
    attached: bool  # by this machine or another


class Counts(NamedTuple):
    entities: int
    relations: int
    facts: int
    proposals: int
    rejections: int


@dataclass
class Run:
    id: str
    counts: dict[str, int] = field(default_factory=dict)


def read_meta(database: Database) -> Meta | None:
    """None where kbgraph has never written."""
    rows = database.rows("bookkeeping/meta")
    if not rows:
        return None
    meta = Meta(*rows[0])
    if meta.format > FORMAT:
        raise ServerError(
            f"This graph has format {meta.format}, and this kbgraph reads up to {FORMAT}."
            " Upgrade kbgraph."
        )
    return meta


def prepare(database: Database) -> None:
    """Create the node that every write locks."""
    database.write_unlocked("bookkeeping/meta_constraint")
    database.write_unlocked("bookkeeping/create_meta", format=FORMAT)


def erase(database: Database) -> None:
    """Delete the runs, the lock and its constraint."""
    database.write_unlocked("bookkeeping/erase")
    database.write_unlocked("bookkeeping/drop_meta_constraint")


def note_mapping(database: Database, mapping: Mapping) -> None:
    """Tell the audits, which take no parameters, what they may read of an attached graph."""
    database.write(lambda tx: tx.rows("bookkeeping/note_mapping", **mapping.parameters()))


def note_links(database: Database, links: tuple[str, ...]) -> None:
    database.write(lambda tx: tx.rows("bookkeeping/note_links", links=list(links)))


def database_id(database: Database) -> str:
    return str(database.row("bookkeeping/database_id")["id"])


def count(database: Database, mapping: Mapping) -> Counts:
    counts = Counts(**database.row("bookkeeping/counts", not_facts=[PROPOSAL, REJECTION]))
    if not mapping.attached:
        return counts
    return counts._replace(**database.row("attach/counts", **mapping.parameters()))


def start_run(database: Database, command: str, job: str, **details: str) -> Run:
    run = Run(f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}")
    details |= {"command": command, "job": job}
    database.write(lambda tx: tx.rows("bookkeeping/start_run", id=run.id, details=details))
    return run


def finish_run(tx: Transaction, run: Run) -> None:
    tx.rows("bookkeeping/finish_run", id=run.id, counts=run.counts)


@contextmanager
def recorded_run(database: Database, command: str, job: str, **details: str) -> Iterator[Run]:
    """Note a run's start, and its end only if it gets there."""
    run = start_run(database, command, job, **details)
    yield run
    database.write(lambda tx: finish_run(tx, run))


def unfinished_runs(database: Database) -> list[str]:
    rows = database.rows("bookkeeping/unfinished_runs")
    return [f"{command} {job} (run {id_})" for id_, command, job in rows]
