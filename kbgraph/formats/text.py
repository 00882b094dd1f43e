"""Bytes to text, in blocks of whole lines."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kbgraph.errors import BadInput
from kbgraph.formats import limits
from kbgraph.formats.files import File

BLOCK = 4_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # by preference; with more, small files are misjudged
UNDECODED = re.compile("[\udc80-\udcff]")  # what `surrogateescape` leaves for a bad byte


@dataclass(frozen=True)
class Text:
    file: File
    given_encoding: str | None = None
    advice: str = "Save it as UTF-8."  # for bytes of another encoding

    @cached_property
    def encoding(self) -> str:
        try:
            return codecs.lookup(self.given_encoding or _detect(self._survey[0])).name
        except LookupError:
            raise BadInput(
                f"There is no encoding {self.given_encoding!r}. Try a name such as cp1250."
            ) from None

    @property
    def has_quotes(self) -> bool:
        return self._survey[1]

    def blocks(self, errors: str = "surrogateescape") -> Iterator[tuple[int, pa.Array, str]]:
        """Each block's first line number, its lines without their ends, and its exact text."""
        number, encoding = 1, self.encoding
        with self.file.open() as raw, io.TextIOWrapper(raw, encoding, errors, "") as stream:
            while block := stream.read(BLOCK):
                rest = stream.readline(limits.LINE_CHARACTERS)
                block = (block.removeprefix("\ufeff") if number == 1 else block) + rest
                if len(rest) == limits.LINE_CHARACTERS:
                    cause = f"is over {limits.LINE_CHARACTERS:,} characters long. Is this text?"
                    raise self._error(number, block[:-1], cause)
                if not block.isascii() and (bad := UNDECODED.search(block)):
                    cause = f"is not {encoding} text. {self.advice}"
                    raise self._error(number, block[: bad.start()], cause)
                ended = pa.array([_with_newlines(block).removesuffix("\n")], pa.large_string())
                lines = pc.split_pattern(ended, "\n").flatten()
                yield number, lines, block
                number += len(lines)

    def lines(self, errors: str = "surrogateescape") -> Iterator["pd.Series[str]"]:
        """Batches of lines, indexed by line number."""
        for first, lines, _ in self.blocks(errors):
            yield pd.Series(lines, range(first, first + len(lines)), dtype="str")

    @cached_property
    def _survey(self) -> tuple[bytes, bool]:
        """The first block that is not ASCII, and whether the file holds a double quote."""
        sample, quotes = b"", False
        with self.file.open() as stream:
            while block := stream.read(BLOCK):
                while block[-1] > 127 and (more := stream.read(2)):  # finish the character
                    block += more
                    if len(block) > 2 * BLOCK:
                        break
                sample = sample or (b"" if block.isascii() else block)
                quotes = quotes or b'"' in block
        return sample, quotes

    def _error(self, first: int, before: str, cause: str) -> BadInput:
        line = first + _with_newlines(before).count("\n")
        return BadInput(f"{self.file.label}, line {line}: the line {cause}")


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _detect(sample: bytes) -> str:
    if not sample:
        return ENCODINGS[0]
    from charset_normalizer import from_bytes

    # Ids are not prose, so no reading is refused for looking messy.
    matches = from_bytes(
        sample, cp_isolation=ENCODINGS, threshold=float("inf"), preemptive_behaviour=False
    )
    return min((match.encoding for match in matches), key=ENCODINGS.index, default=ENCODINGS[0])
