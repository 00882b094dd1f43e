"""A small network that turns each candidate's evidence into a probability.

Candidates compete: a head that lacks a birthplace lacks one, not five. So between its layers the
network sums over the candidates that share a head and relation, a head and tail, or a head.

Facts are hidden from it in one of two ways, such as whole relations or single facts. It gives a
probability under each way, and guesses from all of a head's candidates which way it was. It also
gives a plain probability, whatever the way. The first route errs low and the second high, since
they see too few and too many heads as incomplete (see `surprise`), so the score is their mean.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid, pad, silu

from kbgraph.evidence.descent import Weights, apply, layers, spare_rows

HIDDEN, REJECTED, MOOT = 1, 2, 3  # labels. The last is no lesson either way
RELATION_WIDTH = 16
HINTS = 8  # what each candidate contributes to the guess of the way
SEEN = 0.5  # see `surprise`
REJECTION_WEIGHT = 10.0  # a person's verdict, against the mere silence of the graph


@dataclass(frozen=True)
class Shape:
    pooled: int  # the width of the sums. With 0, each candidate is judged alone, by the plain route
    most_rounds: int
    width: int = 96
    networks: int = 2
    doubts_labels: bool = False  # see `surprise`
    whitens: bool = False  # it speeds up learning, but fits noise where hidden facts are few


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
        "judge": (width, 3 + HINTS if pooled else 1),
    }
    if pooled:
        sizes |= {"offer": (width, 3 * pooled), "mix": (width, width), "think": (width, width)}
        sizes |= {f"hear{n}": (pooled, width) for n in range(3)} | {"guess": (HINTS, 2)}
    weights = layers(seed, device, **sizes)
    weights["judge"][:3] *= 0.1
    weights["judge_bias"][:3] = math.log(true_share)
    weights["relations"] = torch.zeros(relations, RELATION_WIDTH, device=device)
    weights["gains"] = torch.zeros(relations, width, device=device)  # what matters to a relation
    weights["incomplete"] = torch.full((2,), -0.2, device=device)  # for each route
    return weights


def logits(weights: Weights, batch: Batch) -> Tensor:
    plain, by_way, guesses = _forward(weights, batch)
    if not by_way.numel():
        return plain
    guessed = guesses[batch.groups[-1]]
    yes, no = ((guessed + logsigmoid(side)).logsumexp(1) for side in (by_way, -by_way))
    return (plain + yes - no) / 2


def surprise(shape: Shape, weights: Weights, batch: Batch) -> Tensor:
    """The negative log-likelihood of the labels and the ways.

    Some heads lacked facts before any were hidden. Their true candidates count as misses, which
    would drag every score down. So each head is explained either as complete, or as one whose
    labels show only the share SEEN of what it lacks and whose way cannot be guessed. How many are
    of the second sort is learned.
    """
    plain, by_way, guesses = _forward(weights, batch)
    question, true = batch.groups[-1], (batch.labels == HIDDEN)[:, None]
    routes = plain[:, None]  # [candidates, routes]
    told = untold = plain.new_zeros(1)  # the log-probability of each head's way
    if by_way.numel():
        routes = torch.cat([routes, by_way.gather(1, batch.ways[:, None])], 1)
        way = batch.ways.new_zeros(len(guesses)).scatter_(0, question, batch.ways)
        told, untold = (
            pad(guesses.gather(1, way[:, None]), (1, 0)),
            plain.new_tensor([0, math.log(0.5)]),
        )

    routes = routes.masked_fill((batch.labels == MOOT)[:, None], -30)  # a sure miss costs nothing
    fits = logsigmoid(torch.where(true, routes, -routes))
    verdicts = (REJECTION_WEIGHT - 1) * fits[batch.labels == REJECTED].sum()
    by_head = _sums(fits, question) + told
    if shape.doubts_labels:
        partly = torch.where(true, fits + math.log(SEEN), (-SEEN * routes.sigmoid()).log1p())
        odds = 10 * weights["incomplete"]  # scaled up, to be learned as fast as the rest
        incomplete = _sums(partly, question) + untold
        by_head = torch.logaddexp(by_head + logsigmoid(-odds), incomplete + logsigmoid(odds))
    return -(by_head.sum() + verdicts)


def _forward(weights: Weights, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
    """Log-odds, plain and [candidates, ways], and [questions, ways] of log-probabilities."""
    rows, question = len(batch.labels), batch.groups[-1]
    spare = spare_rows(rows)  # added here, or each layer would copy its inputs to add them
    features, relations = pad(batch.features, (0, 0, 0, spare)), pad(batch.relations, (0, spare))
    named = weights["relations"].index_select(0, relations)
    state = apply(weights, "read", torch.cat([features.float(), named], 1))
    state = silu(state * (1 + weights["gains"]).to(state).index_select(0, relations))
    if "guess" not in weights:
        plain = apply(weights, "judge", state).float()[:rows, 0]
        return plain, plain[:0], plain[:0]
    offers = apply(weights, "offer", state).relu_().chunk(3, 1)
    state = apply(weights, "mix", state)
    for n, (offer, group) in enumerate(zip(offers, batch.groups, strict=True)):
        groups = int(group.max()) + 1 + bool(spare)  # the spare rows are a group apart
        group = pad(group, (0, spare), value=groups - 1)
        sums = _sums(offer.float(), group, groups + spare_rows(groups))
        state += apply(weights, f"hear{n}", 0.5 * (1 + sums).log()).index_select(0, group)
    state = silu(state)
    state = state + silu(apply(weights, "think", state))
    plain, by_way, hints = apply(weights, "judge", state)[:rows].float().split([1, 2, HINTS], 1)
    guesses = apply(weights, "guess", _sums(hints.relu(), question).log1p())
    return plain[:, 0], by_way, guesses.float().log_softmax(1)


def _sums(values: Tensor, groups: Tensor, count: int = 0) -> Tensor:
    sums = values.new_zeros(count or int(groups.max()) + 1, values.shape[1])
    return sums.index_add_(0, groups, values)
