"""The one interface through which every model is trained and asked."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import ClassVar, NamedTuple, Self

import numpy as np
import torch

from kbgraph.arrays import Array, best_of_each
from kbgraph.models.settings import Settings
from kbgraph.progress import bar
from kbgraph.snapshot import Snapshot


class Scored(NamedTuple):
    rows: Array  # [facts, 3]
    scores: Array  # [facts], from 0 to 1

    def take(self, which: Array) -> "Scored":
        return Scored(self.rows[which], self.scores[which])


# From sorted heads, and a mask of the relations asked about, to distinct scored candidates.
Proposer = Callable[[Array, Array], Scored]


class Model(ABC):
    """A dataclass of arrays, tensors and plain values, which is what lets `saving` store it.

    The graph that it is asked about has the numbering of the one it learned from, with any
    entities loaded since at the end.
    """

    calibrated: ClassVar[bool] = False  # whether its scores are probabilities
    heads_a_batch: ClassVar[int] = 2000

    @classmethod
    @abstractmethod
    def train(cls, graph: Snapshot, settings: Settings, device: torch.device) -> Self: ...

    @abstractmethod
    def proposer(self, graph: Snapshot) -> Proposer:
        """Do the work that all heads share."""

    def summary(self, graph: Snapshot) -> list[str]:
        """What was learned, in lines for a person to read."""
        return []

    def discover(
        self, graph: Snapshot, heads: Array, asked: Array, top: int
    ) -> Iterator[tuple[Array, Scored]]:
        """Batch by batch, the heads and the best new facts of each, best first."""
        propose = self.proposer(graph)
        heads = np.unique(heads)
        with bar("Discovering", len(heads)) as advance:
            for start in range(0, len(heads), self.heads_a_batch):
                batch = heads[start : start + self.heads_a_batch]
                found = propose(batch, asked)
                found = found.take(asked[found.rows[:, 1]] & graph.is_new(found.rows))
                yield batch, found.take(best_of_each(found.rows[:, 0], found.scores, top))
                advance(len(batch))
