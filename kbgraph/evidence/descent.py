"""Gradient descent for the small dense networks, stopped by a held-out loss."""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor
from torch.nn.functional import linear

from kbgraph import team
from kbgraph.evidence.hardware import fast_dtype
from kbgraph.evidence.plateau import Plateau
from kbgraph.progress import track

Weights = dict[str, Tensor]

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
    return linear(inputs, weights[layer], weights[f"{layer}_bias"])


def descend(
    weights: Weights,
    losses: Callable[[], Iterable[Tensor]],
    held_out_loss: Callable[[], float],
    *,
    rate: float,
    decay: float = 0.0,
    gain: float,
    most_rounds: int,
    description: str,
    together: bool = False,
) -> None:
    """Run Adam over round after round of `losses()`, and leave the best weights in place.

    What is judged and kept is a running average of the weights, which jitters less than they do.
    With `together`, each worker gives the losses of its own share of the examples.
    """
    parameters = {name: weight.requires_grad_() for name, weight in weights.items()}
    averages = {name: weight.detach().clone() for name, weight in weights.items()}
    best = {name: average.clone() for name, average in averages.items()}
    optimiser = torch.optim.AdamW(parameters.values(), rate, weight_decay=decay, fused=True)
    device = next(iter(weights.values())).device
    dtype = fast_dtype(device)
    plateau = Plateau(gain, patience=2)
    steps = 0
    for _ in track(range(most_rounds), description):
        weights.update(parameters)
        # Without the cache, each batch sees the weights as the last one left them.
        with torch.autocast(device.type, dtype, dtype != torch.float32, cache_enabled=False):
            for loss in losses():
                optimiser.zero_grad()
                loss.backward()
                if together:
                    team.add_up([p.grad for p in parameters.values() if p.grad is not None])
                optimiser.step()
                steps += 1
                for name, average in averages.items():
                    average.lerp_(parameters[name].detach(), 1 / (1 + AVERAGED_SHARE * steps))
        weights.update(averages)
        held_out = sum(team.gathered(held_out_loss())) if together else held_out_loss()
        if held_out < plateau.best:
            best = {name: average.clone() for name, average in averages.items()}
        if plateau.reached(held_out):
            break
    weights.update(best)
