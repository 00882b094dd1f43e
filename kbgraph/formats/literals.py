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


def _is_data(row: list[str]) -> bool:
    return not _names_a_key(row) and any(map(values.readings, row))


def _melted(table: Table) -> pd.DataFrame:
    header = table.header or []
    if len(table.filled) < 2 or (not table.grid.header and _is_data(header)):
        raise BadInput(
            f"{table.grid.label} is not a table of literals. It needs the columns id, property and "
            "value, or a header with id and one column a property."
        )
    key = find(header, {"id": KEYS}).get("id", table.filled[0])
    others = {f"column {p + 1}": p for p in table.filled if p != key}
    rows = pd.concat(table.rows({"id": key} | others))
    rows = rows.melt("id", var_name="property", ignore_index=False)
    return rows.assign(property=rows["property"].map({c: header[p] for c, p in others.items()}))
