"""Fact facet decomposition (Fu et al. 2019): a weighted sum of three log-probabilities."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from scipy import sparse

from kbgraph.arrays import Array
from kbgraph.evidence.autoencoder import Autoencoder
from kbgraph.evidence.embedding_trainer import EmbeddingTrainer
from kbgraph.evidence.embeddings import Embeddings
from kbgraph.evidence.hardware import tensor
from kbgraph.evidence.tails import TailPools
from kbgraph.models.base import Model, Proposer, Scored
from kbgraph.models.settings import Settings
from kbgraph.progress import track
from kbgraph.snapshot import Snapshot

HEAD_WEIGHT, TAIL_WEIGHT, INFERENCE_WEIGHT = 1.0, 1.0, 0.5  # the lambdas of equation 3
RELATIONS_A_HEAD = 30  # n_h
RELATIONS_A_TAIL = 30  # n_t
TAILS_A_RELATION = 10  # n_f
FEEDBACK_ROUNDS = 3
FEEDBACK_SHARE = 0.04  # n_fb as a share of the graph: the paper's 20,000 on FB15k


@dataclass(frozen=True)
class FFD(Model):
    head_facet: Autoencoder
    tail_facet: TailPools  # does not depend on the head, so it is worked out once (section 4.2)
    inference_facet: Embeddings

    @classmethod
    def train(cls, graph: Snapshot, settings: Settings, device: torch.device) -> Self:
        seed, count = settings.seed, len(graph.relations)
        both = graph.profiles
        outgoing, incoming = both[:, :count], both[:, count:]
        tail_encoder = Autoencoder.start(incoming, seed, device).fit(incoming, seed)
        relations, chances = tail_encoder.likeliest(incoming, RELATIONS_A_TAIL)
        tails = np.indices(relations.shape)[0]
        # Scaled so that the search, which adds it to the embedding score, ranks by equation 3.
        bonuses = chances * TAIL_WEIGHT / INFERENCE_WEIGHT
        model = cls(
            Autoencoder.start(outgoing, seed, device).fit(outgoing, seed),
            TailPools.of(relations.ravel(), tails.ravel(), bonuses.ravel(), count),
            EmbeddingTrainer.start(graph, settings.embedding, seed, device).converge(graph),
        )
        if settings.feedback:
            model._learn_from_feedback(graph, outgoing, seed)
        return model

    def proposer(self, graph: Snapshot) -> Proposer:
        outgoing = graph.profiles[:, : len(graph.relations)]

        def propose(heads: Array, asked: Array) -> Scored:
            heads = heads[heads < len(self.inference_facet.entities)]
            return self._complete(graph, *self._likely_pairs(outgoing, heads, asked))

        return propose

    def _likely_pairs(
        self, outgoing: sparse.csr_array, heads: Array, asked: Array
    ) -> tuple[Array, Array]:
        """[head, relation] pairs within the limit n_h, and the head-relation facet of each."""
        relations, chances = self.head_facet.likeliest(outgoing[heads], RELATIONS_A_HEAD, asked)
        return np.column_stack(
            [heads.repeat(relations.shape[1]), relations.ravel()]
        ), chances.ravel()

    def _complete(self, graph: Snapshot, pairs: Array, head_facets: Array) -> Scored:
        """The pairs' best tails, scored by the exponential of equation 3."""
        embeddings = self.inference_facet
        found = self.tail_facet.search(embeddings, graph, pairs, TAILS_A_RELATION)
        normalisers = embeddings.log_normalisers(*tensor(pairs.T, embeddings.device)).cpu().numpy()
        tail_facets = (found.score - normalisers[found.pair]).clip(max=0)
        confidence = HEAD_WEIGHT * head_facets[found.pair] + INFERENCE_WEIGHT * tail_facets
        return Scored(
            np.column_stack([pairs[found.pair], found.tail]), np.exp(confidence, dtype=float)
        )

    def _learn_from_feedback(self, graph: Snapshot, outgoing: sparse.csr_array, seed: int) -> None:
        """Section 4.3: take the best discoveries as true, and train the head facet on them."""
        wanted = int(FEEDBACK_SHARE * len(graph)) + 1
        heads, asked = np.arange(len(graph.entities)), np.ones(len(graph.relations), bool)
        for _ in track(range(FEEDBACK_ROUNDS), "Feedback"):
            pairs, head_facets = self._likely_pairs(outgoing, heads, asked)
            # Only a relation that its head lacks can teach this facet, and no fact scores above
            # its head facet, so the likeliest such pairs are the only ones worth completing.
            lacking = np.flatnonzero(outgoing[pairs[:, 0], pairs[:, 1]] == 0)
            likeliest = lacking[np.argsort(-head_facets[lacking], kind="stable")[: 2 * wanted]]
            found = self._complete(graph, pairs[likeliest], head_facets[likeliest])
            best = found.rows[np.argsort(-found.scores, kind="stable")[:wanted]]
            fed = (np.ones(len(best), np.float32), (best[:, 0], best[:, 1]))
            outgoing = outgoing + sparse.csr_array(fed, outgoing.shape)
            self.head_facet.fit(outgoing, seed, most_rounds=4)
