"""Searching the embeddings for the best new tails of (head, relation) pairs."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import torch

from kbgraph.arrays import Array, run_starts
from kbgraph.evidence.embeddings import Embeddings
from kbgraph.evidence.hardware import scores_at_once, tensor
from kbgraph.snapshot import Snapshot


class Found(NamedTuple):
    pair: Array  # [found]: which of the pairs asked about
    tail: Array  # [found]
    score: Array  # [found]: the embedding score plus the tail's bonus


@dataclass(frozen=True)
class TailPools:
    """For each relation, the tails that are worth scoring."""

    bounds: Array  # [relations + 1]
    tails: Array  # sorted within a relation
    bonuses: Array  # added to each one's score

    @classmethod
    def of(cls, relations: Array, tails: Array, bonuses: Array, relation_count: int) -> Self:
        order = np.lexsort((tails, relations))
        bounds = relations[order].searchsorted(np.arange(relation_count + 1))
        return cls(bounds, tails[order].astype(np.int32), bonuses[order].astype(np.float32))

    def bonus(self, relation: int, tail: int) -> float | None:
        pool = slice(self.bounds[relation], self.bounds[relation + 1])
        found = self.bonuses[pool][self.tails[pool] == tail]
        return found.item() if len(found) else None

    def search(self, embeddings: Embeddings, graph: Snapshot, pairs: Array, count: int) -> Found:
        """The best `count` tails of each [head, relation] pair that make a new fact."""
        order = np.argsort(pairs[:, 1], kind="stable")
        parts = [Found(order[:0], self.tails[:0], self.bonuses[:0])]
        for start, stop in pairwise([*run_starts(pairs[order, 1]), len(order)]):
            relation = pairs[order[start], 1]
            pool = slice(self.bounds[relation], self.bounds[relation + 1])
            present = graph.present[self.tails[pool]]
            tails, bonuses = self.tails[pool][present], self.bonuses[pool][present]
            if not len(tails):
                continue
            vectors = embeddings.entities[tensor(tails, embeddings.device)]
            size = max(64, scores_at_once(embeddings.device) // len(tails))
            for chunk in np.split(order[start:stop], range(size, stop - start, size)):
                queries = embeddings.queries(*tensor(pairs[chunk].T, embeddings.device))
                scores = torch.addmm(tensor(bonuses, embeddings.device), queries, vectors.T)
                pair, settled = graph.settled_tails(pairs[chunk])
                column = tails.searchsorted(settled).clip(max=len(tails) - 1)
                pooled = tails[column] == settled
                scores[pair[pooled], column[pooled]] = -torch.inf
                best, columns = (t.cpu().numpy() for t in scores.topk(min(count, len(tails))))
                new = np.isfinite(best)
                parts.append(Found(chunk[new.nonzero()[0]], tails[columns[new]], best[new]))
        return Found(*map(np.concatenate, zip(*parts, strict=True)))
