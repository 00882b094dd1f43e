"""Scoring evidence in two stages, both learned from facts that were hidden on purpose.

A quick sieve looks at every candidate alone, and a larger ranker compares the best of each head.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit

from kbgraph.arrays import Array, run_starts
from kbgraph.errors import TooFewFacts
from kbgraph.evaluation.report import Answers
from kbgraph.evidence.kernels import best_of_runs
from kbgraph.models.lessons import Evidence, Lesson, Trial
from kbgraph.models.network import HIDDEN, REJECTED, Shape
from kbgraph.models.ranker import Examples, Ranker
from kbgraph.models.workshop import Workshop
from kbgraph.parallel import dealt
from kbgraph.snapshot import Snapshot

SIEVE_WIDTH, SIEVE_ROUNDS = 32, 7
SIEVE_HITS = 5000  # it learns from as few trials as give so many, and then cuts later ones down
REPORTED_SHARE = 0.08  # of the heads, kept from the sieve and the ranker
FEWEST_REPORTED = 30  # heads, unless that is over a quarter of them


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
        lessons: list[Lesson] = []

        def next_lesson(sift: Callable[[Examples], Examples]) -> Lesson:
            n = len(lessons)
            return workshop.stage(
                f"trial-{n}", Lesson, lambda: Lesson.of(graph, trials[n](), n, sift)
            )

        def fit(shape: Shape) -> Ranker:
            if not any(lesson.hits for lesson in lessons):
                raise TooFewFacts(
                    "No hidden fact could be found again from the rest of the graph, so there is"
                    " nothing to learn from. Load more facts, or names."
                )
            own = _examples(lessons, lambda e: ~reported[e.rows[:, 0]] | (e.labels == REJECTED))
            own = own if len(own.rows) else _examples(lessons, lambda e: e.labels >= 0)
            return Ranker.fit(own, shape, len(graph.relations), seed, workshop.device)

        def sift(examples: Examples) -> Examples:
            return _sift(sieve, examples, kept)[0]

        while len(lessons) < len(trials) and sum(each.hits for each in lessons) < SIEVE_HITS:
            lessons.append(next_lesson(lambda whole: whole))
        sieve = workshop.stage("sieve", Ranker, lambda: fit(_sieve_for(shape)))
        lessons = [replace(e, batches=list(dealt(sift, e.batches, "Sifting"))) for e in lessons]
        while len(lessons) < len(trials):
            lessons.append(next_lesson(sift))
        ranker = workshop.stage("ranker", Ranker, lambda: fit(shape))

        asked = _examples(lessons, lambda examples: reported[examples.rows[:, 0]])
        hidden = np.concatenate([lesson.hidden for lesson in lessons])
        scores = expit(ranker.logits(asked).astype(float))
        hits, hidden = asked.labels == HIDDEN, hidden[reported[hidden[:, 1]]]
        answers = Answers(asked.questions, asked.rows[:, 1], scores, hits, hidden)
        return cls(sieve, ranker, kept), answers

    def logits(self, evidence: Evidence) -> Array:
        """A candidate that the sieve stops keeps the sieve's verdict."""
        best, passes, logits = _sift(self.sieve, evidence.examples(), self.kept)
        logits[passes] = self.ranker.logits(best)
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
    heads = len(graph.heads)
    share = max(REPORTED_SHARE, min(FEWEST_REPORTED, heads / 4) / heads)
    mask: Array = np.random.default_rng([seed, 1]).random(len(graph.entities)) < share
    return mask


def _sieve_for(ranker: Shape) -> Shape:
    rounds = min(SIEVE_ROUNDS, ranker.most_rounds // 2)
    return Shape(
        pooled=0, most_rounds=rounds, width=SIEVE_WIDTH, networks=1, whitens=ranker.whitens
    )


def _examples(lessons: list[Lesson], which: Callable[[Examples], Array]) -> Examples:
    return Examples.joined([b.take(which(b)) for lesson in lessons for b in lesson.batches])


def _sift(sieve: Ranker, examples: Examples, kept: int) -> tuple[Examples, Array, Array]:
    """Those that pass, with the sieve's logit as a feature; a mask of them; all the logits."""
    logits = sieve.logits(examples)
    merit = np.where(examples.labels == REJECTED, np.float32(np.inf), logits)
    passes = best_of_runs(np.append(run_starts(examples.questions), len(merit)), merit, kept)
    passed = examples.take(passes)
    features = np.column_stack([passed.features, logits[passes].astype(np.float16)])
    return replace(passed, features=features), passes, logits
