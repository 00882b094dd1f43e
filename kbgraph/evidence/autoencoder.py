"""FFD's entity-relation component: from the relations an entity has, those it should have."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import embedding_bag, logsigmoid, softplus

from kbgraph.arrays import Array
from kbgraph.evidence.descent import Weights, apply, descend, layers
from kbgraph.evidence.hardware import tensor
from kbgraph.evidence.plateau import Plateau
from kbgraph.progress import track

HIDDEN = 200
LEARNING_RATE = 0.01
BATCH = 256
BATCHES_A_ROUND = 100
HELD_OUT = 1024


@dataclass(frozen=True)
class Autoencoder:
    weights: Weights

    @classmethod
    def start(cls, profile: sparse.csr_array, seed: int, device: torch.device) -> Self:
        relations = profile.shape[1]
        weights = layers(seed, device, encode=(relations, HIDDEN), decode=(HIDDEN, relations))
        weights["encode"] = weights["encode"].T.contiguous()  # a row a relation, to be summed
        share = (profile.count_nonzero(axis=0) + 0.5) / (profile.shape[0] + 1)
        weights["decode_bias"] = tensor(share, device).logit()
        return cls(weights)

    @property
    def device(self) -> torch.device:
        return self.weights["encode"].device

    def fit(self, profile: sparse.csr_array, seed: int, most_rounds: int = 30) -> Self:
        """Learn to restore each entity's relations from a random share of them."""
        random = np.random.default_rng(seed)
        entities = random.permutation(np.flatnonzero(np.diff(profile.indptr)))
        held, rest = np.split(entities, [min(HELD_OUT, len(entities) // 10)])
        whole = profile[np.resize(held if len(held) else rest, 2 * HELD_OUT)]
        corrupted = _corrupt(whole, random)

        def losses() -> Iterator[Tensor]:
            for _ in range(BATCHES_A_ROUND):
                batch = profile[random.choice(rest, BATCH)]
                errors = self._errors(_corrupt(batch, random), batch)
                # It has the gradient of softplus, whose value would take most of the step.
                yield (errors * errors.detach().sigmoid()).sum() / BATCH

        descent = descend(
            self.weights,
            losses,
            lambda: softplus(self._errors(corrupted, whole)).sum().item(),
            rate=LEARNING_RATE,
            plateau=Plateau(gain=0.01, patience=2),
        )
        list(track(islice(descent, most_rounds), "Auto-encoder", most_rounds))
        return self

    def encode(self, profile: sparse.csr_array) -> Tensor:
        """[entities, HIDDEN]: equation 5."""
        table = self.weights["encode"]
        relations, starts = (
            tensor(a, table.device) for a in (profile.indices, profile.indptr[:-1])
        )
        return (
            embedding_bag(relations, table, starts, mode="sum") + self.weights["encode_bias"]
        ).tanh()

    def decode(self, code: Tensor) -> Tensor:
        """[entities, relations]: equation 6, before the sigmoid."""
        return apply(self.weights, "decode", code)

    def logits(self, profile: sparse.csr_array) -> Tensor:
        return self.decode(self.encode(profile))

    def likeliest(
        self, profile: sparse.csr_array, count: int, among: Array | None = None
    ) -> tuple[Array, Array]:
        """[entities, count] twice: the likeliest relations, and their log-probabilities."""
        columns = np.arange(profile.shape[1]) if among is None else np.flatnonzero(among)
        best = [
            self.logits(profile[start : start + 4096])[:, columns].topk(min(count, len(columns)))
            for start in range(0, max(profile.shape[0], 1), 4096)
        ]
        places = torch.cat([top.indices for top in best]).cpu().numpy()
        return columns[places], logsigmoid(torch.cat([top.values for top in best])).cpu().numpy()

    def _errors(self, corrupted: sparse.csr_array, whole: sparse.csr_array) -> Tensor:
        """[entities, relations]: the log-odds against the truth. Their softplus is equation 7."""
        signs = torch.ones(whole.shape, device=self.device)
        signs[whole.nonzero()] = -1
        return self.logits(corrupted).float() * signs


def _corrupt(profile: sparse.csr_array, random: np.random.Generator) -> sparse.csr_array:
    """Keep a uniformly random share of each entity's relations, and at least one."""
    sizes = np.diff(profile.indptr)
    keep = random.random(profile.nnz) < np.repeat(random.random(len(sizes)), sizes)
    keep[profile.indptr[:-1] + random.integers(sizes)] = True
    corrupted = sparse.csr_array((keep, profile.indices, profile.indptr), profile.shape, copy=True)
    corrupted.eliminate_zeros()
    return corrupted
