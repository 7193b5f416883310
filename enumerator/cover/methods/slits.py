"""Splits a problem into cases, in each of which the region has a slit that a scan can go round.

An option is early or late, by the mean of its cells in a line scan. A cell near the midline has options of
both sorts. The cutset is those cells, from one end of the midline, and a case says which sort covers each
of its first few. The cases are the leaves of a decision tree, so every tiling is in just one:

    cutset cell   0       1
                  early   early     Case(cells=2, early=0b11)
                  early   late      Case(cells=2, early=0b01)
                  late              Case(cells=1, early=0b0)

Within a case no piece joins an early cell to a late one, and that is the slit.
"""

import heapq
import math
import statistics
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from enumerator.cover.arrays import NONE, Flags, Ints
from enumerator.cover.exact_cover import ExactCover
from enumerator.cover.methods.graph import with_symmetry_broken
from enumerator.cover.problem import Problem
from enumerator.cover.scans import (
    all_frontiers,
    distinct_scans,
    following_scan,
    meeting_cost,
    meeting_scan,
    narrow_end_last,
    scan_from_neck,
)
from enumerator.deadline import Deadline

MAX_CASES, MEASURED_CASES, END_CELLS = 30_000, 5, 8
# The steps of the search for a case's scan: to judge its size, and then to count it.
QUICK_SCAN_STEPS, SCAN_STEPS = 13_000, 60_000
# Slits along so many lines compete. In each round they are split into so many cases, a few of those are
# judged, and the better half go on.
LINES, ROUNDS, JUDGED_CASES = 6, (32, 1024), 10
# A case's size has this factor for each undecided cell, and its work doubles with so many bits of its size.
# Both are fitted to the times of cases of the pentahexes in 10x11.
UNDECIDED_FACTOR, BITS_PER_DOUBLING = 4, 6


class Case(NamedTuple):
    cells: int  # how many of the cutset's are settled
    early: int  # a bit for each of them


class Expected(NamedTuple):
    frontiers: float
    meeting_cost: float


WHOLE = Case(0, 0)


class Slit:
    """For a cover whose cells are numbered by a line scan."""

    def __init__(self, cover: ExactCover) -> None:
        self.cover = cover
        # A set of options is an integer with a bit for each.
        self._covering = [_as_bits((cover.covered == cell).any(axis=1)) for cell in range(cover.cells)]
        past_midline = np.where(cover.covered == NONE, 0, 2 * cover.covered + 1 - cover.cells)
        self._early = _as_bits(past_midline.sum(axis=1) < 0)
        band = [cell for cell, bits in enumerate(self._covering) if self._is_undecided(bits)]
        one_way = _by_distance_from_last(_by_distance_from_last(band, cover.adjacent), cover.adjacent)
        # The end with fewer options is the thinner. A few cases there can open a ring.
        self.cutset = min(
            (one_way, _by_distance_from_last(one_way, cover.adjacent)),
            key=lambda cells: sum(self._covering[cell].bit_count() for cell in cells[:END_CELLS]),
        )
        # By their sizes, negated: a heap of the cases that can be split, and those that cannot.
        self._open, self._settled = [(0, WHOLE)], list[tuple[int, Case]]()
        self._expected: dict[Case, Expected] = {}

    @property
    def cases(self) -> list[Case]:
        """The largest first, since they take longest."""
        return [case for _, case in sorted(self._open + self._settled)]

    def split(self, most_frontiers: float, most_cases: int, deadline: Deadline) -> None:
        """Halve the largest case, until the largest few expect no more frontiers than that, in the median."""
        while self._open and (count := len(self._open) + len(self._settled)) < most_cases:
            largest = heapq.nsmallest(MEASURED_CASES, self._open)
            if statistics.median(self.expected(case).frontiers for _, case in largest) <= most_frontiers:
                return
            wanted = min(most_cases, 2 * count)
            while self._open and len(self._open) + len(self._settled) < wanted:
                deadline.check()
                _, case = entry = heapq.heappop(self._open)
                if case.cells == len(self.cutset):
                    self._settled.append(entry)
                else:
                    for size, half in self._halves(case):
                        heapq.heappush(self._open, (-size, half))

    def parts(self, case: Case) -> dict[Case, int]:
        """Cases that make it up, each with about half of its work or less, and their rough shares of that.

        One cell often takes off next to nothing, and a graph built to find that out would be wasted.
        """
        whole, parts, waiting = self._size(case).bit_length(), {}, self._halves(case)
        while waiting:
            size, part = waiting.pop()
            halvings = (whole - size.bit_length()) // BITS_PER_DOUBLING
            if halvings < 1 and part.cells < len(self.cutset):
                waiting += self._halves(part)
            else:
                parts[part] = max(1, 16 >> halvings)
        return parts

    def expected(self, case: Case) -> Expected:
        if case not in self._expected:
            adjacent = self.cover_of(case, is_quick=True).adjacent
            self._expected[case] = Expected(all_frontiers(adjacent), meeting_cost(adjacent))
        return self._expected[case]

    def cover_of(self, case: Case, is_quick: bool = False) -> ExactCover:
        """The case's own cover, numbered by a scan. Cells are adjacent only if an option joins them."""
        options, covering = self._options(case), [*self._covering, 0]
        cover = self.cover.only(_as_flags(options, len(self.cover.kind)))
        joined = [
            [other if options & covering[cell] & covering[other] else NONE for other in others]
            for cell, others in enumerate(cover.adjacent.tolist())
        ]
        adjacent = np.array(joined, np.int32)
        own = self._by_cell(options)
        late_share = [(bits & ~self._early).bit_count() / max(1, bits.bit_count()) for bits in own]
        scan = meeting_scan(
            adjacent, np.argsort(late_share, kind="stable").astype(np.int32), QUICK_SCAN_STEPS
        )
        scan = scan if is_quick else scan_from_neck(adjacent, scan, SCAN_STEPS)
        scan = _tight_half_first(scan, own) if cover.required.all() else narrow_end_last(adjacent, scan)
        # Pieces must keep apart across the slit too.
        return (cover if cover.apart.any() else replace(cover, adjacent=adjacent)).reordered(scan)

    def covers_of(self, case: Case) -> Iterator[ExactCover]:
        """By four scans, the likeliest first. Scans that look alike can differ tenfold in their edges."""
        cover = self.cover_of(case)
        scan = np.arange(cover.cells, dtype=np.int32)
        yield cover
        yield cover.reordered(scan[::-1])
        scan = following_scan(cover.adjacent, scan, SCAN_STEPS)
        yield cover.reordered(scan)
        yield cover.reordered(scan[::-1])

    def _halves(self, case: Case) -> list[tuple[int, Case]]:
        """By the next cell, with their sizes. One that leaves some cell no option is dropped."""
        halves = (Case(case.cells + 1, case.early | early << case.cells) for early in (0, 1))
        return [(size, half) for half in halves if (size := self._size(half))]

    def _size(self, case: Case) -> int:
        """Its lists grow with each cell's options, and their number with the undecided cells."""
        own = self._by_cell(self._options(case))
        undecided = sum(self._is_undecided(own[cell]) for cell in self.cutset)
        size: int = math.prod(bits.bit_count() for bits in own) * UNDECIDED_FACTOR**undecided
        return size

    def _is_undecided(self, options: int) -> bool:
        """Whether a cell's options are of both sorts."""
        return 0 != options & self._early != options

    def _by_cell(self, options: int) -> list[int]:
        return [options & bits for bits in self._covering]

    def _options(self, case: Case) -> int:
        by_sort = [0, 0]
        for index, cell in enumerate(self.cutset[: case.cells]):
            by_sort[case.early >> index & 1] |= self._covering[cell]
        return ~(by_sort[0] & self._early | by_sort[1] & ~self._early) & (1 << len(self.cover.kind)) - 1


