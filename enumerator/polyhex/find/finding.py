"""Finds one tiling, or proves that there is none, or says that the time ran out."""

import time
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, islice
from typing import Literal, NamedTuple

from enumerator.deadline import Clock, OutOfTime
from enumerator.errors import HexhaustError, InputError
from enumerator.polyhex.find.beam import Beam
from enumerator.polyhex.find.heuristic import Tastes
from enumerator.polyhex.find.obstacles import area_obstacle, placement_obstacle, without_sealed_cells
from enumerator.polyhex.model.checker import fault_in
from enumerator.polyhex.model.placements import NONE, placements
from enumerator.polyhex.model.puzzle import Piece, Placed, Puzzle

LEARNING_WIDTH = 60
LESSONS_A_ROUND = 2
FIRST_WIDTH = 250
# No sweep could use more.
LAST_WIDTH = 1 << 32

# Where sweeps this wide fail, tilings are rare or absent, and a depth-first search takes turns with them.
STUBBORN_WIDTH = 20_000
WIDTH_A_STEP = 1_500
MAX_EXHAUSTED_CELLS = 300
MAX_EXHAUSTING_SECONDS = 1e6

# A moment of depth-first search gives a tiling, or no pieces if there is none, or None if it cannot yet say.
Step = list[Placed] | None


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
    began, clock = time.monotonic(), Clock(seconds)
    table = without_sealed_cells(placements(puzzle))
    if reason := placement_obstacle(puzzle, table):
        return Finding("none", None, False, time.monotonic() - began, reason)
    best, finished = None, True
    try:
        for tiling in _ever_fewer(puzzle, Beam(puzzle, table), seed, clock):
            best = tuple(sorted(tiling))
    except OutOfTime:
        finished = False
    spent = time.monotonic() - began
    if best is None and finished:
        return Finding("none", None, False, spent, "Every way to lay the pieces was tried.")
    if best is None:
        return Finding("timeout", None, False, spent)
    if fault := fault_in(puzzle, best):
        raise HexhaustError(f"The search made a wrong tiling, which is a bug. {fault}")
    return Finding("found", best, puzzle.fewest and finished, spent)


def _ever_fewer(puzzle: Puzzle, beam: Beam, seed: int, clock: Clock) -> Iterator[list[Placed]]:
    """One tiling, if there is any; with `fewest`, then each with fewer pieces until none can have."""
    tastes = Tastes(beam, seed)
    largest_first = sorted((piece.order for piece in puzzle.pieces), reverse=True)
    needed = 1 + sum(area < len(puzzle.region) for area in accumulate(largest_first))
    most_pieces = len(puzzle.pieces)
    while most_pieces >= needed:
        tiling = _settle(beam, tastes, most_pieces, _depth_first(puzzle, most_pieces, clock), clock)
        if tiling:
            yield tiling
        if not tiling or not puzzle.fewest:
            return
        most_pieces = len(tiling) - 1


def _settle(
    beam: Beam, tastes: Tastes, most_pieces: int, depth_first: Iterator[Step], clock: Clock
) -> list[Placed]:
    """A tiling, or no pieces if there is none. Narrow sweeps that learn come between ever wider ones."""
    width = FIRST_WIDTH
    while True:
        for learning in [True] * LESSONS_A_ROUND + [False]:
            taste = tastes.draw(exaggerated=not learning)
            sweep = beam.sweep(taste, LEARNING_WIDTH if learning else width, most_pieces, clock)
            if sweep.tiling or sweep.exhaustive:
                return beam.table.placed(sweep.tiling or [])
            if learning:
                tastes.learn(sweep.waiting)
        if width >= STUBBORN_WIDTH:
            for verdict in islice(depth_first, width // WIDTH_A_STEP):
                if verdict is not None:
                    return verdict
        width = min(width * 8 // 5, LAST_WIDTH)


def _depth_first(puzzle: Puzzle, most_pieces: int, clock: Clock) -> Iterator[Step]:
    """The search that counting uses, which tries everything far sooner. No steps if it could never end."""
    if len(puzzle.region) > MAX_EXHAUSTED_CELLS:
        return
    # Late, since few puzzles get this far.
    from enumerator.polyhex.count.planner import Problem

    problem = Problem(puzzle, "auto", most_pieces if puzzle.fewest else None, clock)
    if problem.search.seconds > MAX_EXHAUSTING_SECONDS:
        return
    for batch in problem.search.tilings(0, 1):
        clock.check()
        if len(batch):
            options = batch[0][batch[0] != NONE]
            yield problem.placements.placed(problem.search.searcher.cover.placement[options])
            return
        yield None
    yield []


@cache
def _compile() -> None:
    cell = (0, 0)
    puzzle = Puzzle(frozenset([cell]), (Piece("H1", (cell,)),), use="some")
    next(_ever_fewer(puzzle, Beam(puzzle, placements(puzzle)), 0, Clock()))
