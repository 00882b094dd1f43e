"""The ways to say which facts are meant: one fact, a table of them, or filters on proposals."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias, TypedDict

import pandas as pd

from kbgraph.errors import BadInput, NotFound
from kbgraph.store import claims, entities
from kbgraph.store.claims import Fact
from kbgraph.store.database import Reader
from kbgraph.store.facts import relations_in_use
from kbgraph.store.mapping import Mapping
from kbgraph.triples import COLUMNS
from kbgraph.workspace import Workspace

if TYPE_CHECKING:
    from kbgraph.formats import Source

Facts: TypeAlias = "tuple[str, str, str] | Source"  # heads and tails by id or name


class Filters(TypedDict, total=False):
    model: str | None
    relations: str | Iterable[str]
    heads: str | Iterable[str]
    min_score: float | None
    max_score: float | None


def texts(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def table_of(facts: Facts) -> pd.DataFrame:
    """Text, indexed by line number."""
    if isinstance(facts, tuple):
        return pd.DataFrame([facts], index=[1], columns=COLUMNS, dtype="str")
    from kbgraph.formats import read_table

    return read_table(facts)


def locate(reader: Reader, mapping: Mapping, table: pd.DataFrame) -> list[Fact]:
    """The table's facts by element ids. Every head and tail has to exist."""
    found = entities.require_entities(reader, mapping, [*table["head"], *table["tail"]])
    return [Fact(found[h], r, found[t]) for h, r, t in table[COLUMNS].to_numpy()]


def locate_some(reader: Reader, mapping: Mapping, table: pd.DataFrame) -> list[Fact]:
    """Those of the table's facts whose head and tail exist, by element ids."""
    found = entities.find_entities(reader, mapping, [*table["head"], *table["tail"]])
    rows = table[COLUMNS].to_numpy()
    return [Fact(found[h], r, found[t]) for h, r, t in rows if h in found and t in found]


def checked(workspace: Workspace, filters: Filters) -> claims.Filters:
    """Filters that name what exists, and whose scores are those of one model."""
    require("filter", filters, Filters.__optional_keys__)
    database, mapping = workspace.existing, workspace.mapping
    model, relations = filters.get("model"), texts(filters.get("relations", ()))
    bounds = filters.get("min_score"), filters.get("max_score")
    scores = [bound for bound in bounds if bound is not None]
    if not all(0 <= score <= 1 for score in scores):
        raise BadInput("Scores lie between 0 and 1. Check --min-score and --max-score.")
    if model or relations or scores:
        kinds = claims.open_kinds(database)
        if model and model not in (known := set(kinds["model"].dropna())):
            require("model", [model], known | {card.name for card in workspace.shelf.cards()})
        if not set(relations) <= (known := set(kinds["relation"])):
            require("relation", relations, known.union(relations_in_use(database, mapping)))
        models = (kinds[kinds["relation"].isin(relations)] if relations else kinds)["model"]
        if scores and not model and models.nunique() > 1:
            raise BadInput(
                "The scores of different models cannot be compared. Add --model with one of:"
                f" {', '.join(sorted(models.dropna().unique()))}"
            )
    heads = entities.require_entities(database, mapping, texts(filters.get("heads", ())))
    return claims.Filters(model, relations or None, list(heads.values()) or None, *bounds)


def require(kind: str, wanted: Iterable[str], known: Iterable[str]) -> None:
    names = sorted(known)
    if unknown := set(wanted).difference(names):
        raise NotFound.among(kind, min(unknown), names)
