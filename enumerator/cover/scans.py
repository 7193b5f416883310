"""Scans: the sequences in which a method may fill the cells.

Work grows exponentially with the length of the frontier between filled and empty cells, so the
choice of scan matters more than anything else: across the short side is some fifty times faster.
"""

import math

import numpy as np
from numpy.typing import NDArray

from enumerator.cover.arrays import NONE, Ints, with_none

# How many times the work grows with each cell of frontier.
GROWTH = 3.0
# The beam search for a scan keeps so many sets of cells, and takes at most so many steps.
MIN_BEAM, MAX_BEAM, MAX_BEAM_STEPS = 30, 3000, 333_000
# Past this many cells, a step's cost grows with them.
CELLS_PER_BEAM_STEP = 200
# For each frontier that the graph is expected to have, a first beam may take so many steps, and a second.
FIRST_STEPS_PER_FRONTIER, SECOND_STEPS_PER_FRONTIER = 1 / 12, 1 / 150
# The beam ranks a set as if its perimeter would last for this many more steps.
STEPS_AHEAD = 100
# In a meeting, a frontier at the neck costs so many times as much as one at an end, since its lists are the
# longest. The cost falls by this factor with each cell, and the neck is within so many of the middle.
NECK_COST, FALL_PER_CELL, NECK_REACH, NECK_STEPS_AHEAD = 600, 0.76, 4, 10
# A narrower neck is sought by keeping this share of a scan's cells, from either end, and scanning on anew.
KEPT_SHARE = 0.36

# [perimeter]: the frontiers to expect where so many sides lie between filled and empty cells. Products,
# unlike powers, are rounded alike on every machine.
_FRONTIERS = np.cumprod(np.full(600, 2.6))


def part_by_part(scans: Ints, adjacent: Ints) -> Ints:
    """[scan, step]: the scans, the likeliest first, made to finish each connected part before the next."""
    separate, by_part = sorted(parts(adjacent), key=len), []
    if len(separate) == 1:
        return ranked(scans, adjacent)
    steps = np.argsort(scans, axis=1)
    for part in separate:
        members = np.array(sorted(part), np.int32)
        inside = np.where(adjacent[members] == NONE, NONE, np.searchsorted(members, adjacent[members]))
        by_part.append(members[ranked(np.argsort(steps[:, members], axis=1).astype(np.int32), inside)])
    return np.concatenate(by_part, axis=1)


def parts(adjacent: Ints) -> list[list[int]]:
    """The cells of each connected part."""
    beside, seen, found = adjacent.tolist(), {NONE}, []
    for first in range(len(beside)):
        if first not in seen:
            found.append(part := [first])
            seen.add(first)
            for cell in part:
                for other in beside[cell]:
                    if other not in seen:
                        seen.add(other)
                        part.append(other)
    return found


def scans_of_orbits(scans: Ints, orbit: Ints, adjacent: Ints) -> Ints:
    """Scans for a quotient, whose orbits touch as in `adjacent`: they come as the given scans meet them."""
    return ranked(np.array([list(dict.fromkeys(scan)) for scan in orbit[scans].tolist()], np.int32), adjacent)


def ranked(scans: Ints, adjacent: Ints) -> Ints:
    """The scans, from the shortest frontiers to the longest."""
    count, cells = scans.shape
    step = np.argsort(scans, axis=1)
    beside = np.concatenate([step, np.full((count, 1), cells)], axis=1)[:, adjacent]
    # A cell is on the frontier from the filling of its first neighbour until its own.
    joins = np.minimum(beside.min(axis=2), step) + np.arange(count)[:, None] * cells
    lengths = (np.bincount(joins.ravel(), minlength=count * cells).reshape(count, cells) - 1).cumsum(axis=1)
    work = np.rint(GROWTH ** np.minimum(lengths, 500)).sum(axis=1)
    return scans[np.argsort(work, kind="stable")]


def distinct_scans(scans: Ints, adjacent: Ints) -> list[Ints]:
    """The scans, less those that a symmetry makes the same as an earlier one."""
    first: dict[bytes, Ints] = {}
    for scan in scans:
        number = with_none(np.argsort(scan).astype(np.int32))
        first.setdefault(np.sort(number[adjacent[scan]], axis=1).tobytes(), scan)
    return list(first.values())


def following_scan(adjacent: Ints, line_scan: Ints, most_steps: float) -> Ints:
    """A scan that follows the region: round a ring, along a bend, through a neck, part by part.

    A narrow beam search shows how large the frontier graph will be, and a wider one then takes a small share
    of the work of building that. The line scan stands if they do no better.
    """

    def cost(scan: Ints) -> float:
        return all_frontiers(adjacent, scan)

    def width(steps: float) -> int:
        each = len(adjacent) * max(1, len(adjacent) / CELLS_PER_BEAM_STEP)
        return int(min(MAX_BEAM, min(steps, most_steps, MAX_BEAM_STEPS) / each))

    if width(cost(line_scan) * FIRST_STEPS_PER_FRONTIER) < MIN_BEAM:
        return line_scan
    best = min(line_scan, _beam_search(adjacent, MIN_BEAM), key=cost)
    wider = width(cost(best) * SECOND_STEPS_PER_FRONTIER)
    return min(best, _beam_search(adjacent, wider), key=cost) if wider > MIN_BEAM else best


