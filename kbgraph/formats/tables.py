"""Facts, names, literals and lists of ids, from a table in any format."""

from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd

from kbgraph.errors import BadInput
from kbgraph.formats import typed
from kbgraph.formats.columns import fact_columns, is_fact_header
from kbgraph.formats.delimited import delimited_grid
from kbgraph.formats.files import JSON_LINES, SPREADSHEETS, File
from kbgraph.formats.grid import Grid
from kbgraph.formats.reading import Reading
from kbgraph.formats.table import Table, find, word
from kbgraph.triples import COLUMNS

KEYS = ["id", "entity", "entityid", "key", "mid", "qid", "uri", "iri", "head", "subject", "node"]
NAME_ROLES = {"id": KEYS, "name": ["name", "label", "title", "entityname", "displayname"]}


def open_tables(
    source: File | pd.DataFrame,
    reading: Reading,
    is_header: Callable[[list[str]], bool],
    delimiters: str = "\t;,|",
) -> list[Table]:
    """The source's table. Of a workbook, every sheet with a header, or else the first."""
    grids: list[Grid]
    if isinstance(source, pd.DataFrame):
        grids = [typed.frame_grid(source, reading)]
    elif source.format in SPREADSHEETS:
        if not (grids := typed.sheet_grids(source, reading)):
            raise BadInput(f"{source.label} is empty. Check that it is the right workbook.")
    elif source.format in JSON_LINES:
        grids = [typed.json_lines_grid(source, reading)]
    elif source.format == ".parquet":
        grids = [typed.parquet_grid(source, reading)]
    else:
        grids = [delimited_grid(source, reading, delimiters)]
    tables = [Table.of(grid, reading, is_header) for grid in grids]
    chosen = [table for table in tables if table.header] or tables[:1]
    for table in tables:
        if not any(table is other for other in chosen):
            reading.notes.append(f"{table.grid.label} has no known header, and was not read.")
    return chosen


def fact_tables(source: File | pd.DataFrame, reading: Reading) -> list[Table]:
    return open_tables(source, reading, partial(is_fact_header, option=reading.columns))


def facts_of(table: Table, *, further: bool = False) -> Iterator[pd.DataFrame]:
    """Batches of checked facts, with all the other columns if `further`."""
    if table.header == []:  # JSON Lines names its columns only in its rows
        return
    columns, place = fact_columns(table), table.grid.place
    others = _further_columns(table, columns)
    if not further:
        others = {name: position for name, position in others.items() if name == "verdict"}
    for batch in table.rows(columns | others):
        if others and not further:
            rejected = batch["verdict"].str.lower() == "no"
            cause = "the verdict is no, so the row is not a fact"
            batch = table.reading.without(place, batch, rejected, cause)[COLUMNS]
        yield table.reading.checked(place, batch, COLUMNS)


def _further_columns(table: Table, taken: dict[str, int]) -> dict[str, int]:
    """By name in lower case, or by number where the name is missing or used already."""
    names = dict(enumerate(map(str.lower, table.header or [])))
    if list(names.values()).count("verdict") > 1:
        raise BadInput(f"{table.grid.label} has two columns named verdict. Keep one.")
    columns: dict[str, int] = {}
    for position in range(max(table.filled, default=-1) + 1):
        if position not in taken.values():
            name = names.get(position, "")
            free = name and name not in taken and name not in columns
            columns[name if free else f"column {position + 1}"] = position
    return columns


def read_names(source: File | pd.DataFrame, reading: Reading) -> None:
    # One known word makes no header, since `ID Idaho` is a row. A header that is read as a row
    # only names an id that no fact has.
    for table in open_tables(source, reading, _is_names_header):
        columns = find(table.header or [], NAME_ROLES)
        if len(columns) < 2 and len(table.filled) != 2:
            raise BadInput(
                f"{table.grid.label} does not hold names. It needs two columns, id and name, "
                "or a header with those words."
            )
        if table.header is None and _may_be_reversed(table):
            raise BadInput(
                f"{table.grid.label}: the first row may be a header or a name. Give the file the "
                "header id, name, in its own order."
            )
        if len(columns) < 2:
            others = [position for position in table.filled if position not in columns.values()]
            columns = {
                role: columns[role] if role in columns else others.pop(0) for role in NAME_ROLES
            }
        for batch in table.rows(columns):
            reading.add_names(table.grid.place, batch)


def read_id_list(source: File | pd.DataFrame, reading: Reading) -> list[str]:
    def is_header(row: list[str]) -> bool:
        """A lone word is an id, even `id` or `head`."""
        return _is_names_header(row) or is_fact_header(row, None)

    ids: list[str] = []
    for table in open_tables(source, reading, is_header, "\t"):
        columns = find(table.header or [], {"id": KEYS}) or {"id": min(table.filled, default=0)}
        for batch in table.rows(columns):
            ids += reading.checked(table.grid.place, batch, ["id"])["id"].tolist()
        if not ids:
            raise BadInput(f"{table.grid.label} is empty. It needs one id a line.")
    return ids


def _is_names_header(row: list[str]) -> bool:
    return len(find(row, NAME_ROLES)) == len(NAME_ROLES)


def _may_be_reversed(table: Table) -> bool:
    """Whether the first row, if it is a header, puts the names before the ids."""
    first, second = table.sample.iloc[0][table.filled]
    return word(first) == "name" or word(second) == "id"
