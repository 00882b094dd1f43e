"""Sending each source to the reader for its format. Heavy readers are imported on demand."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from kbgraph.errors import BadInput
from kbgraph.formats import tables
from kbgraph.formats.columns import is_fact_header
from kbgraph.formats.files import RDF, File
from kbgraph.formats.folders import Folder, arrange, data_files, is_numbered
from kbgraph.formats.listing import files_in, is_archive
from kbgraph.formats.literals import read_literals
from kbgraph.formats.neo4j_csv import is_neo4j_header, read_neo4j_csv
from kbgraph.formats.numbered import read_numbered
from kbgraph.formats.reading import Reading
from kbgraph.formats.recipes import Recipe
from kbgraph.formats.table import Table

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame


def fact_batches(
    sources: Sequence[Source], recipe: Recipe, split: str, reading: Reading
) -> Iterator[pd.DataFrame]:
    imports: list[Table] = []  # Neo4j's files, whose ids depend on one another
    dump_files: list[File] = []
    with ExitStack() as stack:
        for source in sources:
            if isinstance(source, pd.DataFrame):
                yield from _table_facts(source, reading, imports)
                continue
            path = Path(source)
            files = stack.enter_context(files_in(path))
            many = path.is_dir() or is_archive(path)
            if recipe.dump:
                dump_files += data_files(files) if many else files
            else:
                folder = arrange(str(path), files, split, reading) if many else Folder(files, {})
                yield from _folder_facts(folder, reading, imports)
        yield from read_neo4j_csv(imports)
        if recipe.dump:
            from kbgraph.formats.dumps import read_dump

            yield from read_dump(dump_files, recipe.dump, reading)


@contextmanager
def one_table(source: Source) -> Iterator[File | pd.DataFrame]:
    if isinstance(source, pd.DataFrame):
        yield source
        return
    with files_in(Path(source)) as files:
        if len(files) != 1:
            raise BadInput(f"{source} holds {len(files)} files. Name the one to read.")
        yield files[0]


def _folder_facts(folder: Folder, reading: Reading, imports: list[Table]) -> Iterator[pd.DataFrame]:
    for stem, read in [("names", tables.read_names), ("literals", read_literals)]:
        if stem in folder.extras:
            read(folder.extras[stem], reading)
    for file in folder.facts:
        if is_numbered(file):
            yield from read_numbered(file, folder.extras, reading)
        elif file.format in RDF:
            from kbgraph.formats.rdf import read_rdf

            yield from read_rdf(file, reading)
        elif file.format == ".graphml":
            from kbgraph.formats.graphml import read_graphml

            yield from read_graphml(file, reading)
        else:
            yield from _table_facts(file, reading, imports)


def _table_facts(
    source: File | pd.DataFrame, reading: Reading, imports: list[Table]
) -> Iterator[pd.DataFrame]:
    def is_header(row: list[str]) -> bool:
        return is_neo4j_header(row) or is_fact_header(row, reading.columns)

    for table in tables.open_tables(source, reading, is_header):
        if is_neo4j_header(table.header or []):
            imports.append(table)
        else:
            yield from tables.facts_of(table)
