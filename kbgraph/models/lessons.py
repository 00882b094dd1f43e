"""From facts hidden on purpose to labelled examples."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import torch

from kbgraph.arrays import Array
from kbgraph.evidence.patterns import Features, Witnesses
from kbgraph.models.network import HIDDEN, MOOT, REJECTED
from kbgraph.models.ranker import Examples
from kbgraph.parallel import dealt
from kbgraph.snapshot import Snapshot, no_rows


class Evidence(NamedTuple):
    rows: Array  # sorted
    features: Features
    witnesses: Witnesses

    def examples(self) -> Examples:
        # PyTorch halves floats many times faster than NumPy.
        features = torch.cat([torch.from_numpy(f).half() for f in self.features.values()], 1)
        blank = np.zeros((2, len(self.rows)), np.int8)
        return Examples(self.rows[:, 0].astype(np.int64), self.rows, features.numpy(), *blank)


# For sorted heads, a mask of the relations asked about, if not all, and further rows to describe.
Gather = Callable[[Array, Array | None, Array], Evidence]


class Trial(NamedTuple):
    """Some heads to ask about while some of their facts are hidden."""

    gather: Gather  # on the graph without those facts
    batches: list[Array]  # of heads
    hidden: Array  # rows
    rejected: Array
    second_way: Array  # facts are hidden in one of two ways, and these heads lost theirs the second
    moot: Array = no_rows()  # rows that could not have been hidden, whether true or not


@dataclass(frozen=True)
class Lesson:
    batches: list[Examples]
    hidden: Array  # [hidden facts, 4]: the question, and the row

    @classmethod
    def of(
        cls, graph: Snapshot, trial: Trial, number: int, sift: Callable[[Examples], Examples]
    ) -> Self:
        """A question is one head in one trial, and is numbered so."""
        offset = number * len(graph.entities)
        marked = {MOOT: trial.moot, HIDDEN: trial.hidden, REJECTED: trial.rejected}
        facts = {label: replace(graph, rows=rows) for label, rows in marked.items()}

        def labelled(heads: Array) -> Examples:
            judged = trial.rejected[np.isin(trial.rejected[:, 0], heads)]
            examples = trial.gather(heads, None, judged).examples()
            for label, those in facts.items():
                examples.labels[those.holds(examples.rows)] = label
            examples.ways[np.isin(examples.rows[:, 0], trial.second_way)] = 1
            return sift(replace(examples, questions=examples.questions + offset))

        batches = list(dealt(labelled, trial.batches, f"Hiding facts, trial {number + 1}"))
        return cls(batches, np.column_stack([trial.hidden[:, 0] + np.int64(offset), trial.hidden]))

    @property
    def hits(self) -> int:
        return sum(int((batch.labels == HIDDEN).sum()) for batch in self.batches)
