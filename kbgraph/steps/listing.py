"""Proposals, verdicts and facts as frames, and as files."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from kbgraph.errors import BadInput, NotFound
from kbgraph.steps import choosing
from kbgraph.steps.choosing import Filters
from kbgraph.store import claims, entities
from kbgraph.store.claims import Claim, State
from kbgraph.store.database import Reader
from kbgraph.store.mapping import Mapping
from kbgraph.triples import COLUMNS
from kbgraph.workspace import Workspace

WORDS = {State.OPEN: "", State.ACCEPTED: "yes", State.REJECTED: "no"}
DECIDED = [State.ACCEPTED, State.REJECTED]
SHOWN = [*COLUMNS, "score", "verdict", "head_name", "tail_name", "because", "model", "run"]


def proposals(workspace: Workspace, filters: Filters) -> pd.DataFrame:
    found = claims.open_table(workspace.existing, choosing.checked(workspace, filters))
    found["verdict"] = WORDS[State.OPEN]
    return _named(workspace.existing, workspace.mapping, found)[SHOWN]


def verdicts(reader: Reader, mapping: Mapping, needed: Iterable[State] = ()) -> pd.DataFrame:
    found = decided(reader, mapping, needed)
    return found[SHOWN].assign(decided_at=found["decided_at"].astype("str"))


def decided(reader: Reader, mapping: Mapping, needed: Iterable[State]) -> pd.DataFrame:
    """The verdicts between entities. Refuses to leave out one whose state is `needed`."""
    frame = frame_of(reader, mapping, found := claims.decided(reader))
    for state in needed:
        listed = (frame["verdict"] == WORDS[state]).sum()
        if lost := sum(claim.state is state for claim in found) - listed:
            raise BadInput(
                f"{lost:,} {state} facts cannot be saved, since an end of each is not an entity"
                " now. Run `kbgraph attach` with a --key for each label that they join."
            )
    return frame


def check_holds_verdicts(path: Path) -> None:
    """In a graph format, a rejected fact would stand as true."""
    from kbgraph.formats.writers import TABLES, format_of

    if format_of(path) not in TABLES:
        raise BadInput(f"{path} cannot hold verdicts. End its name in one of {', '.join(TABLES)}.")


def facts(workspace: Workspace) -> pd.DataFrame:
    graph = workspace.snapshot()
    return graph.named(graph.rows)


def export(workspace: Workspace, path: Path, what: str, filters: Filters) -> int:
    from kbgraph.formats import table_writer

    readers = {
        "proposals": lambda: proposals(workspace, filters),
        "facts": lambda: facts(workspace),
        "verdicts": lambda: verdicts(workspace.existing, workspace.mapping, DECIDED),
    }
    if what not in readers:
        raise NotFound.among("export", what, readers)
    if filters and what != "proposals":
        raise BadInput(f"Filters choose among proposals. Leave them out to export the {what}.")
    if what == "verdicts":
        check_holds_verdicts(path)
    with table_writer(path) as write:
        write(frame := readers[what]())
    return len(frame)


def frame_of(reader: Reader, mapping: Mapping, found: list[Claim]) -> pd.DataFrame:
    """A row for each claim between two entities, by ids and names."""
    stated = pd.DataFrame([claim.fact for claim in found], columns=COLUMNS, dtype="str")
    stated["verdict"] = pd.Series([WORDS[claim.state] for claim in found], dtype="str")
    details = pd.DataFrame([claim.details for claim in found], columns=claims.DETAILS)
    return _named(reader, mapping, stated.join(details.astype(claims.PROPOSED)))


def _named(reader: Reader, mapping: Mapping, stated: pd.DataFrame) -> pd.DataFrame:
    named = entities.with_names(reader, mapping, stated)
    return named.dropna(subset=["head", "tail"], ignore_index=True)
