"""What similar entities have, a head may have too: CSRI's attribute idea, made general."""

import numpy as np

from kbgraph.arrays import Array
from kbgraph.evidence.adjacency import Adjacency
from kbgraph.evidence.kernels import compiled, some
from kbgraph.evidence.sheet import Sheet, Tally, begin, finish, line_of
from kbgraph.evidence.similar import Similarity
from kbgraph.snapshot import Snapshot

NEIGHBOURS = 150
WIDEST_FAN = 100  # of a neighbour's facts of one relation; more are thinned

# The columns of the tally. "If held" counts only those who have the relation at all.
COLUMNS = 8
MERIT, SHARE_IF_HELD, NEAR, NEAR_IF_HELD, NEAREST, HELD, NEAR_HELD, CLOSEST = range(COLUMNS)


def votes(graph: Snapshot, adjacency: Adjacency, similarity: Similarity, heads: Array) -> Tally:
    """For these heads alone. The witness is the nearest with the fact."""
    neighbours, cosines = similarity.nearest(heads, NEIGHBOURS)
    return Tally(graph, COLUMNS, lambda sheet: _vote(adjacency, sheet, neighbours, cosines))


@compiled
def _vote(graph: Adjacency, sheet: Sheet, neighbours: Array, cosines: Array) -> None:
    """Each neighbour votes twice: by its cosine, and by a weight that favours the very nearest."""
    values = sheet.values
    held = np.zeros((graph.relations, 2), np.float32)
    for i in range(len(sheet.heads)):
        begin(sheet, i)
        held[:] = 0
        total = near_total = 1e-9
        for j, neighbour in enumerate(neighbours[i]):
            if cosines[i, j] == 0:
                break
            weight = cosines[i, j] / cosines[i, 0]
            near = weight**4 / (j + 2)
            total, near_total = total + weight, near_total + near
            for fan in range(graph.first_fan[neighbour], graph.first_fan[neighbour + 1]):
                relation = graph.step[fan]
                if relation >= graph.relations:
                    break
                held[relation, 0] += weight
                held[relation, 1] += near
                for tail in some(graph.ends, fan, WIDEST_FAN):
                    # A fact of the neighbour about itself suggests one of the head about itself.
                    line = line_of(sheet, relation, sheet.heads[i] if tail == neighbour else tail)
                    if line < 0:
                        continue
                    if values[line, MERIT] == 0:
                        values[line, NEAREST], sheet.witnesses[line, 0] = cosines[i, j], neighbour
                    values[line, MERIT] += weight
                    values[line, NEAR] += near
        for line in range(sheet.used[0]):
            relation = sheet.table[sheet.slot_for[line]] >> 32
            values[line, SHARE_IF_HELD] = values[line, MERIT] / (held[relation, 0] + 0.3)
            values[line, NEAR_IF_HELD] = values[line, NEAR] / (held[relation, 1] + 1e-3)
            values[line, NEAR] /= near_total
            values[line, MERIT] = values[line, MERIT] / total + values[line, NEAR]
            values[line, HELD], values[line, NEAR_HELD] = (
                held[relation, 0] / total,
                held[relation, 1] / near_total,
            )
            values[line, CLOSEST] = cosines[i, 0]
        finish(sheet, i)
