"""Which columns of a table hold the head, the relation and the tail."""

import re

import pandas as pd

from kbgraph.errors import BadInput
from kbgraph.formats.table import Table, find, word
from kbgraph.triples import COLUMNS


def _spellings(stems: str, endings: str = "id entity node name label s") -> list[str]:
    return [stem + ending for stem in stems.split() for ending in ["", *endings.split()]]


HEADS = "head subject subj source src from start entity1 node1 h s"
TAILS = "tail object obj target dst to end entity2 node2 t o"  # each is its head's partner
RELATIONS = "relation predicate relationship rel pred type property edge label r p"
FACT_ROLES = {
    "head": _spellings(HEADS),
    "relation": _spellings(RELATIONS, "type id name label s"),
    "tail": _spellings(f"{TAILS} destination"),
}
TELLING = {*COLUMNS, "subject", "predicate", "object", "source", "target", "from", "to"}
CYPHER_TYPE = re.compile(r"type\(\w+\)")  # in the header of a download from Neo4j Browser
ADD_HEADER = "Add the header head, relation, tail in the file's order"


def is_fact_header(row: list[str], option: str | None) -> bool:
    if _names_a_header(option):
        return len(find(row, _roles(option))) == len(COLUMNS)
    found = find(row, FACT_ROLES)
    telling = sum(word(row[position]) in TELLING for position in found.values())
    # Single letters and everyday words are also ids, so they count only as a complete set.
    return len(found) == len(COLUMNS) or telling > 1 or any(map(CYPHER_TYPE.fullmatch, row))


def fact_columns(table: Table) -> dict[str, int]:
    option, label = table.reading.columns, table.grid.label
    if option and not _names_a_header(option):
        return {role: _words(option).index(role) for role in COLUMNS}
    if table.header is None and not option:
        return _by_content(table)
    found = find(table.header or [], _roles(option) if option else _paired(table.header or []))
    if missing := [role for role in COLUMNS if role not in found]:
        names = ", ".join(table.header or table.sample.to_numpy()[:1].flatten())[:200]
        fix = table.reading.advice(
            "Rename the columns head, relation and tail",
            "list those three in --columns, by their names",
        )
        raise BadInput(f"{label}: no column of the header ({names}) is the {missing[0]}. {fix}")
    words = [word(name) for name in table.header or []]
    if twice := [role for role, position in found.items() if words.count(words[position]) > 1]:
        raise BadInput(f"{label}: two columns are named as the {twice[0]}. Rename one of them.")
    return found


def _words(option: str | None) -> list[str]:
    return [word(name) for name in (option or "").split(",")]


def _names_a_header(option: str | None) -> bool:
    """--columns gives either each column's role in turn, or three names from the header."""
    return bool(option) and any(_words(option).count(role) != 1 for role in COLUMNS)


def _paired(header: list[str]) -> dict[str, list[str]]:
    """Partners go first, so that beside `from` and `to` a `source` is a further column."""
    for head, tail in zip(HEADS.split(), TAILS.split(), strict=True):
        pair = {"head": _spellings(head), "tail": _spellings(tail)}
        if len(find(header, pair)) == len(pair):
            return FACT_ROLES | pair
    return FACT_ROLES


def _roles(option: str | None) -> dict[str, list[str]]:
    if len(_words(option)) != len(COLUMNS):
        raise BadInput(
            f"--columns {option} is not understood. Give each column's role, as in "
            "head,tail,relation or -,head,relation,tail, or three names from the header."
        )
    return {role: [name] for role, name in zip(COLUMNS, _words(option), strict=True)}


def _by_content(table: Table) -> dict[str, int]:
    """The first three columns, unless the cells speak against that."""
    label, filled, advice = table.grid.label, table.filled, table.reading.advice
    if table.sample.empty:
        raise BadInput(f"{label} is empty. It needs one fact a row: head, relation, tail.")
    if len(filled) < len(COLUMNS):
        utf_16 = advice(" If this is UTF-16, save it as UTF-8", "give --encoding utf-16-le")
        raise BadInput(
            f"{table.grid.place} {table.sample.index[0]}: a fact needs 3 cells (head, relation, "
            f"tail), and most rows have {len(filled)}. Separate them by tabs, commas or semicolons."
            + (utf_16 if _has_nul(table.sample) else "")
        )
    first, second, third, *further = (table.sample[position] for position in filled)
    if _is_relation(third, rather_than=second, heads=first):
        order = "-,head,relation,tail" if further and first.is_unique else "head,tail,relation"
        option = f"load it with --columns {order} (or head,relation,tail to keep the usual order)"
        fix = advice(ADD_HEADER, option)
        raise BadInput(f"{label}: the third column looks like the relation. {fix}")
    if further:
        if second.nunique() > min(first.nunique(), third.nunique()):
            fix = advice(ADD_HEADER, "load it with --columns, such as -,head,relation,tail")
            raise BadInput(f"{label} has {len(filled)} columns and no header. {fix}")
        table.reading.notes.append(f"{label} has no header: its first 3 columns were read.")
    top = table.sample.iloc[0][filled[:3]]
    if second[1:].duplicated().any() and not any(
        c[1:].isin(top).any() for c in (first, second, third)
    ):
        fix = advice("write it as head, relation, tail", f"load it with --columns {','.join(top)}")
        table.reading.notes.append(
            f"{label}: the first row was read as a fact; if it is a header, {fix}"
        )
    return dict(zip(COLUMNS, filled, strict=False))


def _is_relation(
    column: "pd.Series[str]", rather_than: "pd.Series[str]", heads: "pd.Series[str]"
) -> bool:
    """Relations are few and are seldom heads, while tails are many and often are."""
    kinds, others = column.drop_duplicates(), rather_than.drop_duplicates()
    if len(kinds) > len(others):
        return False
    entities = heads.unique()
    shared, others_shared = kinds.isin(entities).mean(), others.isin(entities).mean()
    return bool(others_shared > shared + 0.25 or 4 * len(kinds) <= len(others))


def _has_nul(sample: pd.DataFrame) -> bool:
    return "\0" in str(sample.iloc[0, 0])
