"""DistMult, ComplEx and ANALOGY: a fact's score is `queries(head, step) @ entities[tail]`.

A step is a relation, or `relation + relations` for its reverse. The three models differ only in
how many coordinates are real scalars; the rest pair up as complex numbers. That is ANALOGY's
almost-diagonal matrix (Liu et al. 2017), with DistMult and ComplEx as its two ends.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from kbgraph.arrays import Array
from kbgraph.evidence.hardware import fast_dtype, scores_at_once, tensor
from kbgraph.triples import Triples

SCALAR_SHARE = {"analogy": 0.5, "complex": 0.0, "distmult": 1.0}


@dataclass(frozen=True)
class Embeddings:
    entities: Tensor  # [entities, width]
    steps: Tensor  # [2 * relations, width]
    scalars: int

    @property
    def device(self) -> torch.device:
        return self.entities.device

    @property
    def fast_tails(self) -> Tensor:
        """[width, entities], in the precision that this device multiplies fastest."""
        return self.entities.to(fast_dtype(self.device)).T

    def queries(self, heads: Tensor, steps: Tensor) -> Tensor:
        """[queries, width]"""
        return compose(self.entities[heads], self.steps[steps], self.scalars)

    def scores(self, rows: Tensor) -> Tensor:
        return torch.cat(
            [
                torch.linalg.vecdot(self.queries(heads, steps), self.entities[tails])
                for heads, steps, tails in (chunk.T for chunk in rows.split(4096))
            ]
        )

    def log_normalisers(self, heads: Tensor, steps: Tensor) -> Tensor:
        """The logarithm of the denominator in FFD's equation 9, a sum over every entity."""
        tails = self.fast_tails
        size = self._queries_at_once
        sums = torch.empty(len(heads), device=self.device)
        for start in range(0, len(heads), size):
            chunk = slice(start, start + size)
            queries = self.queries(heads[chunk], steps[chunk]).to(tails.dtype)
            sums[chunk] = logsumexp((queries @ tails).float())
        return sums

    def log_probabilities(self, rows: Tensor) -> Tensor:
        """log p(tail | head, step) for each row."""
        return (self.scores(rows) - self.log_normalisers(rows[:, 0], rows[:, 1])).clamp(max=0)

    def mean_reciprocal_rank(self, graph: Triples, rows: Array) -> float:
        """Of each row's tail, among those that make no other fact of the graph."""
        tails = self.fast_tails
        total = 0.0
        for chunk in np.array_split(rows, len(rows) // self._queries_at_once + 1):
            head, relation, tail = tensor(chunk.T, self.device)
            scores = self.queries(head, relation).to(tails.dtype) @ tails
            own = scores.gather(1, tail[:, None])
            scores[graph.tails_of(chunk[:, :2])] = -torch.inf
            total += (1 / (1 + (scores >= own).sum(1))).sum().item()
        return total / len(rows)

    @property
    def _queries_at_once(self) -> int:
        return max(64, scores_at_once(self.device) // len(self.entities))


def logsumexp(scores: Tensor) -> Tensor:
    """Along rows, through the fused log-softmax, which is faster than PyTorch's own."""
    return scores[:, 0] - scores.log_softmax(1)[:, 0]


def compose(heads: Tensor, steps: Tensor, scalars: int) -> Tensor:
    def pairs(part: Tensor) -> Tensor:
        return torch.view_as_complex(part.unflatten(1, (-1, 2)))

    if scalars == heads.shape[1]:
        return heads * steps
    sizes = [scalars, heads.shape[1] - scalars]
    (head_scalars, head_pairs), (step_scalars, step_pairs) = (
        heads.split(sizes, 1),
        steps.split(sizes, 1),
    )
    rotated = torch.view_as_real(pairs(head_pairs) * pairs(step_pairs)).flatten(1)
    # A complex product has twice the variance. Unless the scalars match it, they wither away.
    return torch.cat([head_scalars * step_scalars * 2**0.5, rotated], 1)
