"""Deleting proposals, facts and whole graphs. Each step shows a count and asks first."""

import shutil
from dataclasses import dataclass
from tempfile import TemporaryDirectory

from kbgraph.errors import BadInput, NotFound
from kbgraph.home import graph_names, home
from kbgraph.steps import choosing
from kbgraph.steps.choosing import Facts, Filters
from kbgraph.steps.status import status
from kbgraph.store import claims, entities
from kbgraph.store.claims import Claim, State
from kbgraph.store.database import Reader, Transaction
from kbgraph.workspace import Workspace


@dataclass(frozen=True)
class Removed:
    facts: int
    entities: int  # left with no fact and no verdict


def clear(workspace: Workspace, filters: Filters, *, yes: bool) -> int:
    chosen = choosing.checked(workspace, filters)
    if not (count := len(claims.open_edges(workspace.database, chosen))):
        return 0
    workspace.confirm(f"This will delete {count:,} open proposals. Verdicts stay.", yes=yes)
    workspace.prepare_to_write("nothing else", yes=yes)
    return claims.delete_open(workspace.database, chosen)


def remove(workspace: Workspace, facts: Facts, *, yes: bool) -> Removed:
    database, mapping = workspace.existing, workspace.mapping
    workspace.refuse_if_attached("remove")
    table = choosing.table_of(facts)
    # A file may name what an earlier removal took away.
    locate = choosing.locate if isinstance(facts, tuple) else choosing.locate_some

    def stored(reader: Reader) -> list[Claim]:
        found = claims.about(reader, locate(reader, mapping, table))
        return [claim for claim in found if claim.state in (State.KNOWN, State.ACCEPTED)]

    def write(tx: Transaction) -> Removed:
        claims.swap(tx, found := stored(tx))
        ends = {end for claim in found for end in (claim.fact.head, claim.fact.tail)}
        return Removed(len(found), entities.delete_stranded(tx, ends))

    if not (count := len(stored(database))):
        raise NotFound("The graph holds no such fact. For a proposal, see `kbgraph reject`.")
    workspace.confirm(
        f"This will delete {count:,} of the {len(table):,} facts given, and each entity that is"
        " left with none.",
        yes=yes,
    )
    workspace.prepare_to_write("nothing else", yes=yes)
    return database.write(write)


def drop(workspace: Workspace, *, yes: bool) -> None:
    if not workspace.server:
        raise BadInput("`drop` deletes only a managed graph. Add -g NAME, or see `kbgraph detach`.")
    if not workspace.folder.exists():
        raise NotFound.among("graph", workspace.name, graph_names())
    if not yes:  # counting starts the server, and a broken graph has to be droppable
        held = status(workspace)
        workspace.confirm(
            f"This will delete the graph {held.graph!r} for good: {held.facts:,} facts,"
            f" {held.proposals:,} proposals, {held.rejections:,} rejections and"
            f" {len(held.models):,} models.",
            yes=False,
        )
    workspace.close()
    workspace.server.stop()
    # Moved first, so that a crash cannot leave half a graph under its name.
    with TemporaryDirectory(dir=home(), prefix=".dropped-") as bin_:
        shutil.move(workspace.folder, bin_)
