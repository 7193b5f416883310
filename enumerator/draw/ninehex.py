"""Nine-Hex boards as plain text.

A space is drawn as (left half, cut, right half): `(7|o)` has half 7 facing west and a blank facing
east. A half that lies across spaces is drawn without brackets, at the middle of its long side.
"""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

from enumerator.ninehex.model.geometry import Geometry

BLANK = "o"
LEGEND = r"(7|o) is a space: half 7 left of the cut | \ or /, and a blank o right of it."

_CUTS = "|\\/"
_FACES_LEFT = (2, 3, 4)


def numbered_board(geometry: Geometry, pieces: Mapping[int, int]) -> list[str]:
    """The board, given the number on the half at each placement: 0 for a blank."""
    canvas: dict[tuple[int, int], str] = {}
    for x, y in geometry.centres:
        canvas[y, 3 * x - 2], canvas[y, 3 * x + 2] = "(", ")"
    for half, piece in pieces.items():
        facing, (x, y), _, _ = geometry.placements[half]
        canvas[y, 3 * x] = _CUTS[facing % 3]
        canvas[y, 3 * x + (-1 if facing in _FACES_LEFT else 1)] = str(piece or BLANK)
    columns = [column for _, column in canvas]
    return [
        "".join(canvas.get((y, column), " ") for column in range(min(columns), max(columns) + 1))
        for y in sorted({y for y, _ in canvas})
    ]


def space_numbers(geometry: Geometry) -> list[str]:
    """The empty box, with its spaces numbered."""
    left = min(x for x, _ in geometry.centres)
    rows: dict[int, str] = {}
    for (x, y), space in sorted((centre, space) for space, centre in enumerate(geometry.centres, 1)):
        rows[y] = rows.get(y, "").ljust(3 * (x - left)) + f"( {space} )"
    return [rows[y] for y in sorted(rows)]


def side_by_side(panels: Sequence[Sequence[str]], width: int) -> str:
    """Blocks of lines, as many to a row as fit the width."""
    panel_width = max(len(line) for panel in panels for line in panel) + 3
    across = max(1, (width + 3) // panel_width)
    return "\n\n".join(
        "\n".join(
            "".join(line.ljust(panel_width) for line in lines).rstrip()
            for lines in zip_longest(*panels[first : first + across], fillvalue="")
        )
        for first in range(0, len(panels), across)
    )
