"""What names and dates say: families share a surname, and children come a generation later."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from kbgraph.arrays import Array
from kbgraph.snapshot import Snapshot

NOT_A_WORD = r"[^\pL\pM\pN]+"
COMMON = (
    0.3  # a word of more than this share of the entities, such as a prefix of ids, says nothing
)
DATE = re.compile(r"(-?\d{1,4})(?:-(\d\d))?(?:-\d\d)?(?:T.*)?")


def split_names(graph: Snapshot) -> pd.Series:
    """The words of each name in order, indexed by entity. One with no name has its id for one."""
    lists = pc.split_pattern_regex(pc.utf8_lower(pa.array(graph.names)), NOT_A_WORD)
    words = pd.Series(pc.list_flatten(lists), dtype="str").set_axis(
        pc.list_parent_indices(lists).to_numpy()
    )
    return words[words != ""]


def name_words(graph: Snapshot) -> tuple[sparse.csr_array, pd.Index]:
    return bag(split_names(graph), len(graph.entities))


def bag(items: pd.Series, entities: int) -> tuple[sparse.csr_array, pd.Index]:
    """[entities, items] of ones, and the items, less those too rare or common to compare by."""
    column, vocabulary = pd.factorize(items, sort=True)
    cells = (np.ones(len(column), np.float32), (items.index, column))
    holds = sparse.csr_array(cells, (entities, len(vocabulary))).sign()
    holders = holds.sum(axis=0)
    keep = np.flatnonzero((holders > 1) & (holders <= max(COMMON * entities, 10)))
    return holds[:, keep], pd.Index(vocabulary[keep])


def numbers(graph: Snapshot, properties: list[str]) -> Array:
    """[entities, properties]: each one's number, or date as a year, or else NaN."""
    literals = graph.literals[graph.literals["property"].isin(properties)]
    table = np.full((len(graph.entities), len(properties)), np.nan)
    columns = pd.Index(properties).get_indexer(pd.Index(literals["property"]))
    table[literals["entity"], columns] = literals["value"].map(as_number).to_numpy(float)
    return table


def as_number(value: object) -> float:
    if isinstance(value, int | float):
        return value if np.isfinite(value) else np.nan
    if date := DATE.fullmatch(str(value)):
        return int(date[1]) + (int(date[2] or 1) - 1) / 12
    return np.nan
