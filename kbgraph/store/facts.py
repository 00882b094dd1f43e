"""Adding facts, names and literals. Each batch is one transaction, and repeating it is harmless."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from kbgraph.arrays import Array, run_starts
from kbgraph.errors import BadInput, ServerError
from kbgraph.progress import track
from kbgraph.store.database import Database, Reader, Transaction, check_types
from kbgraph.store.mapping import PROPOSAL, REJECTION, Mapping
from kbgraph.triples import Triples

FACTS_A_BATCH = 50_000
ENTITIES_A_BATCH = 20_000
MOST_RELATIONS = 65_000  # past 65,535 types a database no longer starts


def prepare(database: Database, relations: pd.Index) -> None:
    """Make sure, before anything is written, that the load can go through."""
    total = len(relations.union(pd.Index(_relationship_types(database), dtype="str")))
    if total > MOST_RELATIONS:
        raise BadInput(
            f"This load would bring the database to {total:,} relations, and the limit is"
            f" {MOST_RELATIONS:,}. Are the columns in another order? See --columns."
        )
    database.write_unlocked("load/entity_constraint")
    if not database.row("load/has_entity_constraint")["present"]:
        raise ServerError(
            "Entity.id could not be made unique, because another constraint is named"
            " kbgraph_entity. Rename or drop that constraint."
        )


def add_facts(database: Database, facts: Triples) -> int:
    """Store the facts that are not stored yet, and count them."""
    batches = [facts.rows[start:stop] for start, stop in pairwise(_batch_bounds(facts.rows))]
    return sum(
        database.write(partial(_add_batch, replace(facts, rows=batch)))
        for batch in track(batches, "Loading facts")
    )


def set_names(database: Database, names: pd.Series) -> int:
    """Name the entities that exist, and count them."""

    def name(ids: list[str], tx: Transaction) -> int:
        given = [{"id": id_, "properties": {"name": n}} for id_, n in names.loc[ids].items()]
        return int(tx.row("load/set_properties", entities=given)["found"])

    return sum(database.write(partial(name, ids)) for ids in _batches(names.index, "names"))


def add_entities(database: Database, properties: dict[str, dict[str, Any]]) -> None:
    """Create entities by id, and give them those of their properties that they lack."""

    def add(ids: list[str], tx: Transaction) -> None:
        tx.rows("load/add_entities", entities=[properties[id_] for id_ in ids])

    for ids in _batches(pd.Index(properties, dtype="str"), "entities"):
        database.write(partial(add, ids))


def read_properties(database: Database, ids: pd.Index) -> dict[str, dict[str, Any]]:
    batches = (_properties(database, batch) for batch in _batches(ids, "entities"))
    return {id_: properties for batch in batches for id_, properties in batch.items()}


def add_literals(database: Database, literals: pd.DataFrame) -> int:
    """Add values to the entities that exist, keeping those they have, and count the entities."""
    by_id = literals.set_index("id").sort_index(kind="stable")

    def add(ids: list[str], tx: Transaction) -> int:
        stored = _properties(tx, ids)
        changed: dict[str, dict[str, Any]] = {id_: {} for id_ in stored}
        for id_, key, value in by_id.loc[ids[0] : ids[-1], ["property", "value"]].itertuples():
            if id_ in stored:
                stored[id_][key] = changed[id_][key] = _joined(stored[id_].get(key), value)
        given = [{"id": id_, "properties": properties} for id_, properties in changed.items()]
        return int(tx.row("load/set_properties", entities=given)["found"])

    batches = _batches(by_id.index.unique(), "literals")
    return sum(database.write(partial(add, ids)) for ids in batches)


def relations_in_use(database: Database, mapping: Mapping) -> list[str]:
    types = database.row("load/relationship_types_in_use")["types"]
    return sorted(set(types) - {PROPOSAL, REJECTION, *mapping.excluded})


def _properties(reader: Reader, ids: list[str]) -> dict[str, dict[str, Any]]:
    return dict(zip(*reader.row("load/properties", ids=ids), strict=True))


def _relationship_types(database: Database) -> list[str]:
    try:
        return list(database.row("load/relationship_types")["types"])
    except ServerError:  # only an administrator may list the types that are out of use
        return list(database.row("load/relationship_types_in_use")["types"])


def _batch_bounds(rows: Array) -> list[int]:
    """Cuts between heads, so that a head's known facts are read once; only hubs are cut through."""
    starts = run_starts(rows[:, 0])
    even = np.arange(0, len(rows), FACTS_A_BATCH)
    before = starts[starts.searchsorted(even, "right") - 1]
    return [*np.unique(np.where(even - before < FACTS_A_BATCH, before, even)).tolist(), len(rows)]


def _add_batch(batch: Triples, tx: Transaction) -> int:
    # Comparing here is far faster than MERGE, which searches a node's edges for each fact.
    heads = batch.entities[np.unique(batch.rows[:, 0])].tolist()
    hubs = tx.row("load/hubs", heads=heads, most=FACTS_A_BATCH)["hubs"]
    stored = tx.rows(
        "load/known_facts",
        heads=pd.Index(heads).difference(hubs).tolist(),
        pairs=_pairs(batch, hubs),
    )
    columns = ["head", "tail", "accepted"]
    known = pd.DataFrame(stored, columns=["relation", *columns]).explode(columns)
    known_rows = batch.encode(known)
    again = batch.holds(known_rows)
    if accepted := [edge for edge in known["accepted"][again] if edge]:
        tx.rows("load/confirm_accepted", edges=accepted)
    new = batch.rows[~np.isin(batch.keys(batch.rows), batch.keys(known_rows[again]))]
    if not len(new):
        return 0
    new = new[np.argsort(new[:, 1], kind="stable")]  # Neo4j commits them faster by relation
    entities, ends = np.unique(new[:, [0, 2]], return_inverse=True)
    relations, types = np.unique(new[:, 1], return_inverse=True)
    added = tx.row(
        "load/add_facts",
        entities=batch.entities[entities].tolist(),
        relations=batch.relations[relations].tolist(),
        heads=ends[:, 0].tolist(),
        types=types.tolist(),
        tails=ends[:, 1].tolist(),
    )["added"]
    check_types(added, len(new))
    if any(row["type"] == PROPOSAL for row in stored):
        tx.rows("load/close_proposals", heads=heads)
    return len(new)


def _pairs(batch: Triples, heads: list[str]) -> list[list[str]]:
    """The distinct heads and tails of these heads' facts."""
    chosen = np.isin(batch.rows[:, 0], batch.entities.get_indexer(pd.Index(heads, dtype="str")))
    ends = batch.decode(batch.rows[chosen])[["head", "tail"]].drop_duplicates()
    return list(ends.to_numpy().tolist())


def _batches(ids: pd.Index, what: str) -> Iterator[list[str]]:
    for start in track(range(0, len(ids), ENTITIES_A_BATCH), what.capitalize()):
        yield ids[start : start + ENTITIES_A_BATCH].tolist()


def _joined(stored: Any, value: Any) -> Any:
    """A property's value with one more: a list if they differ, of text if their types do."""
    if stored is None:
        return value
    values = [*stored, value] if isinstance(stored, list) else [stored, value]
    exact_as_floats = all(isinstance(v, int | float) and float(v) == v for v in values)
    if len(set(map(type, values))) > 1 and not exact_as_floats:
        values = [str(v) for v in values]
    values = list(dict.fromkeys(values))
    return values if len(values) > 1 else values[0]
