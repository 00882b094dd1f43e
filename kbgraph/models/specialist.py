"""The fused specialist: the default's ranker over all the evidence, for (head, relation, ?)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Self

import numpy as np
from scipy.special import expit

from kbgraph.arrays import Array, position_of
from kbgraph.evaluation.report import Report
from kbgraph.evidence.patterns import learn_rules
from kbgraph.evidence.rules import Rules
from kbgraph.models.base import Model, Proposer, Question, Scored
from kbgraph.models.fusion import CONTRIBUTIONS, Evidence, Fusion, Trial, reported_heads
from kbgraph.models.network import Shape
from kbgraph.models.pair_evidence import Focus, PairEvidence
from kbgraph.models.pra import PathRegression
from kbgraph.models.settings import Settings
from kbgraph.models.task import Fold, Task
from kbgraph.models.workshop import Workshop
from kbgraph.snapshot import Snapshot, no_rows

KEPT = 50
QUIET_SHARE = 0.3  # entities that lose nothing, for each that does: or any film would get a spouse
RANKER = Shape(width=96, pooled=16, most_rounds=10, doubts_labels=False)


@dataclass(frozen=True)
class Specialist(Model):
    calibrated: ClassVar[bool] = True
    parts_are: ClassVar[str] = CONTRIBUTIONS

    task: Task
    focus: Focus
    selected: Array
    regression: PathRegression
    rules: Rules
    fusion: Fusion
    report: Report | None

    @classmethod
    def train(cls, graph: Snapshot, settings: Settings, workshop: Workshop) -> Self:
        seed = settings.seed
        task = Task.of(graph, settings)
        attributes = task.attributes(graph)
        focus = Focus.of(graph, task, attributes)
        evidence = PairEvidence(graph, task, focus, attributes)
        regression = workshop.stage(
            "paths",
            PathRegression,
            lambda: PathRegression.fit(task.walked_examples(graph, seed + 1)),
        )

        def trial(number: int, make: Callable[[], Fold]) -> Trial:
            fold = make()
            known = task.known_pairs(fold.graph, fold)
            rejected = graph.rejected[graph.rejected[:, 1] == task.relation]
            rules = learn_rules(fold.graph, seed, task.relation)
            selected = task.select(attributes, known, seed)
            random = np.random.default_rng([seed, number])
            quiet = random.choice(len(graph.entities), int(QUIET_SHARE * len(fold.sources)) + 1)
            judged = random.permutation(np.unique(rejected[:, 0]))[: len(fold.sources) + 10]
            sources = np.unique(np.concatenate([fold.sources, quiet, judged]))
            rejected = rejected[np.isin(rejected[:, 0], sources)]
            return Trial(
                evidence.gather(fold.graph, sources, known, selected, regression, rules, rejected),
                fold.test.rows,
                sources[: len(sources) * fold.strict],
            )

        trials: list[Callable[[], Trial]] = [
            partial(trial, *numbered) for numbered in enumerate(task.fold_makers(graph, seed))
        ]
        fusion, answers = Fusion.learn(graph, trials, RANKER, KEPT, seed, workshop)
        selected = task.select(attributes, task.known_pairs(graph), seed)
        model = cls(
            task, focus, selected, regression, learn_rules(graph, seed, task.relation), fusion, None
        )
        return replace(
            model,
            report=Report.of(
                answers, model.offers(graph, reported_heads(graph, seed)), graph.relations
            ),
        )

    def proposer(self, graph: Snapshot) -> Proposer:
        gather = self._gatherer(graph)

        def propose(question: Question) -> Scored:
            evidence = gather(question.heads, no_rows())
            return Scored(evidence.rows, expit(self.fusion.logits(evidence)))

        return propose

    def score(self, graph: Snapshot, row: Array) -> tuple[float, dict[str, float]]:
        evidence = self._gatherer(graph)(row[:1], row[None])
        at = position_of(row, evidence.rows)
        return expit(self.fusion.logits(evidence)[at]), self.fusion.contributions(evidence, at)

    def path_rules(self, graph: Snapshot, seed: int) -> Rules:
        return self.rules

    def summary(self, graph: Snapshot) -> list[str]:
        return self.task.summary(graph)

    def _gatherer(self, graph: Snapshot) -> Callable[[Array, Array], Evidence]:
        evidence = PairEvidence(graph, self.task, self.focus, self.task.attributes(graph))
        known = self.task.known_pairs(graph)
        return lambda heads, also: evidence.gather(
            graph, heads, known, self.selected, self.regression, self.rules, also
        )
