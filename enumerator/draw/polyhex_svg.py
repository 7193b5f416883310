"""Polyhex puzzles and tilings as SVG."""

from collections.abc import Iterable

from enumerator.draw.palette import COLOURS, GREY, INK, PAPER
from enumerator.draw.polyhex_layout import colours, gathered, gathered_tiling, label
from enumerator.draw.svg import box_round, document, element, middle, outline, text
from enumerator.grid import Cell
from enumerator.polyhex.model.puzzle import Placed, Puzzle

PIXELS_PER_UNIT = 2


def tiling_svg(tiling: Iterable[Placed], title: str = "") -> str:
    """One outlined, named shape a piece."""
    tiling = gathered_tiling(tiling)
    shapes = [
        element("path", d=outline(cells), fill=colour)
        for (_, cells), colour in zip(tiling, colours(tiling), strict=True)
    ]
    names = [text(name, middle(cell)[0], middle(cell)[1] + 2) for cell, name in map(label, tiling)]
    return document(
        box_round(cell for _, cells in tiling for cell in cells),
        element("g", *shapes, stroke=INK, stroke_linejoin="round"),
        element("g", *names, fill=INK, font_size=6, text_anchor="middle"),
        title=title,
        scale=PIXELS_PER_UNIT,
    )


def puzzle_svg(puzzle: Puzzle) -> str:
    """The empty region cell by cell, with each zone coloured and outlined."""
    place = gathered(puzzle.region)

    def area(cells: Iterable[Cell], **style: object) -> str:
        return element("path", d=outline(place[cell] for cell in cells), **style)

    zones = [
        area(zone.cells, fill=COLOURS[index % len(COLOURS)], stroke=INK)
        for index, zone in enumerate(puzzle.zones)
    ]
    honeycomb = "".join(outline([cell]) for cell in sorted(place.values()))
    return document(
        box_round(place.values()),
        area(puzzle.region, fill=GREY),
        *zones,
        element("path", d=honeycomb, fill="none", stroke=PAPER, stroke_width=0.5),
        area(puzzle.region, fill="none", stroke=INK, stroke_linejoin="round"),
        title=puzzle.name,
        scale=PIXELS_PER_UNIT,
    )
