"""What the default model and its specialist share: both rank the evidence that they gather."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
from scipy.special import expit

from kbgraph.arrays import Array, position_of
from kbgraph.evaluation.report import Answers, Offers, Report
from kbgraph.evidence.rules import Rules
from kbgraph.models.base import Model, Proposer, Question, Scored
from kbgraph.models.fusion import Fusion, reported_heads
from kbgraph.models.lessons import Gather
from kbgraph.snapshot import Snapshot, no_rows

QUIET_HEADS = 500


@dataclass(frozen=True)
class Ranked(Model):
    calibrated: ClassVar[bool] = True
    parts_are: ClassVar[str] = "log-odds gained over a typical candidate of this head"

    rules: Rules
    fusion: Fusion
    report: Report | None

    @abstractmethod
    def gatherer(self, graph: Snapshot) -> Gather:
        """Do the work that all heads share."""

    def proposer(self, graph: Snapshot) -> Proposer:
        gather = self.gatherer(graph)

        def propose(question: Question) -> Scored:
            evidence = gather(question.heads, question.asked, no_rows())
            return Scored(evidence.rows, expit(self.fusion.logits(evidence)), evidence.witnesses)

        return propose

    def score(self, graph: Snapshot, row: Array) -> tuple[float, dict[str, float]]:
        evidence = self.gatherer(graph)(row[:1], None, row[None])
        at = position_of(row, evidence.rows)
        return expit(self.fusion.logits(evidence)[at]), self.fusion.contributions(evidence, at)

    def path_rules(self, graph: Snapshot, seed: int) -> Rules:
        return self.rules

    def reporting(self, answers: Answers, graph: Snapshot, seed: int) -> Self:
        """With a report of the answers, and of what it offers to heads with nothing hidden."""
        heads = np.intersect1d(graph.heads, np.flatnonzero(reported_heads(graph, seed)))
        most = min(QUIET_HEADS, 2 * len(np.unique(answers.questions)) + 1)
        heads = heads[:: len(heads) // most + 1]
        quiet = Offers(len(heads), self.best(graph, heads).scores)
        return replace(self, report=Report.of(answers, quiet, graph.relations))
