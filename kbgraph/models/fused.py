"""The default model: a learned ranker over all the evidence, for (head, ?, ?)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Self

import numpy as np
from scipy.special import expit

from kbgraph.arrays import Array, distinct, position_of
from kbgraph.errors import TooFewFacts
from kbgraph.evaluation import splits
from kbgraph.evaluation.report import Report
from kbgraph.evidence import patterns
from kbgraph.evidence.counts import Counts
from kbgraph.evidence.facets import Facets, UsualTails
from kbgraph.evidence.patterns import Patterns, learn_rules
from kbgraph.evidence.rules import Rules
from kbgraph.models.base import Model, Proposer, Question, Scored
from kbgraph.models.fusion import CONTRIBUTIONS, Evidence, Fusion, Trial, reported_heads
from kbgraph.models.network import Shape
from kbgraph.models.settings import Settings
from kbgraph.models.workshop import Workshop
from kbgraph.snapshot import Snapshot, no_rows

FACETS = "relation facets"
CANDIDATES = {
    patterns.RULES: 250,
    patterns.NEIGHBOURS: 250,
    patterns.PEERS: 60,
    FACETS: 40,
}  # a head
KEPT = 100
RANKER = Shape(width=96, pooled=32, most_rounds=10, doubts_labels=True)
HEADS_A_TRIAL = 3000
HEAD_SHARE = 0.3  # the most that lose facts at once, so that the evidence stays much as it was
QUESTIONS = 9000
MOST_TRIALS = 12
FEWEST_HIDDEN = 10


@dataclass(frozen=True)
class Fused(Model):
    calibrated: ClassVar[bool] = True
    heads_a_batch: ClassVar[int] = 1000
    goes_by: ClassVar[str] = "what is usual for the relation"
    parts_are: ClassVar[str] = CONTRIBUTIONS

    facets: Facets
    rules: Rules
    fusion: Fusion
    report: Report | None

    @classmethod
    def train(cls, graph: Snapshot, settings: Settings, workshop: Workshop) -> Self:
        seed = settings.seed
        hidings = _hidings(graph, seed)
        facets = workshop.stage(
            "facets", Facets, lambda: Facets.train(graph, seed, workshop.device)
        )

        def trial(heads: Array, mask: Array, singly: Array) -> Trial:
            rest = graph.where(~mask)
            rejected = graph.rejected[np.isin(graph.rejected[:, 0], heads)]
            gather = _gatherer(rest, facets, learn_rules(rest, seed))
            return Trial(gather(heads, None, rejected), graph.rows[mask], singly)

        trials: list[Callable[[], Trial]] = [partial(trial, *hiding) for hiding in hidings]
        fusion, answers = Fusion.learn(graph, trials, RANKER, KEPT, seed, workshop)
        model = cls(facets, learn_rules(graph, seed), fusion, None)
        return replace(
            model,
            report=Report.of(
                answers, model.offers(graph, reported_heads(graph, seed)), graph.relations
            ),
        )

    def proposer(self, graph: Snapshot) -> Proposer:
        gather = _gatherer(graph, self.facets, self.rules)

        def propose(question: Question) -> Scored:
            evidence = gather(question.heads, question.asked, no_rows())
            return Scored(evidence.rows, expit(self.fusion.logits(evidence)))

        return propose

    def score(self, graph: Snapshot, row: Array) -> tuple[float, dict[str, float]]:
        evidence = _gatherer(graph, self.facets, self.rules)(row[:1], None, row[None])
        at = position_of(row, evidence.rows)
        return expit(self.fusion.logits(evidence)[at]), self.fusion.contributions(evidence, at)

    def path_rules(self, graph: Snapshot, seed: int) -> Rules:
        return self.rules


def _hidings(graph: Snapshot, seed: int) -> list[tuple[Array, Array, Array]]:
    """For each trial: the heads, a mask of the facts they lose, and which lose them singly."""
    random = np.random.default_rng(seed)
    heads = splits.shuffled_heads(graph, random)
    if len(heads) < FEWEST_HIDDEN:  # a tree, say: then heads must be able to lose their only fact
        heads = random.permutation(np.unique(graph.rows[:, 0]))
    size = min(HEADS_A_TRIAL, int(HEAD_SHARE * len(heads)) + 1)
    judged = np.unique(graph.rejected[:, 0])
    hidings = []
    for number in range(min(MOST_TRIALS, -(-QUESTIONS // size))):
        chosen = random.permutation(np.roll(heads, -number * size)[:size])
        mask = splits.findable(graph, splits.both_kinds(graph, chosen, random))
        if not mask.any():
            mask = splits.findable(graph, splits.one_fact_each(graph, chosen, random))
        asked = np.union1d(graph.rows[mask, 0], random.permutation(judged)[:size])
        hidings.append((asked, mask, chosen[1::2]))
    if sum(mask.sum() for _, mask, _ in hidings) < FEWEST_HIDDEN:
        raise TooFewFacts(
            "This graph is too small or sparse to learn from: hardly a fact can be hidden without"
            " losing its entity. Load more facts."
        )
    return hidings


def _gatherer(
    graph: Snapshot, facets: Facets, rules: Rules
) -> Callable[[Array, Array | None, Array], Evidence]:
    counts, found, usual = Counts(graph), Patterns.of(graph), UsualTails.of(graph)
    everything = np.ones(len(graph.relations), bool)

    def gather(heads: Array, asked: Array | None, also: Array) -> Evidence:
        """For the heads' candidates and the rows `also`. Relations that are asked for get more."""
        tallies = found.tallies(graph, rules, heads)
        tallies = {kind: tally for kind, tally in tallies.items() if kind in CANDIDATES}
        parts = [tally.propose(heads, CANDIDATES[kind]) for kind, tally in tallies.items()]
        if FACETS in CANDIDATES:
            among = [everything] if asked is None or asked.all() else [everything, asked]
            parts += [
                facets.propose(graph, usual, heads, CANDIDATES[FACETS], each) for each in among
            ]
        rows = distinct(np.concatenate(parts))
        rows = distinct(np.concatenate([rows[graph.is_new(rows)], also]))
        features = patterns.measured(tallies, heads, rows) | {"counts": counts.features(rows)}
        if FACETS in CANDIDATES:
            features[FACETS] = facets.features(graph, rows)
        return Evidence(rows, features)

    return gather
