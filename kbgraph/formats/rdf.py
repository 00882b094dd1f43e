"""N-Triples, N-Quads and Turtle. An IRI is an id, whole; a literal is a value of its subject."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from itertools import islice
from typing import IO, Any
from urllib.parse import quote, unquote

import pandas as pd
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse

from kbgraph.errors import BadInput
from kbgraph.formats import values
from kbgraph.formats.files import File
from kbgraph.formats.grid import BATCH, Write
from kbgraph.formats.reading import LITERAL_COLUMNS, Cells, Reading
from kbgraph.triples import COLUMNS

SYNTAXES = {".nt": RdfFormat.N_TRIPLES, ".nq": RdfFormat.N_QUADS, ".ttl": RdfFormat.TURTLE}
BASE = "kbgraph:/"  # for ids that are not IRIs, and for Turtle's relative IRIs
NAMES = [
    "http://www.w3.org/2000/01/rdf-schema#label",
    "http://www.w3.org/2004/02/skos/core#prefLabel",
    "http://schema.org/name",
    "https://schema.org/name",
    "http://xmlns.com/foaf/0.1/name",
]
NUMERIC = re.compile(r"XMLSchema#(\w*([iI]nt|[iI]nteger|[lL]ong|[sS]hort)|decimal|double|float)$")
DATED = re.compile(r"XMLSchema#(date|dateTime|gYear|gYearMonth)$")


def read_rdf(file: File, reading: Reading) -> Iterator[pd.DataFrame]:
    syntax, text = SYNTAXES[file.format], reading.text(file)
    reading.layout.append(f"{file.label}: {syntax.name}, {text.encoding}")
    if syntax == RdfFormat.TURTLE:
        place = f"{file.label}, triple"
        batches = _turtle(file.label, "".join(block for _, _, block in text.blocks()))
    else:
        place = f"{file.label}, line"
        batches = (parse_lines(place, lines, syntax, reading) for lines in text.lines())
    to_id, labels = _Ids(file), []
    for rows in batches:
        literal = rows["datatype"] != ""
        rows = rows.assign(head=to_id(rows["head"]), relation=to_id(rows["relation"]))
        facts = rows[~literal][COLUMNS]
        yield reading.checked(place, facts.assign(tail=to_id(facts["tail"])), COLUMNS)
        found = rows[literal].rename(columns=dict(zip(COLUMNS, LITERAL_COLUMNS, strict=True)))
        typed = map(_value, found["value"].tolist(), found["datatype"].tolist())
        reading.add_literals(place, found.assign(value=pd.Series(typed, found.index, object)))
        labels.append(found[found["property"].isin(NAMES)])
    if labels:
        names = pd.concat(labels).rename(columns={"value": "name"})
        names["foreign"] = ~names["language"].str.fullmatch("|en(-.*)?")
        reading.names.append(names.sort_values(["foreign", "language", "name"])[["id", "name"]])


def parse_lines(
    place: str, lines: Cells, syntax: RdfFormat, reading: Reading, *, lenient: bool = False
) -> pd.DataFrame:
    """The statements on these lines, indexed by line. A malformed line is a bad row."""
    lines = lines[~lines.str.match(r"[ \t]*(#|$)")]

    def halving(numbers: list[int], texts: list[str]) -> Iterator[tuple[int, Quad]]:
        # The parser can go on after an error, but it may swallow the good lines that follow.
        try:
            quads = list(parse("\n".join(texts), syntax, lenient=lenient))
            cause = "the line does not hold exactly one statement"
        except SyntaxError as error:
            quads, cause = [], f"the line is not {syntax.name}: {_cause(error)}"
        if len(quads) == len(texts):
            yield from zip(numbers, quads, strict=True)
        elif len(texts) == 1:
            reading.refuse(place, pd.DataFrame({0: texts}, numbers), cause)
        else:
            half = len(texts) // 2
            yield from halving(numbers[:half], texts[:half])
            yield from halving(numbers[half:], texts[half:])

    return _statements(halving(lines.index.tolist(), lines.tolist()))


@contextmanager
def ntriples_writer(stream: IO[bytes]) -> Iterator[Write]:
    def write(frame: pd.DataFrame) -> None:
        term = cache(_term)
        facts = zip(*(map(term, frame[column].tolist()) for column in COLUMNS), strict=True)
        stream.write("".join(f"{h} {r} {t} .\n" for h, r, t in facts).encode())

    yield write


def _term(text: str) -> NamedNode:
    with suppress(ValueError):
        if not text.startswith(BASE):
            return NamedNode(text)
    return NamedNode(BASE + quote(text, safe=""))


def _turtle(label: str, text: str) -> Iterator[pd.DataFrame]:
    quads = enumerate(parse(text, RdfFormat.TURTLE, base_iri=BASE), 1)
    try:
        while len(rows := _statements(islice(quads, BATCH))):
            yield rows
    except SyntaxError as error:
        cause = f"this is not Turtle: {_cause(error)}. Correct it."
        raise BadInput(f"{label}, line {error.lineno}: {cause}") from None


def _cause(error: SyntaxError) -> str:
    return re.sub(r"^Parser error .*?: ", "", error.msg).rstrip(".")[:200]


def _statements(quads: Iterable[tuple[int, Quad]]) -> pd.DataFrame:
    """Head, relation, tail, and a literal tail's datatype and language."""

    def node(term: Any) -> str:
        return term.value if isinstance(term, NamedNode) else str(term)

    def tail(term: Any) -> tuple[str, str, str]:
        if isinstance(term, Literal):
            return term.value, term.datatype.value, term.language or ""
        return node(term), "", ""

    rows = {n: (node(quad.subject), quad.predicate.value, *tail(quad.object)) for n, quad in quads}
    return pd.DataFrame(list(rows.values()), list(rows), [*COLUMNS, "datatype", "language"], "str")


def _value(text: str, datatype: str) -> values.Value:
    if NUMERIC.search(datatype):
        return values.number(text)
    return values.iso_date(text) if DATED.search(datatype) else text


class _Ids:
    """Ids for one file's terms. A blank node's is the same at each load, and in no other file."""

    def __init__(self, file: File) -> None:
        self.file = file
        self.blanks: dict[str, int] = {}

    def __call__(self, terms: Cells) -> Cells:
        special = terms.str.startswith((BASE, "_:"))
        return terms.mask(special, terms[special].map(self._id)) if special.any() else terms

    def _id(self, term: str) -> str:
        if term.startswith(BASE):
            return unquote(term.removeprefix(BASE))
        return f"_:{self._digest}-{self.blanks.setdefault(term, len(self.blanks))}"

    @cached_property
    def _digest(self) -> str:
        return self.file.sha256()[:12]
