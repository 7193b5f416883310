"""Finds one tiling, or proves that there is none, or says that the time ran out."""

import math
import time
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import Literal, NamedTuple

from enumerator.errors import HexhaustError, InputError
from enumerator.polyhex.beam import Beam
from enumerator.polyhex.checker import fault_in
from enumerator.polyhex.obstacles import area_obstacle, placement_obstacle, without_sealed_cells
from enumerator.polyhex.placements import placements
from enumerator.polyhex.puzzle import Piece, Placed, Puzzle
from enumerator.polyhex.taste import Tastes

LEARNING_WIDTH = 60
LESSONS_A_ROUND = 5
FIRST_WIDTH = 250
EXAGGERATION = 1.5


class Finding(NamedTuple):
    status: Literal["found", "none", "timeout"]  # "none" is proved
    tiling: tuple[Placed, ...] | None
    minimal: bool  # the puzzle asks for the fewest pieces, and no tiling has fewer than this one
    seconds: float
    reason: str | None = None  # why there is none


def find_tiling(puzzle: Puzzle, seconds: float = 60.0, seed: int = 0) -> Finding:
    """Search for at most `seconds`, not counting the time to compile the search on first use.

    The clock only stops the search and never steers it, so a seed always gives the same tiling. With
    `fewest`, a search that is cut short gives its best tiling so far, and `minimal` is False.
    """
    if not seconds > 0:
        raise InputError(f"The time limit must be more than 0 seconds, not {seconds}.")
    if seed < 0:
        raise InputError(f"The seed must be 0 or more, not {seed}.")
    if reason := area_obstacle(puzzle):
        return Finding("none", None, False, 0.0, reason)
    _compile()
    began = time.monotonic()
    table = without_sealed_cells(placements(puzzle))
    if reason := placement_obstacle(puzzle, table):
        return Finding("none", None, False, time.monotonic() - began, reason)
    best, finished = None, True
    try:
        for numbers in _ever_fewer(puzzle, Beam(puzzle, table), seed, began + seconds):
            best = tuple(sorted(table.placed(numbers)))
    except TimeoutError:
        finished = False
    spent = time.monotonic() - began
    if best is None and finished:
        return Finding("none", None, False, spent, "Every way to lay the pieces was tried.")
    if best is None:
        return Finding("timeout", None, False, spent)
    if fault := fault_in(puzzle, best):
        raise HexhaustError(f"The search made a wrong tiling, which is a bug. {fault}")
    return Finding("found", best, puzzle.fewest and finished, spent)


def _ever_fewer(puzzle: Puzzle, beam: Beam, seed: int, deadline: float) -> Iterator[list[int]]:
    """One tiling, if there is any; with `fewest`, then each with fewer pieces until none can have."""
    tastes = Tastes(beam, seed)
    largest_first = sorted((piece.order for piece in puzzle.pieces), reverse=True)
    needed = 1 + sum(area < len(puzzle.region) for area in accumulate(largest_first))
    most_pieces = len(puzzle.pieces)
    while most_pieces >= needed and (tiling := _search(beam, tastes, most_pieces, deadline)):
        yield tiling
        if not puzzle.fewest:
            return
        most_pieces = len(tiling) - 1


def _search(beam: Beam, tastes: Tastes, most_pieces: int, deadline: float) -> list[int] | None:
    """Narrow sweeps that learn, then one twice as wide as the last, and so on until one settles it."""
    width = FIRST_WIDTH
    while True:
        for _ in range(LESSONS_A_ROUND):
            sweep = beam.sweep(tastes.draw(1), LEARNING_WIDTH, most_pieces, deadline)
            if sweep.tiling or sweep.exhaustive:
                return sweep.tiling
            tastes.learn(sweep.waiting)
        sweep = beam.sweep(tastes.draw(EXAGGERATION), width, most_pieces, deadline)
        if sweep.tiling or sweep.exhaustive:
            return sweep.tiling
        width = min(2 * width, beam.max_width)


@cache
def _compile() -> None:
    cell = (0, 0)
    puzzle = Puzzle(frozenset([cell]), (Piece("H1", (cell,)),), use="some")
    next(_ever_fewer(puzzle, Beam(puzzle, placements(puzzle)), 0, math.inf))
