"""The audits: kbgraph's files in `cypher/audits`, and the user's in `KBGRAPH_HOME/audits`."""

from dataclasses import dataclass
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Self

from kbgraph import home
from kbgraph.errors import BadInput, NotFound

SUFFIX = ".cypher"


@dataclass(frozen=True)
class Audit:
    name: str
    cypher: str

    @classmethod
    def read(cls, file: Traversable) -> Self:
        try:
            return cls(file.name.removesuffix(SUFFIX), file.read_text("utf-8-sig"))
        except UnicodeDecodeError:
            raise BadInput(f"The audit {file} is not UTF-8. Save it as UTF-8.") from None

    @property
    def summary(self) -> str:
        """The first line, if it is a comment."""
        first = self.cypher.partition("\n")[0]
        return first.removeprefix("//").strip() if first.startswith("//") else ""


def audits() -> list[Audit]:
    return [Audit.read(file) for _, file in sorted(_files().items())]


def find_audit(name: str) -> Audit:
    """The audit with this name, or in the file at this path."""
    known = _files()
    if name in known:
        return Audit.read(known[name])
    if Path(name).is_file():
        return Audit.read(Path(name))
    raise NotFound.among("audit", name, sorted(known))


def _files() -> dict[str, Traversable]:
    """A user's file takes the place of kbgraph's with the same name."""
    own = [*files("kbgraph.cypher").joinpath("audits").iterdir(), *home.home().glob("audits/*")]
    return {file.name.removesuffix(SUFFIX): file for file in own if file.name.endswith(SUFFIX)}
