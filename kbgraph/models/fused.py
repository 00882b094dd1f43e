"""The default model: a learned ranker over all the evidence, for (head, ?, ?)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Self

import numpy as np

from kbgraph.arrays import Array, batches, distinct
from kbgraph.errors import TooFewFacts
from kbgraph.evaluation import splits
from kbgraph.evidence import patterns
from kbgraph.evidence.counts import Counts
from kbgraph.evidence.facets import Facets, FacetsOn
from kbgraph.evidence.nearness import Nearness
from kbgraph.evidence.patterns import Patterns, learn_rules
from kbgraph.evidence.rules import Rules
from kbgraph.models.effort import EFFORTS, FACETS, NEARNESS
from kbgraph.models.fusion import Fusion
from kbgraph.models.lessons import Evidence, Gather, Trial
from kbgraph.models.network import Shape
from kbgraph.models.ranked import Ranked
from kbgraph.models.settings import Settings
from kbgraph.models.workshop import Workshop
from kbgraph.snapshot import Snapshot

HEADS_A_TRIAL = 3000
HEAD_SHARE = 0.3  # the most that lose facts at once, so that the evidence stays much as it was
COMPLETE_SHARE = 0.6  # of the heads: those that seem to lack least
OTHER_SHARE = 0.1  # of the rest, which lose facts too, so that no kind of entity goes unseen
MOST_TRIALS = 12
FEWEST_HIDDEN = 10


@dataclass(frozen=True)
class Fused(Ranked):
    heads_a_batch: ClassVar[int] = 250
    goes_by: ClassVar[str] = "what is usual for the relation"

    candidates: dict[str, int]  # see Effort
    facets: Facets | None

    @classmethod
    def train(cls, graph: Snapshot, settings: Settings, workshop: Workshop) -> Self:
        seed, effort = settings.seed, EFFORTS[settings.effort]
        facets = None
        if FACETS in effort.candidates:
            learn_facets = partial(Facets.train, graph, seed, workshop.device)
            facets = workshop.stage("facets", Facets, learn_facets)
        hidings = _hidings(graph, facets, effort.questions, seed)

        def trial(heads: Array, mask: Array, singly: Array) -> Trial:
            rest = graph.where(~mask)
            rules = learn_rules(rest, seed, effort.rule_heads)
            gather = _gatherer(rest, effort.candidates, facets, rules)
            asked = batches(heads, cls.heads_a_batch)
            return Trial(gather, asked, graph.rows[mask], graph.rejected, singly)

        trials: list[Callable[[], Trial]] = [partial(trial, *hiding) for hiding in hidings]
        shape = Shape(pooled=32, most_rounds=effort.rounds, doubts_labels=True, whitens=True)
        fusion, answers = Fusion.learn(graph, trials, shape, effort.kept, seed, workshop)
        rules = learn_rules(graph, seed, effort.rule_heads)
        return cls(rules, fusion, None, effort.candidates, facets).reporting(answers, graph, seed)

    def gatherer(self, graph: Snapshot) -> Gather:
        return _gatherer(graph, self.candidates, self.facets, self.rules)


def _hidings(
    graph: Snapshot, facets: Facets | None, questions: int, seed: int
) -> list[tuple[Array, Array, Array]]:
    """For each trial: the heads, a mask of the facts they lose, and which lose them singly."""
    random = np.random.default_rng(seed)
    heads = splits.shuffled_heads(graph, random)
    if len(heads) < FEWEST_HIDDEN:  # a tree, say: then heads must be able to lose their only fact
        heads = random.permutation(graph.heads)
    size = min(HEADS_A_TRIAL, questions, int(HEAD_SHARE * len(heads)) + 1)
    if facets:
        heads = heads[: 2 * questions]  # enough to choose from
        heads = _seemingly_complete(heads, FacetsOn(graph, facets).lacking(heads), random)
    judged = np.unique(graph.rejected[:, 0])
    hidings = []
    for number in range(min(MOST_TRIALS, -(-questions // size))):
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


def _seemingly_complete(heads: Array, lacking: Array, random: np.random.Generator) -> Array:
    """What a head lacked all along is labelled a miss, and would teach the ranker to doubt it."""
    fullest = lacking <= np.quantile(lacking, COMPLETE_SHARE)
    return heads.compress(fullest | (random.random(len(heads)) < OTHER_SHARE))


def _gatherer(
    graph: Snapshot, candidates: dict[str, int], facets: Facets | None, rules: Rules
) -> Gather:
    found = Patterns.of(graph)
    judge = FacetsOn(graph, facets) if facets else None
    describers = {"counts": Counts(graph).features}
    if judge:
        describers[FACETS] = judge.features
    if NEARNESS in candidates:
        describers[NEARNESS] = Nearness(found.adjacency).features

    def gather(heads: Array, asked: Array | None, also: Array) -> Evidence:
        tallies = found.tallies(graph, rules, heads, candidates)
        parts = [tally.propose(heads, candidates[kind]) for kind, tally in tallies.items()]
        if judge:
            # Relations that are asked for get candidates of their own.
            among = [None] if asked is None or asked.all() else [None, asked]
            parts += [judge.propose(heads, candidates[FACETS], each) for each in among]
        rows = distinct(np.concatenate(parts))
        rows = distinct(np.concatenate([rows[graph.is_new(rows)], also]))
        described = {kind: describe(rows) for kind, describe in describers.items()}
        tallied, witnesses = patterns.measured(tallies, heads, rows)
        return Evidence(rows, tallied | described, witnesses)

    return gather
