"""The path ranking algorithm (Lao and Cohen 2010): logistic regression over random walks."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from kbgraph.arrays import Array, position_of
from kbgraph.errors import TooFewFacts
from kbgraph.evidence.walks import Candidates, select_paths
from kbgraph.models.base import Model, Proposer, Question, Scored
from kbgraph.models.settings import Settings
from kbgraph.models.task import Task
from kbgraph.models.workshop import Workshop
from kbgraph.snapshot import Snapshot

INVERSE_PENALTY = 1.0
PATHS_SHOWN = 5


@dataclass(frozen=True)
class PathRegression:
    paths: Array
    weights: Array
    intercept: float

    @classmethod
    def fit(cls, examples: list[tuple[Candidates, Array]]) -> Self:
        """From candidates, and which of them are true."""
        from sklearn.linear_model import LogisticRegression

        paths = select_paths(examples)
        if not len(paths):
            return cls(paths, np.zeros(0), 0.0)
        features = sparse.vstack([c.matrix(paths)[c.joined] for c, _ in examples])
        labels = np.concatenate([true[c.joined] for c, true in examples])
        # One made-up miss, on no path, gives the fit two classes even where paths are never wrong.
        features.resize(len(labels) + 1, len(paths))
        regression = LogisticRegression(C=INVERSE_PENALTY, solver="newton-cholesky")
        regression.fit(features.astype(float), np.append(labels, False))
        return cls(paths, regression.coef_[0], float(regression.intercept_[0]))

    def probabilities(self, candidates: Candidates) -> Array:
        """P(R | paths), which is 0 where no path leads."""
        chances: Array = expit(candidates.matrix(self.paths) @ self.weights + self.intercept)
        return np.where(candidates.joined & bool(len(self.paths)), chances, 0)

    def summary(self, graph: Snapshot) -> list[str]:
        strongest = [i for i in np.argsort(-self.weights)[:PATHS_SHOWN] if self.weights[i] > 0]
        return [
            f"The strongest of {len(self.paths)} selected paths, with their weights:",
            *(f"  {self.weights[i]:5.1f}  {graph.path_name(self.paths[i])}" for i in strongest),
        ]


@dataclass(frozen=True)
class PRA(Model):
    task: Task
    regression: PathRegression

    @classmethod
    def train(cls, graph: Snapshot, settings: Settings, workshop: Workshop) -> Self:
        task = Task.of(graph, settings)
        regression = PathRegression.fit(task.walked(task.folds(graph, settings.seed)))
        if not len(regression.paths):
            raise TooFewFacts(
                f"Too few facts of {settings.relation!r} are joined by a path of links for PRA to"
                " learn from. Name more links with --link, or use a model that reads attributes."
            )
        return cls(task, regression)

    def proposer(self, graph: Snapshot) -> Proposer:
        def propose(question: Question) -> Scored:
            candidates = self.task.candidates(graph, question.heads)
            return Scored(candidates.rows, self.regression.probabilities(candidates))

        return propose

    def score(self, graph: Snapshot, row: Array) -> tuple[float, dict[str, float]]:
        candidates = self.task.candidates(graph, row[:1], also=row[None])
        chance = self.regression.probabilities(candidates)[position_of(row, candidates.rows)]
        return chance, {"walks": chance}

    def summary(self, graph: Snapshot) -> list[str]:
        return self.task.summary(graph) + self.regression.summary(graph)
