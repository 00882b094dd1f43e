"""Text to numbers and ISO dates, in the spellings that people use, never by a guess."""

import math
import re
from collections import Counter
from contextlib import suppress
from datetime import datetime
from itertools import takewhile
from typing import TypeAlias

import pandas as pd

from kbgraph.errors import BadInput
from kbgraph.formats.grid import Grid
from kbgraph.formats.reading import Reading

Value: TypeAlias = int | float | str

SPACES = " '’\xa0\u202f"
NUMBERS = {
    mark: re.compile(
        rf"[+-]?(0|[1-9]\d*|[1-9]\d{{0,2}}([{group}{SPACES}]\d{{3}})+|(?=[{mark}]\d))"
        rf"([{mark}]\d+)?([eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, group in [(".", ","), (",", ".")]
}
ISO_DATE = re.compile(r"(-?\d{4,}-\d\d(-\d\d)?)([T ]00:00(:00(\.0+)?)?Z?)?")
RDF_DATE = re.compile(r"([+-]?\d{1,12})(?:-(\d\d?|##)(?:-(\d\d?|##))?)?(?:T00:00:00)?Z?")
SHORT_YEAR = re.compile(r"\d\d?(/\d\d?/|[ -][A-Za-z]{3}[ -])\d\d|\d\d\.\d\d\.\d\d")
DAY_ORDERS = {"dmy": "%d %m %Y", "mdy": "%m %d %Y"}
CLEAR_DAYS = ["%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"]
OPTIONS = {".": "--decimal", ",": "--decimal", "dmy": "--dates", "mdy": "--dates"}


def typed(rows: pd.DataFrame, grid: Grid, reading: Reading) -> pd.DataFrame:
    """Literals with their values converted. Clear values settle how unclear ones are read."""
    short = rows["value"].str.fullmatch(SHORT_YEAR.pattern)
    rows = reading.without(grid.place, rows, short, "the date needs a year of four digits")
    choices = {text: readings(text) for text in rows["value"].unique()}
    shown = Counter(next(iter(found)) for found in choices.values() if len(found) == 1)
    conventions = {
        reading.dates or _only(shown, "dmy", "mdy"),
        reading.decimal or _only(shown, ".", ","),
    }

    def value(text: str) -> Value:
        found = choices[text]
        if len(set(found.values())) <= 1:
            return next(iter(found.values()), text)
        pointed = "." in text and "." in found
        if pointed and grid.delimiter is None:  # a true number of a workbook or a frame
            return found["."]
        if settled := conventions & found.keys():
            return found[settled.pop() or ""]
        if pointed and grid.delimiter != ";" and not shown[","]:  # semicolons go with commas
            return found["."]
        line = rows.index[rows["value"] == text][0]
        options = " or ".join(f"{found[key]} ({OPTIONS[key]} {key})" for key in found)
        raise BadInput(f"{grid.place} {line}: {text} may be {options}. Give one of these options.")

    values = {text: value(text) for text in choices}
    converted = pd.Series([values[text] for text in rows["value"].tolist()], rows.index, object)
    # Among codes such as 02134, or dates such as 1809-02, plain digits are of the same kind.
    dates = [text for text, found in choices.items() if found.keys() & {"date", *DAY_ORDERS}]
    textual = rows["value"].str.fullmatch(r"-?0\d+") | rows["value"].isin(dates)
    keep = rows["property"].isin(rows["property"][textual]) & rows["value"].str.fullmatch(r"-?\d+")
    return rows.assign(value=converted.mask(keep.to_numpy(), rows["value"].to_numpy(object)))


def readings(text: str) -> dict[str, Value]:
    """What the text means under each convention that can read it. Empty for plain text."""
    if not re.search(r"\d", text) or len(text) > 40:
        return {}
    if iso := ISO_DATE.fullmatch(text):
        return {"date": iso[1]}
    numbers = {
        mark: number(re.sub(rf"[^\deE+{mark}-]", "", plain).replace(",", "."))
        for mark, pattern in NUMBERS.items()
        if pattern.fullmatch(plain := text.replace("−", "-"))
    }
    return {m: n for m, n in numbers.items() if not isinstance(n, str)} or _dates(text)


def iso_date(text: str, *, year_zero: bool = True) -> str:
    """An RDF date as ISO text, as far as it is known, with 1 BC as year 0. Else the text."""
    if not (match := RDF_DATE.fullmatch(text)):
        return text
    year = int(match[1])
    year += year < 0 and not year_zero
    known = takewhile(lambda part: part and part.strip("#0"), match.groups()[1:])
    return "-".join([f"{year:0{4 + (year < 0)}}", *(part.zfill(2) for part in known)])


def number(text: str) -> Value:
    """The number, or the text itself where Neo4j's 64 bits cannot hold it."""
    with suppress(ValueError):
        if re.fullmatch(r"[+-]?\d+", text):
            return int(text) if abs(int(text)) < 2**63 else text
        return float(text) if math.isfinite(float(text)) else text
    return text


def _dates(text: str) -> dict[str, Value]:
    day = re.sub(r" 0?0:00(:00)?$| 12:00(:00)? AM$|(?<=\d)(st|nd|rd|th)\b", "", text)
    words = re.sub(r"[\s,./-]+", " ", day).replace("Sept ", "Sep ").strip()
    if not re.fullmatch(r"\d{4} \d+ \d+|(\w+ ){1,2}\d{4}", words):
        return {}
    forms = [("date", form) for form in [*CLEAR_DAYS, "%b %Y", "%B %Y"]]
    # Nobody writes the month first between dots.
    forms += [("date", DAY_ORDERS["dmy"])] if "." in text else DAY_ORDERS.items()
    found: dict[str, Value] = {}
    for convention, form in forms:
        with suppress(ValueError):
            iso = datetime.strptime(words, form).date().isoformat()
            found[convention] = iso if "%d" in form else iso[:-3]
    return found


def _only(shown: Counter[str], one: str, other: str) -> str | None:
    return None if bool(shown[one]) == bool(shown[other]) else one if shown[one] else other
