"""Apostrophes that carry text unchanged through a spreadsheet and back.

A would-be formula gets one in front, and text with spaces at an end gets one on each side. Text
that already looks guarded is guarded again, so that `unguarded` is the exact inverse.
"""

from kbgraph.formats.reading import Cells, Mask

FORMULA = r"'*[=+@-](?s:.)"  # with \s, pandas would match in Python instead of Arrow
NUMBER = r"'*[+-]\d+(\.\d+)?([eE][+-]?\d+)?"  # harmless, and other programs must match it
SPACES = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\ufeff"  # and byte-order marks
PADDED = f"^'*[{SPACES}]|[{SPACES}]'*$"


def guarded(cells: Cells) -> Cells:
    if not (cells.str.match(FORMULA).any() or (cells != cells.str.strip(SPACES + "'")).any()):
        return cells
    cells = cells.mask(_is_formula(cells), "'" + cells)
    return cells.mask(cells.str.contains(PADDED), "'" + cells + "'")


def unguarded(cells: Cells) -> Cells:
    """The text of cells, without the spaces around them."""
    cells = cells.str.strip(SPACES)
    if not cells.str.startswith("'").any():
        return cells
    wrapped = cells.str.startswith("'") & cells.str.endswith("'") & cells.str.contains(PADDED)
    cells = cells.mask(wrapped, cells.str[1:-1])
    return cells.mask(cells.str.startswith("'") & _is_formula(cells), cells.str[1:])


def _is_formula(cells: Cells) -> Mask:
    return cells.str.match(FORMULA) & ~cells.str.fullmatch(NUMBER)
