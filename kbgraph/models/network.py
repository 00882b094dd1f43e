"""A small network that turns each candidate's evidence into a probability.

Candidates compete: a head that lacks a birthplace lacks one, not five. So between its layers the
network sums over the candidates that share a head and relation, a head and tail, or a head.

Facts are hidden from it in one of two ways, such as whole relations or single facts. It gives a
probability under each way, and guesses from all of a head's candidates which way it was.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from kbgraph.evidence.descent import Weights, apply, layers

HIDDEN, REJECTED = 1, 2  # labels
RELATION_WIDTH = 16
HINTS = 8  # what each candidate contributes to the guess of the way
SEEN = 0.4  # see `surprise`
REJECTION_WEIGHT = 10.0  # a person's verdict, against the mere silence of the graph


@dataclass(frozen=True)
class Shape:
    width: int
    pooled: int  # the width of the sums. With 0, each candidate is judged alone, and in one way
    most_rounds: int
    doubts_labels: bool  # see `surprise`


class Batch(NamedTuple):
    features: Tensor  # [candidates, features]
    relations: Tensor
    groups: list[Tensor]  # each candidate's group in each grouping, the question last
    labels: Tensor
    ways: Tensor


def start(
    shape: Shape, features: int, relations: int, true_share: float, seed: int, device: torch.device
) -> Weights:
    width, pooled = shape.width, shape.pooled
    sizes = {
        "read": (features + RELATION_WIDTH, width),
        "judge": (width, 2 + HINTS if pooled else 1),
    }
    if pooled:
        sizes |= {"offer": (width, 3 * pooled), "mix": (width, width), "think": (width, width)}
        sizes |= {f"hear{n}": (pooled, width) for n in range(3)} | {"guess": (HINTS, 2)}
    weights = layers(seed, device, **sizes)
    weights["judge"][:2] *= 0.1
    weights["judge_bias"][:2] = math.log(true_share)
    weights["relations"] = torch.zeros(relations, RELATION_WIDTH, device=device)
    weights["incomplete"] = torch.tensor(-0.2, device=device)
    return weights


def logits(weights: Weights, batch: Batch) -> Tensor:
    """The log-odds of each candidate, whichever way its head lost facts."""
    by_way, guesses = _forward(weights, batch)
    guessed = guesses[batch.groups[-1]]
    yes, no = ((guessed + logsigmoid(side)).logsumexp(1) for side in (by_way, -by_way))
    return yes - no


def surprise(shape: Shape, weights: Weights, batch: Batch) -> Tensor:
    """The negative log-likelihood of the labels and the ways.

    Some heads lacked facts before any were hidden. Their true candidates count as misses, which
    would drag every score down. So each head is explained either as complete, or as one whose
    labels show only the share SEEN of what it lacks and whose way cannot be guessed. How many are
    of the second sort is learned.
    """
    by_way, guesses = _forward(weights, batch)
    question, true = batch.groups[-1], batch.labels == HIDDEN
    ways = batch.ways if shape.pooled else torch.zeros_like(batch.ways)
    own = by_way.gather(1, ways[:, None])[:, 0]
    fits = logsigmoid(torch.where(true, own, -own))
    verdicts = (REJECTION_WEIGHT - 1) * (fits * (batch.labels == REJECTED)).sum()
    way = ways.new_zeros(len(guesses)).scatter_(0, question, ways)
    by_head = _sums(fits[:, None], question) + guesses.gather(1, way[:, None])
    if shape.doubts_labels:
        partly = torch.where(true, fits + math.log(SEEN), (-SEEN * own.sigmoid()).log1p())
        incomplete = _sums(partly[:, None], question) + math.log(0.5)
        odds = 10 * weights["incomplete"]  # scaled up, to be learned as fast as the rest
        by_head = torch.cat([by_head + logsigmoid(-odds), incomplete + logsigmoid(odds)], 1)
    return -(by_head.logsumexp(1).sum() + verdicts)


def _forward(weights: Weights, batch: Batch) -> tuple[Tensor, Tensor]:
    """[candidates, ways] of log-odds, and [questions, ways] of log-probabilities."""
    question = batch.groups[-1]
    relations = weights["relations"].index_select(0, batch.relations)
    state = apply(weights, "read", torch.cat([batch.features.float(), relations], 1)).relu_()
    if "guess" not in weights:
        alone = apply(weights, "judge", state).float()
        return alone, alone.new_zeros(int(question.max()) + 1, 1)
    offers = apply(weights, "offer", state).relu_().float().chunk(3, 1)
    state = apply(weights, "mix", state).float()
    for n, (offer, group) in enumerate(zip(offers, batch.groups, strict=True)):
        heard = apply(weights, f"hear{n}", 0.5 * _sums(offer.contiguous(), group).log1p())
        state = state + heard.float().index_select(0, group)
    state = state.relu()
    state = state + apply(weights, "think", state).relu_()
    by_way, hints = apply(weights, "judge", state).float().split([2, HINTS], 1)
    guesses = apply(weights, "guess", _sums(hints.relu(), question).log1p())
    return by_way, guesses.float().log_softmax(1)


def _sums(values: Tensor, groups: Tensor) -> Tensor:
    return values.new_zeros(int(groups.max()) + 1, values.shape[1]).index_add(0, groups, values)
