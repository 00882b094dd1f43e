"""What a table says of its rows, so that none is judged against its author's meaning."""

import pandas as pd

from kbgraph.errors import BadInput
from kbgraph.steps import listing
from kbgraph.store.claims import State
from kbgraph.triples import COLUMNS

VERDICTS = {word: state for state, word in listing.WORDS.items() if word}
OWN = [*listing.SHOWN, "as_a_rule", "unusual"]  # the text that exports and audits write
MARKS = (
    r"y|n|yes|no|true|false|ok|x|accept(ed)?|reject(ed)?|right|wrong|(in)?correct|good|bad"
    r"|[✓✔✅✗✘❌]"
)


def with_verdicts(table: pd.DataFrame, command: State) -> pd.DataFrame:
    """The rows to judge. A `verdict` column decides for each row, though `reject` accepts none."""
    if "verdict" not in table:
        if marked := [name for name, cells in _further(table).items() if _is_marked(name, cells)]:
            raise BadInput(
                f"The column {marked[0]!r} looks like verdicts. Rename it `verdict` in a header,"
                " and write yes or no in it, or else delete it."
            )
        return table[COLUMNS].assign(verdict=command)
    words = table["verdict"].str.strip().str.lower()
    if len(bad := table["verdict"][~words.isin(["", *VERDICTS])]):
        raise BadInput(
            f"Line {bad.index[0]}: the verdict is {bad.iloc[0]!r}. Write yes or no, or leave it"
            " blank. Nothing was changed."
        )
    judged = table[COLUMNS].assign(verdict=words.map(VERDICTS))
    return judged[judged["verdict"].isin([State.REJECTED, command])]


def unread_columns(table: pd.DataFrame) -> list[str]:
    """Those that may hold verdicts in words that kbgraph does not know."""
    if "verdict" in table:
        return []
    return [
        name
        for name, cells in _further(table).items()
        if name not in OWN and pd.to_numeric(cells, errors="coerce").isna().any()
    ]


def _further(table: pd.DataFrame) -> dict[str, "pd.Series[str]"]:
    """The filled cells of each column that holds neither ids nor names."""
    named = [name for name in table.columns if f"{name}_name" in table]
    ids = {*COLUMNS, *named}
    others = table.columns.difference([*ids, *(f"{name}_name" for name in ids)])
    return {name: table[name][table[name] != ""] for name in others}


def _is_marked(name: str, cells: "pd.Series[str]") -> bool:
    flags = name != "score" and len(cells) and cells.isin(["0", "1", "-1"]).all()
    return bool(flags or cells.str.strip().str.lower().str.fullmatch(MARKS).any())
