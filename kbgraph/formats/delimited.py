"""TSV and CSV: which delimiter a file uses, and what its quotes mean."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kbgraph.errors import BadInput
from kbgraph.formats import limits
from kbgraph.formats.files import File
from kbgraph.formats.grid import BATCH, Grid
from kbgraph.formats.guard import unguarded
from kbgraph.formats.reading import Reading
from kbgraph.formats.text import Text

DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
QUOTED_CELL = re.compile(r'(?<![^\t;,| \r\n])"(?:[^"]|"")*+"(?![^\t;,|\r\n])')

csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))


def delimited_grid(file: File, reading: Reading, delimiters: str = "\t;,|") -> Grid:
    text = reading.text(file)
    delimiter = _delimiter("".join(islice(_lines(text), 200)), delimiters)
    if text.has_quotes and (delimiter != "\t" or quotes_are_syntax(lambda: _lines(text))):
        rows, quotes = _quoted_rows(text, delimiter, reading), ", quoted cells"
    else:
        rows, quotes = _plain_rows(text, delimiter), ", quotes kept" if text.has_quotes else ""
    return Grid(
        file.label,
        f"{text.encoding} text, {DELIMITERS[delimiter]}{quotes}",
        (_frame(file.label, numbers, cells) for numbers, cells in rows),
        delimiter=delimiter,
    )


def quotes_are_syntax(lines: Callable[[], Iterable[str]]) -> bool:
    """Whether a TSV file quotes its cells, as spreadsheets do, or has ids such as `"Heroes"`.

    It quotes them if all its quoting is well formed, and either its first cell is quoted along
    with the next, or some cell holds a character that programs quote.
    """
    try:
        for _ in _reader(lines(), "\t"):
            pass
    except csv.Error:
        return False
    quoting = re.compile(r'(^|\t)"[^"]*([,; \t\r\n]|"")|^"[^"]*"(\t"|\s*$)')
    return any(map(quoting.search, lines()))


def _reader(lines: Iterable[str], delimiter: str) -> Any:
    # Arrow's reader is faster, but lets an unclosed quote swallow the rest of the file.
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def _lines(text: Text) -> Iterator[str]:
    for _, _, block in text.blocks():
        yield from io.StringIO(block, newline="")


def _delimiter(start: str, candidates: str) -> str:
    """A tab if most rows hold one, or else the candidate that splits the rows most evenly."""
    rows = [row for row in re.split("[\r\n]", QUOTED_CELL.sub("cell", start)) if row.strip()]
    if 2 * sum("\t" in row for row in rows) >= len(rows):
        return "\t"

    def evenness(delimiter: str) -> tuple[int, int]:
        counts = Counter(row.count(delimiter) for row in rows if delimiter in row)
        return max(((times, count) for count, times in counts.items()), default=(0, 0))

    return max(candidates, key=evenness)


def _plain_rows(text: Text, delimiter: str) -> Iterator[tuple[Iterable[int], pa.Array]]:
    for first, lines, _ in text.blocks():
        yield range(first, first + len(lines)), pc.split_pattern(lines, delimiter)


def _quoted_rows(
    text: Text, delimiter: str, reading: Reading
) -> Iterator[tuple[Iterable[int], pa.Array]]:
    rows = _reader(_lines(text), delimiter)

    def numbered() -> Iterator[tuple[int, list[str]]]:
        start, spanning = 1, 0
        try:
            for row in rows:
                yield start, row
                spanning = spanning or (start if rows.line_num > start else 0)
                start = rows.line_num + 1
        except csv.Error as error:
            raise BadInput(
                f"{text.file.label}, line {start}: a quote does not enclose a whole cell "
                f"({error}). Put the cell in quotes, and double the quotes inside it."
            ) from None
        if spanning:  # two stray quotes look just the same
            place = f"{text.file.label}, line {spanning}"
            reading.notes.append(f"{place}: a quoted cell runs over several lines.")

    remaining = numbered()
    while batch := dict(islice(remaining, BATCH)):
        yield list(batch), pa.array(batch.values(), pa.list_(pa.large_string()))


def _frame(label: str, numbers: Iterable[int], rows: pa.Array) -> pd.DataFrame:
    """Rows of any length as columns, the short ones padded."""
    index, offsets = pd.Index(numbers), rows.offsets.to_numpy()
    starts, widths = offsets[:-1], np.diff(offsets)
    if widths.max() * len(widths) > limits.PADDED_CELLS or widths.max() > limits.COLUMNS:
        raise BadInput(
            f"{label}, line {index[widths.argmax()]}: the row has {widths.max():,} cells, "
            "far too many. Check the file's line ends."
        )
    columns = (
        rows.values.take(pa.array(starts + position, mask=widths <= position)).fill_null("")
        for position in range(widths.max())
    )
    cells = [unguarded(pd.Series(column, index, dtype="str")) for column in columns]
    return pd.DataFrame(dict(enumerate(cells)), index)
