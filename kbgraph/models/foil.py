"""FOIL (Quinlan 1990): Horn clauses, each grown a test at a time by information gain.

A test is a chain of up to three links from head to tail, or that the two share an attribute.
A chain goes in whole, since its first link alone says nothing of the tail and would gain nothing.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from kbgraph.arrays import Array, position_of
from kbgraph.errors import TooFewFacts
from kbgraph.evidence.attributes import Attributes
from kbgraph.evidence.walks import LEAST_SUPPORT, Candidates, select_paths
from kbgraph.models.base import Model, Proposer, Question, Scored
from kbgraph.models.settings import Settings
from kbgraph.models.task import Task
from kbgraph.models.workshop import Workshop
from kbgraph.snapshot import Snapshot

MOST_CLAUSES = 40
MOST_TESTS = 3  # a clause
LEAST_GAIN = 8.0  # bits: about what it takes to name a test, so less is no saving
CLAUSES_SHOWN = 8


@dataclass(frozen=True)
class Clause:
    tests: list[int]  # paths first, then attributes
    precision: float


@dataclass(frozen=True)
class FOIL(Model):
    task: Task
    paths: Array
    selected: Array  # attributes
    clauses: list[Clause]

    @classmethod
    def train(cls, graph: Snapshot, settings: Settings, workshop: Workshop) -> Self:
        task = Task.of(graph, settings)
        attributes = task.attributes(graph)
        selected = task.select(attributes, task.known_pairs(graph), settings.seed)
        folds = task.folds(graph, settings.seed)
        examples = task.walked(folds)
        paths = select_paths(examples)
        passed = sparse.vstack(
            [
                _tests(candidates, paths, task.attributes_in(make(), attributes), selected)
                for make, (candidates, _) in zip(folds, examples, strict=True)
            ]
        )
        if not (clauses := learn_clauses(passed.tocsr(), np.concatenate([t for _, t in examples]))):
            raise TooFewFacts(
                f"Too few facts of {settings.relation!r} are joined by a path of links for FOIL to"
                " find a clause. Name more links with --link, or use another model."
            )
        return cls(task, paths, selected, clauses)

    def proposer(self, graph: Snapshot) -> Proposer:
        attributes = self.task.attributes(graph)

        def propose(question: Question) -> Scored:
            found = self._scored(self.task.candidates(graph, question.heads), attributes)
            return found.take(found.scores > 0)

        return propose

    def score(self, graph: Snapshot, row: Array) -> tuple[float, dict[str, float]]:
        candidates = self.task.candidates(graph, row[:1], also=row[None])
        scored = self._scored(candidates, self.task.attributes(graph))
        precision = scored.scores[position_of(row, scored.rows)]
        return precision, {"best clause": precision}

    def _scored(self, candidates: Candidates, attributes: Attributes) -> Scored:
        passed = _tests(candidates, self.paths, attributes, self.selected).tocsc()
        by_clause = [clause.precision * _covered(passed, clause.tests) for clause in self.clauses]
        return Scored(candidates.rows, np.max(by_clause, axis=0))

    def summary(self, graph: Snapshot) -> list[str]:
        words = [graph.path_name(path) for path in self.paths]
        words += [f"the same {self.task.attribute_name(graph, a)}" for a in self.selected]
        relation = graph.relations[self.task.relation]
        return [
            *self.task.summary(graph),
            f"The first of {len(self.clauses)} clauses, with how often each is right:",
            *(
                f"  {c.precision:4.0%}  {relation} if {', and '.join(words[t] for t in c.tests)}"
                for c in self.clauses[:CLAUSES_SHOWN]
            ),
        ]


def learn_clauses(passed: sparse.csr_array, true: Array) -> list[Clause]:
    """Cover the true examples clause by clause. `passed` is [examples, tests] of ones."""
    clauses: list[Clause] = []
    left = np.ones(len(true), bool)
    while len(clauses) < MOST_CLAUSES and (tests := _grow(passed[left], true[left])):
        # Judged on what earlier clauses left, since a pair is scored by the best that covers it.
        covered = _covered(passed, tests) & left
        clauses.append(Clause(tests, float((true[covered].sum() + 1) / (covered.sum() + 2))))
        left &= ~covered
    return clauses


def _grow(passed: sparse.csr_array, true: Array) -> list[int]:
    tests: list[int] = []
    while len(tests) < MOST_TESTS and true.any() and passed.shape[1]:
        right, total = true @ passed, passed.sum(axis=0)
        # Laplace's correction on the way in, so that a few lucky examples are no certainty.
        before = true.sum() / (len(true) + 1) if tests else min(true.mean(), 0.5)
        gains = right * (np.log2((right + 1e-9) / (total + 1)) - np.log2(before))
        gains *= right >= LEAST_SUPPORT
        best = int(np.argmax(gains))
        if gains[best] < LEAST_GAIN:
            break
        tests.append(best)
        keep = _covered(passed, [best])
        passed, true = passed[keep], true[keep]
    return tests


def _tests(
    candidates: Candidates, paths: Array, attributes: Attributes, selected: Array
) -> sparse.csr_array:
    shared = sparse.csr_array(attributes.shared(candidates.pairs, selected))
    return sparse.hstack([candidates.matrix(paths), shared], format="csr").sign()


def _covered(passed: sparse.sparray, tests: list[int]) -> Array:
    covered: Array = passed[:, tests].sum(axis=1) == len(tests)
    return covered
