"""Tables of literals, long or wide."""

import pandas as pd

from kbgraph.errors import BadInput
from kbgraph.formats import values
from kbgraph.formats.columns import FACT_ROLES
from kbgraph.formats.files import File
from kbgraph.formats.reading import LITERAL_COLUMNS, Reading
from kbgraph.formats.table import Table, find, word
from kbgraph.formats.tables import KEYS, open_tables

LITERAL_ROLES = {
    "id": KEYS,
    "property": ["property", "attribute", "predicate", "relation"],
    "value": ["value", "literal", *FACT_ROLES["tail"]],
}
JUDGED_ROWS = 1000
FEW_ROWS = 5  # in more rows than this, a long table would repeat an id or its first property


def read_literals(source: File | pd.DataFrame, reading: Reading) -> None:
    """Read the long form (id, property, value) or the wide one (a column a property)."""
    for table in open_tables(source, reading, _names_a_key):
        columns = find(table.header or [], LITERAL_ROLES)
        if len(columns) < len(LITERAL_COLUMNS) and not table.grid.header:
            plain = table.headless() if table.header else table  # `ID born 1809` is no header
            if len(table.filled) == len(LITERAL_COLUMNS) and _is_long(plain, table.filled):
                table, columns = plain, dict(zip(LITERAL_COLUMNS, table.filled, strict=True))
        if len(columns) == len(LITERAL_COLUMNS):
            _refuse_further(table, columns)
            rows = pd.concat(table.rows(columns))
        else:
            rows = _melted(table if table.header else table.under_first_full_row())
        rows = values.typed(rows[rows["value"] != ""], table.grid, reading)
        reading.add_literals(table.grid.place, rows)
        reading.notes += _doubts(table.grid.place, rows)


def _doubts(place: str, rows: pd.DataFrame) -> list[str]:
    """Notes on cells that are kept, though they may be a spreadsheet's and not the data's."""
    is_text = rows["value"].map(lambda value: isinstance(value, str)).astype(bool)
    odd = rows[is_text & rows["property"].isin(rows["property"][~is_text])]
    totals = rows[rows["id"].str.fullmatch("(grand )?totals?:?|sum", case=False)]
    return [
        f"{place} {line}: {name!r} holds numbers, but {value!r} is kept as text."
        for line, _, name, value in odd.drop_duplicates("property")[LITERAL_COLUMNS].itertuples()
    ] + [f"{place} {line}: {id_!r} was read as an id." for line, id_ in totals["id"][:1].items()]


def _names_a_key(row: list[str]) -> bool:
    cells = [cell for cell in row if cell]
    return len(cells) > 1 and (word(cells[0]) in KEYS or len(find(row, LITERAL_ROLES)) == 3)


def _refuse_further(table: Table, columns: dict[str, int]) -> None:
    """A wide table may have columns called property and value too."""
    if table.header and (further := sorted(set(table.filled) - set(columns.values()))):
        name, value = (table.header[columns[role]] for role in ("property", "value"))
        raise BadInput(
            f"{table.grid.label} has the column {table.header[further[0]]!r} beside {name!r} and "
            f"{value!r}. If each column is a property, rename {value!r}. If not, keep only three."
        )


def _is_long(table: Table, columns: list[int]) -> bool:
    """Whether three columns are id, property and value, with no header above them."""
    rows = table.sample[columns][:JUDGED_ROWS].drop_duplicates()
    ids, middle, last = (rows[position].tolist() for position in columns)
    top = [ids[0], middle[0], last[0]]
    if 2 * sum(not _may_be_property(cell) for cell in middle) >= len(middle):
        return False
    if middle[0] in middle[1:]:
        return True
    if _names_a_key(top) or "id" in map(word, top):
        unrepeated = len(set(ids)) == len(ids) > FEW_ROWS
        plain_header = "id" in top and not values.readings(last[0])
        if unrepeated or plain_header or not all(map(_may_be_property, middle)):
            return False
    elif values.readings(last[0]) or len(middle) == 1:
        return True
    raise BadInput(
        f"{table.grid.label}: the first row may be a header or a value. Add the header "
        "id, property, value, or else call the column of ids `id` and the others by words."
    )


def _may_be_property(cell: str) -> bool:
    return bool(cell) and not cell.isdigit() and not values.readings(cell)


def _is_data(table: Table) -> bool:
    """Whether the header is a row. Years may head columns, but only beside `id`."""
    row = table.header or []
    echoes = (table.sample == row)[table.filled]
    if "id" not in row and len(table.filled) == 2 and echoes.sum(axis=1).eq(1).any():
        return True  # a long table whose values are missing
    typed = [bool(values.readings(cell)) for cell in row if cell]
    return "id" not in row and (all(typed[1:]) if _names_a_key(row) else any(typed))


def _melted(table: Table) -> pd.DataFrame:
    header = table.header or []
    if len(table.filled) < 2 or (not table.grid.header and _is_data(table)):
        raise BadInput(
            f"{table.grid.label} is not a table of literals. It needs the columns id, property and "
            "value, or a header with `id` and one column a property."
        )
    key = find(header, {"id": KEYS}).get("id", table.filled[0])
    others = {f"column {p + 1}": p for p in table.filled if p != key}
    rows = pd.concat(table.rows({"id": key} | others))
    rows = rows.melt("id", var_name="property", ignore_index=False)
    return rows.assign(property=rows["property"].map({c: header[p] for c, p in others.items()}))
