"""A sheet on which a compiled loop tallies the facts of one head at a time.

One loop serves two purposes. On an open sheet any new fact gets a line, and the best are proposed.
On a closed one only given facts have lines, and their tallies are features.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kbgraph.arrays import Array
from kbgraph.evidence.kernels import best_positions, compiled, inlined, slot_of
from kbgraph.snapshot import Snapshot

LINES = 1 << 15
WITNESSES = 3


class Sheet(NamedTuple):
    heads: Array
    first: Array  # [heads]: where each one's given facts begin
    last: Array
    given: Array  # keys. On an open sheet these are the known facts, which are not proposed
    proposed: Array  # [heads, count] of keys or -1, with no columns on a closed sheet
    features: Array  # [given, width]
    cited: Array  # [given, WITNESSES]
    only: int  # the one relation that gets lines, or -1
    # The page of the current head:
    table: Array  # of keys
    line_in: Array  # for each slot of the table
    slot_for: Array  # for each line
    values: Array  # [LINES, width]; the first column ranks the proposals
    witnesses: Array  # [LINES, WITNESSES]: what the strongest support was, for explanations
    used: Array  # [2]: lines, and slots


class Tallies(NamedTuple):
    features: Array  # [rows, width]
    witnesses: Array  # [rows, WITNESSES], or -1


@dataclass(frozen=True)
class Tally:
    graph: Snapshot
    width: int
    loop: Callable[[Sheet], None]
    relation: int = -1

    def only(self, relation: int) -> "Tally":
        return replace(self, relation=relation)

    def propose(self, heads: Array, count: int) -> Array:
        proposed = np.full((len(heads), count), -1)
        self._run(heads, self.graph.rows[self.graph.places_of(heads)], proposed, self._blank(0))
        found = proposed >= 0
        return np.column_stack(
            [heads[found.nonzero()[0]], proposed[found] >> 32, proposed[found] & 0xFFFFFFFF]
        )

    def measure(self, heads: Array, rows: Array) -> Tallies:
        """For sorted, distinct rows of these heads."""
        tallies = self._blank(len(rows))
        self._run(heads, rows, np.empty((len(heads), 0), np.int64), tallies)
        return tallies

    def _blank(self, rows: int) -> Tallies:
        return Tallies(
            np.zeros((rows, self.width), np.float32), np.full((rows, WITNESSES), -1, np.int32)
        )

    def _run(self, heads: Array, rows: Array, proposed: Array, tallies: Tallies) -> None:
        heads = heads.astype(np.int64)
        first, last = rows[:, 0].searchsorted(np.stack([heads, heads + 1]).astype(rows.dtype))
        given = rows[:, 1].astype(np.int64) << 32 | rows[:, 2]
        table = np.full(2 * LINES, -1)
        lines = (np.empty(len(table), np.int32), np.empty(LINES, np.int32), *self._blank(LINES))
        job = (heads, first, last, given, proposed, *tallies, self.relation)
        self.loop(Sheet(*job, table, *lines, np.zeros(2, np.int64)))


@compiled
def begin(sheet: Sheet, i: int) -> None:
    given = sheet.given[sheet.first[i] : sheet.last[i]][: LINES // 2]
    # A closed sheet uses a corner of the table that stays in the processor's cache.
    sheet.used[1] = len(sheet.table)
    while not sheet.proposed.shape[1] and sheet.used[1] > 16 * len(given) + 16:
        sheet.used[1] //= 2
    for key in given:
        _add_line(sheet, slot_of(sheet.table, sheet.used[1], key), key)


@inlined
def line_of(sheet: Sheet, relation: int, tail: int) -> int:
    """The line of a fact of the current head, or -1 if it gets none."""
    if 0 <= sheet.only != relation:
        return -1
    key = np.int64(relation) << 32 | tail
    slot = slot_of(sheet.table, sheet.used[1], int(key))
    if sheet.table[slot] < 0:
        if not sheet.proposed.shape[1] or sheet.used[0] == LINES:
            return -1
        _add_line(sheet, slot, int(key))
    return int(sheet.line_in[slot])


@compiled
def finish(sheet: Sheet, i: int) -> None:
    first, used = sheet.first[i], sheet.used[0]
    given = min(sheet.last[i] - first, LINES // 2)
    if sheet.proposed.shape[1]:
        for j, line in enumerate(
            best_positions(sheet.values[given:used, 0].copy(), sheet.proposed.shape[1])
        ):
            sheet.proposed[i, j] = sheet.table[sheet.slot_for[given + line]]
    else:
        for line in range(given):
            for column in range(sheet.values.shape[1]):
                sheet.features[first + line, column] = sheet.values[line, column]
            for column in range(WITNESSES):
                sheet.cited[first + line, column] = sheet.witnesses[line, column]
    for slot in sheet.slot_for[:used]:
        sheet.table[slot] = -1
    sheet.values[:used] = 0
    sheet.witnesses[:used] = -1
    sheet.used[0] = 0


@inlined
def _add_line(sheet: Sheet, slot: int, key: int) -> None:
    line = sheet.used[0]
    sheet.table[slot], sheet.line_in[slot], sheet.slot_for[line] = key, line, slot
    sheet.used[0] += 1
