"""Running the files of `cypher/` on a Neo4j database, with errors in a user's words."""

import os
from asyncio import CancelledError
from base64 import b64decode
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from textwrap import shorten
from typing import Any, TypeAlias, TypeVar

import neo4j
from neo4j import exceptions

from kbgraph.address import Address
from kbgraph.errors import BadInput, ServerError

Job = TypeVar("Job")
Result = TypeVar("Result")

RETRY_SECONDS = 3  # enough to get past a deadlock, and short enough to report a dead server


@cache
def cypher(name: str) -> str:
    return files("kbgraph.cypher").joinpath(f"{name}.cypher").read_text("utf-8")


@contextmanager
def _cancelled_by_ctrl_c() -> Iterator[None]:
    """The driver hangs up on a cancelled query, but waits for the end of an interrupted one."""
    try:
        yield
    except KeyboardInterrupt:
        raise CancelledError from None


def overlapped(query: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    """Several queries at a time, in order, since Neo4j Community gives a query one thread."""
    if len(jobs) < 2:  # on this thread, where Ctrl-C cancels it
        yield from map(query, jobs)
        return
    pool = ThreadPoolExecutor(threads := min(4, os.cpu_count() or 1))
    pending: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            pending.append(pool.submit(query, job))
            if len(pending) > threads:  # or results would pile up faster than they are used
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
    finally:
        pool.shutdown(cancel_futures=True)


class Transaction:
    def __init__(self, transaction: neo4j.ManagedTransaction) -> None:
        self._transaction = transaction

    def rows(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        with _cancelled_by_ctrl_c():
            return list(self._transaction.run(cypher(query), parameters))

    def row(self, query: str, /, **parameters: Any) -> neo4j.Record:
        [row] = self.rows(query, **parameters)
        return row


class Database:
    def __init__(self, driver: neo4j.Driver, name: str | None, server: str) -> None:
        self.driver = driver
        self.name = name
        self.server = server  # how messages refer to it

    @classmethod
    def through(cls, driver: neo4j.Driver, name: str | None) -> "Database":
        """A database behind a driver that belongs to the caller."""
        database = cls(driver, name, "the driver's address")
        with database._explained():
            database.server = str(driver.get_server_info().address)
        return database

    @classmethod
    def connect(cls, address: Address) -> "Database":
        try:
            driver = neo4j.GraphDatabase.driver(
                address.uri, auth=(address.username, address.password), telemetry_disabled=True
            )
        except (exceptions.ConfigurationError, ValueError) as error:
            raise BadInput(f"{address.uri} is not a Neo4j address: {error}") from None
        database = cls(driver, address.database, address.uri)
        try:
            with database._explained():
                driver.verify_connectivity()
        except BaseException:
            driver.close()
            raise
        return database

    def rows(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        """The rows of one query, run in a read transaction."""
        with self._session() as session:
            return session.execute_read(lambda tx: Transaction(tx).rows(query, **parameters))

    def row(self, query: str, /, **parameters: Any) -> neo4j.Record:
        [row] = self.rows(query, **parameters)
        return row

    def write(self, work: Callable[[Transaction], Result]) -> Result:
        """Do the work in one transaction, while no other kbgraph writes to this database."""

        def locked(managed: neo4j.ManagedTransaction) -> Result:
            transaction = Transaction(managed)
            if not transaction.row("bookkeeping/lock")["held"]:
                raise ServerError("This graph was detached while the command ran. Run it again.")
            return work(transaction)

        with self._session() as session:
            return session.execute_write(locked)

    def write_unlocked(self, query: str, /, **parameters: Any) -> None:
        """For making the lock itself, and for constraints, which need their own transaction."""
        with self._session() as session:
            session.execute_write(lambda tx: Transaction(tx).rows(query, **parameters))

    def last_transaction(self) -> int:
        """The number of the latest change, which a lone server tells only in its bookmarks.

        Their layout is not promised, so this is for the release that kbgraph manages: "FB:", and
        in base64 a list of the database's 16-byte id and that number, then an empty list.
        """
        with self._session() as session:
            session.execute_read(lambda tx: tx.run("RETURN 1").consume())
            [bookmark] = session.last_bookmarks().raw_values
        packed = b64decode(bookmark.removeprefix("FB:"))[19:-1]
        return int.from_bytes(packed[1:] or packed)  # past 127, a marker comes first

    def ask(self, text: str, parameters: dict[str, Any]) -> tuple[list[str], list[neo4j.Record]]:
        """The columns and rows of a user's own query, in a transaction that cannot write."""
        with self._session(default_access_mode=neo4j.READ_ACCESS) as session:
            with session.begin_transaction() as transaction:
                # Administration commands are not bound by the access mode.
                kind = transaction.run(f"EXPLAIN {text}", parameters).consume().query_type
            if kind != "r":
                raise BadInput(_READ_ONLY)
            with _cancelled_by_ctrl_c():  # the session's end rolls the transaction back
                result = session.begin_transaction().run(text, parameters)
                return list(result.keys()), list(result)

    @contextmanager
    def _session(self, **options: Any) -> Iterator[neo4j.Session]:
        with (
            self._explained(),
            self.driver.session(
                database=self.name,
                fetch_size=-1,
                max_transaction_retry_time=RETRY_SECONDS,
                notifications_min_severity="OFF",  # a long warning for each label not yet in use
                # On a cluster, a read must see the writes before it.
                bookmark_manager=self.driver.execute_query_bookmark_manager,
                **options,
            ) as session,
        ):
            yield session

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except CancelledError:
            raise KeyboardInterrupt from None
        except exceptions.AuthError as error:
            raise ServerError(
                f"Neo4j at {self.server} refused the login."
                " Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error
        except exceptions.Neo4jError as error:
            if error.code == "Neo.ClientError.Statement.AccessMode":
                raise BadInput(_READ_ONLY) from error
            cause = (error.message or str(error.code)).splitlines()[0]
            if isinstance(error, exceptions.DatabaseError):  # its own failure, not the query's
                cause = f"{shorten(cause, 80)}\n{_RESTART}"
            if "OutOfMemory" in str(error.code):
                cause = f"{cause}\n{_TOO_MUCH}"
            raise ServerError(f"Neo4j at {self.server} says: {cause}") from error
        except exceptions.DriverError as error:
            raise ServerError(
                f"Neo4j at {self.server} does not answer. Check that it is running and that the"
                " address is right, then run the command again."
            ) from error


Reader: TypeAlias = Database | Transaction

_RESTART = (
    "Its disk may be full. Make room, restart it (`kbgraph server stop`, if it is managed), and run"
    " the command again."
)
_TOO_MUCH = (
    "That is too much for its memory at once, and was rolled back. Take fewer facts at a time, with"
    " filters or a shorter file."
)
_READ_ONLY = "This query would change the database, and here kbgraph only reads. Use Neo4j Browser."


def check_types(written: int, wanted: int) -> None:
    """Each query that creates edges counts those that got the type it asked for."""
    if written != wanted:
        raise ServerError(
            "This Neo4j wrote facts under the wrong relation, as early releases of 5.26 do."
            " They were rolled back. Upgrade the server to 5.26.30 or later."
        )
