"""Positions and moves, one at a time, in plain Python."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self, TypeVar

from enumerator.errors import InputError
from enumerator.ninehex.model.geometry import Geometry, Point, geometry_of, halves
from enumerator.ninehex.model.reading import FACINGS, GOAL, HEXAGONS, Arrangement, Reading, opposite

AnyPosition = TypeVar("AnyPosition", bound="Position")


class ImpossibleMove(InputError):
    """A move that is written well, but that the board does not allow."""


@dataclass(frozen=True)
class Move:
    """One half's move. Its ends are space numbers, or corners such as "5N" when it rests across spaces."""

    piece: int  # 0 is a blank
    facing: str
    source: int | str
    target: int | str
    ends: tuple[int, int] = field(repr=False)  # as placements

    def __str__(self) -> str:
        return f"{self.piece or self.facing}:{self.source}-{self.target}"


@dataclass(frozen=True, eq=False)
class Position:
    """Where the 16 halves stand. `str` gives an ID that `Tablebase.position` reads back."""

    reading: Reading
    removed: int
    silhouette: int
    # The placements of the numbered halves 1 to 9, with -1 for the one removed.
    numbered: tuple[int, ...]

    def moves(self) -> list[Move]:
        """Every legal move."""
        box = geometry(self)
        return [move_of(box, _piece(self, ends[0]), *ends) for ends in box.moves(self.silhouette)]

    def play(self, move: Move | str) -> Self:
        """The position after a move, or its text such as "7:8-9". Raises InputError if it is illegal."""
        return after(self, *find_move(self, str(move)).ends)

    def __str__(self) -> str:
        blanks = [half for half in halves(self.silhouette) if half not in self.numbered]
        return f"{self.removed}-{bytes([half for half in self.numbered if half >= 0] + blanks).hex()}"

    def __repr__(self) -> str:
        return f"<Position {self}>"

    def __eq__(self, other: object) -> bool:
        """Unlike a dataclass's own, this holds between subclasses."""
        return isinstance(other, Position) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.silhouette, self.numbered))


@dataclass(frozen=True)
class Solution:
    """`status` is "solvable", "blocked" (no first move) or "unsolvable". Only the first has moves."""

    status: str
    start: Position
    moves: tuple[Move, ...]

    def positions(self) -> Sequence[Position]:
        """The start, and the position after each move."""
        return replay(self.start, self.moves)


def geometry(position: Position) -> Geometry:
    return geometry_of(position.reading.box, position.reading.rest)


def start(reading: Reading, arrangement: Arrangement, removed: int) -> Position:
    box = geometry_of(reading.box, reading.rest)
    numbered, silhouette = [-1] * 9, 0
    for space, hexagon in enumerate(arrangement, 1):
        if hexagon != removed:
            facing = reading.facing(hexagon)
            numbered[hexagon - 1] = box.in_space(space, facing)
            silhouette |= 1 << numbered[hexagon - 1] | 1 << box.in_space(space, opposite(facing))
    return Position(reading, removed, silhouette, tuple(numbered))


def goal(reading: Reading, removed: int) -> Position:
    return start(reading, GOAL, removed)


def pieces(position: Position) -> dict[int, int]:
    """Each placement in use, and the number on its half: 0 for a blank."""
    return {half: _piece(position, half) for half in halves(position.silhouette)}


def after(position: AnyPosition, source: int, target: int) -> AnyPosition:
    numbered = tuple([target if half == source else half for half in position.numbered])
    silhouette = position.silhouette ^ (1 << source | 1 << target)
    return type(position)(position.reading, position.removed, silhouette, numbered)


def replay(position: AnyPosition, moves: Iterable[Move]) -> list[AnyPosition]:
    """The position, and the one after each of these legal moves."""
    positions = [position]
    for move in moves:
        positions.append(after(positions[-1], *move.ends))
    return positions


def move_of(box: Geometry, piece: int, source: int, target: int) -> Move:
    facing = FACINGS[box.placements[source].facing]
    return Move(piece, facing, box.place(source), box.place(target), (source, target))


def route(position: Position, move: Move) -> list[Point]:
    """The points that the half passes through, one slide apart."""
    box = geometry(position)
    source, target = move.ends
    before = box.routes(source, box.occupied(position.silhouette))
    way = [target]
    while way[-1] != source:
        way.append(before[way[-1]])
    return [box.placements[half].point for half in reversed(way)]


def find_move(position: Position, text: str) -> Move:
    """The legal move written HALF:FROM-TO, where HALF is a number, a facing or B, and may be left out."""
    written = re.fullmatch(r"(?:(\d|B|[NS]?[EW]):)?(\d[NSEW]*)(?:->|[->])(\d[NSEW]*)", text.strip().upper())
    if not written:
        raise InputError(f"{text[:30]!r} is not a move. Write 7:8-9 for half 7 from space 8 to space 9.")
    name, source, target = written.groups()
    box = geometry(position)
    there = [
        half
        for half, piece in pieces(position).items()
        if str(box.place(half)) == source
        and name in (None, str(piece), str(piece or "B"), FACINGS[box.placements[half].facing])
    ]
    if not there:
        raise ImpossibleMove(f"{text} is illegal: there is no {'such ' if name else ''}half at {source}.")
    fitting = [move for move in position.moves() if move.ends[0] in there and str(move.target) == target]
    if not fitting:
        raise ImpossibleMove(f"{text} is illegal: the half cannot slide from {source} to {target}.")
    if len(fitting) > 1:
        raise InputError(f"{text} could be {' or '.join(map(str, fitting))}. Say which.")
    return fitting[0]


def parse_position(reading: Reading, text: str) -> Position:
    """The position with this ID. Raises InputError unless the reading's halves can stand so."""
    written = re.fullmatch(r"([1-9])-([0-9a-f]{32})", text.strip().lower())
    if not written:
        raise InputError(f"{text[:50]!r} is not a position ID: a digit, a dash and 32 hex digits.")
    removed, standing = int(written[1]), list(bytes.fromhex(written[2]))
    box = geometry_of(reading.box, reading.rest)
    wanted = [reading.facing(hexagon) for hexagon in HEXAGONS if hexagon != removed]
    placed = [box.placements[half] for half in standing if half < len(box.placements) and box.may_rest[half]]
    facings = [half.facing for half in placed]
    fits = facings[:8] == wanted and sorted(facings[8:]) == sorted(map(opposite, wanted))
    # Overlapping triangles carry, and so lose bits.
    if not fits or sum(half.triangles for half in placed).bit_count() != 48:
        raise InputError(f"{text} is not a position of this reading ({reading}).")
    numbered = (*standing[: removed - 1], -1, *standing[removed - 1 : 8])
    return Position(reading, removed, sum(1 << half for half in standing), numbered)


def _piece(position: Position, half: int) -> int:
    return position.numbered.index(half) + 1 if half in position.numbered else 0
