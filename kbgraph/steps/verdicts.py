"""Accepting and rejecting. The verdicts of one command are one transaction: all or none."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import pandas as pd

from kbgraph.errors import BadInput
from kbgraph.steps import choosing, listing
from kbgraph.steps.choosing import Facts, Filters
from kbgraph.steps.verdict_tables import unread_columns, with_verdicts
from kbgraph.store import bookkeeping, claims
from kbgraph.store.claims import Claim, Fact, State
from kbgraph.store.database import Database, Reader, Transaction
from kbgraph.store.facts import relations_in_use
from kbgraph.store.mapping import Mapping
from kbgraph.store.mirrors import Mirrors
from kbgraph.triples import COLUMNS
from kbgraph.workspace import Workspace

COMMANDS = {State.ACCEPTED: "accept", State.REJECTED: "reject"}


@dataclass(frozen=True)
class Judged:
    accepted: int
    rejected: int
    mirrors: int  # reverse facts that were rejected as well
    unchanged: int  # rows that already had their verdict
    skipped: int  # rows with no verdict for this command


def judge(
    workspace: Workspace, verdict: State, facts: "Facts | None", filters: Filters, *, yes: bool
) -> Judged:
    command = COMMANDS[verdict]
    if (facts is None) == (not filters):
        raise BadInput(f"To {command}, give either a fact, or a file, or filters on proposals.")
    if facts is None:
        given = listing.proposals(workspace, filters)[COLUMNS]
        if len(given):
            workspace.confirm(f"This will {command} {len(given):,} proposals.", yes=yes)
    else:
        given = choosing.table_of(facts)
    table = with_verdicts(given, verdict)
    if unread := unread_columns(given):
        workspace.confirm(
            f"No column is named `verdict`, so this will {command} all {len(table):,} rows,"
            f" whatever {unread[0]!r} says.",
            yes=yes,
        )

    database, mapping = workspace.existing, workspace.mapping
    rejected = table["relation"][table["verdict"] == State.REJECTED]
    mirrors = Mirrors(database, mapping.excluded).of(rejected)
    plan = _plan(database, mapping, table, mirrors)
    if plan.unproposed:
        _confirm_unproposed(workspace, plan.unproposed, yes=yes)
    if plan.verdicts:
        workspace.prepare_to_write("verdicts", yes=yes)
        plan = _write(database, command, len(table), lambda tx: _plan(tx, mapping, table, mirrors))
    accepted = sum(claim.state is State.ACCEPTED for claim in plan.verdicts.values())
    own = len(plan.verdicts) - plan.mirrors
    return Judged(accepted, own - accepted, plan.mirrors, len(table) - own, len(given) - len(table))


@dataclass
class _Plan:
    verdicts: dict[Fact, Claim] = field(default_factory=dict)
    closed: list[Claim] = field(default_factory=list)  # the open proposals that they replace
    unproposed: list[tuple[str, ...]] = field(default_factory=list)
    mirrors: int = 0


def _write(
    database: Database, command: str, rows: int, planner: Callable[[Reader], _Plan]
) -> _Plan:
    # A fact with its mirror is not worth a run: `review` would leave one for every key.
    run = bookkeeping.start_run(database, command, f"{rows:,} verdicts") if rows > 2 else None

    def write(tx: Transaction) -> _Plan:
        plan = planner(tx)  # anew, now that no other command can write
        claims.swap(tx, plan.closed, plan.verdicts.values())
        if run:
            run.counts["changed"] = len(plan.verdicts)
            bookkeeping.finish_run(tx, run)
        return plan

    return database.write(write)


def _plan(reader: Reader, mapping: Mapping, table: pd.DataFrame, mirrors: dict[str, str]) -> _Plan:
    facts = choosing.locate(reader, mapping, table)
    reverse = {f: f.reverse(mirrors[f.relation]) for f in facts if f.relation in mirrors}
    found = claims.about(reader, {*facts, *reverse.values()})
    standing = claims.strongest(found)
    plan, now = _Plan(), datetime.now(UTC)

    def state(fact: Fact) -> State | None:
        claim = plan.verdicts.get(fact) or standing.get(fact)
        return claim.state if claim else None

    def decide(fact: Fact, verdict: State) -> None:
        proposed: dict[str, Any] = standing[fact].proposed if fact in standing else {}
        plan.verdicts[fact] = Claim(fact, verdict, proposed | {"decided_at": now})

    for fact, (*words, verdict) in zip(facts, table.to_numpy(), strict=True):
        match state(fact), verdict:
            case None, _:
                plan.unproposed.append(tuple(words))
                decide(fact, State(verdict))
            case State.OPEN, _:
                decide(fact, State(verdict))
            case (State.REJECTED, State.ACCEPTED) | (State.ACCEPTED, State.REJECTED):
                fix = "Keep one row" if fact in plan.verdicts else "`kbgraph undo` it first"
                raise BadInput(f"{' '.join(words)} is {state(fact)} already. {fix}.")
            case State.KNOWN, State.REJECTED:
                raise BadInput(f"{' '.join(words)} is a known fact. `kbgraph remove` deletes one.")
    for fact, mirror in reverse.items():
        if fact in plan.verdicts and state(fact) is State.REJECTED:
            if state(mirror) in (None, State.OPEN):
                decide(mirror, State.REJECTED)
                plan.mirrors += 1
            if mirror in plan.verdicts and state(mirror) is State.REJECTED:
                plan.verdicts[fact].details["mirror"] = mirror.relation
                plan.verdicts[mirror].details["mirror"] = fact.relation
    plan.closed = [c for c in found if c.state is State.OPEN and c.fact in plan.verdicts]
    return plan


def _confirm_unproposed(workspace: Workspace, facts: list[tuple[str, ...]], *, yes: bool) -> None:
    """A later run may have replaced the proposal, but a slip of the hand looks the same."""
    known = relations_in_use(workspace.database, workspace.mapping)
    choosing.require("relation", [relation for _, relation, _ in facts], known)
    others = f", nor are {len(facts) - 1:,} other rows" if len(facts) > 1 else ""
    workspace.confirm(
        f"{' '.join(facts[0])} is not an open proposal{others}. The verdict can stand even so.",
        yes=yes,
    )
