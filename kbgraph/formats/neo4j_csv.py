"""The CSV files that `neo4j-admin import` takes, and the one that APOC exports."""

import re
from collections.abc import Iterator
from pathlib import PurePath

import pandas as pd

from kbgraph.errors import BadInput
from kbgraph.formats import values
from kbgraph.formats.table import Table
from kbgraph.triples import COLUMNS

FIELD = re.compile(
    r"(?P<name>.*?)(:(?P<kind>\w+)(?P<array>\[\])?(\((?P<space>.*)\))?)?(\{.*\})?", re.S
)
APOC = {
    "_id": ":ID",
    "_labels": ":LABEL",
    "_start": ":START_ID",
    "_end": ":END_ID",
    "_type": ":TYPE",
}
ROLES = {"ID": "id", "START_ID": "head", "TYPE": "relation", "END_ID": "tail"}
NUMBERS = dict.fromkeys(["BYTE", "SHORT", "INT", "LONG"], r"[+-]?\d+(\.0)?")
NUMBERS |= dict.fromkeys(["FLOAT", "DOUBLE"], r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def is_neo4j_header(row: list[str]) -> bool:
    kinds = [field["kind"] for field in _fields(row)]
    return {"START_ID", "END_ID"} <= set(kinds) or any(
        re.search(r":ID(\(.*\))?(\{.*\})?$", cell) for cell in row
    )


def read_neo4j_csv(tables: list[Table]) -> Iterator[pd.DataFrame]:
    """Read the files of one import. With several id spaces, an id is `Space:id`."""
    spaces = {field["space"] for table in tables for field in _fields(table.header or [])} - {""}
    for table in tables:
        if table.sample.empty:
            raise BadInput(f"{table.grid.label} is only a header. Put it on top of its data file.")
        fields = _fields(table.header or [])
        names = [ROLES.get(f["kind"], f"column {p + 1}") for p, f in enumerate(fields)]
        if len(set(names)) < len(names):
            raise BadInput(f"{table.grid.label} has an id of several columns. Join them into one.")
        for rows in table.rows({name: position for position, name in enumerate(names)}):
            for name, field in zip(names, fields, strict=True):
                if field["space"] and len(spaces) > 1:
                    rows[name] = rows[name].mask(
                        rows[name] != "", field["space"] + ":" + rows[name]
                    )
            is_node = rows["id"] != "" if {"id", "head"} <= set(names) else "id" in names
            is_node = pd.Series(is_node, rows.index)
            if is_node.any():
                _add_nodes(table, rows[is_node], dict(zip(names, fields, strict=True)))
            if not is_node.all():
                yield _facts(table, rows[~is_node])


def _fields(header: list[str]) -> list[dict[str, str]]:
    matches = (FIELD.fullmatch(APOC.get(cell, cell)) for cell in header)
    fields = [match.groupdict("") for match in matches if match]
    return [field | {"kind": field["kind"].upper()} for field in fields]


def _facts(table: Table, rows: pd.DataFrame) -> pd.DataFrame:
    if "relation" not in rows:
        relation = PurePath(table.grid.label).name.partition(".")[0]
        table.reading.notes.append(
            f"{table.grid.label} has no :TYPE, so its relation is {relation!r}."
        )
        rows = rows.assign(relation=relation)
    return table.reading.checked(table.grid.place, rows[COLUMNS], COLUMNS)


def _add_nodes(table: Table, rows: pd.DataFrame, fields: dict[str, dict[str, str]]) -> None:
    place, reading = table.grid.place, table.reading
    rows = reading.checked(place, rows, ["id"])
    for column, field in fields.items():
        name = "label" if field["kind"] == "LABEL" else field["name"]
        if column in ROLES.values() or field["kind"] == "IGNORE" or not name:
            continue
        found = pd.DataFrame({"id": rows["id"], "property": name, "value": rows[column]})
        if name.lower() == "name":
            reading.add_names(place, found.rename(columns={"value": "name"}))
            continue
        if field["array"] or field["kind"] == "LABEL":
            separator = ";" if field["array"] else "[;:]"
            found = found.assign(value=found["value"].str.split(separator)).explode("value")
        found = found[found["value"] != ""]
        if pattern := NUMBERS.get(field["kind"]):
            cause = f"{name} is not a plain {field['kind'].lower()}"
            found = reading.without(place, found, ~found["value"].str.fullmatch(pattern), cause)
        convert = values.number if pattern else str
        typed = pd.Series(map(convert, found["value"].tolist()), found.index, object)
        reading.add_literals(place, found.assign(value=typed))
