"""Tables whose cells have types: frames, Parquet, JSON Lines and spreadsheets."""

import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from kbgraph.formats.files import File, unreadable
from kbgraph.formats.grid import BATCH, Grid
from kbgraph.formats.guard import unguarded
from kbgraph.formats.reading import Cells, Reading


def frame_grid(frame: pd.DataFrame, reading: Reading) -> Grid:
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    header = None if frame.columns.inferred_type == "integer" else list(map(str, frame.columns))
    batches = _numbered("The frame", [frame], reading)
    return Grid("The frame", "a data frame", batches, "row", header)


def parquet_grid(file: File, reading: Reading) -> Grid:
    import pyarrow.parquet

    with unreadable(file.label):
        parquet = pyarrow.parquet.ParquetFile(file.read())

    def frames() -> Iterator[pd.DataFrame]:
        with unreadable(file.label):
            for batch in parquet.iter_batches(BATCH):
                yield batch.to_pandas(ignore_metadata=True, integer_object_nulls=True)

    batches = _numbered(file.label, frames(), reading)
    return Grid(file.label, "Parquet", batches, "row", parquet.schema_arrow.names)


def json_lines_grid(file: File, reading: Reading) -> Grid:
    text = reading.text(file)

    def records() -> Iterator[tuple[int, Any]]:
        """Each line's object, or the line itself where it is none."""
        for lines in text.lines():
            yield from zip(lines.index, map(_record, lines.tolist()), strict=True)

    keys = list({key: None for _, row in records() if isinstance(row, dict) for key in row})

    def batches() -> Iterator[pd.DataFrame]:
        remaining = records()
        while batch := dict(islice(remaining, BATCH)):
            bad = {
                line: batch.pop(line) for line, row in list(batch.items()) if isinstance(row, str)
            }
            cause = "the line is not one JSON object"
            reading.refuse(f"{file.label}, line", pd.DataFrame({0: bad}), cause)
            frame = pd.DataFrame(list(batch.values()), list(batch), keys, object)
            yield _as_text(file.label, frame, reading)

    return Grid(file.label, f"JSON Lines, {text.encoding}", batches(), header=keys)


def sheet_grids(file: File, reading: Reading) -> list[Grid]:
    """A grid for each visible sheet that holds anything."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with unreadable(file.label):
        if zipfile.is_zipfile(data := file.read()):
            file.check_unpacked(sum(entry.file_size for entry in zipfile.ZipFile(data).infolist()))
        data.seek(0)
        book = CalamineWorkbook.from_filelike(data)
        sheets = {
            sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    grids = []
    for name, rows in sheets.items():
        label = f"{file.label}, sheet {name!r}"
        batches = _numbered(label, [pd.DataFrame(rows, dtype=object)], reading)
        cells = (batch.apply(unguarded) for batch in batches)
        grids += [Grid(label, "a spreadsheet", cells, "row")] if rows else []
    return grids


def cell_text(value: Any) -> str:
    """A value as a person would type it: 7 for 7.0, and a date without its midnight."""
    if pd.isna(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)


def _record(line: str) -> dict[str, Any] | str:
    try:  # numbers stay as they were written, since they may be ids
        record = json.loads(line, parse_int=str, parse_float=str) if line.strip() else {}
        if re.search(r"\\u[dD][89a-fA-F]", line):
            json.dumps(record, ensure_ascii=False).encode()  # half a surrogate pair is no text
    except (ValueError, RecursionError):
        return line
    return record if isinstance(record, dict) else line


def _numbered(
    label: str, frames: Iterable[pd.DataFrame], reading: Reading
) -> Iterator[pd.DataFrame]:
    row = 1
    for frame in frames:
        yield _as_text(label, frame.set_axis(range(row, row + len(frame))), reading)
        row += len(frame)


def _as_text(label: str, frame: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    def text(name: Any, column: "pd.Series[Any]") -> Cells:
        if isinstance(column.dtype, pd.StringDtype):
            return column.fillna("").astype("str")
        column = column.astype(object)
        if (nested := column.map(pd.api.types.is_list_like).astype(bool)).any():
            reading.notes.append(f"{label}: the lists and objects in {name!r} were not read.")
        return column.mask(nested, "").map(cell_text).astype("str")

    with unreadable(label):
        return pd.DataFrame(dict(enumerate(text(*item) for item in frame.items())), frame.index)
