"""A graph with its verdicts and models in one zip file, which any server can take back."""

import logging
import shutil
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import msgspec
import pandas as pd

from kbgraph import formats
from kbgraph.atomic import replacing
from kbgraph.errors import BadInput
from kbgraph.formats.limits import unpacked_bytes
from kbgraph.models.shelf import SUFFIX, Shelf
from kbgraph.steps import attach, listing
from kbgraph.steps.status import status
from kbgraph.store import bookkeeping, claims, entities, facts
from kbgraph.store.claims import Claim, Fact, State
from kbgraph.store.database import Transaction
from kbgraph.store.mapping import Mapping
from kbgraph.triples import COLUMNS
from kbgraph.workspace import Workspace

log = logging.getLogger(__name__)

FORMAT = 1
CONTENTS, FACTS, MODELS = "kbgraph.json", "facts.parquet", "models"
CLAIMS_A_BATCH = 20_000
STATES = {word: state for state, word in listing.WORDS.items()}


class Header(msgspec.Struct):
    format: int


class Row(msgspec.Struct, omit_defaults=True):
    """A proposal or a verdict, by ids."""

    head: str
    relation: str
    tail: str
    verdict: Literal["", "yes", "no"]
    score: float | None = None
    model: str | None = None
    run: str | None = None
    because: str | None = None
    decided_at: datetime | None = None
    mirror: str | None = None
    loaded: bool | None = None


class Contents(Header):
    mapping: Mapping
    links: list[str]
    entities: dict[str, dict[str, Any]]  # properties by id
    claims: list[Row]


@dataclass(frozen=True)
class Carried:
    facts: int  # loaded ones. Those of an attached graph are its owner's, and are not carried
    proposals: int
    verdicts: int
    models: int


def backup(workspace: Workspace, path: Path) -> Carried:
    if path.suffix != ".zip" or not path.parent.is_dir():
        raise BadInput(f"{path} is not a .zip file in a folder that exists. Name one.")
    database, mapping = workspace.existing, workspace.mapping
    proposals = listing.proposals(workspace, {})  # first, or one judged meanwhile would be missed
    verdicts = listing.decided(database, mapping, listing.DECIDED)
    table = pd.concat([proposals, verdicts], ignore_index=True)
    table = table[list(Row.__struct_fields__)].astype(object)
    rows = [Row(*row) for row in table.where(table.notna(), None).to_numpy()]
    for row in rows:
        row.decided_at = row.decided_at and pd.Timestamp(row.decided_at).to_pydatetime()
    loaded, properties = table[COLUMNS][:0], {}
    if not mapping.attached:
        graph = workspace.snapshot()
        accepted = graph.keys(graph.encode(table[table["verdict"] == "yes"]))
        loaded = graph.frame()[~pd.Index(graph.keys(graph.rows)).isin(accepted)]
        properties = facts.read_properties(database, graph.entities)
    meta = bookkeeping.read_meta(database)
    contents = Contents(FORMAT, mapping, meta.links if meta else [], properties, rows)
    models = _model_files(workspace.shelf)
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        text = msgspec.json.encode(contents, enc_hook=str)
        archive.writestr(CONTENTS, text, zipfile.ZIP_DEFLATED, compresslevel=1)
        archive.writestr(FACTS, loaded.astype("str").to_parquet(index=False))
        for model in models:
            archive.write(model, f"{MODELS}/{model.name}")
    return Carried(len(loaded), len(table) - len(verdicts), len(verdicts), len(models))


