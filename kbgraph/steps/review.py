"""Open proposals one at a time, each with its mirror."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from kbgraph.steps import choosing, listing
from kbgraph.steps.choosing import Filters
from kbgraph.store import claims
from kbgraph.store.claims import Fact, State
from kbgraph.store.mirrors import Mirrors
from kbgraph.triples import COLUMNS
from kbgraph.workspace import Workspace


@dataclass(frozen=True)
class Item:
    proposals: pd.DataFrame  # one row, and a second if its mirror is proposed too
    number: int  # the first row's place among the proposals chosen, from 1
    total: int


def review(workspace: Workspace, filters: Filters) -> Iterator[Item]:
    """Each item is read when its turn comes, so that one judged in the meantime is left out."""
    database, mapping = workspace.existing, workspace.mapping
    proposals = claims.open_table(database, choosing.checked(workspace, filters))
    queue = list(map(Fact._make, proposals[COLUMNS].to_numpy()))
    mirrors = Mirrors(database, mapping.excluded)
    shown: set[Fact] = set()
    for number, fact in enumerate(queue, 1):
        if fact in shown:
            continue
        pair = dict.fromkeys([fact, *map(fact.reverse, mirrors.of([fact.relation]).values())])
        standing = claims.strongest(claims.about(database, pair))
        still_open = [
            standing[f] for f in pair if f in standing and standing[f].state is State.OPEN
        ]
        if still_open and still_open[0].fact == fact:
            shown.update(pair)
            if len(proposals := listing.frame_of(database, mapping, still_open)):
                yield Item(proposals[listing.SHOWN], number, len(queue))
