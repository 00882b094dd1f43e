"""The lines of a dump that matter to a recipe, parsed."""

import re
from collections.abc import Iterator

import pandas as pd
from pyoxigraph import RdfFormat

from kbgraph.errors import BadInput
from kbgraph.formats.files import File
from kbgraph.formats.rdf import parse_lines
from kbgraph.formats.reading import Cells, Mask, Reading
from kbgraph.formats.recipes import Dump
from kbgraph.formats.text import Text

FEW_LINES = 100
NODE = r"(?:<[^<>\t]*>|[\w-]+:[^\s<>]+)"
OBJECT = rf'(?:{NODE}|"(?:[^"\\]|\\.)*"(?:@[\w-]+|\^\^{NODE})?)'
STATEMENT = rf"{NODE}\s+{NODE}\s+{OBJECT}(?:\s+{NODE})?\s*\.\s*"
# YAGO's TSV: perhaps a fact id, three terms, perhaps a number, and no closing dot.
TABBED = rf"(?:{NODE}?\t)?({NODE})\t({NODE})\t({OBJECT})(?:\t[-+.\dE]*)?\s*"


def statements(file: File, dump: Dump, reading: Reading) -> Iterator[pd.DataFrame]:
    """Batches of statements, with the recipe's namespaces cut from their IRIs."""
    place = f"{file.label}, line"
    namespace = "^(?:" + "|".join(map(re.escape, sorted(dump.namespaces, reverse=True))) + ")"
    for lines in Text(file, reading.encoding or "utf-8").lines(errors="replace"):
        lines = lines[~lines.str.match(r"\s*(#|@prefix|@base|$)")]
        sound = lines.str.fullmatch(f"{STATEMENT}|{TABBED}")
        if (~sound).sum() > max(sound.sum(), FEW_LINES):
            raise BadInput(
                f"{place} {lines.index[~sound][0]}: most lines here are not RDF statements. "
                "This recipe needs a dump with one statement a line."
            )
        lines = lines[_wanted(lines, dump) | ~sound]  # the rest is nearly all of a dump
        garbled = lines.str.contains("[\x00\ufffd]")
        reading.refuse(place, lines[garbled].to_frame(), "the line holds bytes that are not text")
        lines = _as_nquads(lines[~garbled])
        rows = parse_lines(place, lines, RdfFormat.N_QUADS, reading, lenient=True)
        rows["relation"] = rows["relation"].str.replace(namespace, "", regex=True)
        link = rows["datatype"] == ""
        rows["head"] = _id(rows["head"], namespace, dump)
        rows["tail"] = rows["tail"].mask(link, _id(rows["tail"], namespace, dump))
        # A blank node, or Wikidata's stand-in for one, says only that the value is unknown.
        unknown = link & rows["tail"].str.contains(r"^_:|/\.well-known/genid/")
        rows = rows[~unknown & rows["relation"].isin(dump.predicates)]
        yield reading.checked(place, rows, ["head", "tail"])


def _wanted(lines: Cells, dump: Dump) -> Mask:
    """A quick test that passes every line of use, and few others."""
    predicates = "|".join(map(re.escape, dump.predicates))
    languages = "|".join(map(re.escape, dump.languages))
    foreign = lines.str.contains(r'"@[\w-]+\s*\.?\s*$') & ~lines.str.contains(
        rf'"@(?:{languages})\b'
    )
    return lines.str.contains(rf"(?:{predicates})[>\t ]") & ~foreign


def _as_nquads(lines: Cells) -> Cells:
    tabbed = ~lines.str.fullmatch(STATEMENT)
    if tabbed.any():
        lines = lines.mask(tabbed, lines.str.replace(f"^{TABBED}$", "\\1\t\\2\t\\3\t.", regex=True))
    for prefixed in (r"^(\S+\t)([a-z]+:\w+)(\t)", r'(\t|"\^\^)([a-z]+:\w+)(\s*\.\s*)$'):
        if lines.str.contains(re.sub(r"\((?!\?)", "(?:", prefixed)).any():
            lines = lines.str.replace(prefixed, r"\1<\2>\3", regex=True)
    return lines


def _id(iris: Cells, namespace: str, dump: Dump) -> Cells:
    ids = iris.str.replace(namespace, "", regex=True)
    return ids.str.replace(*dump.rewrite, regex=True) if dump.rewrite else ids
