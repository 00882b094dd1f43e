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
from kbgraph.formats.delimited_writer import benchmark_writer, delimited_writer
from kbgraph.formats.files import GRAPHS, uncompressed
from kbgraph.formats.grid import Write
from kbgraph.triples import COLUMNS

ROWS_AT_ONCE = 50_000  # since a writer holds several copies of what it is given


@contextmanager
def table_writer(
    path: str | os.PathLike[str], *, header: bool = True, suffix: str | None = None
) -> Iterator[Write]:
    """Yield a function that appends a frame. The file appears, whole, when the block ends.

    `suffix` gives the format where the name should not.
    """
    path = Path(path)
    suffix = suffix or format_of(path)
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
                for start in range(0, len(frame), ROWS_AT_ONCE):
                    write(frame.iloc[start : start + ROWS_AT_ONCE])
            else:
                blank[0] = frame

        yield append
        if not sizes:
            write(blank[0])


def format_of(path: Path) -> str:
    return uncompressed(path).suffix.lower()


def write_table(frame: pd.DataFrame, path: str | os.PathLike[str], *, header: bool = True) -> None:
    with table_writer(path, header=header) as write:
        write(frame)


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


def _ntriples(stream: IO[bytes]) -> AbstractContextManager[Write]:
    from kbgraph.formats.rdf import ntriples_writer

    return ntriples_writer(stream)


def _graphml(stream: IO[bytes]) -> AbstractContextManager[Write]:
    from kbgraph.formats.graphml import graphml_writer

    return graphml_writer(stream)


Writer: TypeAlias = Callable[[IO[bytes]], AbstractContextManager[Write]]

WRITERS: dict[str, Writer] = {
    ".tsv": partial(delimited_writer, delimiter="\t"),
    ".txt": partial(delimited_writer, delimiter="\t"),
    ".csv": partial(delimited_writer, delimiter=","),
    ".jsonl": _json_lines,
    ".parquet": _parquet,
    ".nt": _ntriples,
    ".graphml": _graphml,
}
TABLES = [suffix for suffix in WRITERS if suffix not in GRAPHS]
HEADERLESS: dict[str, Writer] = {
    ".tsv": benchmark_writer,
    ".txt": benchmark_writer,
    ".csv": partial(delimited_writer, delimiter=",", header=False),
}
