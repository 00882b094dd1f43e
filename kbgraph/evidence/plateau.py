"""Deciding from a held-out loss when training has stopped paying."""

import math
from dataclasses import dataclass


@dataclass
class Plateau:
    gain: float  # the share by which the loss must fall to count as progress
    patience: int  # how many rounds in a row may fail to
    best: float = math.inf
    stalled: int = 0

    def reached(self, loss: float) -> bool:
        self.stalled = 0 if loss < self.best * (1 - self.gain) else self.stalled + 1
        self.best = min(self.best, loss)
        return self.stalled >= self.patience
