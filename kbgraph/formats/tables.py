"""Facts, names, literals and lists of ids, from a table in any format."""

from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd

from kbgraph.errors import BadInput
from kbgraph.formats import typed, values
from kbgraph.formats.columns import FACT_ROLES, fact_columns, is_fact_header
from kbgraph.formats.delimited import delimited_grid
from kbgraph.formats.files import File
from kbgraph.formats.grid import Grid
from kbgraph.formats.reading import LITERAL_COLUMNS, Reading
from kbgraph.formats.table import Table, find, word
from kbgraph.triples import COLUMNS

SPREADSHEETS = {".xlsx", ".xlsm", ".xls", ".ods"}
TYPED = {
    ".parquet": typed.parquet_grid,
    ".jsonl": typed.json_lines_grid,
    ".ndjson": typed.json_lines_grid,
    ".json": typed.json_lines_grid,
}
KEYS = ["id", "entity", "entityid", "key", "mid", "qid", "uri", "iri", "head", "subject", "node"]
NAME_ROLES = {"id": KEYS, "name": ["name", "label", "title", "entityname", "displayname"]}
LITERAL_ROLES = {
    "id": KEYS,
    "property": ["property", "attribute", "predicate", "relation"],
    "value": ["value", "literal", *FACT_ROLES["tail"]],
}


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
    elif source.format in TYPED:
        grids = [TYPED[source.format](source, reading)]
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
    """Batches of checked facts, with the other named columns if `further`."""
    if table.header == []:  # JSON Lines names its columns only in its rows
        return
    columns = fact_columns(table)
    for position, name in enumerate(table.header or [] if further else []):
        if name and position not in columns.values():
            columns.setdefault(name.lower(), position)
    for batch in table.rows(columns):
        yield table.reading.checked(table.grid.place, batch, COLUMNS)


def read_names(source: File | pd.DataFrame, reading: Reading) -> None:
    for table in open_tables(source, reading, lambda row: len(find(row, NAME_ROLES)) == 2):
        columns = find(table.header or [], NAME_ROLES)
        if len(columns) < 2 and len(table.filled) != 2:
            raise BadInput(
                f"{table.grid.label} does not hold names. It needs two columns, id and name, "
                "or a header with those words."
            )
        if len(columns) < 2:
            columns = dict(zip(NAME_ROLES, table.filled, strict=True))
        for batch in table.rows(columns):
            reading.add_names(table.grid.place, batch)


def read_literals(source: File | pd.DataFrame, reading: Reading) -> None:
    """Read the long form (id, property, value) or the wide one (a column a property)."""
    for table in open_tables(source, reading, _names_a_key):
        columns = find(table.header or [], LITERAL_ROLES)
        if table.header is None and _is_long(table):
            columns = dict(zip(LITERAL_COLUMNS, table.filled, strict=True))
        if len(columns) == len(LITERAL_COLUMNS):
            rows = pd.concat(table.rows(columns))
        else:
            rows = _melted(table if table.header else table.under_first_full_row())
        place = table.grid.place
        rows = values.typed(place, rows[rows["value"] != ""], reading, table.grid.decimal)
        reading.add_literals(place, rows)


def read_id_list(source: File | pd.DataFrame, reading: Reading) -> list[str]:
    ids: list[str] = []
    for table in open_tables(source, reading, lambda row: word(row[0]) in {"id", "head"}, "\t"):
        columns = find(table.header or [], {"id": KEYS}) or {"id": min(table.filled, default=0)}
        for batch in table.rows(columns):
            ids += reading.checked(table.grid.place, batch, ["id"])["id"].tolist()
    return ids


def _names_a_key(row: list[str]) -> bool:
    cells = [cell for cell in row if cell]
    return len(cells) > 1 and (word(cells[0]) in KEYS or len(find(row, LITERAL_ROLES)) == 3)


def _is_long(table: Table) -> bool:
    """Whether three columns with no known header are id, property and value."""
    if len(table.filled) != len(LITERAL_COLUMNS) or "id" in map(word, table.sample.iloc[0]):
        return False
    _, middle, last = (table.sample[position].tolist() for position in table.filled)
    if 2 * sum(bool(values.readings(cell)) for cell in middle[:100]) >= len(middle[:100]):
        return False  # numbers and dates name no property
    if middle[0] in middle[1:] or values.readings(last[0]) or len(middle) == 1:
        return True
    raise BadInput(
        f"{table.grid.label}: the first row may be a header or a value. Add the header "
        "id, property, value, or call the column of ids `id`."
    )


def _melted(table: Table) -> pd.DataFrame:
    header = table.header or []
    if len(table.filled) < 2:
        raise BadInput(
            f"{table.grid.label} holds no literals. It needs the columns id, property and value, "
            "or a header with id and one column a property."
        )
    key = find(header, {"id": KEYS}).get("id", table.filled[0])
    others = {f"column {p + 1}": p for p in table.filled if p != key}
    rows = pd.concat(table.rows({"id": key} | others))
    rows = rows.melt("id", var_name="property", ignore_index=False)
    return rows.assign(property=rows["property"].map({c: header[p] for c, p in others.items()}))
