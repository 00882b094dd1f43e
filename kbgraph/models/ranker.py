"""Fitting the ranking network to examples, and asking it."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from kbgraph import team
from kbgraph.arrays import Array, run_starts, spans
from kbgraph.evidence.descent import Weights, descend
from kbgraph.evidence.hardware import tensor
from kbgraph.models import network
from kbgraph.models.network import HIDDEN, Batch, Shape

ROWS_A_BATCH = 4096
BATCHES_A_ROUND = 100
LEARNING_RATE = 0.005
DECAY = 0.05


@dataclass(frozen=True)
class Examples:
    """Candidates, grouped by question: one head with one set of facts hidden."""

    questions: Array
    rows: Array  # [candidates, 3]
    features: Array  # [candidates, features]
    labels: Array  # HIDDEN, REJECTED or 0
    ways: Array  # 0 or 1: the way in which the question's facts were hidden

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    def take(self, which: Array | slice) -> "Examples":
        return Examples(*(getattr(self, f.name)[which] for f in fields(self)))


@dataclass(frozen=True)
class Ranker:
    shape: Shape
    means: Array
    scales: Array
    weights: Weights

    @classmethod
    def fit(
        cls, examples: Examples, shape: Shape, relations: int, seed: int, device: torch.device
    ) -> Self:
        sample = examples.features[:: len(examples.rows) // 100_000 + 1].astype(np.float32)
        share = ((examples.labels == HIDDEN).sum() + 1) / (2 * len(examples.rows) + 2)
        weights = network.start(shape, sample.shape[1], relations, share, seed, device)
        # A feature that never varied is ignored, since nothing was learned of it.
        spread = sample.std(axis=0)
        ranker = cls(shape, sample.mean(axis=0), (spread > 1e-3) / spread.clip(min=0.05), weights)
        ranker._descend(examples, np.random.default_rng(seed))
        return ranker

    def logits(self, examples: Examples) -> Array:
        starts = run_starts(examples.questions)
        cuts = starts[run_starts(starts // ROWS_A_BATCH)]
        parts = [
            network.logits(self.weights, self._batch(examples.take(slice(start, stop))))
            for start, stop in pairwise([*cuts, len(examples.rows)])
        ]
        return torch.cat(parts).cpu().numpy() if parts else np.zeros(0, np.float32)

    def _descend(self, examples: Examples, random: np.random.Generator) -> None:
        starts = run_starts(examples.questions)
        sizes = np.diff(starts, append=len(examples.rows))
        # A head's questions stay together, so that the held-out batches hold other heads.
        heads = examples.rows[starts, 0]
        order = np.argsort(random.permutation(heads.max() + 1)[heads], kind="stable")
        cut = max(1, min(len(order) // 10, 1000))
        count = max(10, len(examples.rows) // ROWS_A_BATCH)

        def own_share(questions: Array) -> Batch:
            own = team.share(np.resize(questions, max(len(questions), team.size())))
            return self._batch(examples.take(spans(starts[own], sizes[own])))

        held, rest = (
            [
                own_share(batch)
                for batch in np.array_split(
                    random.permutation(part), count * len(part) // len(order) + 1
                )
                if len(batch)
            ]
            for part in (order[:cut], order[cut:])
        )
        rest = rest or held

        def shuffled() -> Iterator[Batch]:
            while True:
                yield from (rest[i] for i in random.permutation(len(rest)))

        def surprise(batch: Batch) -> Tensor:
            return network.surprise(self.shape, self.weights, batch) / ROWS_A_BATCH

        batches = shuffled()
        descend(
            self.weights,
            lambda: (surprise(next(batches)) for _ in range(min(BATCHES_A_ROUND, 3 * len(rest)))),
            lambda: sum(surprise(batch).item() for batch in held),
            rate=LEARNING_RATE,
            decay=DECAY,
            gain=0.001,
            most_rounds=self.shape.most_rounds,
            description="Ranker",
            together=True,
        )

    def _batch(self, examples: Examples) -> Batch:
        device = self.weights["read"].device
        question, (_, relation, tail) = examples.questions.astype(np.int64) << 32, examples.rows.T
        keys = [question | relation, question | tail] if self.shape.pooled else []
        groups = [pd.factorize(key)[0] for key in [*keys, question]]
        features = torch.from_numpy(examples.features).to(device).float()
        scaled = features.sub_(tensor(self.means, device)).mul_(tensor(self.scales, device))
        return Batch(
            features=scaled.clamp_(-20, 20).half(),
            relations=tensor(relation, device),
            groups=[tensor(group, device) for group in groups],
            labels=tensor(examples.labels, device),
            ways=tensor(examples.ways, device),
        )