def ranked_slits(problem: Problem, most_frontiers: float) -> list[Slit]:
    """The one that needs the least work first, judged on a sample of its cases."""

    def work(most_cases: int, slit: Slit) -> float:
        slit.split(most_frontiers, most_cases, problem.deadline)
        sizes = [slit.expected(case) for case in spread(slit.cases, JUDGED_CASES)]
        # A case that is too large must be split further, and its halves together are larger still.
        works = [cost * max(1, frontiers / most_frontiers) for frontiers, cost in sizes]
        return len(slit.cases) * statistics.fmean(works or [0])

    lines = distinct_scans(problem.scans, problem.cover.adjacent)[:LINES]
    slits = [Slit(with_symmetry_broken(problem, line)) for line in lines]
    left = len(slits)
    for most_cases in ROUNDS:
        slits[:left] = sorted(slits[:left], key=partial(work, most_cases))
        left = (left + 1) // 2
    return slits


def spread(cases: list[Case], count: int) -> list[Case]:
    """The middle one of each of so many equal runs."""
    count = min(count, len(cases))
    return [cases[(2 * run + 1) * len(cases) // (2 * count)] for run in range(count)]


def _tight_half_first(scan: Ints, covering: list[int]) -> Ints:
    """The scan or its reverse. Meeting the cells with few options last can take ten times the edges."""
    first, last = (
        math.prod(covering[cell].bit_count() for cell in way[: len(scan) // 2]) for way in (scan, scan[::-1])
    )
    return scan if first <= last else scan[::-1]


def _by_distance_from_last(cells: list[int], adjacent: Ints) -> list[int]:
    """The cells of a band, part by part. The last that it gives is at an end."""
    left, found = set(cells), list[int]()
    for start in reversed(cells):
        layer = left & {start}
        while layer:
            found += sorted(layer)
            left -= layer
            layer = left.intersection(adjacent[list(layer)].ravel().tolist())
    return found


def _as_bits(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _as_flags(bits: int, count: int) -> Flags:
    packed = np.frombuffer(bits.to_bytes(count // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").view(np.bool_)
