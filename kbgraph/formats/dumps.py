"""Streaming the part of an RDF dump that a recipe asks for, in whatever order its lines come."""

import re
from collections.abc import Iterator
from dataclasses import replace
from tempfile import TemporaryFile

import pandas as pd
import pyarrow as pa

from kbgraph.formats import values
from kbgraph.formats.dump_lines import statements
from kbgraph.formats.files import File
from kbgraph.formats.reading import LITERAL_COLUMNS, Reading
from kbgraph.formats.recipes import Dump, Mediator
from kbgraph.triples import COLUMNS

NAME_SCHEMA = pa.schema([("id", pa.string()), ("name", pa.string()), ("rank", pa.int64())])


def read_dump(files: list[File], dump: Dump, reading: Reading) -> Iterator[pd.DataFrame]:
    steps: list[pd.DataFrame] = []  # to and from mediators
    ids: set[str] = set()
    # A dump names far more things than are kept, and which are kept is known only at the end.
    with TemporaryFile() as spool:
        with pa.ipc.new_stream(spool, NAME_SCHEMA) as names:
            for rows in (rows for file in files for rows in _tolerantly(file, dump, reading)):
                links, texts = rows[rows["datatype"] == ""], rows[rows["datatype"] != ""]
                facts = pd.concat([_mapped(links, dump.facts), _mapped(texts, dump.categories)])
                literals = _literals(texts, dump)
                mediated = links.loc[links["relation"].isin(dump.steps), COLUMNS]
                steps += [mediated] if len(mediated) else []
                names.write_table(_names(texts, dump))
                reading.literals += [literals] if len(literals) else []
                ids.update(*(c.tolist() for c in (facts["head"], facts["tail"], literals["id"])))
                if len(facts):
                    yield facts
        for mediator in dump.mediators if steps else []:
            facts = _collapsed(pd.concat(steps), mediator)
            ids.update(facts["head"].tolist(), facts["tail"].tolist())
            yield facts
        spool.seek(0)
        batches = (batch.to_pandas() for batch in pa.ipc.open_stream(spool))
        if kept := [batch[[id_ in ids for id_ in batch["id"].tolist()]] for batch in batches]:
            reading.names.append(pd.concat(kept).sort_values(["rank", "name"])[["id", "name"]])


def _tolerantly(file: File, dump: Dump, reading: Reading) -> Iterator[pd.DataFrame]:
    """Every real dump has some malformed lines, so they are counted and do not stop the load."""
    tolerant = replace(reading, skipping=True, skipped=[])
    reading.layout.append(f"{file.label}: an RDF dump, one statement a line")
    yield from statements(file, dump, tolerant)
    if lines := [line for rows in tolerant.skipped for line in rows["line"]]:
        reading.notes.append(
            f"{file.label}: malformed lines left out: {len(lines):,}, "
            f"the first at line {min(lines)}."
        )
    reading.skipped += tolerant.skipped


def _mapped(rows: pd.DataFrame, relations: dict[str, str]) -> pd.DataFrame:
    rows = rows.loc[rows["relation"].isin(relations), COLUMNS]
    return rows.assign(relation=rows["relation"].map(relations).astype("str"))


def _literals(texts: pd.DataFrame, dump: Dump) -> pd.DataFrame:
    dates, others = _mapped(texts, dump.dates), _mapped(texts, dump.literals)
    typed = [
        *(values.iso_date(text, year_zero=dump.year_zero) for text in dates["tail"].tolist()),
        *(text if re.match(r"0\d", text) else values.number(text) for text in others["tail"]),
    ]
    rows = pd.concat([dates, others], ignore_index=True).set_axis(LITERAL_COLUMNS, axis=1)
    return rows.assign(value=pd.Series(typed, dtype=object))


def _names(texts: pd.DataFrame, dump: Dump) -> pa.Table:
    """Names, ranked by the recipe's order of predicates and then of languages."""
    rows = texts[texts["relation"].isin(dump.names)]
    predicate = pd.Index(dump.names).get_indexer(pd.Index(rows["relation"]))
    languages = pd.Index([*dump.languages, ""])
    language = languages.get_indexer(pd.Index(rows["language"])) % (len(languages) + 1)
    rank = predicate * (len(languages) + 1) + language
    return pa.table([rows["head"], rows["tail"], rank], schema=NAME_SCHEMA)


def _collapsed(steps: pd.DataFrame, mediator: Mediator) -> pd.DataFrame:
    def step(predicate: str, start: str, end: str) -> pd.DataFrame:
        rows = steps.loc[steps["relation"] == predicate, ["head", "tail"]]
        return rows.set_axis([start, end], axis=1)

    entries = pd.concat([step(mediator.enter, "head", "node"), step(mediator.back, "node", "head")])
    facts = entries.drop_duplicates().merge(step(mediator.leave, "node", "tail"), on="node")
    # A marriage leads to both spouses, and so back to the person too.
    return facts[facts["head"] != facts["tail"]].assign(relation=mediator.relation)[COLUMNS]
