"""One reading of some sources: the user's options, and all that it finds besides facts."""

from dataclasses import dataclass, field
from typing import TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kbgraph.errors import BadInput
from kbgraph.formats import limits
from kbgraph.formats.files import File
from kbgraph.formats.text import Text
from kbgraph.store.mapping import PROPOSAL, REJECTION

Cells: TypeAlias = "pd.Series[str]"
Mask: TypeAlias = "pd.Series[bool]"

RESERVED_RELATIONS = [PROPOSAL, REJECTION]
LITERAL_COLUMNS = ["id", "property", "value"]


@dataclass
class Reading:
    columns: str | None = None
    encoding: str | None = None
    dates: str | None = None
    decimal: str | None = None
    skipping: bool = False
    has_options: bool = False  # only `load` has the options that settle a doubt

    names: list[pd.DataFrame] = field(default_factory=list)  # id, name; an id's first name wins
    literals: list[pd.DataFrame] = field(default_factory=list)
    skipped: list[pd.DataFrame] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    layout: list[str] = field(default_factory=list)

    def advice(self, change: str, option: str) -> str:
        """A sentence on what to change in the file, with the option that would do instead."""
        return f"{change}, or {option}." if self.has_options else f"{change}."

    def text(self, file: File) -> Text:
        advice = self.advice("Save it as UTF-8", "name its encoding with --encoding")
        text = Text(file, self.encoding, advice)
        if text.encoding == "cp1252" and not self.encoding:
            self.notes.append(
                f"{file.label} is not UTF-8, so it was read as Windows-1252. Wrong? {advice}"
            )
        return text

    def refuse(self, place: str, rows: pd.DataFrame, cause: str) -> None:
        """Stop at the first of these bad rows, or set them aside.

        `place` is the file and its unit, as in "facts.tsv, line", and the index counts that unit.
        """
        if rows.empty:
            return
        if not self.skipping:
            advice = self.advice("Correct it", "load the other rows with --skip-bad FILE")
            raise BadInput(f"{place} {rows.index[0]}: {cause}. {advice}")
        text = ["\t".join(map(str, row)).rstrip("\t") for row in rows.to_numpy()]
        file = place.rpartition(", ")[0]
        columns = {"file": file, "line": rows.index, "cause": cause, "row": text}
        self.skipped.append(pd.DataFrame(columns))

    def without(self, place: str, rows: pd.DataFrame, bad: Mask, cause: str) -> pd.DataFrame:
        if not bad.any():
            return rows
        self.refuse(place, rows[bad], cause)
        return rows[~bad]

    def checked(self, place: str, rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
        """The rows whose `keys` columns Neo4j can hold as ids, types or property names."""
        for key in keys:
            empty = (rows[key] == "") | rows[key].str.isspace()
            rows = self.without(place, rows, empty, f"the {key} is missing")
            nul = rows[key].str.contains("\0", regex=False)
            rows = self.without(place, rows, nul, f"the {key} holds a NUL character")
            size = pc.binary_length(pa.array(rows[key], pa.large_string())).to_numpy()
            long = pd.Series(size > limits.ID_BYTES, rows.index)
            rows = self.without(place, rows, long, f"the {key} is over {limits.ID_BYTES:,} bytes")
        if "relation" in keys:
            reserved = rows["relation"].isin(RESERVED_RELATIONS)
            cause = f"{' and '.join(RESERVED_RELATIONS)} are kept for kbgraph's proposals"
            rows = self.without(place, rows, reserved, cause)
        return rows

    def add_names(self, place: str, rows: pd.DataFrame) -> None:
        rows = self.checked(place, rows, ["id"])
        self.names.append(rows.loc[rows["name"] != "", ["id", "name"]])

    def add_literals(self, place: str, rows: pd.DataFrame) -> None:
        self.literals.append(self.checked(place, rows, ["id", "property"])[LITERAL_COLUMNS])