def restore(workspace: Workspace, path: Path, *, yes: bool) -> Carried:
    """Only adds, so that a restore that was cut short can be run again. Counts what it added."""
    with _unpacked(path) as (folder, contents):
        loaded = formats.read_facts(folder / FACTS)
        shelf = Shelf(folder / MODELS)
        shelf.cards()  # refuses a broken or a newer model
        models = _model_files(shelf)
        mapping, database = contents.mapping, workspace.database
        if mapping.attached:
            attach.count_keyed(database, mapping)
        else:
            workspace.refuse_if_attached("restore")
        _confirm_merge(workspace, mapping, yes=yes)
        workspace.prepare_to_write("the backup's entities, facts and verdicts", yes=yes)
        added: Counter[str] = Counter()
        with bookkeeping.recorded_run(database, "restore", path.name) as run:
            if mapping.attached:
                bookkeeping.note_mapping(database, mapping)
                mapping.write(workspace.folder)
            else:
                facts.prepare(database, loaded.relations)
                facts.add_entities(database, contents.entities)
                run.counts["added"] = added["facts"] = facts.add_facts(database, loaded)
            bookkeeping.note_links(database, tuple(contents.links))
            for start in range(0, len(contents.claims), CLAIMS_A_BATCH):
                rows = contents.claims[start : start + CLAIMS_A_BATCH]
                added += database.write(partial(_add_claims, mapping, rows))
            for model in models:
                workspace.shelf.folder.mkdir(parents=True, exist_ok=True)
                with replacing(workspace.shelf.folder / model.name) as draft:
                    shutil.copyfile(model, draft)
    if added["stray"]:
        log.info("Left out %s proposals and verdicts on ids that are gone.", f"{added['stray']:,}")
    return Carried(added["facts"], added["proposals"], added["verdicts"], len(models))


def _confirm_merge(workspace: Workspace, mapping: Mapping, *, yes: bool) -> None:
    held = status(workspace)
    if held.facts or held.models or held.attached:
        keys = ", ".join(f"{label}.{key}" for label, key in mapping.keys.items())
        remapped = f" The graph will be attached as it was then, by {keys}."
        workspace.confirm(
            f"The graph has {held.facts:,} facts already. The backup will be added to them,"
            " and its models will replace those of the same names."
            + (remapped if mapping != workspace.mapping else ""),
            yes=yes,
        )


@contextmanager
def _unpacked(path: Path) -> Iterator[tuple[Path, Contents]]:
    with TemporaryDirectory() as folder:
        try:
            with zipfile.ZipFile(path) as archive:
                size = sum(entry.file_size for entry in archive.infolist())
                if size > unpacked_bytes(path.stat().st_size):
                    raise BadInput(f"{path} would unpack to {size:,} bytes. It is no backup.")
                text = archive.read(CONTENTS)
                if (version := msgspec.json.decode(text, type=Header).format) > FORMAT:
                    raise BadInput(
                        f"{path} has format {version}, and this kbgraph reads up to {FORMAT}."
                        " Upgrade kbgraph."
                    )
                contents = msgspec.json.decode(text, type=Contents)
                archive.extractall(folder)  # which drops any .. and / from the front of a name
        except (zipfile.BadZipFile, zlib.error, KeyError, msgspec.DecodeError) as error:
            raise BadInput(f"{path} is not a whole kbgraph backup. Make it again.") from error
        yield Path(folder), contents


def _add_claims(mapping: Mapping, rows: list[Row], tx: Transaction) -> Counter[str]:
    """What the graph says stays, except that a verdict closes an open proposal."""
    ids = [end for row in rows for end in (row.head, row.tail)]
    ends = entities.find_entities(tx, mapping, ids, by_name=False)
    given = [
        Claim(
            Fact(ends[row.head], row.relation, ends[row.tail]),
            STATES[row.verdict],
            {key: value for key in claims.DETAILS if (value := getattr(row, key)) is not None},
        )
        for row in rows
        if row.head in ends and row.tail in ends
    ]
    found = claims.about(tx, [claim.fact for claim in given])
    said = {claim.fact for claim in found}
    settled = {claim.fact for claim in found if claim.state is not State.OPEN}
    new = claims.strongest(
        claim
        for claim in given
        if claim.fact not in (said if claim.state is State.OPEN else settled)
    )
    claims.swap(tx, [claim for claim in found if claim.fact in new], new.values())
    proposals = sum(claim.state is State.OPEN for claim in new.values())
    return Counter(proposals=proposals, verdicts=len(new) - proposals, stray=len(rows) - len(given))


def _model_files(shelf: Shelf) -> list[Path]:
    return sorted(shelf.folder.glob(f"*{SUFFIX}"))
