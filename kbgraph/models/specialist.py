"""The fused specialist: the default's ranker over all the evidence, for (head, relation, ?)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Self

import numpy as np

from kbgraph.arrays import Array, batches, distinct
from kbgraph.evidence.patterns import learn_rules
from kbgraph.models.effort import EFFORTS
from kbgraph.models.fusion import Fusion, reported_heads
from kbgraph.models.lessons import Gather, Trial
from kbgraph.models.network import Shape
from kbgraph.models.pair_evidence import Focus, PairEvidence
from kbgraph.models.pra import PathRegression
from kbgraph.models.ranked import Ranked
from kbgraph.models.settings import Settings
from kbgraph.models.task import Fold, Task
from kbgraph.models.workshop import Workshop
from kbgraph.snapshot import Snapshot

KEPT = 50
QUIET_SHARE = 0.3  # entities that lose nothing, for each that does: or any film would get a spouse


@dataclass(frozen=True)
class Specialist(Ranked):
    heads_a_batch: ClassVar[int] = 800

    task: Task
    focus: Focus
    selected: Array
    regression: PathRegression

    @classmethod
    def train(cls, graph: Snapshot, settings: Settings, workshop: Workshop) -> Self:
        seed, effort = settings.seed, EFFORTS[settings.effort]
        task = Task.of(graph, settings)
        attributes = task.attributes(graph)
        focus = Focus.of(graph, task, attributes)

        def folds(seed: int) -> list[Callable[[], Fold]]:
            return task.folds(graph, seed, effort.facts_a_fold)[: effort.folds]

        def fit_paths() -> PathRegression:
            return PathRegression.fit(task.walked(folds(seed + 1), ~reported_heads(graph, seed)))

        regression = workshop.stage("paths", PathRegression, fit_paths)
        rejected = graph.rejected[graph.rejected[:, 1] == task.relation]

        def trial(number: int, make: Callable[[], Fold]) -> Trial:
            fold = make()
            rest, left = fold.graph, task.attributes_in(fold, attributes)
            known = task.known_pairs(rest, fold)
            rules = learn_rules(rest, seed, effort.rule_heads, task.relation)
            selected = task.select(left, known, seed)
            evidence = PairEvidence(rest, task, focus, left, known, selected, regression, rules)
            random = np.random.default_rng([seed, number])
            quiet = random.choice(len(graph.entities), int(QUIET_SHARE * len(fold.sources)) + 1)
            judged = random.permutation(np.unique(rejected[:, 0]))[: len(fold.sources) + 10]
            sources = np.unique(np.concatenate([fold.sources, quiet, judged]))
            asked = batches(sources, min(cls.heads_a_batch, len(sources) // 2 + 1))
            strict = sources[: len(sources) * fold.strict]
            # A strict fold leaves no edge between a hidden pair, which is nothing against an edge.
            joined = rest.steps[np.isin(rest.steps[:, 0], strict)]
            joined[:, 1] = task.relation
            return Trial(evidence.gather, asked, fold.test.rows, rejected, strict, distinct(joined))

        trials: list[Callable[[], Trial]] = [partial(trial, *f) for f in enumerate(folds(seed))]
        shape = Shape(pooled=16, most_rounds=effort.specialist_rounds)
        fusion, answers = Fusion.learn(graph, trials, shape, KEPT, seed, workshop)
        rules = learn_rules(graph, seed, effort.rule_heads, task.relation)
        selected = task.select(attributes, task.known_pairs(graph), seed)
        model = cls(rules, fusion, None, task, focus, selected, regression)
        return model.reporting(answers, graph, seed)

    def gatherer(self, graph: Snapshot) -> Gather:
        task, learned = self.task, (self.selected, self.regression, self.rules)
        attributes, known = task.attributes(graph), task.known_pairs(graph)
        return PairEvidence(graph, task, self.focus, attributes, known, *learned).gather

    def summary(self, graph: Snapshot) -> list[str]:
        return self.task.summary(graph)
