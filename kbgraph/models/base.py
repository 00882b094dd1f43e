"""The one interface through which every model is trained and asked."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, Self

import numpy as np

from kbgraph.arrays import Array, batches, best_of_each
from kbgraph.evaluation.measures import TOP
from kbgraph.evidence.patterns import Witnesses, learn_rules
from kbgraph.evidence.rules import Rules
from kbgraph.models.settings import Settings
from kbgraph.models.workshop import Workshop
from kbgraph.parallel import dealt
from kbgraph.snapshot import Snapshot, no_rows


class Question(NamedTuple):
    heads: Array  # sorted
    asked: Array  # a mask of the relations
    top: int  # how many facts a head are wanted


@dataclass(frozen=True)
class Scored:
    rows: Array  # [facts, 3]
    scores: Array  # [facts], from 0 to 1
    witnesses: Witnesses = field(default_factory=dict)  # those that scoring came by anyway

    @classmethod
    def joined(cls, parts: Iterable["Scored"]) -> "Scored":
        every = [cls(no_rows(), np.empty(0)), *parts]
        return cls(np.vstack([p.rows for p in every]), np.hstack([p.scores for p in every]))

    def take(self, which: Array) -> "Scored":
        witnesses = {kind: each[which] for kind, each in self.witnesses.items()}
        return Scored(self.rows[which], self.scores[which], witnesses)


# It gives distinct candidates, and may give more than were asked for.
Proposer = Callable[[Question], Scored]


class Model(ABC):
    """A dataclass of arrays, tensors and plain values, which is what lets `saving` store it.

    The graph that it is asked about has the numbering of the one it learned from, with any
    entities loaded since at the end.
    """

    calibrated: ClassVar[bool] = False  # its scores are probabilities, and it has a `report`
    heads_a_batch: ClassVar[int] = 500
    goes_by: ClassVar[str] = "the model's other evidence"  # where no pattern supports a fact
    parts_are: ClassVar[str] = "terms of the score"  # what `score` gives beside it

    @classmethod
    @abstractmethod
    def train(cls, graph: Snapshot, settings: Settings, workshop: Workshop) -> Self: ...

    @abstractmethod
    def proposer(self, graph: Snapshot) -> Proposer:
        """Do the work that all heads share."""

    @abstractmethod
    def score(self, graph: Snapshot, row: Array) -> tuple[float, dict[str, float]]:
        """Of any one fact that the graph lacks, with what each kind of evidence contributed."""

    def summary(self, graph: Snapshot) -> list[str]:
        """What was learned, in lines for a person to read."""
        return []

    def path_rules(self, graph: Snapshot, seed: int) -> Rules:
        """Saved beside the model, for explanations to cite."""
        return learn_rules(graph, seed)

    def answerer(
        self, graph: Snapshot, asked: Array, top: int, floor: float = 0
    ) -> Callable[[Array], Scored]:
        """For one of `batches`, the best new facts of each head, best first."""
        propose = self.proposer(graph)

        def answer(heads: Array) -> Scored:
            found = propose(Question(heads, asked, top))
            found = found.take(found.scores >= floor)
            found = found.take(asked[found.rows[:, 1]] & graph.is_new(found.rows))
            return found.take(best_of_each(found.rows[:, 0], found.scores, top))

        return answer

    def batches(self, heads: Array) -> list[Array]:
        return batches(np.unique(heads), self.heads_a_batch)

    def best(self, graph: Snapshot, heads: Array) -> Scored:
        """What the measures are taken on."""
        answer = self.answerer(graph, np.ones(len(graph.relations), bool), TOP)
        return Scored.joined(dealt(answer, self.batches(heads), "Discovering"))
