"""What the fused models share: learning from facts hidden on purpose, and scoring in two stages.

A quick sieve looks at every candidate alone, and a larger ranker compares the best of each head.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit

from kbgraph.arrays import Array, best_of_each
from kbgraph.evaluation.report import Answers
from kbgraph.evidence.patterns import Features
from kbgraph.models.network import HIDDEN, REJECTED, Shape
from kbgraph.models.ranker import Examples, Ranker
from kbgraph.models.workshop import Workshop
from kbgraph.progress import track
from kbgraph.snapshot import Snapshot

CONTRIBUTIONS = "log-odds gained over a typical candidate of this head"
SIEVE = Shape(width=32, pooled=0, most_rounds=3, doubts_labels=False)
REPORTED_SHARE = 0.08  # of the heads, kept from both networks


class Evidence(NamedTuple):
    rows: Array  # sorted
    features: Features

    def examples(self) -> Examples:
        features = np.empty(
            (len(self.rows), sum(f.shape[1] for f in self.features.values())), np.float16
        )
        np.concatenate(list(self.features.values()), axis=1, out=features)
        return Examples(
            self.rows[:, 0].astype(np.int64),
            self.rows,
            features,
            *np.zeros((2, len(self.rows)), np.int8),
        )


class Trial(NamedTuple):
    """The evidence for some heads, gathered while some of their facts were hidden."""

    evidence: Evidence
    hidden: Array  # rows
    second_way: Array  # facts are hidden in one of two ways, and these heads lost theirs the second


@dataclass(frozen=True)
class _Lesson:
    examples: Examples
    hidden: Array


@dataclass(frozen=True)
class Fusion:
    sieve: Ranker
    ranker: Ranker
    kept: int  # candidates a head that pass the sieve

    @classmethod
    def learn(
        cls,
        graph: Snapshot,
        trials: list[Callable[[], Trial]],
        shape: Shape,
        kept: int,
        seed: int,
        workshop: Workshop,
    ) -> tuple[Self, Answers]:
        """Also returns the answers for the heads that were kept from training."""
        reported = reported_heads(graph, seed)
        rejected = replace(graph, rows=graph.rejected)

        def lesson(number: int) -> _Lesson:
            evidence, hidden, second_way = trials[number]()
            examples = evidence.examples()
            labels = examples.labels
            labels[replace(graph, rows=hidden).holds(evidence.rows)] = HIDDEN
            labels[rejected.holds(evidence.rows)] = REJECTED
            examples.ways[np.isin(evidence.rows[:, 0], second_way)] = 1
            questions = examples.questions + number * len(graph.entities)
            return _Lesson(replace(examples, questions=questions), hidden)

        def fit(examples: Examples, shape: Shape) -> Ranker:
            own = examples.take(~reported[examples.rows[:, 0]] | (examples.labels == REJECTED))
            own = own if len(own.rows) else examples
            return Ranker.fit(own, shape, len(graph.relations), seed, workshop.device)

        def sifted(whole: _Lesson) -> _Lesson:
            return replace(whole, examples=_sift(sieve, whole.examples, kept)[0])

        # The sieve learns from as few trials as will do, so that it can cut later ones down.
        first: list[_Lesson] = []
        while (
            len(first) < len(trials)
            and sum((each.examples.labels == HIDDEN).sum() for each in first) < 5000
        ):
            first.append(workshop.stage(f"trial-{len(first)}", _Lesson, lambda: lesson(len(first))))
        sieve = workshop.stage("sieve", Ranker, lambda: fit(_examples(first), SIEVE))
        lessons = [sifted(first.pop(0)) for _ in range(len(first))]
        for _ in track(trials[len(lessons) :], "Hiding facts to learn from"):
            lessons.append(
                workshop.stage(
                    f"trial-{len(lessons)}", _Lesson, lambda: sifted(lesson(len(lessons)))
                )
            )
        examples = _examples(lessons)
        fusion = cls(sieve, workshop.stage("ranker", Ranker, lambda: fit(examples, shape)), kept)

        asked = examples.take(reported[examples.rows[:, 0]])
        hidden = [
            np.column_stack([each.hidden[:, 0] + n * len(graph.entities), each.hidden[:, 1]])[
                reported[each.hidden[:, 0]]
            ]
            for n, each in enumerate(lessons)
        ]
        scores = expit(fusion.ranker.logits(asked).astype(float))
        return fusion, Answers(
            asked.questions,
            asked.rows[:, 1],
            scores,
            asked.labels == HIDDEN,
            np.concatenate(hidden),
        )

    def logits(self, evidence: Evidence) -> Array:
        """A candidate that the sieve stops keeps the sieve's verdict."""
        best, positions, logits = _sift(self.sieve, evidence.examples(), self.kept)
        logits[positions] = self.ranker.logits(best)
        return logits.astype(float)

    def contributions(self, evidence: Evidence, position: int) -> dict[str, float]:
        """How far the log-odds fall when one kind of evidence is that of a typical rival."""
        whole = self.logits(evidence)[position]
        found = {}
        for kind, features in evidence.features.items():
            typical = features.copy()
            typical[position] = np.median(features, axis=0)
            without = evidence._replace(features=evidence.features | {kind: typical})
            found[kind] = float(whole - self.logits(without)[position])
        return found


def reported_heads(graph: Snapshot, seed: int) -> Array:
    """A mask of the entities that the report is measured on."""
    mask: Array = np.random.default_rng([seed, 1]).random(len(graph.entities)) < REPORTED_SHARE
    return mask


def _examples(lessons: list[_Lesson]) -> Examples:
    return Examples.joined([lesson.examples for lesson in lessons])


def _sift(sieve: Ranker, examples: Examples, kept: int) -> tuple[Examples, Array, Array]:
    """Those that pass, with the sieve's logit as a feature; their places; all the logits."""
    logits = sieve.logits(examples)
    merit = np.where(examples.labels == REJECTED, np.inf, logits)
    best = np.sort(best_of_each(examples.questions, merit, kept))
    passed = examples.take(best)
    features = np.column_stack([passed.features, logits[best].astype(np.float16)])
    return replace(passed, features=features), best, logits
