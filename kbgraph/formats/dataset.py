"""Reading whole sources. Everything is read and checked before anything is returned."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from kbgraph.errors import BadInput
from kbgraph.formats import limits, tables
from kbgraph.formats.files import File, files_in
from kbgraph.formats.reading import LITERAL_COLUMNS, Reading
from kbgraph.formats.writers import write_table
from kbgraph.progress import track
from kbgraph.triples import COLUMNS, Triples

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame

RENAMED = {"id": "source_id", "name": "source_name"}  # the key and the name are kbgraph's own


@dataclass(frozen=True)
class Dataset:
    facts: Triples
    rows: int  # fact rows read, duplicates included
    names: "pd.Series[str]"  # by id
    literals: pd.DataFrame  # id, property, value (an int, a float, text or an ISO date); distinct
    links: tuple[str, ...]  # the recipe's link relations
    notes: list[str]  # what the user must know of how the sources were understood
    layout: list[str]  # each file's format and columns


def read_dataset(
    sources: Sequence[Source],
    *,
    recipe: str | os.PathLike[str] | None = None,
    split: str = "train",
    names: Source | None = None,
    literals: Source | None = None,
    columns: str | None = None,
    encoding: str | None = None,
    dates: str | None = None,
    decimal: str | None = None,
    skip_bad: Path | None = None,
) -> Dataset:
    """Read facts, names and literals.

    `columns` is each column's role ("head,tail,relation") or three names from the header.
    `dates` ("dmy" or "mdy") and `decimal` ("." or ",") settle literals that read both ways;
    messages call them --dates and --decimal. With `skip_bad`, bad rows go to that file.
    """
    advice = "Correct it, or load the other rows with --skip-bad FILE."
    reading = Reading(columns, encoding, dates, decimal, skip_bad is not None, advice)
    for source, read in [(names, tables.read_names), (literals, tables.read_literals)]:
        if source is not None:
            with _one_file(source) as file:
                read(file, reading)
    sizes: list[int] = []

    def batches() -> Iterator[pd.DataFrame]:
        for source in sources:
            for batch in _facts(source, reading):
                sizes.append(len(batch))
                yield batch

    facts = Triples.from_frames(track(batches(), "Reading"))
    if len(facts.relations) > limits.RELATIONS:
        raise BadInput(
            f"The facts have {len(facts.relations):,} relations, and the limit is "
            f"{limits.RELATIONS:,}. Check the order of the columns, which --columns sets."
        )
    if skip_bad is not None:
        _save_skipped(reading, Path(skip_bad))
    return Dataset(
        facts,
        sum(sizes),
        _names(reading),
        _literals(reading),
        (),
        list(dict.fromkeys(reading.notes)),
        reading.layout,
    )


def read_facts(source: Source) -> Triples:
    return Triples.from_frames(_facts(source, Reading()))


def read_ids(source: Source) -> list[str]:
    """One id a line. Commas and semicolons belong to the id."""
    with _one_file(source) as file:
        return tables.read_id_list(file, Reading())


def read_table(source: Source) -> pd.DataFrame:
    """Facts and their further columns (named in lower case), as text, indexed by line number."""
    with _one_file(source) as file:
        found = tables.fact_tables(file, Reading())
        batches = [batch for table in found for batch in tables.facts_of(table, further=True)]
    return _joined(batches, COLUMNS).fillna("").rename_axis("line")


def _facts(source: Source, reading: Reading) -> Iterator[pd.DataFrame]:
    with _one_file(source) as file:
        for table in tables.fact_tables(file, reading):
            yield from tables.facts_of(table)


@contextmanager
def _one_file(source: Source) -> Iterator[File | pd.DataFrame]:
    if isinstance(source, pd.DataFrame):
        yield source
        return
    with files_in(Path(source)) as files:
        if len(files) != 1:
            raise BadInput(f"{source} holds {len(files)} files. Name the one to read.")
        yield files[0]


def _joined(frames: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    return pd.concat(frames) if frames else pd.DataFrame(columns=columns, dtype="str")


def _names(reading: Reading) -> "pd.Series[str]":
    names = _joined(reading.names, ["id", "name"]).astype("str")
    return names.drop_duplicates("id").set_index("id")["name"]


def _literals(reading: Reading) -> pd.DataFrame:
    frames = [frame.astype({"value": object}) for frame in reading.literals]
    rows = _joined(frames, LITERAL_COLUMNS).astype(
        {"id": "str", "property": "str", "value": object}
    )
    for old in RENAMED.keys() & set(rows["property"].unique()):
        reading.notes.append(f"The literal {old!r} is stored as {RENAMED[old]!r}.")
    rows["property"] = rows["property"].replace(RENAMED)
    return rows.drop_duplicates(ignore_index=True)


def _save_skipped(reading: Reading, path: Path) -> None:
    rows = _joined(reading.skipped, ["file", "line", "cause", "row"]).sort_values(["file", "line"])
    write_table(rows, path)
    if len(rows):
        reading.notes.append(f"Bad rows skipped: {len(rows):,}. They are in {path}.")
