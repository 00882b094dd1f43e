"""The OpenKE and LibKGE layouts: facts as numbers, beside two maps from number to id."""

from collections.abc import Iterator

import pandas as pd

from kbgraph.errors import BadInput
from kbgraph.formats.delimited import delimited_grid
from kbgraph.formats.files import File
from kbgraph.formats.reading import Cells, Reading
from kbgraph.triples import COLUMNS

# The two maps, the maps' columns, and the facts' columns.
LAYOUTS = {
    "OpenKE": (["entity2id", "relation2id"], ["id", "number"], ["head", "tail", "relation"]),
    "LibKGE": (["entity_ids", "relation_ids"], ["number", "id"], COLUMNS),
}


def read_numbered(file: File, beside: dict[str, File], reading: Reading) -> Iterator[pd.DataFrame]:
    layout = "LibKGE" if file.suffix == ".del" else "OpenKE"
    maps, map_columns, columns = LAYOUTS[layout]
    if not set(maps) <= beside.keys():
        raise BadInput(
            f"{file.label} holds {layout}'s numbers, which need {' and '.join(maps)}. "
            "Name the folder that holds all three."
        )
    reading.layout.append(f"{file.label}: {layout} numbers; {', '.join(columns)}")
    entities, relations = (_ids(beside[name], map_columns, reading) for name in maps)
    place, rows = f"{file.label}, line", _rows(file, columns, reading)
    ids = {"head": entities, "relation": relations, "tail": entities}
    for column, known in ids.items():
        unknown = ~rows[column].isin(known.index)
        rows = reading.without(place, rows, unknown, f"the {column}'s number is not in its map")
    facts = pd.DataFrame({column: rows[column].map(known) for column, known in ids.items()})
    yield reading.checked(place, facts.astype("str"), COLUMNS)


def _ids(file: File, columns: list[str], reading: Reading) -> Cells:
    rows = _rows(file, columns, reading)
    twice = rows["number"].duplicated()
    rows = reading.without(f"{file.label}, line", rows, twice, "the number is given twice")
    return rows.set_index("number")["id"]


def _rows(file: File, columns: list[str], reading: Reading) -> pd.DataFrame:
    batches = list(delimited_grid(file, reading, "\t ").batches) or [pd.DataFrame()]
    cells = pd.concat(batches).fillna("")
    widths = (cells != "").sum(axis=1)
    cells, widths = cells[widths > 0], widths[widths > 0]
    if len(cells) and widths.iloc[0] == 1:  # a count line
        count, cells, widths = cells.iloc[0, 0], cells[1:], widths[1:]
        if count != str(len(cells)):
            raise BadInput(
                f"{file.label} announces {count!s} rows and holds {len(cells)}. "
                "Check that it is whole."
            )
    cause = f"the row needs {len(columns)} cells"
    cells = reading.without(f"{file.label}, line", cells, widths != len(columns), cause)
    return cells.reindex(columns=range(len(columns))).astype("str").set_axis(columns, axis=1)
