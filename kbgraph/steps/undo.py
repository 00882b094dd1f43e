"""Taking verdicts back."""

from dataclasses import dataclass

import pandas as pd

from kbgraph.errors import NotFound
from kbgraph.steps import choosing, listing
from kbgraph.steps.choosing import Facts
from kbgraph.store import claims
from kbgraph.store.claims import Claim, State
from kbgraph.store.database import Reader, Transaction
from kbgraph.store.mapping import Mapping
from kbgraph.workspace import Workspace


@dataclass(frozen=True)
class Undone:
    verdicts: pd.DataFrame  # those taken back
    kept: int  # facts that stay, because they were loaded


def undo(workspace: Workspace, facts: "Facts | None") -> Undone:
    """With no facts, the verdicts of the last command."""
    database, mapping = workspace.existing, workspace.mapping
    table = None if facts is None else choosing.table_of(facts)

    def write(tx: Transaction) -> Undone:
        found = _claims(tx, mapping, table)
        loaded = {claim.fact for claim in found if claim.is_loaded}
        verdicts = [c for c in found if "decided_at" in c.details and not c.is_loaded]
        reopened = [
            Claim(claim.fact, State.OPEN, claim.proposed)
            for claim in verdicts
            if claim.proposed and claim.fact not in loaded
        ]
        claims.swap(tx, verdicts, reopened)
        return Undone(listing.frame_of(tx, mapping, verdicts)[listing.SHOWN], len(loaded))

    if all(claim.state in (State.OPEN, State.KNOWN) for claim in _claims(database, mapping, table)):
        raise NotFound("There is no verdict to undo. For a loaded fact, see `kbgraph remove`.")
    workspace.prepare_to_write("proposals", yes=False)
    return database.write(write)


def _claims(reader: Reader, mapping: Mapping, table: pd.DataFrame | None) -> list[Claim]:
    """All that the graph says of the facts, and of the mirrors that were rejected with them."""
    if table is None:
        facts = {claim.fact for claim in claims.decided(reader, latest=True)}
    else:
        facts = set(choosing.locate(reader, mapping, table))
    found = claims.about(reader, facts)
    mirrors = {c.fact.reverse(c.details["mirror"]) for c in found if "mirror" in c.details}
    return found + [
        c for c in claims.about(reader, mirrors - facts) if c.state is not State.ACCEPTED
    ]
