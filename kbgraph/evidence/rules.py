"""Path rules: how often a path of some type, of up to three hops, runs beside a relation."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from kbgraph.arrays import Array, batches, best_of_each
from kbgraph.evidence.adjacency import Adjacency
from kbgraph.evidence.kernels import compiled, slot_of, some
from kbgraph.evidence.sheet import Sheet, Tally, begin, finish, line_of
from kbgraph.evidence.sprays import MOST_SPRAYS, Sprays, is_simple, room, walk
from kbgraph.parallel import dealt
from kbgraph.snapshot import Snapshot

FEWEST_HEADS_A_JOB, HEADS_A_JOB = 500, 2500
RULES_A_PATH = 12
DOUBT = 2.0  # made-up misses that each rule starts with

WEAKEST = 0.003  # a rule that is right less often is not applied

# The columns of the tally. The last three are the best rule of each length.
MERIT, BEST, SECOND, SUM, BEST_IF_HELD, SUM_IF_HELD, SUPPORT, ONE_HOP = range(8)
COLUMNS = ONE_HOP + 3


@dataclass(frozen=True)
class Rules:
    paths: Array  # sorted
    bounds: Array  # [paths + 1]: each one's rules
    relations: Array  # [rules]
    # [rules, 3]: the share of walks that end at a fact, the same among heads that have the
    # relation at all (as in AMIE, Galárraga et al. 2013), and the weight of those that do.
    strengths: Array

    def __post_init__(self) -> None:
        """Compiled code checks no index, and these arrays may have come from a file."""
        count = len(self.relations)
        shapes = (self.bounds.shape, self.strengths.shape) == ((len(self.paths) + 1,), (count, 3))
        if not shapes or (np.diff(self.bounds, prepend=0, append=count) < 0).any():
            raise ValueError("the rules' arrays do not fit together")

    @classmethod
    def learn(cls, graph: Snapshot, adjacency: Adjacency, heads: Array, only: int | None) -> Self:
        """From the walks of these heads, for every relation or `only` one."""
        size = 1 << min(22, (64 * len(graph)).bit_length())

        def hits(heads: Array) -> tuple[Array, Array, Array]:
            paths, rules, support = np.full(size, -1), np.full(size, -1), np.zeros(size, np.float32)
            _count_hits(adjacency, heads, room(), paths, rules, support)
            used = np.flatnonzero(rules >= 0)
            slot, relations = np.divmod(rules[used], adjacency.relations)
            wanted = paths[slot] != (relations + 1) * graph.path_base**2  # the fact itself
            wanted &= only is None or relations == only
            return paths[slot[wanted]], relations[wanted], support[used[wanted]]

        jobs = batches(heads, min(HEADS_A_JOB, max(len(heads) // 2 + 1, FEWEST_HEADS_A_JOB)))
        counted = zip(*dealt(hits, jobs, "Finding paths"), strict=True)
        paths, bounds, relations, support = _strongest(*map(np.concatenate, counted))

        index = (*_hashed(paths), bounds, relations)
        parts = dealt(lambda job: _count_walks(adjacency, job, room(), *index), jobs, "Path rules")
        walks, held = (np.sum(counts, axis=0) for counts in zip(*parts, strict=True))
        shares = [support / (total + DOUBT) for total in (walks.repeat(np.diff(bounds)), held)]
        return cls(paths, bounds, relations, np.column_stack([*shares, support]).astype(np.float32))

    def tally(self, graph: Snapshot, adjacency: Adjacency) -> Tally:
        """Its witnesses are the best rule and the nodes that its path goes through."""
        index = (*self._table, self.bounds, self.relations, self.strengths)
        return Tally(graph, COLUMNS, lambda sheet: _apply(adjacency, sheet, room(), *index))

    def paths_beside(
        self, adjacency: Adjacency, row: Array, most: int
    ) -> list[tuple[int, list[int], float]]:
        """The best paths along a fact, one of a type: the type, its nodes, its share right."""
        head, relation, tail = row.tolist()
        sprays = room()
        count = walk(adjacency, head, sprays)
        rules = np.flatnonzero(self.relations == relation)
        shares = dict(
            zip(self.paths_of(rules).tolist(), self.strengths[rules, 0].tolist(), strict=True)
        )
        fans = (
            adjacency.ends.bounds.searchsorted(
                np.flatnonzero(adjacency.ends.items == tail), "right"
            )
            - 1
        )
        found: dict[int, tuple[int, list[int], float]] = {}
        for spray in np.flatnonzero(np.isin(sprays.fan[:count], fans)):
            path, via = int(sprays.path[spray]), [n for n in sprays.via[spray].tolist() if n >= 0]
            if path in shares and tail not in via and (tail != head or not via):
                found.setdefault(path, (path, [head, *via, tail], shares[path]))
        return sorted(found.values(), key=lambda each: -each[2])[:most]

    def paths_of(self, rules: Array) -> Array:
        paths: Array = self.paths[self.bounds.searchsorted(rules, "right") - 1]
        return paths

    @cached_property
    def _table(self) -> tuple[Array, Array]:
        return _hashed(self.paths)


def _strongest(paths: Array, relations: Array, support: Array) -> tuple[Array, Array, Array, Array]:
    """Add up the counts of each rule, and keep a path's best: paths, bounds, relations, support."""
    path, paths = pd.factorize(paths, sort=True)
    width = relations.max(initial=0) + 1
    rule, rules = pd.factorize(path * width + relations)
    path, relations = np.divmod(rules, width)
    support = np.bincount(rule, support)
    keep = best_of_each(path, support, RULES_A_PATH)
    bounds = np.append(0, np.bincount(path[keep]).cumsum())
    return paths, bounds, relations[keep], support[keep]


