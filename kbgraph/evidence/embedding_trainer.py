"""Training embeddings by sampled softmax, touching only the rows that a batch uses."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from kbgraph import team
from kbgraph.arrays import Array, run_starts, spans
from kbgraph.evidence.embeddings import SCALAR_SHARE, Embeddings, compose, logsumexp
from kbgraph.evidence.hardware import fast_dtype, tensor
from kbgraph.evidence.plateau import Plateau
from kbgraph.progress import bar
from kbgraph.snapshot import Snapshot

WIDTH = 256
NEGATIVES = 1024  # shared by a whole batch, which makes scoring them one matrix product
QUERIES_A_BATCH = 1024
TAILS_A_QUERY = 16  # facts with one head and step share a query, and so its row of that product
FEWEST_BATCHES = 20  # an epoch
LEARNING_RATE = 0.2
PENALTY = 0.02  # on cubed coordinates, after N3 (Lacroix et al. 2018)
HELD_OUT = 2000
MOST_EPOCHS = 100


@dataclass
class EmbeddingTrainer:
    embeddings: Embeddings
    entity_squares: Tensor  # [entities]: row-wise Adagrad's sum of squared gradients
    step_squares: Tensor  # [2 * relations]
    seed: int
    epochs: int = 0
    plateau: Plateau = field(default_factory=lambda: Plateau(gain=0.003, patience=3))

    @classmethod
    def start(
        cls, graph: Snapshot, kind: str, seed: int, device: torch.device, width: int = WIDTH
    ) -> Self:
        generator = torch.Generator().manual_seed(seed)
        entities, steps = (
            (0.1 * torch.randn(count, width, generator=generator)).to(device)
            for count in (len(graph.entities), 2 * len(graph.relations))
        )
        embeddings = Embeddings(entities, steps, int(width * SCALAR_SHARE[kind]))
        return cls(embeddings, entities.new_zeros(len(entities)), steps.new_zeros(len(steps)), seed)

    def converge(
        self, graph: Snapshot, checkpoint: Callable[[Self], None] = lambda _: None
    ) -> Embeddings:
        """Train until held-out facts stop rising in rank, then take those facts in too."""
        size = min(HELD_OUT, len(graph) // 20 + 1)
        held = np.random.default_rng(self.seed).permutation(len(graph)) < size
        rest = graph.where(~held) if size < len(graph) else graph
        rank = partial(self.embeddings.mean_reciprocal_rank, graph, graph.rows[held])
        while self.epochs < MOST_EPOCHS:
            self.epoch(rest)
            if self.plateau.reached(1 - team.from_leader(rank)):
                break
            checkpoint(self)
        self.epoch(graph)
        return self.embeddings

    def epoch(self, graph: Snapshot) -> None:
        self.epochs += 1
        random = np.random.default_rng([self.seed, self.epochs])
        steps = graph.steps
        # Frequent tails are the hard negatives. The logarithm of their chance corrects the softmax.
        chances = (np.bincount(steps[:, 2], minlength=len(graph.entities)) + 1.0) ** 0.5
        chances /= chances.sum()
        cumulative = chances.cumsum()[:-1]
        corrections = self._tensor(np.log(chances * NEGATIVES))
        with bar(f"Embeddings, epoch {self.epochs}", len(steps)) as advance:
            for rows, sizes in _batches(steps, random):
                negatives = self._tensor(cumulative.searchsorted(random.random(NEGATIVES)))
                self._learn(
                    self._tensor(rows), self._tensor(sizes), negatives, corrections[negatives]
                )
                advance(len(rows) * team.size())

    def _learn(self, rows: Tensor, sizes: Tensor, negatives: Tensor, corrections: Tensor) -> None:
        """One update from facts, grouped into queries of the given sizes."""
        model = self.embeddings
        query_of = torch.repeat_interleave(sizes, output_size=len(rows))
        first = rows[sizes.cumsum(0) - sizes]
        used = torch.cat([first[:, 0], rows[:, 2], negatives])
        heads, tails, others = (
            part.requires_grad_()
            for part in model.entities.index_select(0, used).split(
                [len(sizes), len(rows), NEGATIVES]
            )
        )
        steps = model.steps.index_select(0, first[:, 1]).requires_grad_()

        queries = compose(heads, steps, model.scalars)  # [queries, width]
        dtype = fast_dtype(queries.device)
        wrong = (
            queries.to(dtype) @ others.to(dtype).T
        ).float() - corrections  # [queries, negatives]
        right = torch.linalg.vecdot(queries.index_select(0, query_of), tails)  # [facts]
        loss = softplus(logsumexp(wrong)[query_of] - right).sum()
        *of_entities, of_steps = torch.autograd.grad(loss, [heads, tails, others, steps])

        uses = torch.cat([sizes, torch.ones_like(query_of), torch.zeros_like(negatives)])
        _adagrad(model.entities, self.entity_squares, used, torch.cat(of_entities), uses)
        _adagrad(model.steps, self.step_squares, first[:, 1], of_steps, sizes)

    def _tensor(self, array: Array) -> Tensor:
        return tensor(array, self.embeddings.device)


def _batches(steps: Array, random: np.random.Generator) -> Iterator[tuple[Array, Array]]:
    """This worker's share of the shuffled queries: their facts, and how many each has."""
    runs = run_starts(steps[:, 0], steps[:, 1])
    pieces = -(-np.diff(runs, append=len(steps)) // TAILS_A_QUERY)
    starts = np.repeat(runs, pieces) + TAILS_A_QUERY * spans(np.zeros_like(pieces), pieces)
    sizes = np.diff(starts, append=len(steps))
    count = min(len(starts), max(FEWEST_BATCHES, len(starts) // QUERIES_A_BATCH))
    count = -(-count // team.size()) * team.size()  # all workers take every step together
    order = np.resize(random.permutation(len(starts)), max(len(starts), count))
    for batch in team.share(np.array_split(order, count)):
        yield steps[spans(starts[batch], sizes[batch])], sizes[batch]


def _adagrad(table: Tensor, squares: Tensor, rows: Tensor, gradients: Tensor, uses: Tensor) -> None:
    touched, position = rows.unique(return_inverse=True)
    weights = table.index_select(0, touched)
    times = squares.new_zeros(len(touched)).index_add_(0, position, uses.float())
    gradient = weights.abs().mul_(weights).mul_(3 * PENALTY * times[:, None])
    gradient.index_add_(0, position, gradients)
    if team.size() > 1:
        rows, gradients = team.joined(touched, gradient.bfloat16())
        touched, position = rows.unique(return_inverse=True)
        weights = table.index_select(0, touched)
        gradient = torch.zeros_like(weights).index_add_(0, position, gradients.float())
    squares[touched] += torch.linalg.vector_norm(gradient, dim=1).square() / table.shape[1]
    weights.addcdiv_(gradient, squares[touched, None].sqrt() + 1e-8, value=-LEARNING_RATE)
    table.index_copy_(0, touched, weights)
