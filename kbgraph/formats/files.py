"""A file, on disk or in an archive: its format, and its bytes decompressed."""

import hashlib
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import Any

from xopen import xopen

from kbgraph.errors import BadInput, KbgraphError
from kbgraph.formats import limits
from kbgraph.progress import bar

COMPRESSIONS = {".gz", ".bz2", ".xz", ".zst"}
SPREADSHEETS = {".xlsx", ".xlsm", ".xls", ".ods"}
JSON_LINES = {".jsonl", ".ndjson"}
RDF = {".nt", ".nq", ".ttl"}
GRAPHS = {*RDF, ".graphml"}
SUFFIXES = {
    ".tsv",
    ".tab",
    ".csv",
    ".del",
    ".parquet",
    ".graphml",
    *SPREADSHEETS,
    *JSON_LINES,
    *RDF,
}
SLOW_BYTES = 20_000_000  # a larger file gets a progress bar

# How the formats begin, for standard input and for names that say nothing.
SIGNATURES = {
    ".parquet": rb"PAR1",
    ".xlsx": rb"PK\x03\x04",
    ".jsonl": rb'[\s[]*\{\s*"',
    ".graphml": rb"\s*<(\?xml|graphml)",
    ".ttl": rb"(#.*\n|\s)*(@prefix|@base|PREFIX|BASE) [^\n<]*<",
    ".nq": rb"(#.*\n|\s)*(<\w+:\S*>|_:\S+)\s+<\w+:\S*>\s.*\.\r?(\n|$)",
}


@dataclass(frozen=True)
class File:
    """A file that can be read many times. An archive's members are never written to disk."""

    label: str  # how messages call it
    path: PurePath  # its place in its folder or archive
    packed_bytes: int
    opener: Callable[[], Any]

    @classmethod
    def at(cls, path: Path, label: str | None = None) -> "File":
        return cls(label or str(path), path, path.stat().st_size, partial(path.open, "rb"))

    @property
    def stem(self) -> str:
        return uncompressed(self.path).stem.lower()

    @property
    def suffix(self) -> str:
        return uncompressed(self.path).suffix.lower()

    @cached_property
    def format(self) -> str:
        """The usual suffix of the file's format."""
        if self.suffix in SUFFIXES:
            return self.suffix
        with self.open() as stream:
            start = stream.read(4096)
        return next((name for name, sign in SIGNATURES.items() if re.match(sign, start)), ".txt")

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        """The decompressed bytes."""
        slow = self.packed_bytes > SLOW_BYTES
        with (
            unreadable(self.label),
            self.opener() as packed,
            xopen(packed, "rb", threads=0) as stream,
            bar(f"Reading {self.path.name}", self.packed_bytes)
            if slow
            else nullcontext() as advance,
        ):
            yield io.BufferedReader(_Metered(self, packed, stream, advance))

    def read(self) -> io.BytesIO:
        """The whole file, for the formats whose readers seek."""
        with self.open() as stream:
            return io.BytesIO(stream.read())

    def sha256(self) -> str:
        with self.open() as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()

    def check_unpacked(self, size: int) -> None:
        if size > (limit := limits.unpacked_bytes(self.packed_bytes)):
            raise BadInput(
                f"{self.label} unpacks to over {limit:,} bytes, the limit for its size. "
                "If you trust it, unpack it first."
            )


def uncompressed(path: PurePath) -> PurePath:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


@contextmanager
def unreadable(label: str) -> Iterator[None]:
    """Blame the file for whatever a library raises on it: each has its own family of errors."""
    try:
        yield
    except (KbgraphError, MemoryError):
        raise
    except Exception as error:
        raise BadInput(
            f"{label} cannot be read: {str(error).rstrip('.')}. "
            "Check that it is whole, and of the format that its name says."
        ) from error


@dataclass(eq=False)
class _Metered(io.RawIOBase):
    """A stream that reports its progress, and stops a decompression bomb."""

    file: File
    packed: Any
    stream: Any
    advance: Callable[[float], None] | None
    position: int = 0
    unpacked: int = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self.stream.readinto(buffer)
        self.unpacked += count
        self.file.check_unpacked(self.unpacked)
        if self.advance:
            self.advance(self.packed.tell() - self.position)
            self.position = self.packed.tell()
        return count
