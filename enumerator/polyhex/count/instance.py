"""The one way from a puzzle to what is counted, listed or estimated."""

import math
from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from enumerator.deadline import Deadline
from enumerator.polyhex.count.cell_order import line_orders
from enumerator.polyhex.count.methods.method import CountingProblem, orders_of_orbits
from enumerator.polyhex.count.planner import AUTO, Planner, check_method
from enumerator.polyhex.count.pool import POOL_GB, check_pool
from enumerator.polyhex.count.symmetry import group_of, symmetric_only
from enumerator.polyhex.find.finding import Finder, Step
from enumerator.polyhex.find.obstacles import placement_obstacle
from enumerator.polyhex.model.exact_cover import exact_cover_of, piece_limits
from enumerator.polyhex.model.placements import NONE, placements
from enumerator.polyhex.model.puzzle import Puzzle
from enumerator.polyhex.model.stock import area_mismatch

# With `fewest`, a number of pieces that looks too small is tried first: by a search if that is this cheap,
# or else by beams up to this wide, which take some seconds.
CHEAP_SECONDS, MAX_BEAM_WIDTH = 1.0, 35_000
MAX_EXHAUSTIVE_SECONDS = 1e6

Result = TypeVar("Result")


class Instance:
    """A puzzle whose areas agree, with at most `most_pieces` pieces. Raises InputError and OutOfTime."""

    def __init__(
        self,
        puzzle: Puzzle,
        most_pieces: int | None,
        deadline: Deadline,
        method: str = AUTO,
        stake: float = math.inf,
        pool_gb: float = POOL_GB,
    ) -> None:
        self.stake = stake
        self.puzzle, self.most_pieces, self.deadline, self.method = puzzle, most_pieces, deadline, method
        self.table = placements(puzzle, deadline)
        self.cover = exact_cover_of(self.table, most_pieces)
        obstacle = placement_obstacle(self.table)
        self.reason = obstacle.reason if obstacle else None  # why there is no tiling
        if obstacle:
            # A search could take for ever to see it.
            self.cover = self.cover.only(np.empty(0, np.int32))
        cell_orders = line_orders(self.table.cells, self.table.adjacent)
        deadline.check()
        if self.table.is_symmetric:
            self.cover, self.group, orbit = symmetric_only(self.cover, self.table)
            cell_orders = orders_of_orbits(cell_orders, orbit, self.cover)
        else:
            self.group = group_of(self.table)
        self.problem = CountingProblem(self.cover, self.group, cell_orders, deadline, pool_gb)
        self.planner = Planner(self.problem, method, stake)

    def search_steps(self) -> Iterator[Step]:
        """An exhaustive search for one tiling, a moment at a time. No steps if it could never end."""
        search = self.planner.search
        if search.seconds > MAX_EXHAUSTIVE_SECONDS and not self.table.is_symmetric:
            return
        for batch in search.tilings(0, 1):
            self.deadline.check()
            found = search.cover.placement[batch[:1][batch[:1] != NONE]].tolist()
            yield self.table.with_images(found) if found else None
        yield []

    def probe(self) -> bool | None:
        """Whether there is a tiling, if a short, repeatable effort can tell."""
        search = self.planner.search
        if search.sample.tilings:
            return True
        if search.seconds < CHEAP_SECONDS:
            return bool(next(step for step in self.search_steps() if step is not None))
        if self.table.is_symmetric:
            return None
        found = Finder(self.table, 0, self.deadline).settle(
            self.most_pieces, self.search_steps(), MAX_BEAM_WIDTH
        )
        return None if found is None else bool(found)


def first_with_tilings(
    puzzle: Puzzle,
    method: str,
    deadline: Deadline,
    work: Callable[[Instance], Result],
    has_tilings: Callable[[Result], object],
    stake: float = math.inf,
    pool_gb: float = POOL_GB,
) -> Result | None:
    """What `work` makes of the puzzle, or None if the areas differ.

    With `fewest`, it is given ever more pieces until there are tilings, or there are no more.
    """
    check_method(method)
    check_pool(pool_gb)
    limits = [] if area_mismatch(puzzle) else piece_limits(puzzle)
    for most_pieces in limits:
        instance = Instance(puzzle, most_pieces, deadline, method, stake, pool_gb)
        verdict = most_pieces == limits[-1] or bool(instance.reason) or instance.probe()
        if verdict is not False:
            result = work(instance)
            if verdict or has_tilings(result):
                return result
    return None
