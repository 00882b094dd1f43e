"""Where bytes come from: a path, a folder, an archive or standard input, compressed or not."""

import hashlib
import io
import re
import shutil
import sys
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from xopen import xopen

from kbgraph.errors import BadInput, KbgraphError, NotFound
from kbgraph.formats import limits

COMPRESSIONS = {".gz", ".bz2", ".xz", ".zst"}
ARCHIVES = {".zip", ".tar", ".tgz"}

# How the formats begin, for standard input and for names that say nothing.
SIGNATURES = {
    ".parquet": rb"PAR1",
    ".xlsx": rb"PK\x03\x04",
    ".jsonl": rb'\s*\{\s*"',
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
        if self.suffix not in {"", ".txt"}:
            return self.suffix
        with self.open() as stream:
            start = stream.read(4096)
        return next((name for name, sign in SIGNATURES.items() if re.match(sign, start)), ".txt")

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        """The decompressed bytes."""
        with (
            unreadable(self.label),
            self.opener() as packed,
            xopen(packed, "rb", threads=0) as stream,
        ):
            yield io.BufferedReader(_Limited(stream, self))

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


@contextmanager
def files_in(source: Path) -> Iterator[list[File]]:
    """The file itself, or the visible files of a folder or an archive."""
    with ExitStack() as stack:
        if str(source) == "-":
            yield [File.at(_saved(sys.stdin.buffer, "input", stack), "standard input")]
        elif not source.exists():
            raise NotFound(f"There is no file or folder {source}. Check the path.")
        elif source.is_dir():
            paths = sorted(path for path in source.rglob("*") if path.is_file())
            yield [File.at(path) for path in paths if _visible(path.relative_to(source))]
        elif is_archive(source):
            with unreadable(str(source)):
                members = dict(_members(source, stack))
            yield [
                File(f"{source}/{name}", PurePath(name), source.stat().st_size, members[name])
                for name in sorted(members)
                if _visible(PurePath(name))
            ]
        elif source.is_file():
            yield [File.at(source)]
        else:
            pipe = stack.enter_context(source.open("rb"))
            yield [File.at(_saved(pipe, source.name, stack), str(source))]


def _saved(pipe: BinaryIO, name: str, stack: ExitStack) -> Path:
    """A temporary copy of a stream that can be read only once."""
    path = Path(stack.enter_context(TemporaryDirectory()), name)
    with path.open("wb") as copy:
        shutil.copyfileobj(pipe, copy)
    return path


def is_archive(path: PurePath) -> bool:
    return uncompressed(path).suffix.lower() in ARCHIVES


def _members(path: Path, stack: ExitStack) -> Iterator[tuple[str, Callable[[], Any]]]:
    """The regular files of an archive. Links are left out: they could point anywhere."""
    archive, size = File.at(path), 0
    if archive.suffix == ".zip":
        zipped = stack.enter_context(zipfile.ZipFile(path))
        archive.check_unpacked(sum(entry.file_size for entry in zipped.infolist()))
        names = (entry.filename for entry in zipped.infolist() if not entry.is_dir())
        yield from ((name, partial(zipped.open, name)) for name in names)
        return
    stream = stack.enter_context(xopen(path, "rb", threads=0))
    tar = stack.enter_context(tarfile.open(fileobj=stream, mode="r:"))  # noqa: SIM115
    for member in tar:
        archive.check_unpacked(size := size + member.size + tarfile.BLOCKSIZE)
        if member.isfile():
            yield member.name, partial(tar.extractfile, member)


def _visible(path: PurePath) -> bool:
    return not any(re.match(r"\.[^.]|__MACOSX|~\$", part) for part in path.parts)


class _Limited(io.RawIOBase):
    """A stream that stops a decompression bomb."""

    def __init__(self, stream: Any, file: File) -> None:
        self.stream, self.file, self.size = stream, file, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self.stream.readinto(buffer)
        self.size += count
        self.file.check_unpacked(self.size)
        return count
