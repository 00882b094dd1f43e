"""Writing proposals as DISCOVERED_FACT edges."""

from typing import NamedTuple

import numpy as np

from kbgraph.arrays import Array
from kbgraph.snapshot import Snapshot
from kbgraph.store.database import Transaction
from kbgraph.store.live import LiveDatabase


class Written(NamedTuple):
    written: int
    replaced: int


def replace_proposals(
    graph: Snapshot,
    heads: Array,
    relations: list[str] | None,
    rows: Array,
    scores: Array,
    reasons: list[str],
    model: str,
    run: str,
) -> Written:
    """Swap the open proposals of these heads, and relations if given, for the rows.

    The heads are sorted and the rows are grouped by head.
    """
    live = graph.database
    assert isinstance(live, LiveDatabase)
    entities, positions = np.unique(np.concatenate([heads, rows[:, 2]]), return_inverse=True)
    parameters = {
        **live.mapping.parameters(),
        "elements": graph.elements[entities].tolist(),
        "ids": graph.entities[entities].tolist(),
        "heads": positions[: len(heads)].tolist(),
        "bounds": [*rows[:, 0].searchsorted(heads).tolist(), len(rows)],
        "relations": graph.relations[rows[:, 1]].tolist(),
        "tails": positions[len(heads) :].tolist(),
        "scores": scores.tolist(),
        "reasons": reasons,
        "asked": relations,
        "model": model,
        "run": run,
    }

    def swap(tx: Transaction) -> Written:
        return Written(**tx.row("proposals/replace", **parameters))

    return live.database.write(swap)
