"""Fact facet decomposition (Fu et al. 2019): a weighted sum of three log-probabilities."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Self

import numpy as np
from scipy import sparse
from torch.nn.functional import logsigmoid

from kbgraph.arrays import Array
from kbgraph.evidence.autoencoder import Autoencoder
from kbgraph.evidence.embedding_trainer import EmbeddingTrainer
from kbgraph.evidence.embeddings import Embeddings
from kbgraph.evidence.hardware import tensor
from kbgraph.evidence.tails import TailPools
from kbgraph.models.base import Model, Proposer, Question, Scored
from kbgraph.models.settings import Settings
from kbgraph.models.workshop import Workshop
from kbgraph.progress import track
from kbgraph.snapshot import Snapshot

HEAD_WEIGHT, TAIL_WEIGHT, INFERENCE_WEIGHT = 1.0, 1.0, 0.5  # the lambdas of equation 3
RELATIONS_A_HEAD = 30  # n_h
RELATIONS_A_TAIL = 30  # n_t
TAILS_A_RELATION = 30  # n_f. The paper's 10 cuts off relations with many values
FEEDBACK_ROUNDS = 3
FEEDBACK_SHARE = 0.04  # n_fb as a share of the graph: the paper's 20,000 on FB15k


@dataclass(frozen=True)
class FFD(Model):
    goes_by: ClassVar[str] = "the embeddings"
    parts_are: ClassVar[str] = "weighted log-probabilities, whose sum is the logarithm of the score"

    head_facet: Autoencoder
    tail_facet: TailPools  # does not depend on the head, so it is worked out once (section 4.2)
    inference_facet: Embeddings

    @classmethod
    def train(cls, graph: Snapshot, settings: Settings, workshop: Workshop) -> Self:
        seed, count = settings.seed, len(graph.relations)
        outgoing, incoming = graph.profiles[:, :count], graph.profiles[:, count:]

        def autoencoder(profile: sparse.csr_array) -> Autoencoder:
            return Autoencoder.start(profile, seed, workshop.device).fit(profile, seed)

        def tail_facet() -> TailPools:
            relations, chances = autoencoder(incoming).likeliest(incoming, RELATIONS_A_TAIL)
            # Scaled so that the search, which adds it to the embedding score, ranks by equation 3.
            bonuses = chances * TAIL_WEIGHT / INFERENCE_WEIGHT
            tails = np.indices(relations.shape)[0]
            return TailPools.of(relations.ravel(), tails.ravel(), bonuses.ravel(), count)

        model = cls(
            workshop.stage("head-facet", Autoencoder, lambda: autoencoder(outgoing)),
            workshop.stage("tail-facet", TailPools, tail_facet),
            trained_embeddings(graph, settings.embedding, seed, workshop),
        )
        if settings.feedback:
            model._learn_from_feedback(graph, outgoing, seed)
        return model

    def proposer(self, graph: Snapshot) -> Proposer:
        outgoing = graph.profiles[:, : len(graph.relations)]

        def propose(question: Question) -> Scored:
            heads = question.heads[question.heads < len(self.inference_facet.entities)]
            return self._complete(graph, *self._likely_pairs(outgoing, heads, question.asked))

        return propose

    def score(self, graph: Snapshot, row: Array) -> tuple[float, dict[str, float]]:
        """A fact whose relation is not among its tail's likeliest is pruned, and scores 0."""
        embeddings = self.inference_facet
        if row[[0, 2]].max() >= len(embeddings.entities):
            return 0.0, {}
        head, relation, tail = row
        logit = self.head_facet.logits(graph.profiles[[head], : len(graph.relations)])[0, relation]
        inferred = embeddings.log_probabilities(tensor(row[None], embeddings.device))
        terms = {
            "head-relation facet": HEAD_WEIGHT * logsigmoid(logit).item(),
            "embeddings": INFERENCE_WEIGHT * inferred.item(),
        }
        if (bonus := self.tail_facet.bonus(relation, tail)) is None:
            return 0.0, terms
        terms["tail-relation facet"] = INFERENCE_WEIGHT * bonus
        return float(np.exp(sum(terms.values()))), terms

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


def trained_embeddings(graph: Snapshot, kind: str, seed: int, workshop: Workshop) -> Embeddings:
    trainer = workshop.resumed("embeddings", EmbeddingTrainer)
    trainer = trainer or EmbeddingTrainer.start(graph, kind, seed, workshop.device)
    return trainer.converge(graph, partial(workshop.keep, "embeddings"))
