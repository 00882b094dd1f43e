"""Rules with constants, counted when asked: of the others born in Paris, how many speak French?"""

import numpy as np

from kbgraph.evidence.adjacency import Adjacency
from kbgraph.evidence.kernels import Lists, compiled, some
from kbgraph.evidence.sheet import LINES, Sheet, Tally, begin, finish, line_of
from kbgraph.snapshot import Snapshot

MOST_FEATURES = 60  # of a head
MOST_PEERS = 30  # for one feature
WIDEST_FAN = 50
DOUBT = 1.5  # made-up peers that lack every fact

# The columns of the tally. "If held" counts only those who have the relation at all.
COLUMNS = 8
MERIT, BEST, SECOND, SUM, BEST_IF_HELD, SUM_IF_HELD, SAME_RELATION, PEERS = range(COLUMNS)


def shares(graph: Snapshot, adjacency: Adjacency, features: Lists) -> Tally:
    """The witnesses are the telling feature's fan, its peers with the fact, and those looked at."""
    return Tally(graph, COLUMNS, lambda sheet: _count(adjacency, features, sheet))


@compiled
def _count(graph: Adjacency, features: Lists, sheet: Sheet) -> None:
    values, witnesses = sheet.values, sheet.witnesses
    agreeing = np.zeros(LINES, np.float32)
    touched = np.empty(LINES, np.int32)
    holding = np.zeros(graph.relations, np.float32)
    for i, head in enumerate(sheet.heads):
        begin(sheet, i)
        for feature in some(features, head, MOST_FEATURES):
            holding[:] = 0
            count = peers = 0
            for peer in some(graph.ends, feature, MOST_PEERS):
                if peer == head:
                    continue
                peers += 1
                for fan in range(graph.first_fan[peer], graph.first_fan[peer + 1]):
                    relation = graph.step[fan]
                    if relation >= graph.relations:
                        break
                    holding[relation] += 1
                    for tail in some(graph.ends, fan, WIDEST_FAN):
                        line = line_of(sheet, relation, tail)
                        if line >= 0:
                            if agreeing[line] == 0:
                                touched[count] = line
                                count += 1
                            agreeing[line] += 1
            for line in touched[:count]:
                relation = sheet.table[sheet.slot_for[line]] >> 32
                share = agreeing[line] / (peers + DOUBT)
                if_held = agreeing[line] / (holding[relation] + DOUBT)
                values[line, SECOND] = max(values[line, SECOND], min(values[line, BEST], share))
                if share > values[line, BEST]:
                    values[line, BEST], values[line, PEERS] = share, peers
                    witnesses[line, 0], witnesses[line, 1], witnesses[line, 2] = (
                        feature,
                        agreeing[line],
                        peers,
                    )
                values[line, SUM] += share**2
                values[line, BEST_IF_HELD] = max(values[line, BEST_IF_HELD], if_held)
                values[line, SUM_IF_HELD] += if_held**2
                if graph.step[feature] == relation + graph.relations:
                    values[line, SAME_RELATION] += share
                values[line, MERIT] = (
                    values[line, BEST] + values[line, SECOND] + 0.2 * values[line, SUM]
                )
                agreeing[line] = 0
        finish(sheet, i)
