"""Cells typed as a honeycomb looks: marks two columns apart, each row shifted by one.

 # # #
# # . #
 # # #
"""

from collections.abc import Iterable
from itertools import pairwise

from enumerator.errors import InputError
from enumerator.grid import Cell, column

GAPS = ".-_\N{MIDDLE DOT}"


class PictureError(InputError):
    """A fault in one row of a picture or other text, counted from 0."""

    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = row


def marks_of_picture(text: str, gaps: str = GAPS) -> dict[Cell, str]:
    """Each cell and its mark. The top row has r = 0, and the least q is 0. Raises InputError."""
    lines = text.split("\n")
    _refuse_unclear_tabs(lines)
    marks = _read_rows([line.expandtabs() for line in lines], gaps)
    if not marks:
        raise PictureError("The picture has no cells. Mark them with # or a letter; a dot is a gap.")
    left, top = min(q for q, _ in marks), min(r for _, r in marks)
    return {(q - left, r - top): mark for (q, r), mark in marks.items()}


def picture_of(cells: Iterable[Cell]) -> str:
    """The picture of cells that lie near one another, with a dot in each gap within a row."""
    rows: dict[int, set[int]] = {}
    for cell in cells:
        rows.setdefault(cell[1], set()).add(column(cell))
    left = min(map(min, rows.values()))
    lines = []
    for r in range(min(rows), max(rows) + 1):
        filled = rows.get(r, set())
        first = min(filled, default=left + (left + r) % 2)
        marks = ("#" if x in filled else "." for x in range(first, max(filled, default=first) + 1, 2))
        lines.append(" " * (first - left) + " ".join(marks))
    return "\n".join(lines)


def _refuse_unclear_tabs(lines: list[str]) -> None:
    """Tabs that indent every row alike do no harm. Any other's width would be a guess."""
    rows = [(row, line.rstrip()) for row, line in enumerate(lines) if line.strip()]
    indents = {line[: line.rfind("\t") + 1] for _, line in rows}
    if len(indents) > 1 or any(indent.strip() for indent in indents):
        row = next(row for row, line in rows if "\t" in line)
        raise PictureError("A tab in the picture leaves its columns unclear. Use spaces.", row)


def _read_rows(lines: list[str], gaps: str) -> dict[Cell, str]:
    filled = [row for row, line in enumerate(lines) if line.strip()]
    if len(filled) > 2 and all(below - above > 1 for above, below in pairwise(filled)):
        raise PictureError(
            "Blank lines part all the rows of the picture. Remove them, or put a dot in each if meant.",
            filled[0] + 1,
        )
    marks = {}
    parity = None
    for row, line in enumerate(lines):
        if not line.strip():
            # Parts with a blank line between them need not line up.
            parity = None
        for x, mark in enumerate(line):
            if mark.isspace():
                continue
            if parity is None:
                parity = (x - row) % 2
            if (x - row) % 2 != parity:
                raise PictureError(
                    f"The picture is misaligned at the {mark!r} in column {x + 1}. Put one space between "
                    "marks, and shift each row by one column from the row above.",
                    row,
                )
            if mark not in gaps:
                marks[(x - row) // 2, row] = mark
    return marks
