"""Gradient descent for the small dense networks, stopped by a held-out loss."""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor
from torch.nn.functional import linear

from kbgraph.evidence.hardware import fast_dtype
from kbgraph.evidence.plateau import Plateau
from kbgraph.progress import bar

Weights = dict[str, Tensor]

SLOWDOWNS = (1, 0.2)  # after a plateau, smaller steps settle what the large ones jitter around


def layers(seed: int, device: torch.device, **shapes: tuple[int, int]) -> Weights:
    """Fresh linear layers, each given as (inputs, outputs)."""
    generator = torch.Generator().manual_seed(seed)
    weights = {}
    for name, (inputs, outputs) in shapes.items():
        weights[name] = torch.randn(outputs, inputs, generator=generator) / max(inputs, 1) ** 0.5
        weights[f"{name}_bias"] = torch.zeros(outputs)
    return {name: weight.to(device) for name, weight in weights.items()}


def apply(weights: Weights, layer: str, inputs: Tensor) -> Tensor:
    return linear(inputs, weights[layer], weights[f"{layer}_bias"])


def descend(
    weights: Weights,
    losses: Callable[[], Iterable[Tensor]],
    held_out_loss: Callable[[], float],
    *,
    rate: float,
    gain: float,
    most_rounds: int,
    description: str,
) -> None:
    """Run Adam over round after round of `losses()`, and leave the best weights in place."""
    parameters = [weight.requires_grad_() for weight in weights.values()]
    optimiser = torch.optim.Adam(parameters, fused=True)
    device = parameters[0].device
    dtype = fast_dtype(device)
    plateau = Plateau(gain, patience=1)
    best = [weight.detach().clone() for weight in parameters]
    stage = 0
    with bar(description, most_rounds) as advance:
        for rounds_left in range(most_rounds, 0, -1):
            slowdown = SLOWDOWNS[-1 if rounds_left <= most_rounds // 4 else stage]
            optimiser.param_groups[0]["lr"] = rate * slowdown
            # Without the cache, each batch sees the weights as the last one left them.
            with torch.autocast(device.type, dtype, dtype != torch.float32, cache_enabled=False):
                for loss in losses():
                    optimiser.zero_grad()
                    loss.backward()
                    optimiser.step()
            with torch.no_grad():
                held_out = held_out_loss()
            if held_out < plateau.best:
                best = [weight.detach().clone() for weight in parameters]
            advance(1)
            if (stage := stage + plateau.reached(held_out)) == len(SLOWDOWNS):
                break
    weights.update(zip(list(weights), best, strict=True))
