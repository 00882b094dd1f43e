"""How a model did on facts that were hidden from it: the report that ends `train`."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from kbgraph.arrays import Array, best_of_each, distinct
from kbgraph.evaluation.measures import TOP, Outcomes, discovery_measures

THRESHOLDS = (0.2, 0.5, 0.8)
FEWEST_FACTS = 5  # hidden, for a report to mean anything
RELATIONS_SHOWN = 3


class Answers(NamedTuple):
    """One item a candidate, but for `hidden`."""

    questions: Array
    relations: Array
    scores: Array
    hits: Array
    hidden: Array  # [hidden facts, 4]: the question, and the row


class Offers(NamedTuple):
    """What heads with nothing hidden are offered."""

    heads: int
    scores: Array


@dataclass(frozen=True)
class Report:
    heads: int
    facts: int  # distinct ones. On a small graph each is hidden several times
    hidden: int
    recall: float
    ap: float
    scores: Array  # of the best 50 a head, best first
    hits: Array
    offered: list[float]  # for each threshold, to the average head with nothing hidden
    relations: pd.Index  # those with a hidden fact
    hidden_by_relation: Array
    ap_by_relation: Array

    @classmethod
    def of(cls, answers: Answers, quiet: Offers, names: pd.Index) -> "Report | None":
        if (facts := len(distinct(answers.hidden[:, 1:]))) < FEWEST_FACTS:
            return None
        best = best_of_each(answers.questions, answers.scores, TOP)
        best = best[np.argsort(-answers.scores[best], kind="stable")]
        outcomes = Outcomes(answers.questions[best], answers.scores[best], answers.hits[best])
        heads = len(np.unique(answers.hidden[:, 0]))
        measures = discovery_measures(outcomes, len(answers.hidden), heads)

        relations, hidden = np.unique(answers.hidden[:, 2], return_counts=True)
        by_relation = pd.Series(outcomes.hits).groupby(answers.relations[best])
        precisions = outcomes.hits * by_relation.cumsum() / (by_relation.cumcount() + 1)
        sums = np.bincount(answers.relations[best], precisions, len(names))
        return cls(
            heads=heads,
            facts=facts,
            hidden=len(answers.hidden),
            recall=measures["recall"] or 0.0,
            ap=measures["ap"] or 0.0,
            scores=outcomes.scores.astype(np.float32),
            hits=outcomes.hits,
            offered=[float((quiet.scores >= t).sum() / max(quiet.heads, 1)) for t in THRESHOLDS],
            relations=names[relations],
            hidden_by_relation=hidden,
            ap_by_relation=sums[relations] / hidden,
        )

    def thresholds(self) -> pd.DataFrame:
        hits = [self.hits[self.scores >= threshold] for threshold in THRESHOLDS]
        columns = {
            "score": THRESHOLDS,
            "precision": [h.mean() if len(h) else np.nan for h in hits],
            "recall": [h.sum() / self.hidden for h in hits],
            "offered": [len(h) / self.heads for h in hits],
            "offered_with_nothing_hidden": self.offered,
        }
        return pd.DataFrame(columns)

    def by_relation(self) -> pd.DataFrame:
        """Best first, of the relations with enough hidden facts to tell."""
        columns = {
            "relation": self.relations,
            "hidden": self.hidden_by_relation,
            "ap": self.ap_by_relation,
        }
        frame = pd.DataFrame(columns).query(f"hidden >= {max(FEWEST_FACTS, self.hidden // 400)}")
        return frame.sort_values(["ap", "hidden"], ascending=False, ignore_index=True)

    def lines(self) -> list[str]:
        lines = [
            f"On {self.facts:,} hidden facts of heads that the ranker did not learn from:",
            f"  recall {self.recall:.3f}, AP {self.ap:.3f}, at {TOP} proposals a head",
            "  score   precision  recall  proposals a head  with nothing hidden",
        ]
        for score, precision, recall, offered, quiet in self.thresholds().to_numpy():
            right = "none" if np.isnan(precision) else f"{precision:.0%}"
            lines.append(f"  ≥ {score:.1f}{right:>12}{recall:>8.0%}{offered:>18.2f}{quiet:>21.2f}")
        relations = self.by_relation()
        if count := min(RELATIONS_SHOWN, len(relations) // 2):
            for title, part in {
                "best": relations[:count],
                "worst": relations[::-1][:count],
            }.items():
                lines.append(f"Predicted {title}, by AP:")
                lines += [
                    f"  {ap:.2f}  {name}"
                    for name, ap in zip(part["relation"], part["ap"], strict=True)
                ]
        return lines
