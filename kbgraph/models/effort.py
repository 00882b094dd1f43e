"""How much evidence the fused models gather, and how much they learn from."""

from typing import NamedTuple

from kbgraph.evidence.patterns import NEIGHBOURS, PEERS, RULES

FACETS, NEARNESS = "relation facets", "nearness"


class Effort(NamedTuple):
    candidates: dict[str, int]  # a head, from each kind of evidence that is used at all
    kept: int  # of those, by the sieve
    rule_heads: int  # that path rules are learned from
    questions: int  # heads that lose facts, for the networks to learn from
    rounds: int  # the most that the ranker learns for
    folds: int  # of a specialist's relation, that are hidden
    facts_a_fold: int
    specialist_rounds: int  # fewer, or it learns by heart that the truly missing pairs are misses


EFFORTS = {
    "quick": Effort(
        {RULES: 100, NEIGHBOURS: 60},
        kept=70,
        rule_heads=5000,
        questions=1200,
        rounds=2,
        folds=4,
        facts_a_fold=600,
        specialist_rounds=2,
    ),
    "normal": Effort(
        {RULES: 650, NEIGHBOURS: 200, PEERS: 30, FACETS: 30, NEARNESS: 0},
        kept=140,
        rule_heads=20_000,
        questions=12_000,
        rounds=24,
        folds=10,
        facts_a_fold=1200,
        specialist_rounds=10,
    ),
    "thorough": Effort(
        {RULES: 900, NEIGHBOURS: 400, PEERS: 150, FACETS: 80, NEARNESS: 0},
        kept=170,
        rule_heads=80_000,
        questions=27_000,
        rounds=50,
        folds=10,
        facts_a_fold=4000,
        specialist_rounds=15,
    ),
}
