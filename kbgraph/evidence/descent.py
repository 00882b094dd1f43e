"""Gradient descent for the small dense networks, stopped by a held-out loss."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import torch
from torch import Tensor
from torch.autograd import grad
from torch.nn.functional import linear, pad
from torch.optim.adamw import adamw

from kbgraph.evidence.hardware import fast_dtype
from kbgraph.evidence.plateau import Plateau
from kbgraph.parallel import Job, dealt

Weights = dict[str, Tensor]

ROUND_ROWS = 256
AVERAGED_SHARE = 0.1  # of the steps so far, that the running average looks back over


def layers(seed: int, device: torch.device, **shapes: tuple[int, int]) -> Weights:
    """Fresh linear layers, each given as (inputs, outputs)."""
    generator = torch.Generator().manual_seed(seed)
    weights = {}
    for name, (inputs, outputs) in shapes.items():
        weights[name] = torch.randn(outputs, inputs, generator=generator) / max(inputs, 1) ** 0.5
        weights[f"{name}_bias"] = torch.zeros(outputs)
    return {name: weight.to(device) for name, weight in weights.items()}


def apply(weights: Weights, layer: str, inputs: Tensor) -> Tensor:
    if spare := spare_rows(len(inputs)):
        return apply(weights, layer, pad(inputs, (0, 0, 0, spare)))[:-spare]
    return linear(inputs, weights[layer], weights[f"{layer}_bias"])


def spare_rows(rows: int) -> int:
    """To pad with. In bfloat16 a processor compiles a kernel, and keeps it, for each shape."""
    return -rows % ROUND_ROWS if torch.is_autocast_enabled("cpu") else 0


def learned_apart(
    learn: Callable[[Job], Weights], jobs: Sequence[Job], device: torch.device, description: str
) -> list[Weights]:
    """A network for each job, on a thread each: their steps are too small for threads to share."""
    sent = dealt(lambda job: {n: w.cpu() for n, w in learn(job).items()}, jobs, description)
    return [{name: weight.to(device) for name, weight in weights.items()} for weights in sent]


class _AdamW:
    """PyTorch's own class would spend a second importing its compiler."""

    def __init__(self, weights: list[Tensor], rate: float, decay: float) -> None:
        self.weights = weights
        self._moments = [[torch.zeros_like(weight) for weight in weights] for _ in range(2)]
        self._steps = [weight.new_zeros(()) for weight in weights]
        usual = partial(adamw, beta1=0.9, beta2=0.999, eps=1e-8, amsgrad=False, maximize=False)
        self._update = partial(usual, lr=rate, weight_decay=decay, fused=True)

    @torch.no_grad()
    def step(self, gradients: Iterable[Tensor]) -> None:
        dense = [gradient.contiguous() for gradient in gradients]
        self._update(self.weights, dense, *self._moments, [], self._steps)


def descend(
    weights: Weights,
    losses: Callable[[], Iterable[Tensor]],
    held_out_loss: Callable[[], float],
    *,
    rate: float,
    decay: float = 0.0,
    plateau: Plateau,
) -> Iterator[bool]:
    """Run Adam over rounds of `losses()`. After each, yield True with the best weights in place.

    What is judged and kept is a running average of the weights, which jitters less than they do.
    """
    parameters = {name: weight.requires_grad_() for name, weight in weights.items()}
    averages = {name: weight.detach().clone() for name, weight in weights.items()}
    best = {name: average.clone() for name, average in averages.items()}
    optimiser = _AdamW(list(parameters.values()), rate, decay)
    device = next(iter(weights.values())).device
    dtype = fast_dtype(device)
    steps = 0
    while True:
        weights.update(parameters)
        # Without the cache, each batch sees the weights as the last one left them.
        with torch.autocast(device.type, dtype, dtype != torch.float32, cache_enabled=False):
            for loss in losses():
                optimiser.step(grad(loss, optimiser.weights, materialize_grads=True))
                steps += 1
                for name, average in averages.items():
                    average.lerp_(parameters[name].detach(), 1 / (1 + AVERAGED_SHARE * steps))
        weights.update(averages)
        held_out = held_out_loss()
        if held_out < plateau.best:
            best = {name: average.clone() for name, average in averages.items()}
        weights.update(best)
        yield True
        if plateau.reached(held_out):
            return
