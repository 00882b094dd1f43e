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


EFFORTS = {
    "quick": Effort({RULES: 100, NEIGHBOURS: 60}, 70, 5000, 1200, 2, 4, 600),
    "normal": Effort(
        {RULES: 250, NEIGHBOURS: 250, PEERS: 60, FACETS: 40, NEARNESS: 0}, 100, 20_000, 9000, 10, 10, 1200
    ),
    "thorough": Effort(
        {RULES: 400, NEIGHBOURS: 400, PEERS: 150, FACETS: 80, NEARNESS: 0}, 150, 80_000, 27_000, 40, 10, 4000
    ),
}
