"""Reads puzzle files. docs/puzzles.md describes each key."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from enumerator.errors import InputError
from enumerator.grid import Cell
from enumerator.honeycomb import GAPS, PictureError, marks_of_picture
from enumerator.polyhex.files.toml_table import TomlTable
from enumerator.polyhex.model.pieces import MAX_ORDER, piece_named, pieces_of_order, pieces_of_orders
from enumerator.polyhex.model.puzzle import Piece, Puzzle, Zone
from enumerator.polyhex.model.regions import Region, check_size, shape_named, side_by_side
from enumerator.textfile import parse_toml, read_text

MAX_PIECES = 5_000

PIECE_KEYS = ("set", "orders", "pieces")
REGION_KEYS = ("cells", "shape", "picture")
PUZZLE_KEYS = ("name", *PIECE_KEYS, *REGION_KEYS, "holes", "use", "flip", "apart", "fewest", "zones")
ZONE_KEYS = ("orders", "pieces", "cells", "mark", "part")

# Kadon's sets, and their orders. The booklet does not say which five pentahexes Hexnut Jr. adds.
SETS = {"hexnut": range(1, 6), "hexnut ii": range(6, 7), "hexnut jr": range(1, 5)}


class Layout(NamedTuple):
    """A region before its holes are cut, with the parts and marks by which a zone can be given."""

    parts: list[Region]
    marks: dict[Cell, str]


def read_puzzle(path: Path) -> Puzzle:
    """The puzzle in a file, named after the file unless it has a name. Raises InputError."""
    puzzle = parse_puzzle(read_text(path), str(path))
    return replace(puzzle, name=puzzle.name or path.stem)


def parse_puzzle(text: str, source: str = "puzzle") -> Puzzle:
    """The puzzle in TOML text. Raises InputError that names `source`, the line and the cause."""
    # TOML refuses True and FALSE, though their meaning is plain.
    text = re.sub(r"(?im)^[^\S\n]*\w+[^\S\n]*=[^\S\n]*(true|false)\b", lambda match: match[0].lower(), text)
    return _puzzle(TomlTable(parse_toml(text, source), PUZZLE_KEYS, source, text))


def puzzle_from_keys(keys: Mapping[str, Any], source: str = "puzzle") -> Puzzle:
    """The puzzle that a file with these keys would hold. Raises InputError."""
    return _puzzle(TomlTable(keys, PUZZLE_KEYS, source))


def _puzzle(keys: TomlTable) -> Puzzle:
    flip = keys.single("flip", True)
    pieces = _pieces(keys, flip)
    layout = _layout(keys)
    region = _without_holes(keys, frozenset().union(*layout.parts))
    puzzle = Puzzle(
        region=region,
        pieces=pieces,
        use=_use(keys),
        flip=flip,
        apart=_apart(keys),
        fewest=keys.single("fewest", False),
        name=keys.single("name", ""),
    )
    return replace(puzzle, zones=_zones(keys, puzzle, layout))


def _pieces(keys: TomlTable, flip: bool) -> tuple[Piece, ...]:
    pieces = _listed_pieces(keys, flip)
    if "set" in keys:
        name = " ".join(keys.single("set", "").lower().replace("-", " ").split()).rstrip(".")
        if name not in SETS:
            keys.refuse("set", 'The sets are "Hexnut", "Hexnut II" and "Hexnut Jr".')
        if name == "hexnut jr" and [piece.order for piece in set(pieces)] + [len(pieces)] != [5] * 6:
            keys.refuse(
                "set",
                "Hexnut Jr. has five pentahexes that the booklet does not name. Name five different "
                'ones, as in pieces = ["A5", "B5", "C5", "D5", "E5"].',
            )
        pieces = [*pieces_of_orders(SETS[name], flip), *pieces]
    if not pieces:
        keys.refuse("pieces", 'Give the pieces, as in orders = [3, 4] or pieces = ["I5", "A3"].')
    return tuple(pieces)


def _listed_pieces(keys: TomlTable, flip: bool) -> list[Piece]:
    pieces: list[Piece] = []
    for order in keys.several("orders", int):
        with keys.blaming("orders"):
            pieces += pieces_of_order(order, flip)
            _check_number(pieces)
    for name in keys.several("pieces", str):
        with keys.blaming("pieces", name):
            pieces.append(piece_named(name, flip))
            _check_number(pieces)
    return pieces


def _check_number(pieces: list[Piece]) -> None:
    if len(pieces) > MAX_PIECES:
        raise InputError(f"There are more pieces than the limit of {MAX_PIECES:,}.")


def _layout(keys: TomlTable) -> Layout:
    key = keys.one_of(*REGION_KEYS)
    if key == "cells":
        return Layout([keys.cells(key)], {})
    if key == "shape":
        with keys.blaming(key):
            return Layout(side_by_side(map(shape_named, keys.several(key, str))), {})
    marks = _marks(keys)
    return Layout([frozenset(marks)], marks)


def _marks(keys: TomlTable) -> dict[Cell, str]:
    picture = "\n".join(keys.several("picture", str))
    try:
        check_size(sum(not mark.isspace() and mark not in GAPS for mark in picture))
        marks = marks_of_picture(picture)
    except InputError as error:
        # TOML drops a line end that comes straight after the opening quotes.
        row = error.row if isinstance(error, PictureError) else 0
        keys.refuse("picture", str(error), near=r"""("{3}|'{3}|\[)\n?""", below=row)
    if set(marks.values()) == {"0", "1"} and "zones" not in keys:
        keys.refuse("picture", "Both 0 and 1 would mark cells in the picture. Write a dot for a gap.")
    return marks


