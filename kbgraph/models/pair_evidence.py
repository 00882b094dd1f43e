"""All the evidence that the fused specialist weighs for a pair of entities."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from kbgraph.arrays import Array
from kbgraph.evidence import patterns
from kbgraph.evidence.attributes import Attributes
from kbgraph.evidence.names import Names, gaps
from kbgraph.evidence.patterns import Patterns
from kbgraph.evidence.rules import Rules
from kbgraph.evidence.similar import Similarity
from kbgraph.evidence.walks import Candidates
from kbgraph.evidence.words import numbers
from kbgraph.models.lessons import Evidence
from kbgraph.models.pra import PathRegression
from kbgraph.models.task import Task
from kbgraph.snapshot import Snapshot

LOOKALIKES = 60  # a source, by name and attributes together
NAMESAKES = 30  # by name alone
PROPOSED = 40  # by each kind of pattern


@dataclass(frozen=True)
class Focus:
    """What is worth a feature of its own for this relation: the common, not the telling."""

    attributes: Array  # the most common among its heads and tails
    steps: Array  # likewise, links included
    links: Array  # the most common steps over links
    values: Array  # [values, 2]: the most common steps and their ends, such as a gender
    numbers: list[str]

    @classmethod
    def of(cls, graph: Snapshot, task: Task, attributes: Attributes) -> Self:
        members = np.unique(task.known_pairs(graph))
        held = attributes.holds[members].sum(axis=0)
        taken = graph.profiles[members].count_nonzero(axis=0)
        is_link = np.isin(np.arange(len(taken)) % len(graph.relations), task.links)
        steps = graph.steps[np.isin(graph.steps[:, 0], members), 1:]
        values, uses = np.unique(
            steps[steps[:, 0] % len(graph.relations) != task.relation], axis=0, return_counts=True
        )
        known = np.isfinite(numbers(graph, task.properties)[members]).sum(axis=0)
        return cls(
            attributes=_commonest(np.bincount(attributes.attribute_of, held), 10),
            steps=_commonest(taken, 18),
            links=_commonest(taken * is_link, 6),
            values=values[_commonest(uses * (uses > len(members) // 50 + 2), 8)],
            numbers=[task.properties[i] for i in _commonest(known, 2)],
        )


@dataclass
class PairEvidence:
    graph: Snapshot
    task: Task
    focus: Focus
    attributes: Attributes
    known: Array  # pairs
    selected: Array  # attributes
    regression: PathRegression
    rules: Rules

    def __post_init__(self) -> None:
        """The work that all sources share."""
        self.patterns, self.names = Patterns.of(self.graph), self.graph.lasting(Names.of)
        self.relatives = self.names.of_relatives(self.graph, self.focus.links)
        self.numbers = numbers(self.graph, self.focus.numbers)
        self.traits = self._traits(self.graph)
        words = self.names.words.sign()
        everything = [words, self.names.stems.sign(), self.attributes.holds]
        self.by_name = Similarity.of(words)
        self.by_all = Similarity.of(sparse.hstack(everything, format="csr"))

    def gather(self, sources: Array, _asked: Array | None, also: Array) -> Evidence:
        """For the candidates of the sources, and the rows `also`."""
        graph, task, regression = self.graph, self.task, self.regression
        known, selected = self.known, self.selected
        tallies = self.patterns.tallies(graph, self.rules, sources)
        tallies = {kind: tally.only(task.relation) for kind, tally in tallies.items()}
        alike = [
            task.sharers(graph, sources, self.attributes, selected),
            self.by_all.pairs(sources, LOOKALIKES),
            self.by_name.pairs(sources, NAMESAKES),
        ]
        proposed = np.concatenate([tally.propose(sources, PROPOSED) for tally in tallies.values()])
        also = np.concatenate([proposed[graph.is_new(proposed)], also])
        candidates = task.candidates(graph, sources, np.concatenate(alike), also)
        rows, pairs = candidates.rows, candidates.pairs
        by_pra = regression.probabilities(candidates)
        tallied, witnesses = patterns.measured(tallies, sources, rows)
        features = tallied | {
            "walks": _walk_features(graph, candidates, regression, by_pra),
            "attributes": np.hstack(
                [task.similarities(pairs, self.attributes, selected, known), self._shared(pairs)]
            ),
            "names": np.hstack(
                [
                    self.names.likeness(pairs),
                    self.names.through_relatives(self.relatives, pairs),
                ]
            ),
            "dates": gaps(self.numbers, pairs),
            "counts": np.hstack(list(self.traits[pairs.T])),
        }
        return Evidence(rows, features, witnesses)

    def _shared(self, pairs: Array) -> Array:
        shared = self.attributes.shared(pairs, self.focus.attributes, self.attributes.rarity)
        return np.column_stack([np.log1p(shared), np.log1p(shared.sum(axis=1))])

    def _traits(self, graph: Snapshot) -> Array:
        """[entities, traits]"""
        has_value = np.zeros((len(graph.entities), len(self.focus.values)), bool)
        steps = graph.steps[np.isin(graph.steps[:, 2], self.focus.values[:, 1])]
        for column, (step, end) in enumerate(self.focus.values):
            has_value[steps[(steps[:, 1] == step) & (steps[:, 2] == end), 0], column] = True
        taken = np.column_stack(
            [graph.profiles[:, self.focus.steps].toarray(), graph.profiles.sum(axis=1)]
        )
        return np.hstack([np.log1p(taken), has_value], dtype=np.float16)


def _walk_features(
    graph: Snapshot, candidates: Candidates, regression: PathRegression, by_pra: Array
) -> Array:
    """PRA's verdict, the chances of its most telling paths, and all walks by their length."""
    telling = regression.paths[:32]
    hops = (candidates.paths % graph.path_base > 0).astype(int) + (
        candidates.paths % graph.path_base**2 > 0
    )
    by_hops = np.bincount(
        3 * candidates.row_of + hops, candidates.chances, 3 * len(by_pra)
    ).reshape(-1, 3)
    return np.column_stack(
        [
            by_pra,
            np.log(by_pra + 1e-3),
            np.sqrt(by_hops),
            candidates.matrix(telling).toarray(),
        ]
    )


def _commonest(counts: Array, most: int) -> Array:
    return np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts))]
