"""Lists one tiling from each family of symmetric ones, in flat memory.

row    a tiling as one placement number for each piece of the puzzle, or NONE for a piece left out.
       Identical pieces are in ascending order, so a tiling has exactly one row.
size   how many tilings are in a row's family

Breaking the symmetry leaves few of each family. Of those, the least row is the one that is listed.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from enumerator.deadline import Clock
from enumerator.errors import InputError
from enumerator.jit import inlined, kernel
from enumerator.polyhex.count.counting import problems
from enumerator.polyhex.count.methods.search import Search
from enumerator.polyhex.count.planner import UNLISTED, Problem
from enumerator.polyhex.model.placements import NONE, Ints, Placements
from enumerator.polyhex.model.puzzle import Placed, Puzzle

# Telling distinct tilings from the rest, and compressing them: for each piece of each that is stored.
SECONDS_A_VALUE = 2e-8
VALUES_A_BATCH = 1_000_000


class Batch(NamedTuple):
    rows: Ints  # [tiling, piece]
    sizes: Ints  # [tiling]


@dataclass(frozen=True, eq=False)
class ListPlan:
    """A listing that is ready to run. It can be pickled."""

    placements: Placements
    images: Ints  # [symmetry, placement]
    search: Search
    most_pieces: int | None

    def batches(self, part: int = 0, parts: int = 1) -> Iterator[Batch]:
        """Some are empty; each is a moment's work."""
        cover, copies = self.search.searcher.cover, self.placements.copies
        first_column = (copies.cumsum() - copies).astype(np.int32)
        column = first_column[self.placements.kind]
        key_column = NONE if cover.key == NONE else int(first_column[cover.key])
        width = int(copies.sum())
        step = max(1, VALUES_A_BATCH // width)
        for options in self.search.tilings(part, parts):
            for start in range(0, max(1, len(options)), step):
                some = options[start : start + step]
                rows, sizes = np.empty((len(some) + 1, width), np.int32), np.empty(len(some), np.int32)
                count = _least_rows(some, cover.placement, column, self.images, key_column, rows, sizes)
                yield Batch(rows[:count], sizes[:count])


def check_can_list(method: str) -> None:
    if method in UNLISTED:
        raise InputError(f"The {method} method counts without listing. Use bitboard or dlx to list.")


def listing_of(problem: Problem) -> ListPlan:
    return ListPlan(problem.placements, problem.group.placements, problem.search, problem.most_pieces)


def tilings(puzzle: Puzzle, distinct: bool = True, method: str = "auto") -> Iterator[list[Placed]]:
    """The tilings, found as they are asked for; with `distinct`, one of each symmetric family."""
    check_can_list(method)
    for problem in problems(puzzle, method, Clock()):
        plan, any_found = listing_of(problem), False
        images = plan.images[:1] if distinct else plan.images
        for batch in plan.batches():
            for row in batch.rows:
                any_found = True
                family = dict.fromkeys(map(tuple, np.sort(images[:, row[row != NONE]]).tolist()))
                yield from map(plan.placements.placed, family)
        if any_found:
            return


@inlined
def _insert(rows: Ints, row: int, column: int, placement: int) -> None:
    """Put the placement among its kind's columns, which begin at `column`."""
    while rows[row, column] != NONE:
        if rows[row, column] > placement:
            rows[row, column], placement = placement, rows[row, column]
        column += 1
    rows[row, column] = placement


@kernel
def _least_rows(
    found: Ints, placement: Ints, column: Ints, images: Ints, key_column: int, rows: Ints, sizes: Ints
) -> int:
    """Write the rows that are the least of their families, and say how many. The last row is scratch."""
    count, width, image = 0, rows.shape[1], len(rows) - 1
    for tiling in range(len(found)):
        for piece in range(width):
            rows[count, piece] = NONE
        for step in range(found.shape[1]):
            if found[tiling, step] != NONE:
                number = placement[found[tiling, step]]
                _insert(rows, count, column[number], number)
        least, unchanged = True, 1
        for symmetry in range(1, len(images)):
            # An image that moves the key is one that the search never meets.
            if key_column != NONE and images[symmetry, rows[count, key_column]] != rows[count, key_column]:
                continue
            for piece in range(width):
                rows[image, piece] = NONE
            for piece in range(width):
                if rows[count, piece] != NONE:
                    number = images[symmetry, rows[count, piece]]
                    _insert(rows, image, column[number], number)
            piece = 0
            while piece < width and rows[image, piece] == rows[count, piece]:
                piece += 1
            if piece == width:
                unchanged += 1
            elif rows[image, piece] < rows[count, piece]:
                least = False
                break
        sizes[count] = len(images) // unchanged
        count += least
    return count
