"""Cells as a file lays them out, before anything is known of what they mean."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import pandas as pd

BATCH = 100_000

Write: TypeAlias = Callable[[pd.DataFrame], None]


@dataclass(frozen=True)
class Grid:
    label: str
    description: str  # the format, for --dry-run
    batches: Iterator[pd.DataFrame]  # text, "" for a gap; columns 0, 1, …; indexed by `unit`
    unit: str = "line"
    header: list[str] | None = None  # where the format itself names the columns
    delimiter: str | None = None  # of text, whose numbers may be spelled in any way

    @property
    def place(self) -> str:
        return f"{self.label}, {self.unit}"
