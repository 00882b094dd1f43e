"""Content-structural relation inference (Zhao et al. 2014): PRA mixed with attribute similarity."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from scipy.optimize import minimize_scalar

from kbgraph.arrays import Array, position_of
from kbgraph.evidence.attributes import Attributes
from kbgraph.evidence.walks import Candidates
from kbgraph.models.base import Model, Proposer, Question, Scored
from kbgraph.models.pra import PathRegression
from kbgraph.models.settings import Settings
from kbgraph.models.task import Fold, Task
from kbgraph.models.workshop import Workshop
from kbgraph.parallel import dealt
from kbgraph.snapshot import Snapshot


@dataclass(frozen=True)
class CSRI(Model):
    heads_a_batch: ClassVar[int] = 4000

    task: Task
    selected: Array  # the paper's set C
    regression: PathRegression
    prior: float  # P(A); P(P) is the rest

    @classmethod
    def train(cls, graph: Snapshot, settings: Settings, workshop: Workshop) -> Self:
        task = Task.of(graph, settings)
        attributes = task.attributes(graph)

        def example(make: Callable[[], Fold]) -> tuple[Candidates, Array, Array]:
            fold = make()
            known, left = task.known_pairs(fold.graph, fold), task.attributes_in(fold, attributes)
            selected = task.select(left, known, settings.seed)
            candidates = fold.possible(_candidates(task, fold.graph, fold.sources, left, selected))
            content = _content(task, candidates.pairs, left, selected, known)
            return candidates, fold.test.holds(candidates.rows), content

        folds = task.folds(graph, settings.seed)
        walked = list(dealt(example, folds, "Walking from the training pairs"))
        examples = [(candidates, true) for candidates, true, _ in walked]
        regression = PathRegression.fit(examples)
        prior = settings.prior
        if prior is None:
            structure = np.concatenate([regression.probabilities(c) for c, _ in examples])
            true = np.concatenate([true for _, true in examples])
            prior = likeliest_prior(np.concatenate([c for *_, c in walked]), structure, true)
        selected = task.select(attributes, task.known_pairs(graph), settings.seed)
        return cls(task, selected, regression, prior)

    def proposer(self, graph: Snapshot) -> Proposer:
        attributes, known = self.task.attributes(graph), self.task.known_pairs(graph)

        def propose(question: Question) -> Scored:
            candidates = _candidates(self.task, graph, question.heads, attributes, self.selected)
            content = _content(self.task, candidates.pairs, attributes, self.selected, known)
            structure = self.regression.probabilities(candidates)
            return Scored(candidates.rows, _mixed(content, structure, self.prior))

        return propose

    def score(self, graph: Snapshot, row: Array) -> tuple[float, dict[str, float]]:
        task = self.task
        candidates = task.candidates(graph, row[:1], also=row[None])
        structure = self.regression.probabilities(candidates)[position_of(row, candidates.rows)]
        known = task.known_pairs(graph)
        [content] = _content(task, row[None, ::2], task.attributes(graph), self.selected, known)
        terms = {"attributes": self.prior * content, "walks": (1 - self.prior) * structure}
        return sum(terms.values()), terms

    def summary(self, graph: Snapshot) -> list[str]:
        names = [self.task.attribute_name(graph, attribute) for attribute in self.selected]
        return [
            *self.task.summary(graph),
            f"Selected attributes: {', '.join(names) or 'none'}.",
            f"Priors: {self.prior:.3g} on attributes, {1 - self.prior:.3g} on paths.",
            *self.regression.summary(graph),
        ]


def likeliest_prior(content: Array, structure: Array, true: Array) -> float:
    def surprise(prior: float) -> float:
        chances = _mixed(content, structure, prior)
        return float(-np.log(np.where(true, chances, 1 - chances) + 1e-12).sum())

    return float(minimize_scalar(surprise, bounds=(0, 1), options={"xatol": 1e-6}).x)


def _mixed(content: Array, structure: Array, prior: float) -> Array:
    """Equation 1."""
    return prior * content + (1 - prior) * structure


def _candidates(
    task: Task, graph: Snapshot, sources: Array, attributes: Attributes, selected: Array
) -> Candidates:
    return task.candidates(graph, sources, task.sharers(graph, sources, attributes, selected))


def _content(
    task: Task, pairs: Array, attributes: Attributes, selected: Array, known: Array
) -> Array:
    """P(R | attributes): the larger of S1 and S2."""
    content: Array = task.similarities(pairs, attributes, selected, known).max(axis=1)
    return content
