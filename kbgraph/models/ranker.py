"""Fitting the ranking network to examples, and asking it."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from itertools import islice, pairwise, repeat
from typing import Self

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from kbgraph.arrays import Array, run_starts, spans
from kbgraph.evidence.descent import Weights, descend, learned_apart
from kbgraph.evidence.hardware import tensor
from kbgraph.evidence.plateau import Plateau
from kbgraph.models import network
from kbgraph.models.network import HIDDEN, Batch, Shape
from kbgraph.parallel import dealt
from kbgraph.progress import track

ROWS_A_BATCH = 4096
MOST_HELD_OUT = 700  # questions, that say when to stop
FEWEST_STEPS, MOST_STEPS = 25, 100  # a round
PASSES = 10  # over the examples, in all rounds together, where those limits allow
LEARNING_RATE = 0.005
DECAY = 0.2
LEAST_VARIANCE = 0.03  # added to that of each direction, so that whitening blows up no noise


@dataclass(frozen=True)
class Examples:
    """Candidates, grouped by question: one head with one set of facts hidden."""

    questions: Array
    rows: Array  # [candidates, 3]
    features: Array  # [candidates, features]
    labels: Array  # HIDDEN, REJECTED, MOOT or 0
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
    networks: list[Weights]  # learned from different starts. Their log-odds are averaged

    @classmethod
    def fit(
        cls, examples: Examples, shape: Shape, relations: int, seed: int, device: torch.device
    ) -> Self:
        sample = examples.features[:: len(examples.rows) // 100_000 + 1].astype(np.float32)
        share = ((examples.labels == HIDDEN).sum() + 1) / (2 * len(examples.rows) + 2)
        # A feature that never varied is ignored, since nothing was learned of it.
        spread = sample.std(axis=0)
        blank = cls(shape, sample.mean(axis=0), (spread > 1e-3) / spread.clip(min=0.05), [])
        scaled = (sample - blank.means) * blank.scales
        whitener = tensor(_whitener(scaled) if shape.whitens else np.eye(len(spread)), device)

        def whitened(places: Array) -> Batch:
            batch = blank._batch(examples.take(places), device)
            return batch._replace(features=(batch.features.float() @ whitener).half())

        held, rest = (list(map(whitened, part)) for part in _held_and_rest(examples, seed))

        def for_plain_features(weights: Weights) -> Weights:
            weights["read"][:, : len(whitener)] @= whitener
            return weights

        seeds = range(seed, seed + shape.networks)
        networks = [network.start(shape, len(whitener), relations, share, s, device) for s in seeds]
        descents = [
            _descent(shape, w, held, rest or held, s) for w, s in zip(networks, seeds, strict=True)
        ]
        for _ in track(range(shape.most_rounds), "Ranker"):  # in step, so that Ctrl-C acts soon
            if not sum(dealt(lambda descent: next(descent, False), descents, "A round")):
                break
        return replace(
            blank, networks=learned_apart(for_plain_features, networks, device, "Ranker")
        )

    def logits(self, examples: Examples) -> Array:
        device, starts = self.networks[0]["read"].device, run_starts(examples.questions)
        parts = [torch.zeros(0, device=device)]
        for cut in pairwise([*starts[run_starts(starts // ROWS_A_BATCH)], len(examples.rows)]):
            batch = self._batch(examples.take(slice(*cut)), device)
            parts.append(torch.stack([network.logits(w, batch) for w in self.networks]).mean(0))
        return torch.cat(parts).cpu().numpy()

    def _batch(self, examples: Examples, device: torch.device) -> Batch:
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


def _held_and_rest(examples: Examples, seed: int) -> Iterator[list[Array]]:
    """Batches of whole questions, as places. The held-out ones are about other heads."""
    random, starts = np.random.default_rng(seed), run_starts(examples.questions)
    sizes, heads = np.diff(starts, append=len(examples.rows)), examples.rows[starts, 0]
    order = np.argsort(random.permutation(heads.max() + 1)[heads], kind="stable")
    count = max(10, len(examples.rows) // ROWS_A_BATCH)
    for part in np.split(order, [max(1, min(len(order) // 10, MOST_HELD_OUT))]):
        batches = np.array_split(random.permutation(part), count * len(part) // len(order) + 1)
        yield [spans(starts[batch], sizes[batch]) for batch in batches if len(batch)]


def _descent(
    shape: Shape, weights: Weights, held: list[Batch], rest: list[Batch], seed: int
) -> Iterator[bool]:
    random = np.random.default_rng(seed)
    steps = np.clip(PASSES * len(rest) // shape.most_rounds, FEWEST_STEPS, MOST_STEPS)
    shuffled = (rest[i] for size in repeat(len(rest)) for i in random.permutation(size))

    def surprise(batch: Batch) -> Tensor:
        return network.surprise(shape, weights, batch) / ROWS_A_BATCH

    return descend(
        weights,
        lambda: map(surprise, islice(shuffled, steps)),
        lambda: sum(surprise(batch).item() for batch in held),
        rate=LEARNING_RATE,
        decay=DECAY,
        plateau=Plateau(gain=0.0005, patience=4),
    )


def _whitener(scaled: Array) -> Array:
    """A symmetric matrix that decorrelates the features.

    Many are near twins whose small differences are what tells, and descent is slow to find those.
    """
    variances, axes = np.linalg.eigh(scaled.T @ scaled / len(scaled))
    whitener: Array = axes / np.sqrt(variances + LEAST_VARIANCE) @ axes.T
    return whitener
