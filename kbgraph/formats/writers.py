"""Tables to files, in the format that the file's name asks for."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, TypeAlias

import pandas as pd
import pyarrow as pa
from xopen import xopen

from kbgraph.atomic import replacing
from kbgraph.errors import BadInput, NotFound
from kbgraph.formats.delimited import quotes_are_syntax
from kbgraph.formats.files import uncompressed
from kbgraph.formats.guard import guarded
from kbgraph.formats.reading import Cells
from kbgraph.triples import COLUMNS

Write: TypeAlias = Callable[[pd.DataFrame], None]


@contextmanager
def table_writer(path: str | os.PathLike[str], *, header: bool = True) -> Iterator[Write]:
    """Yield a function that appends a frame. The file appears, whole, when the block ends."""
    path = Path(path)
    suffix = uncompressed(path).suffix.lower()
    if suffix not in WRITERS:
        raise BadInput(f"The name {path} shows no format. End it in one of {', '.join(WRITERS)}.")
    if not path.parent.is_dir():
        raise NotFound(f"There is no folder {path.parent}. Create it, or write elsewhere.")
    if path.is_dir():
        raise BadInput(f"{path} is a folder. Name a file.")
    writer = HEADERLESS.get(suffix, WRITERS[suffix]) if not header else WRITERS[suffix]
    with (
        replacing(path) as draft,
        xopen(draft, "wb", threads=0) as stream,
        writer(stream) as write,
    ):
        sizes: list[int] = []
        blank = [pd.DataFrame(columns=COLUMNS, dtype="str")]

        def append(frame: pd.DataFrame) -> None:
            # An empty frame has no true types, so it names the columns only if no other comes.
            if len(frame):
                sizes.append(len(frame))
                write(frame)
            else:
                blank[0] = frame

        yield append
        if not sizes:
            write(blank[0])


def write_table(frame: pd.DataFrame, path: str | os.PathLike[str], *, header: bool = True) -> None:
    with table_writer(path, header=header) as write:
        write(frame)


@contextmanager
def _delimited(stream: IO[bytes], delimiter: str, header: bool = True) -> Iterator[Write]:
    def write(frame: pd.DataFrame) -> None:
        nonlocal header
        if header:
            names = pd.DataFrame([list(map(str, frame.columns))])
            stream.write("".join(_lines(names, delimiter)).encode())
        stream.write("".join(_lines(frame, delimiter)).encode())
        header = False

    yield write


@contextmanager
def _benchmark_tsv(stream: IO[bytes]) -> Iterator[Write]:
    """TSV with no header, which other programs split at tabs: quoted only if it has to be.

    That depends on every row, so the rows are held until the end.
    """
    frames: list[pd.DataFrame] = []
    yield frames.append
    frame = pd.concat(frames)
    lines = _lines(frame, "\t", quote=False)
    breaks = frame.astype("str").apply(lambda cells: cells.str.contains("[\t\r\n]")).any(axis=None)
    if breaks or quotes_are_syntax(lambda: lines):
        lines = _lines(frame, "\t")
    stream.write("".join(lines).encode())


def _lines(frame: pd.DataFrame, delimiter: str, quote: bool = True) -> list[str]:
    def text(column: Cells) -> Cells:
        cells = column.astype("str").fillna("")
        cells = cells if pd.api.types.is_numeric_dtype(column) else guarded(cells)
        # A semicolon is the delimiter of many spreadsheets, so a formula could start after one.
        special = '^"|[\t\r\n]' if delimiter == "\t" else '[",;|\t\r\n]'
        needed = cells.str.contains(special) & quote
        return (
            cells.mask(needed, '"' + cells.str.replace('"', '""') + '"') if needed.any() else cells
        )

    lines, *others = (text(column) for _, column in frame.reset_index(drop=True).items())
    for cells in others:
        lines = lines + delimiter + cells
    return (lines + "\n").tolist()


@contextmanager
def _json_lines(stream: IO[bytes]) -> Iterator[Write]:
    def write(frame: pd.DataFrame) -> None:  # pandas' own writer rounds floats
        records = frame.astype(object).where(frame.notna(), None).to_dict("records")
        lines = (json.dumps(record, ensure_ascii=False, default=str) + "\n" for record in records)
        stream.write("".join(lines).encode())

    yield write


@contextmanager
def _parquet(stream: IO[bytes]) -> Iterator[Write]:
    from pyarrow.parquet import ParquetWriter

    with ExitStack() as stack:
        writer = None

        def write(frame: pd.DataFrame) -> None:
            nonlocal writer
            text = {name: "str" for name, kind in frame.dtypes.items() if kind == "object"}
            table = pa.Table.from_pandas(frame.astype(text), preserve_index=False)
            writer = writer or stack.enter_context(ParquetWriter(stream, table.schema))
            writer.write_table(table.cast(writer.schema))

        yield write


Writer: TypeAlias = Callable[[IO[bytes]], AbstractContextManager[Write]]

WRITERS: dict[str, Writer] = {
    ".tsv": partial(_delimited, delimiter="\t"),
    ".txt": partial(_delimited, delimiter="\t"),
    ".csv": partial(_delimited, delimiter=","),
    ".jsonl": _json_lines,
    ".parquet": _parquet,
}
HEADERLESS: dict[str, Writer] = {
    ".tsv": _benchmark_tsv,
    ".txt": _benchmark_tsv,
    ".csv": partial(_delimited, delimiter=",", header=False),
}