@compiled
def _hashed(paths: Array) -> tuple[Array, Array]:
    """A hash table of the paths, and the position of the one in each slot, or -1."""
    size = 4
    while size < 2 * len(paths):
        size *= 2
    table, positions = np.full(size, -1), np.full(size, -1, np.int32)
    for position, path in enumerate(paths):
        slot = slot_of(table, size, path)
        table[slot], positions[slot] = path, position
    return table, positions


@compiled
def _count_hits(
    graph: Adjacency,
    heads: Array,
    sprays: Sprays,
    paths: Array,
    rules: Array,
    support: Array,
) -> None:
    """Weigh, for each path type and relation, the walks that end at a fact of the head."""
    size, used = len(paths), 0
    bounds, ends = graph.ends
    latest = np.full(len(graph.degrees), -1)  # the head's facts, as a linked list for each tail
    earlier, relation_of = np.empty(len(ends), np.int64), np.empty(len(ends), np.int32)
    for head in heads:
        for fan in range(graph.first_fan[head], graph.first_fan[head + 1]):
            if graph.step[fan] < graph.relations:
                for fact in range(bounds[fan], bounds[fan + 1]):
                    earlier[fact], relation_of[fact] = latest[ends[fact]], graph.step[fan]
                    latest[ends[fact]] = fact
        for spray in range(walk(graph, head, sprays)):
            path = -1
            for tail in some(graph.ends, sprays.fan[spray], MOST_SPRAYS):
                fact = latest[tail]
                if fact < 0 or not is_simple(sprays, spray, head, tail, graph.entities):
                    continue
                if path < 0:
                    path = slot_of(paths, size, sprays.path[spray])
                while fact >= 0:
                    key = path * graph.relations + relation_of[fact]
                    rule = slot_of(rules, size, key)
                    if rules[rule] < 0 and used < 0.7 * size:  # once full, it only counts on
                        paths[path], rules[rule] = sprays.path[spray], key
                        used += 1
                    support[rule] += sprays.weight[spray]
                    fact = earlier[fact]
        for tail in ends[bounds[graph.first_fan[head]] : bounds[graph.first_fan[head + 1]]]:
            latest[tail] = -1


@compiled
def _count_walks(
    graph: Adjacency,
    heads: Array,
    sprays: Sprays,
    table: Array,
    positions: Array,
    bounds: Array,
    relations: Array,
) -> tuple[Array, Array]:
    """Weigh all walks of each path, and for each rule those from heads that have its relation."""
    walks, held = np.zeros(len(bounds) - 1), np.zeros(len(relations))
    holder = np.full(2 * graph.relations + 2, -1)
    for head in heads:
        for fan in range(graph.first_fan[head], graph.first_fan[head + 1]):
            holder[graph.step[fan]] = head
        for spray in range(walk(graph, head, sprays)):
            path = positions[slot_of(table, len(table), sprays.path[spray])]
            if path < 0:
                continue
            weight = 0.0
            for tail in some(graph.ends, sprays.fan[spray], MOST_SPRAYS):
                weight += is_simple(sprays, spray, head, tail, graph.entities)
            weight *= sprays.weight[spray]
            walks[path] += weight
            for rule in range(bounds[path], bounds[path + 1]):
                held[rule] += weight * (holder[relations[rule]] == head)
    return walks, held


@compiled
def _apply(
    graph: Adjacency,
    sheet: Sheet,
    sprays: Sprays,
    table: Array,
    positions: Array,
    bounds: Array,
    relations: Array,
    strengths: Array,
) -> None:
    values, witnesses = sheet.values, sheet.witnesses
    for i, head in enumerate(sheet.heads):
        begin(sheet, i)
        for spray in range(walk(graph, head, sprays)):
            path = positions[slot_of(table, len(table), sprays.path[spray])]
            if path < 0:
                continue
            first, second, weight = sprays.via[spray, 0], sprays.via[spray, 1], sprays.weight[spray]
            by_hops = ONE_HOP + (first >= 0) + (second >= 0)
            tails = some(graph.ends, sprays.fan[spray], MOST_SPRAYS)
            for rule in range(bounds[path], bounds[path + 1]):
                share, if_held = strengths[rule, 0], strengths[rule, 1]
                if share < WEAKEST:
                    break
                for tail in tails:
                    if not is_simple(sprays, spray, head, tail, graph.entities):
                        continue
                    line = line_of(sheet, relations[rule], tail)
                    if line < 0:
                        continue
                    if share > values[line, BEST]:
                        values[line, SECOND], values[line, BEST] = values[line, BEST], share
                        values[line, SUPPORT] = strengths[rule, 2]
                        witnesses[line, 0], witnesses[line, 1], witnesses[line, 2] = (
                            rule,
                            first,
                            second,
                        )
                    elif rule != witnesses[line, 0]:
                        values[line, SECOND] = max(values[line, SECOND], share)
                    values[line, SUM] += share * weight
                    values[line, BEST_IF_HELD] = max(values[line, BEST_IF_HELD], if_held)
                    values[line, SUM_IF_HELD] += if_held * weight
                    values[line, by_hops] = max(values[line, by_hops], share)
                    values[line, MERIT] = (
                        values[line, BEST] + 0.5 * values[line, SECOND] + 0.2 * values[line, SUM]
                    )
        finish(sheet, i)