def meeting_scan(adjacent: Ints, halves: Ints, most_steps: float) -> Ints:
    """The scan with the least `meeting_cost` that a few beam searches find.

    A beam from one end often misses a narrow neck. So others start from a guess: that it lies between the
    first and the second half of the cells of `halves`.
    """
    cells = len(adjacent)
    plain = following_scan(adjacent, np.arange(cells, dtype=np.int32), most_steps)
    steps = min(most_steps, all_frontiers(adjacent, plain) * FIRST_STEPS_PER_FRONTIER)
    if (width := int(min(MAX_BEAM, steps / cells))) < MIN_BEAM:
        return plain
    guessed, kept = scan_from_neck(adjacent, halves, steps), int(KEPT_SHARE * cells)
    rescanned = [
        np.append(start, _beam_search(adjacent, width, start, None, NECK_STEPS_AHEAD))
        for start in (guessed[:kept], guessed[::-1][:kept])
    ]
    return min(plain, guessed, *rescanned, key=lambda scan: meeting_cost(adjacent, scan))


def meeting_cost(adjacent: Ints, scan: Ints | None = None) -> float:
    counts = frontier_counts(adjacent, scan)
    from_neck = abs(np.arange(len(counts)) - _neck(counts))
    return math.fsum(counts * _neck_weights(len(counts))[from_neck])


def scan_from_neck(adjacent: Ints, scan: Ints, most_steps: float) -> Ints:
    """A scan for a meeting. It keeps the given one's neck, and is sought from there towards both ends."""
    cells = len(adjacent)
    if (width := int(min(MAX_BEAM, most_steps / cells))) < MIN_BEAM:
        return scan
    neck, weights = _neck(frontier_counts(adjacent, scan)), _neck_weights(cells)
    early, late = (
        _beam_search(adjacent, width, other, weights, NECK_STEPS_AHEAD)
        for other in (scan[neck:], scan[:neck])
    )
    return np.append(early[::-1], late)


def narrow_end_last(adjacent: Ints, scan: Ints) -> Ints:
    """The scan or its reverse. Unused pieces are discarded at the end, which lengthens the lists there."""
    counts, third = frontier_counts(adjacent, scan), len(scan) // 3 + 1
    return scan[::-1] if 2 * math.fsum(counts[:third]) < math.fsum(counts[-third:]) else scan


def all_frontiers(adjacent: Ints, scan: Ints | None = None) -> float:
    return math.fsum(frontier_counts(adjacent, scan))


def frontier_counts(adjacent: Ints, scan: Ints | None = None) -> NDArray[np.float64]:
    """[cells filled]: the frontiers to expect, up to a constant factor. The default scan is by number."""
    scan = np.arange(len(adjacent), dtype=np.int32) if scan is None else scan
    beside = np.sort(with_none(np.argsort(scan).astype(np.int32))[adjacent[scan]], axis=1)
    # In a quotient by a symmetry, `adjacent` may name a cell twice, or itself.
    is_link = (beside != NONE) & (np.diff(beside, axis=1, prepend=NONE) != 0)
    gains = (np.sign(beside - np.arange(len(scan))[:, None]) * is_link).sum(axis=1)
    perimeters = np.append(0, gains.cumsum())
    return _FRONTIERS.take(perimeters, mode="clip")


def _neck(counts: NDArray[np.float64]) -> int:
    """How many cells are filled where the frontiers are fewest, near the middle."""
    middle = (len(counts) - 1) // 2
    least = max(0, middle - NECK_REACH)
    return least + int(counts[least : middle + NECK_REACH + 1].argmin())


def _neck_weights(count: int) -> NDArray[np.float64]:
    """[cells from the neck]: what a frontier costs there."""
    weights: NDArray[np.float64] = 1 + NECK_COST * np.cumprod(np.full(count, FALL_PER_CELL))
    return weights


def _links(adjacent: Ints) -> NDArray[np.int8]:
    """The adjacency matrix, with an empty diagonal."""
    cells = len(adjacent)
    links = np.zeros((cells, cells + 1), np.int8)
    links[np.arange(cells)[:, None], adjacent] = 1
    np.fill_diagonal(links, 0)
    return links[:, :cells]


def _beam_search(
    adjacent: Ints,
    width: int,
    filled: Ints | None = None,
    weights: NDArray[np.float64] | None = None,
    steps_ahead: int = STEPS_AHEAD,
) -> Ints:
    """Grow sets of filled cells one at a time, keeping those with the least perimeter and cost so far.

    Returns the cells that follow those `filled` already. Each step's cost has its weight.
    """
    links = _links(adjacent)
    degree = links.sum(axis=1, dtype=np.int8)
    # Filling a cell adds its `gain` to the perimeter. A filled cell's gain is too large to be a real one.
    gain, change = degree[None], 2 * links - 64 * np.eye(len(links), dtype=np.int8)
    zobrist = np.random.PCG64(0).random_raw(len(links))
    perimeter, cost, key = np.zeros(1, np.int64), np.zeros(1), np.zeros(1, np.uint64)
    begun, steps = [] if filled is None else filled.tolist(), []
    for first in begun:
        perimeter, gain = perimeter + gain[0, first], gain - change[first]
    for step in range(len(links) - len(begun)):
        # A new part is begun only when the last is full.
        parent, cell = np.nonzero(gain < degree + (perimeter == 0)[:, None])
        perimeter, key = perimeter[parent] + gain[parent, cell], key[parent] ^ zobrist[cell]
        frontiers = _FRONTIERS.take(perimeter, mode="clip") * (1 if weights is None else weights[step])
        cost = cost[parent] + frontiers
        best = np.argsort(cost + steps_ahead * frontiers, kind="stable")[: 8 * width]
        best = best[np.sort(np.unique(key[best], return_index=True)[1])[:width]]
        parent, cell, perimeter, cost, key = parent[best], cell[best], perimeter[best], cost[best], key[best]
        gain = gain[parent] - change[cell]
        steps.append((parent, cell))
    scan, kept = [], 0
    for parent, cell in reversed(steps):
        scan.append(cell[kept])
        kept = parent[kept]
    return np.array(scan[::-1], np.int32)
