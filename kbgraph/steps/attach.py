"""Using a graph that is already in the database, and leaving it again."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd

from kbgraph.errors import BadInput, NotFound
from kbgraph.steps import choosing, listing
from kbgraph.store import bookkeeping, claims, entities, survey
from kbgraph.store.claims import State
from kbgraph.store.database import Database, Transaction
from kbgraph.store.mapping import Mapping
from kbgraph.workspace import Workspace

NAMES = ["name", "title", "label"]  # the properties tried as a display name
KEYS = ["id", "uuid", "uri", "key", *NAMES]  # the candidates that are suggested first


@dataclass(frozen=True)
class Attached:
    mapping: Mapping
    labels: pd.DataFrame  # by label: nodes, entities, and the properties that stay unread
    relations: pd.DataFrame  # by type: the edges used and skipped


def suggest_keys(workspace: Workspace) -> pd.DataFrame:
    """By label: its nodes, their properties, and those that could be its key, best first."""
    labels = survey.labels(workspace.existing)
    candidates = survey.key_candidates(workspace.database)

    def rank(key: str) -> tuple[int, bool, str]:
        return [*KEYS, key.lower()].index(key.lower()), not key.lower().endswith("id"), key

    return labels.assign(
        keys=labels.index.to_series().map(lambda n: sorted(candidates[n], key=rank))
    )


def attach(
    workspace: Workspace, keys: list[str], names: list[str], literals: list[str], exclude: list[str]
) -> Attached:
    database = workspace.existing
    labels = survey.labels(database)
    if not (keyed := _one_each("--key", _properties(labels, keys))):
        raise BadInput("Give a key, such as Person.name. `kbgraph attach` alone suggests some.")
    shown = {
        label: next((name for name in NAMES if name in labels["properties"][label]), key)
        for label, key in keyed.items()
    } | _one_each("--name", _properties(labels, names))
    read = _properties(labels, literals)
    if strays := {*shown, *read} - keyed.keys():
        raise BadInput(f"The label {min(strays)!r} has no --key, so its nodes are no entities.")
    mapping = Mapping(keyed, shown, {label: read.get(label, []) for label in keyed}, exclude)

    relations = survey.relations(database, mapping)
    choosing.require("relation", exclude, relations.index)
    left_out = relations["used"].where(relations.index.isin(exclude), 0)
    relations["used"] -= left_out
    relations["skipped"] += left_out
    if not relations["used"].any():
        raise BadInput("No edge joins two of these nodes. Add a --key for the labels they lead to.")
    counts = count_keyed(database, mapping)
    if bookkeeping.read_meta(database) and claims.open_kinds(database).size:
        bookkeeping.note_mapping(database, mapping)
    mapping.write(workspace.folder)

    used = {label: {keyed[label], shown[label], *read.get(label, [])} for label in keyed}
    unread = [sorted(set(p) - used.get(str(n), set())) for n, p in labels["properties"].items()]
    report = labels[["nodes"]].assign(entities=counts.reindex(labels.index, fill_value=0))
    return Attached(mapping, report.assign(unread=pd.Series(unread, labels.index)), relations)


def count_keyed(database: Database, mapping: Mapping) -> "pd.Series[int]":
    """The number of entities of each label. Refuses keys that do not tell the nodes apart."""
    found = survey.keys(database, mapping)
    for label, key in mapping.keys.items():
        if not found["keyed"][label]:
            raise BadInput(f"No node is an entity by {label}.{key}. Is this the right database?")
        if found["mistyped"][label]:
            raise BadInput(f"{label}.{key} is not always text or an integer. Choose another --key.")
    entities.read_entities(database, mapping)  # refuses duplicates
    return found["keyed"]


def detach(workspace: Workspace, output: Path | None, *, yes: bool) -> Path | None:
    """Returns the file that the verdicts went to, if there were any."""
    from kbgraph.formats import write_table

    database, mapping = workspace.existing, workspace.mapping
    written = bookkeeping.read_meta(database)
    if not (written or mapping.attached):
        raise NotFound("kbgraph has added nothing to this graph, and it is not attached.")
    path = output or workspace.folder / f"verdicts-{datetime.now(UTC):%Y%m%d-%H%M%S}.tsv"
    if path.exists():
        raise BadInput(f"{path} exists already. Name a new file for the verdicts.")
    listing.check_holds_verdicts(path)
    counts = bookkeeping.count(database, mapping)
    workspace.confirm(
        f"This will delete {counts.proposals:,} proposals, {counts.rejections:,} rejections,"
        f" {len(workspace.shelf.cards()):,} models and kbgraph's own nodes. Facts stay, accepted"
        " ones too, and the verdicts are saved to a file.",
        yes=yes,
    )
    workspace.folder.mkdir(parents=True, exist_ok=True)

    def write(tx: Transaction) -> None:
        if len(verdicts := listing.verdicts(tx, mapping, needed=[State.REJECTED])):
            write_table(verdicts, path)
        claims.swap(tx, [claim for claim in claims.decided(tx) if claim.state is State.REJECTED])

    if written:
        listing.verdicts(database, mapping, needed=[State.REJECTED])  # refuses before any deletion
        claims.delete_open(database, claims.Filters())
        database.write(write)
        bookkeeping.erase(database)
    if workspace.shelf.folder.exists():
        shutil.rmtree(workspace.shelf.folder)
    Mapping().write(workspace.folder)
    return path if path.exists() else None


def _properties(labels: pd.DataFrame, given: Iterable[str]) -> dict[str, list[str]]:
    """LABEL.PROPERTY texts by label. They are looked up, since either part may hold a dot."""
    known = {
        f"{label}.{key}": (str(label), key)
        for label, keys in labels["properties"].items()
        for key in keys
    }
    found: dict[str, list[str]] = {}
    for text in dict.fromkeys(given):
        if text not in known:
            raise NotFound.among("LABEL.PROPERTY", text, known)
        label, key = known[text]
        found.setdefault(label, []).append(key)
    return found


def _one_each(option: str, properties: dict[str, list[str]]) -> dict[str, str]:
    if twice := [label for label, keys in properties.items() if len(keys) > 1]:
        raise BadInput(f"The label {twice[0]!r} has more than one {option}. Give it one.")
    return {label: key for label, [key] in properties.items()}
