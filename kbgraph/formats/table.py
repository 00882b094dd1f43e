"""A grid with its title, header and empty rows told apart from its data."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import pandas as pd

from kbgraph.formats.grid import Grid
from kbgraph.formats.reading import Reading

TITLE_ROWS = 20
REMARK = re.compile("#|sep=")  # all that may stand above the data where there is no header


@dataclass(frozen=True)
class Table:
    grid: Grid
    reading: Reading
    header: list[str] | None
    title: pd.DataFrame  # the rows above the header
    sample: pd.DataFrame  # the first batch of data, from which the columns are judged
    rest: Iterator[pd.DataFrame]
    start: pd.DataFrame  # the first batch whole, with its title and header

    @classmethod
    def of(cls, grid: Grid, reading: Reading, is_header: Callable[[list[str]], bool]) -> Self:
        batches = (batch[(batch != "").any(axis=1)] for batch in grid.batches)
        rest = (batch for batch in batches if len(batch))
        sample = next(rest, pd.DataFrame())
        if grid.header is not None:
            return cls(grid, reading, grid.header, sample[:0], sample, rest, sample)
        top = sample[:TITLE_ROWS].to_numpy().tolist()
        for position, row in enumerate(top):
            if is_header(row):
                title, data = sample[:position], sample[position + 1 :]
                return cls(grid, reading, row, title, data, rest, sample)
        widths = [sum(map(bool, row)) for row in top]
        remarks = 0
        while top and REMARK.match(top[remarks][0]) and widths[remarks] != widths[-1]:
            remarks += 1
        return cls(grid, reading, None, sample[:remarks], sample[remarks:], rest, sample)

    def under_first_full_row(self) -> Self:
        """The table for a header of unknown names: the first row that is as full as any."""
        if self.sample.empty:
            return self
        position = int((self.sample[:TITLE_ROWS] != "").sum(axis=1).argmax())
        title = pd.concat([self.title, self.sample[:position]])
        header = self.sample.iloc[position].tolist()
        return replace(self, header=header, title=title, sample=self.sample[position + 1 :])

    def headless(self) -> Self:
        """The table for a header that is data after all. Short rows at the top stay a title."""
        widths = (self.start[:TITLE_ROWS] != "").sum(axis=1)
        position = int((widths >= len(self.filled)).argmax())
        return replace(self, header=None, title=self.start[:position], sample=self.start[position:])

    @property
    def filled(self) -> list[int]:
        """The columns that the header names or, with no header, that most rows reach."""
        if self.header is not None:
            return [position for position, name in enumerate(self.header) if name]
        used = self.sample != ""
        if used.empty:
            return []
        reached = used.iloc[:, ::-1].cummax(axis=1).mean() > 0.5
        return [int(c) for c in self.sample.columns if reached[c] and used[c].any()]

    def rows(self, columns: Mapping[str, int]) -> Iterator[pd.DataFrame]:
        """Batches of the given columns, under their new names."""
        self._account(columns)
        width = max([*self.filled, *columns.values()], default=0) + 1
        for batch in chain([self.sample], self.rest):
            # A stray delimiter shifts cells into the wrong columns, and shows only at the end.
            overlong = (batch.iloc[:, width:] != "").any(axis=1)
            cause = f"the row has over {width} cells, so a cell may need quotes"
            batch = self.reading.without(self.grid.place, batch, overlong, cause)
            batch = batch.reindex(columns=list(columns.values()), fill_value="").astype("str")
            if self.header and not self.grid.header and len(columns) > 1:  # files joined end to end
                batch = batch[(batch != [self._name(p) for p in columns.values()]).any(axis=1)]
            yield batch.set_axis(list(columns), axis=1)

    def _name(self, position: int) -> str:
        return self.header[position] if self.header and position < len(self.header) else ""

    def _account(self, columns: Mapping[str, int]) -> None:
        grid, reading = self.grid, self.reading
        if len(self.title):
            data = ~self.title[0].str.match(REMARK.pattern)
            data &= (self.title != "").sum(axis=1) >= len(self.filled)
            reading.refuse(grid.place, self.title[data], "a full row stands above the header")
            reading.notes.append(
                f"{grid.label}: the text up to {grid.unit} {self.title.index[-1]} is a title, "
                "and was not loaded."
            )
        where = (f"{name} = {self._name(p) or f'column {p + 1}'}" for name, p in columns.items())
        header = "a header" if self.header else "no header"
        reading.layout.append(f"{grid.label}: {grid.description}, {header}; {', '.join(where)}")


def word(name: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def find(header: Sequence[str], roles: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """The column of each role that the header names. A role's earlier words win over its later."""
    words = [word(name) for name in header]
    found: dict[str, int] = {}
    for role, names in roles.items():
        positions = (words.index(name) for name in names if name in words)
        if (position := next((p for p in positions if p not in found.values()), None)) is not None:
            found[role] = position
    return found
