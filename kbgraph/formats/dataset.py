"""Reading whole sources. Everything is read and checked before anything is returned."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from kbgraph.errors import BadInput
from kbgraph.formats import limits, tables
from kbgraph.formats.derived import with_derived
from kbgraph.formats.files import GRAPHS, File
from kbgraph.formats.literals import read_literals
from kbgraph.formats.reading import LITERAL_COLUMNS, Reading
from kbgraph.formats.recipes import Recipe, is_recipe
from kbgraph.formats.sources import Source, fact_batches, one_table
from kbgraph.formats.writers import table_writer
from kbgraph.triples import COLUMNS, Triples

log = logging.getLogger(__name__)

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
    if dates not in {None, "dmy", "mdy"} or decimal not in {None, ".", ","}:
        raise BadInput("--dates is dmy or mdy, and --decimal is a point or a comma.")
    if skip_bad and any(_same_file(skip_bad, source) for source in [*sources, names, literals]):
        raise BadInput(f"--skip-bad would overwrite {skip_bad}. Name a new file for the bad rows.")
    plan, sources = _resolved(recipe, sources)
    reading = Reading(
        columns or plan.columns, encoding, dates, decimal, bool(skip_bad), has_options=True
    )
    for source, read in [(names, tables.read_names), (literals, read_literals)]:
        if source is not None:
            with one_table(source) as table:
                read(table, reading)
    facts, rows = _encoded(fact_batches(sources, plan, split, reading), reading)
    facts = with_derived(facts, plan.derived, reading.notes)
    if sources and not rows:
        reading.notes.append("No facts were found.")
    reading.notes += [*_lookalikes(facts.entities), *_lookalikes(facts.relations)]
    if skip_bad:
        _save_skipped(reading, Path(skip_bad))
    links = tuple(link for link in plan.links if link in facts.relations)
    found_names, found_literals = _names(reading), _literals(reading)
    notes = list(dict.fromkeys(reading.notes))
    return Dataset(facts, rows, found_names, found_literals, links, notes, reading.layout)


def read_facts(source: Source) -> Triples:
    """The facts of a test file, or the test split of a folder, an archive or a recipe."""
    plan, sources = _resolved(None, [source])
    with _reported(Reading(plan.columns)) as reading:
        return _encoded(fact_batches(sources, plan, "test", reading), reading)[0]


def read_ids(source: Source) -> list[str]:
    """One id a line. Commas and semicolons belong to the id."""
    with one_table(source) as file, _reported(Reading()) as reading:
        return tables.read_id_list(file, reading)


def read_table(source: Source) -> pd.DataFrame:
    """Facts and their further columns (named in lower case), as text, indexed by line number."""
    with one_table(source) as file, _reported(Reading()) as reading:
        if isinstance(file, File) and file.format in GRAPHS:
            raise BadInput(f"{file.label} is a graph, not a table. Give the facts as .tsv or .csv.")
        found = tables.fact_tables(file, reading)
        batches = [batch for table in found for batch in tables.facts_of(table, further=True)]
    return _joined(batches, COLUMNS).fillna("").rename_axis("line")


@contextmanager
def _reported(reading: Reading) -> Iterator[Reading]:
    yield reading
    for note in dict.fromkeys(reading.notes):
        log.info("%s", note)


def _resolved(
    recipe: str | os.PathLike[str] | None, sources: Sequence[Source]
) -> tuple[Recipe, list[Source]]:
    """The recipe, and the sources with a recipe's name replaced by its download."""
    resolved: list[Source] = []
    for source in sources or ([recipe] if recipe else []):
        if not isinstance(source, pd.DataFrame) and is_recipe(name := os.fspath(source)):
            recipe = recipe or name
            if not Path(name).is_dir():
                from kbgraph.formats.download import download

                source = download(name, Recipe.named(name))
        resolved.append(source)
    return Recipe.named(os.fspath(recipe)) if recipe else Recipe(), resolved


def _encoded(batches: Iterator[pd.DataFrame], reading: Reading) -> tuple[Triples, int]:
    """The distinct facts, and the number of rows."""
    sizes: list[int] = []

    def counted(batch: pd.DataFrame) -> pd.DataFrame:
        sizes.append(len(batch))
        return batch

    facts = Triples.from_frames(map(counted, batches))
    if len(facts.relations) > limits.RELATIONS:
        fix = reading.advice("Check the order of the columns", "set it with --columns")
        raise BadInput(
            f"The facts have {len(facts.relations):,} relations, and the limit is "
            f"{limits.RELATIONS:,}. {fix}"
        )
    return facts, sum(sizes)


def _lookalikes(words: pd.Index) -> list[str]:
    """Ids are exact, so those that differ only in how an accent or a space is coded stay apart."""
    plain = words.str.strip().str.replace("\xa0", " ")
    coded = ~plain.str.isascii()
    plain = plain[~coded].append(plain[coded].str.normalize("NFC"))
    twins = plain[plain.duplicated()].unique()
    if twins.empty:
        return []
    return [f"Spellings that look alike were kept apart: {len(twins):,}, such as {twins[0]!r}."]


def _same_file(path: Path, source: Source | None) -> bool:
    return isinstance(source, str | os.PathLike) and Path(source).resolve() == Path(path).resolve()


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
    with table_writer(path, suffix=".csv" if path.suffix == ".csv" else ".tsv") as write:
        write(rows)
    if len(rows):
        reading.notes.append(f"Bad rows skipped: {len(rows):,}. They are in {path}.")
