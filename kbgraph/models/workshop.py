"""Where a model is trained: on a device, with somewhere to keep the stages that took long."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import torch

from kbgraph import team
from kbgraph.models import saving

Stage = TypeVar("Stage")


@dataclass
class Workshop:
    """Each stage seeds its own randomness, so a resumed training ends as an unbroken one would."""

    device: torch.device
    checkpoints: Path | None = None  # in a team, the leader keeps them for all
    patience: float = 20.0  # seconds of work that a crash may cost, beyond the stage under way
    _unsaved: dict[str, object] = field(default_factory=dict)
    _saved_at: float = field(default_factory=time.monotonic)

    def stage(self, name: str, kind: type[Stage], make: Callable[[], Stage]) -> Stage:
        """What an earlier, broken training made under this name, or else what `make` does."""
        if (earlier := self.resumed(name, kind)) is not None:
            return earlier
        self.keep(name, made := make())
        return made

    def resumed(self, name: str, kind: type[Stage]) -> Stage | None:
        path = self.checkpoints and self.checkpoints / f"{name}.safetensors"
        saved = team.from_leader(lambda: path.read_bytes() if path and path.exists() else None)
        return saving.load(saved, kind, self.device) if saved else None

    def keep(self, name: str, stage: object) -> None:
        if not self.checkpoints:
            return
        self._unsaved[name] = stage
        if time.monotonic() - self._saved_at >= self.patience:
            for each, value in self._unsaved.items():
                saving.save(self.checkpoints / f"{each}.safetensors", value, {})
            self._unsaved.clear()
            self._saved_at = time.monotonic()
