"""Writing TSV and CSV that spreadsheets, other programs and `delimited` all read alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import pandas as pd

from kbgraph.formats.delimited import quotes_are_syntax
from kbgraph.formats.grid import Write
from kbgraph.formats.guard import guarded
from kbgraph.formats.reading import Cells


@contextmanager
def delimited_writer(stream: IO[bytes], delimiter: str, header: bool = True) -> Iterator[Write]:
    def write(frame: pd.DataFrame) -> None:
        nonlocal header
        if header:
            names = pd.DataFrame([list(map(str, frame.columns))])
            stream.write("".join(_lines(names, delimiter)).encode())
        stream.write("".join(_lines(frame, delimiter)).encode())
        header = False

    yield write


@contextmanager
def benchmark_writer(stream: IO[bytes]) -> Iterator[Write]:
    """TSV with no header, which other programs split at tabs: quoted only if it has to be.

    That depends on every row, so the rows are held until the end.
    """
    frames: list[pd.DataFrame] = []
    yield frames.append
    frame = pd.concat(frames)
    lines = _lines(frame, "\t", quote=False)
    breaks = frame.astype("str").apply(lambda cells: cells.str.contains("[\t\r\n]")).any(axis=None)
    if breaks or (any('"' in line for line in lines) and quotes_are_syntax(lambda: lines)):
        lines = _lines(frame, "\t")
    stream.write("".join(lines).encode())


def _lines(frame: pd.DataFrame, delimiter: str, quote: bool = True) -> list[str]:
    def text(column: Cells) -> Cells:
        cells = column.astype("str").fillna("")
        cells = cells if pd.api.types.is_numeric_dtype(column) else guarded(cells)
        special = '^"|[\t\r\n]' if delimiter == "\t" else '[",;|\t\r\n]'
        needed = cells.str.contains(special) & quote
        return (
            cells.mask(needed, '"' + cells.str.replace('"', '""') + '"') if needed.any() else cells
        )

    lines, *others = (text(column) for _, column in frame.reset_index(drop=True).items())
    for cells in others:
        lines = lines + delimiter + cells
    return (lines + "\n").tolist()
