"""The evidence for facts in words, with names."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from kbgraph.arrays import Array
from kbgraph.evidence.patterns import KINDS, NEIGHBOURS, PEERS, RULES, Patterns, Witnesses
from kbgraph.evidence.rules import Rules
from kbgraph.snapshot import Snapshot

NO_PATTERN = "no path, shared attribute or similar entity supports it"


class Reasons:
    def __init__(self, graph: Snapshot, rules: Rules, otherwise: str) -> None:
        """`otherwise` names what a model goes by when none of the patterns holds."""
        self.graph, self.rules, self.patterns = graph, rules, Patterns.of(graph)
        self.unsupported = f"only {otherwise}: {NO_PATTERN}"

    def because(self, rows: Array, known: Witnesses | None = None) -> list[str]:
        """One short line a fact."""
        worded = self.parts(rows, known)
        return ["; ".join(filter(None, parts)) or self.unsupported for parts in worded]

    def parts(self, rows: Array, known: Witnesses | None = None) -> list[tuple[str, str, str]]:
        """The best path, shared attribute and similar entity of each. Any may be empty."""
        cited = self._witnesses(rows, known or {})
        paths = [""] * len(rows)
        ruled = np.flatnonzero(cited[RULES][:, 0] >= 0)
        rule = cited[RULES][ruled, 0]
        nodes = np.column_stack([rows[ruled, 0], cited[RULES][ruled, 1:], rows[ruled, 2]])
        for at, path, its_nodes, share in zip(
            ruled.tolist(),
            self.rules.paths_of(rule).tolist(),
            nodes.tolist(),
            self.rules.strengths[rule, 0].tolist(),
            strict=True,
        ):
            paths[at] = f"{self.path(path, its_nodes)} (right {share:.0%} of the time)"
        shared = [self._shared(*witness) for witness in cited[PEERS].tolist()]
        alike = [
            f"so has {self.names[n]}, which is similar" if n >= 0 else ""
            for n in cited[NEIGHBOURS][:, 0].tolist()
        ]
        return list(zip(paths, shared, alike, strict=True))

    def path(self, path: int, nodes: Sequence[int]) -> str:
        """Among the nodes, -1 stands for none."""
        first, *rest = (self.names[node] for node in nodes if node >= 0)
        arrows = (self._arrows[step] for step in self.graph.path_steps(path))
        return first + "".join(f" {arrow} {name}" for arrow, name in zip(arrows, rest, strict=True))

    @cached_property
    def names(self) -> list[str]:
        """Of the entities, and then of the words in their names."""
        return [*self.graph.names, *(f'"{word}"' for word in self.patterns.words)]

    def _witnesses(self, rows: Array, known: Witnesses) -> Witnesses:
        """Of every kind. Those that are not known yet are tallied."""
        order = np.argsort(self.graph.keys(rows))
        back, heads = np.argsort(order), np.unique(rows[:, 0])
        tallies = self.patterns.tallies(self.graph, self.rules, heads, set(KINDS) - set(known))
        return known | {
            k: tally.measure(heads, rows[order]).witnesses[back] for k, tally in tallies.items()
        }

    @cached_property
    def _arrows(self) -> list[str]:
        # The last part of an IRI or a Freebase path is enough to tell a relation by.
        short = [re.split("[/#]", name)[-1] or name for name in self.graph.relations]
        return [
            *(f"-{s}->" for s in short),
            *(f"<-{s}-" for s in short),
            "-is named->",
            "<-is named-",
        ]

    @cached_property
    def _arrows_back(self) -> list[str]:
        count, arrows = len(self.graph.relations), self._arrows
        return [*arrows[count : 2 * count], *arrows[:count], arrows[-1], arrows[-2]]

    def _shared(self, fan: int, agreeing: int, peers: int) -> str:
        if fan < 0:
            return ""
        origin, step = self.patterns.adjacency.origin[fan], self.patterns.adjacency.step[fan]
        feature = f"{self._arrows_back[step]} {self.names[origin]}"
        return f"true of {agreeing} of {peers} others with {feature}"
