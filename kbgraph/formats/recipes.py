"""Recipes: TOML files that say where a public source is and what to take from it."""

import re
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Self

import msgspec

from kbgraph.errors import BadInput, NotFound


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Mediator(Section, frozen=True):
    """A node that stands for one fact, such as a marriage: person -enter-> node -leave-> tail."""

    relation: str
    enter: str
    leave: str
    back: str = ""  # node -back-> person, which says the same as `enter`


class Dump(Section, frozen=True):
    """What to keep of an RDF dump. The tables map a predicate to a relation or a property."""

    namespaces: list[str] = []  # cut from the front of every IRI
    rewrite: tuple[str, str] | None = None  # a pattern and its replacement, for ids
    names: list[str] = []
    languages: tuple[str, ...] = ("en",)
    year_zero: bool = True  # whether the dump writes 1 BC as year 0
    facts: dict[str, str] = {}
    categories: dict[str, str] = {}  # literals, such as "male", that become entities
    dates: dict[str, str] = {}
    literals: dict[str, str] = {}
    mediators: list[Mediator] = []

    @property
    def steps(self) -> list[str]:
        return [step for m in self.mediators for step in (m.enter, m.leave, m.back) if step]

    @property
    def predicates(self) -> list[str]:
        tables = (self.names, self.facts, self.categories, self.dates, self.literals, self.steps)
        return [predicate for table in tables for predicate in table]

    def __post_init__(self) -> None:
        try:
            re.sub(*(self.rewrite or ("", "")), "")
        except re.error as error:
            raise ValueError(f"`rewrite` is not a pattern and a replacement: {error}") from None


class Derived(Section, frozen=True):
    """A relation to work out, where the source lacks it."""

    relation: str
    sharing: list[str] = []  # join the heads that share a tail; "^r" is r backwards
    cap: int = 50  # a tail that more heads share joins none of them
    among: str = ""  # or, keep the facts of this relation…
    tail_has: tuple[str, str] | None = None  # …whose tail has this relation and value

    def __post_init__(self) -> None:
        if bool(self.sharing) == bool(self.among and self.tail_has):
            raise ValueError("Give either `sharing`, or `among` with `tail_has`")


class Recipe(Section, frozen=True):
    description: str = ""
    links: tuple[str, ...] = ()
    columns: str | None = None
    downloads: dict[str, list[str]] = {}  # a file's name, and its mirrors
    sha256: dict[str, str] = {}  # of downloaded files or their members, by name
    dump: Dump | None = None
    derived: list[Derived] = []

    @classmethod
    def named(cls, name: str) -> Self:
        """A built-in recipe, or the one at a path that ends in .toml."""
        if not is_recipe(name):
            raise NotFound.among("recipe", name, recipe_names())
        file = files("kbgraph.loaders") / f"{name}.toml" if name in recipe_names() else Path(name)
        try:
            return msgspec.convert(tomllib.loads(file.read_text("utf-8-sig")), cls)
        except FileNotFoundError:
            raise NotFound(f"There is no recipe file {name}. Check the path.") from None
        except (OSError, ValueError, msgspec.ValidationError) as error:
            raise BadInput(f"{name} is not a recipe: {error}. See docs/recipes.md.") from None


def recipe_names() -> list[str]:
    names = (file.name for file in files("kbgraph.loaders").iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


def is_recipe(name: str) -> bool:
    return name.lower().endswith(".toml") or name in recipe_names()
