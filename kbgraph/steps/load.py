"""From a data set, read and checked, to the database."""

import logging
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kbgraph.store import bookkeeping, facts
from kbgraph.workspace import Workspace

if TYPE_CHECKING:
    from kbgraph.formats import Dataset

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Loaded:
    rows: int
    added: int
    duplicates: int  # rows that repeat another row or a stored fact
    entities: int  # in the whole graph, like relations
    relations: int


def load(workspace: Workspace, dataset: "Dataset", job: str, *, yes: bool) -> Loaded:
    workspace.prepare_to_write("Entity nodes with unique ids, their facts as edges", yes=yes)
    database = workspace.database
    facts.prepare(database, dataset.facts.relations)
    with bookkeeping.recorded_run(database, "load", job) as run:
        added = facts.add_facts(database, dataset.facts)
        named = facts.set_names(database, dataset.names)
        described = facts.add_literals(database, dataset.literals)
        if dataset.links:
            bookkeeping.note_links(database, dataset.links)
        run.counts = {"rows": dataset.rows, "added": added}
    _note_strangers("names", len(dataset.names) - named)
    _note_strangers("literals", dataset.literals["id"].nunique() - described)
    counts = bookkeeping.count(database, workspace.mapping)
    return Loaded(dataset.rows, added, dataset.rows - added, counts.entities, counts.relations)


def _note_strangers(what: str, count: int) -> None:
    if count:
        log.info("Left out the %s of %s ids that are in no fact.", what, f"{count:,}")
