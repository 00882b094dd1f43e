"""The files that a path stands for: itself, a folder's, an archive's, or standard input."""

import re
import shutil
import sys
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from xopen import xopen

from kbgraph.errors import NotFound
from kbgraph.formats.files import File, uncompressed, unreadable

ARCHIVES = {".zip", ".tar", ".tgz"}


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