def _without_holes(keys: TomlTable, region: Region) -> Region:
    holes = keys.cells("holes")
    _refuse_outside(keys, "holes", holes, region)
    if holes == region:
        keys.refuse("holes" if holes else keys.one_of(*REGION_KEYS), "The region has no cells.")
    return region - holes


def _refuse_outside(keys: TomlTable, key: str, cells: Region, region: Region) -> None:
    if outside := cells - region:
        keys.refuse(key, f"The cell {list(min(outside))} is not in the region.")


def _use(keys: TomlTable) -> Literal["all", "some"]:
    fewest = keys.single("fewest", False)
    use = keys.single("use", "some" if fewest else "all").strip().lower()
    if use not in ("all", "some"):
        keys.refuse("use", f'use must be "all" or "some", not {use[:40]!r}.')
    if fewest and use == "all":
        keys.refuse("fewest", 'fewest leaves pieces out, which use = "all" forbids.')
    return "all" if use == "all" else "some"


def _apart(keys: TomlTable) -> frozenset[int]:
    orders = frozenset(keys.several("apart", int))
    if not all(1 <= order <= MAX_ORDER for order in orders):
        keys.refuse("apart", f"apart lists orders of pieces, from 1 to {MAX_ORDER}.")
    return orders


def _zones(keys: TomlTable, puzzle: Puzzle, layout: Layout) -> tuple[Zone, ...]:
    zones: list[Zone] = []
    for zone_keys in _zone_tables(keys):
        zone = Zone(_zone_cells(zone_keys, puzzle.region, layout), _zone_pieces(zone_keys, puzzle))
        for earlier in zones:
            if cells := zone.cells & earlier.cells:
                zone_keys.refuse("", f"The cell {list(min(cells))} is in two zones.")
            if names := zone.pieces & earlier.pieces:
                zone_keys.refuse("", f"The piece {min(names)} is in two zones.")
        zones.append(zone)
    return tuple(zones)


def _zone_tables(keys: TomlTable) -> Iterable[TomlTable]:
    tables = keys.values.get("zones", [])
    if not isinstance(tables, list | tuple) or not all(isinstance(table, Mapping) for table in tables):
        keys.refuse("zones", "Begin each zone with a line that reads [[zones]].")
    for index, table in enumerate(tables):
        start = keys.find(r"^[ \t]*\[\[\s*(?=zones)", 0, index) or 0
        yield TomlTable(table, ZONE_KEYS, keys.source, keys.text, start)


def _zone_cells(keys: TomlTable, region: Region, layout: Layout) -> Region:
    key = keys.one_of("cells", "mark", "part")
    if key == "cells":
        cells = keys.cells(key)
        _refuse_outside(keys, key, cells, region)
    elif key == "mark":
        wanted = keys.single(key, "")
        cells = frozenset(cell for cell, mark in layout.marks.items() if mark == wanted)
    else:
        number = keys.single(key, 0)
        if not 1 <= number <= len(layout.parts):
            keys.refuse(key, f"part counts the listed shapes, from 1 to {len(layout.parts)}.")
        cells = layout.parts[number - 1]
    if not cells & region:
        keys.refuse(key, f"{key} = {keys.values[key]!r:.40} picks no cell of the region.")
    return cells & region


def _zone_pieces(keys: TomlTable, puzzle: Puzzle) -> frozenset[str]:
    """A zone's orders pick from the puzzle's own pieces."""
    names = set()
    for order in keys.several("orders", int):
        of_order = {piece.name for piece in puzzle.pieces if piece.order == order}
        if not of_order:
            keys.refuse("orders", f"The puzzle has no piece of order {order!r:.40}.")
        names |= of_order
    for name in dict.fromkeys(keys.several("pieces", str)):
        with keys.blaming("pieces", name):
            piece = piece_named(name, puzzle.flip)
            if piece not in puzzle.pieces:
                raise InputError(f"{piece.name} is not one of the puzzle's pieces.")
        names.add(piece.name)
    if not names:
        keys.refuse("", "Give the zone's pieces, with orders or pieces.")
    return frozenset(names)
