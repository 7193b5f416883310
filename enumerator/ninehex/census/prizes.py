"""Decides, from components and zones alone, which covers leave a start or an arrangement unsolvable."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from enumerator.jit import inlined, kernel, lowest_bit
from enumerator.ninehex.census.components import standing_of
from enumerator.ninehex.model.clues import SIDES, Cuts
from enumerator.ninehex.model.reading import GOAL, Arrangement, Box, Reading

Integers = NDArray[np.int64]


class Family(NamedTuple):
    """Every order of the same nine cuts. Each order is some covers' goal and some arrangements' pattern."""

    orders: list[Cuts]
    cuts: Integers  # by order and space
    components: Integers  # by order and emptied space
    blocked: NDArray[np.bool_]  # likewise
    zones: Integers  # by order, emptied space, space and side


def family_of(box: Box, rest: str, cuts: Cuts) -> Family:
    orders = [order for order in product(range(3), repeat=9) if sorted(order) == sorted(cuts)]
    found = [[standing_of(box, rest, order, empty) for empty in range(9)] for order in orders]
    components, blocked, zones = (
        np.array([[standing[part] for standing in row] for row in found]) for part in range(3)
    )
    return Family(orders, np.array(orders), components, blocked, zones)


def unsolvable_starts(family: Family, goal: int) -> NDArray[np.bool_]:
    """By removal and sides: whether some start has a first move and yet no solution."""
    found = np.zeros((9, 512), np.bool_)
    cuts = family.cuts[goal]
    for removed in range(9):
        movable = family.components[(family.cuts == cuts[removed]) & ~family.blocked]
        found[removed] = np.any(movable != family.components[goal, removed])
        zones = family.zones[goal, removed]
        if family.blocked[goal, removed]:
            continue
        others = [hexagon for hexagon in range(9) if hexagon != removed]
        for cut, side in product(range(3), range(2)):
            parallel = [hexagon for hexagon in others if cuts[hexagon] == cut]
            # A numbered half can start in any zone of its facing.
            if len({zones[hexagon, side] for hexagon in parallel}) > 1:
                found[removed] |= np.any(SIDES[parallel] == side, axis=0)
    return found


def prize_arrangements(family: Family, goal: int) -> NDArray[np.int32]:
    """By sides: an arrangement that no removal solves, or 0 if there is none."""
    zones = family.zones[goal].tolist()
    cuts = family.orders[goal]
    # With one zone a facing, to be in the goal's component is enough.
    mixes_freely = [
        len({(cuts[space], *zones[removed][space]) for space in range(9) if space != removed})
        == len({cuts[space] for space in range(9) if space != removed})
        for removed in range(9)
    ]
    prizes = np.zeros(512, np.int32)
    _find_prizes(goal, np.array(mixes_freely), family.cuts, family.components, family.zones, prizes)
    return prizes


def obstacle(reading: Reading, arrangement: Arrangement, removed: int) -> str | None:
    """Why the start cannot be solved, or None if it can."""
    cuts = tuple(reading.facing(hexagon) % 3 for hexagon in arrangement)
    here = standing_of(reading.box, reading.rest, cuts, arrangement.index(removed))
    home = standing_of(reading.box, reading.rest, tuple(facing % 3 for facing in reading.cover), removed - 1)
    if arrangement == GOAL:
        return None
    if here.blocked:
        return "no half can move"
    if home.blocked:
        return "no half can move in the goal, so no move can lead to it"
    if here.component != home.component:
        return "even with the numbers ignored, the halves can never stand as in the goal"
    for space, hexagon in enumerate(arrangement):
        facing = reading.facing(hexagon)
        if hexagon != removed and here.zones[space][facing // 3] != home.zones[hexagon - 1][facing // 3]:
            return f"whenever the halves stand as in the goal, half {hexagon} is outside space {hexagon}"
    return None


def unsolvable_start(reading: Reading, removed: int) -> Arrangement | None:
    """An arrangement that has a first move with this hexagon removed, and no solution."""
    cuts = tuple(facing % 3 for facing in reading.cover)
    family = family_of(reading.box, reading.rest, cuts)
    others = [[n for n in GOAL if cuts[n - 1] == cut and n != removed] for cut in range(3)]
    # Rotating parallel hexagons tries each of them in each space.
    for order, empty, turn in product(range(len(family.orders)), range(9), range(8)):
        if family.orders[order][empty] == cuts[removed - 1] and not family.blocked[order, empty]:
            queues = [iter(np.roll(hexagons, turn).tolist()) for hexagons in others]
            spaces = enumerate(family.orders[order])
            arrangement = tuple(removed if space == empty else next(queues[cut]) for space, cut in spaces)
            if obstacle(reading, arrangement, removed):
                return arrangement
    return None


@kernel
def _find_prizes(
    goal: int,
    mixes_freely: NDArray[np.bool_],
    cuts: Integers,
    components: Integers,
    zones: Integers,
    prizes: NDArray[np.int32],
) -> None:
    """Try, pattern by pattern, each arrangement in which no one hexagon's removal is sure to work."""
    allowed, untried, hexagons = np.zeros(9, np.int64), np.zeros(9, np.int64), np.zeros(9, np.int64)
    needs = np.empty((9, 2), np.int64)
    undecided = 512
    for order in range(len(cuts)):
        for space in range(9):
            allowed[space] = 0
            for hexagon in range(9):
                solves = mixes_freely[hexagon] and components[order, space] == components[goal, hexagon]
                allowed[space] |= (cuts[order, space] == cuts[goal, hexagon] and not solves) << hexagon
        space, used, untried[0] = 0, 0, allowed[0]
        while space >= 0 and undecided:
            if not untried[space]:
                space -= 1
                used &= ~(1 << hexagons[max(space, 0)])
                continue
            hexagons[space] = lowest_bit(untried[space])
            untried[space] &= untried[space] - 1
            if space == 8:
                undecided -= _award(goal, order, hexagons, components, zones, needs, prizes)
            else:
                used |= 1 << hexagons[space]
                space += 1
                untried[space] = allowed[space] & ~used


@inlined
def _award(
    goal: int,
    order: int,
    hexagons: Integers,
    components: Integers,
    zones: Integers,
    needs: Integers,
    prizes: NDArray[np.int32],
) -> int:
    """Give the arrangement to each undecided choice of sides under which no removal solves it; count them."""
    hopes = number = 0
    for empty in range(9):
        removed = hexagons[empty]
        number = 10 * number + removed + 1
        if components[order, empty] == components[goal, removed]:
            # needs[hope, side]: the hexagons that must have this side, as the other lies in the wrong zone.
            for side in range(2):
                needs[hopes, 1 - side] = 0
                for space in range(9):
                    astray = zones[order, empty, space, side] != zones[goal, removed, hexagons[space], side]
                    needs[hopes, 1 - side] |= astray << hexagons[space]
            hopes += 1
    awarded = 0
    for sides in range(512):
        solved = prizes[sides] != 0
        for hope in range(hopes):
            solved |= not (needs[hope, 0] & sides or needs[hope, 1] & ~sides)
        if not solved:
            prizes[sides] = number
            awarded += 1
    return awarded
