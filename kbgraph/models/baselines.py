"""The FFD paper's baselines (its section 5.2): matrix factorisation, and embeddings alone."""

import warnings
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import torch
from scipy import sparse

from kbgraph.arrays import Array
from kbgraph.errors import TooFewFacts
from kbgraph.evidence.embeddings import Embeddings
from kbgraph.evidence.hardware import scores_at_once, tensor
from kbgraph.models.base import Model, Proposer, Question, Scored
from kbgraph.models.ffd import trained_embeddings
from kbgraph.models.settings import Settings
from kbgraph.models.workshop import Workshop
from kbgraph.snapshot import Snapshot

RANK = 20
FEWEST_HEADS = 4  # of a relation-tail pair that gets a column


@dataclass(frozen=True)
class Factorisation(Model):
    """SVD or NMF of the matrix of heads by relation-tail pairs (equation 11)."""

    heads_a_batch: ClassVar[int] = 200
    goes_by: ClassVar[str] = "the factors"

    pairs: Array  # [pairs, 2]
    head_factors: Array  # [entities, RANK]
    pair_factors: Array  # [RANK, pairs]

    @classmethod
    def train(cls, graph: Snapshot, settings: Settings, workshop: Workshop) -> Self:
        from sklearn.decomposition import NMF, TruncatedSVD

        pairs, column, sizes = np.unique(
            graph.rows[:, 1:], axis=0, return_inverse=True, return_counts=True
        )
        common = np.flatnonzero(sizes >= FEWEST_HEADS)
        if len(common) < 2:
            raise TooFewFacts(
                f"{settings.kind} needs relation-tail pairs that {FEWEST_HEADS} heads share."
                " Load more facts, or use the default model."
            )
        cells = (np.ones(len(graph)), (graph.rows[:, 0], column))
        matrix = sparse.csr_array(cells, (len(graph.entities), len(pairs)))[:, common]
        method = {"svd": TruncatedSVD, "nmf": NMF}[settings.kind]
        solver = method(min(RANK, min(matrix.shape) - 1), random_state=settings.seed)
        with warnings.catch_warnings(action="ignore"):  # that NMF used all of its iterations
            return cls(pairs[common], solver.fit_transform(matrix), solver.components_)

    def proposer(self, graph: Snapshot) -> Proposer:
        def propose(question: Question) -> Scored:
            heads = question.heads[question.heads < len(self.head_factors)]
            values = self.head_factors[heads] @ self.pair_factors
            values[:, ~question.asked[self.pairs[:, 0]]] = -np.inf
            count = min(len(self.pairs), question.top + _most_settled(graph, heads))
            best = np.argpartition(-values, count - 1)[:, :count]
            rows = np.column_stack([heads.repeat(count), self.pairs[best.ravel()]])
            return Scored(rows, _squashed(np.take_along_axis(values, best, 1).ravel()))

        return propose

    def score(self, graph: Snapshot, row: Array) -> tuple[float, dict[str, float]]:
        [columns] = (self.pairs == row[1:]).all(axis=1).nonzero()
        if not len(columns) or row[0] >= len(self.head_factors):
            return 0.0, {}
        value = self.head_factors[row[0]] @ self.pair_factors[:, columns]
        return _squashed(value).item(), {"factors": value.item()}


@dataclass(frozen=True)
class Exhaustive(Model):
    """DistMult+, ComplEx+ and ANALOGY+: one softmax over all relations and tails (equation 12)."""

    heads_a_batch: ClassVar[int] = 100
    goes_by: ClassVar[str] = "the embeddings"

    embeddings: Embeddings

    @classmethod
    def train(cls, graph: Snapshot, settings: Settings, workshop: Workshop) -> Self:
        return cls(trained_embeddings(graph, settings.kind.rstrip("+"), settings.seed, workshop))

    def proposer(self, graph: Snapshot) -> Proposer:
        def propose(question: Question) -> Scored:
            heads = question.heads[question.heads < len(self.embeddings.entities)]
            return Scored.joined(self._best(graph, head, question) for head in heads)

        return propose

    def score(self, graph: Snapshot, row: Array) -> tuple[float, dict[str, float]]:
        if row[[0, 2]].max() >= len(self.embeddings.entities):
            return 0.0, {}
        value = self.embeddings.scores(tensor(row[None], self.embeddings.device))
        chance = (value - self._sweep(graph, row[0])[1]).clamp(max=0)
        return chance.exp().item(), {"embeddings": chance.item()}

    def _sweep(self, graph: Snapshot, head: int) -> tuple[torch.Tensor, torch.Tensor]:
        """Each relation's highest score over all tails, and the logarithm of the normaliser."""
        embeddings = self.embeddings
        relations = torch.arange(len(graph.relations), device=embeddings.device)
        queries = embeddings.queries(torch.full_like(relations, head), relations)
        tails = embeddings.fast_tails
        peaks, sums = [], []
        size = scores_at_once(tails.device) // 4 // tails.shape[1] + 1
        for chunk in queries.to(tails.dtype).split(size):
            scores = chunk @ tails
            peaks.append(scores.amax(1, keepdim=True))
            sums.append(scores.sub_(peaks[-1]).exp_().sum(1))
        peak = torch.cat(peaks)[:, 0].float()
        return peak, (peak + torch.cat(sums).float().log()).logsumexp(0)

    def _best(self, graph: Snapshot, head: int, question: Question) -> Scored:
        peaks, normaliser = self._sweep(graph, head)
        # The best facts lie in the relations with the best peaks, which known facts may occupy.
        count = question.top + _most_settled(graph, np.array([head]))
        asked = tensor(np.flatnonzero(question.asked), peaks.device)
        relations = asked[peaks[asked].topk(min(count, len(asked), question.top + 64)).indices]
        queries = self.embeddings.queries(torch.full_like(relations, head), relations)
        scores = (queries @ self.embeddings.entities.T).flatten()
        best = scores.topk(min(count, len(scores)))
        relation, tail = np.divmod(best.indices.cpu().numpy(), len(self.embeddings.entities))
        rows = np.column_stack([np.full(len(tail), head), relations.cpu().numpy()[relation], tail])
        return Scored(
            rows, np.exp((best.values - normaliser).clamp(max=0).cpu().numpy(), dtype=float)
        )


def _most_settled(graph: Snapshot, heads: Array) -> int:
    """How many of a head's best candidates could be known or rejected already."""
    rejections = np.count_nonzero(np.isin(graph.rejected[:, 0], heads))
    return int(graph.profiles[heads].sum(axis=1).max(initial=0) + rejections)


def _squashed(values: Array) -> Array:
    """Into the range 0 to 1, keeping the order of the positive ones."""
    squashed: Array = np.tanh(values.clip(min=0))
    return squashed
