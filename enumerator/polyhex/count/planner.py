"""Chooses how to solve a puzzle: the method, the sweep and the key.

Candidates are priced by sampling and by counting edges, never by a clock, so every machine makes
the same choice. Only a small share of the predicted time is spent on choosing.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from functools import cached_property
from itertools import chain
from typing import Protocol

# Numba imports this on a kernel's first call, where it would be timed as work and not as start-up.
import numpy.ma  # noqa: F401

from enumerator.deadline import Clock
from enumerator.errors import InputError
from enumerator.polyhex.count.cell_order import sweeps, unlike
from enumerator.polyhex.count.methods.bitboard import Bitboard
from enumerator.polyhex.count.methods.boards import DoesNotFit
from enumerator.polyhex.count.methods.dlx import DancingLinks
from enumerator.polyhex.count.methods.frontier import Frontier
from enumerator.polyhex.count.methods.meet import Meeting
from enumerator.polyhex.count.methods.search import Search, Searcher, sample_for
from enumerator.polyhex.count.symmetry import broken, folded, group_of, keys
from enumerator.polyhex.model.exact_cover import ExactCover, cover_of
from enumerator.polyhex.model.placements import placements
from enumerator.polyhex.model.puzzle import Puzzle

METHODS = ("auto", "bitboard", "dlx", "frontier", "meet")
UNLISTED = ("frontier", "meet")

# Shares of a search's predicted time that may go on tuning it, and on a graph that may not be used.
TUNING_SHARE, GRAPH_SHARE = 0.1, 0.3
MAX_TUNING_SECONDS = 0.5
MIN_TRIAL_SECONDS = 1.5e-3
MIN_GRAPH_SECONDS = 0.012
MAX_SWEEPS, MAX_KEYS = 5, 9
# Tuning tends to speed a search up by this much.
TUNING_GAIN = 1.5
# Dancing links is priced from few nodes, so it must win clearly; and only long jobs repay compiling it.
DLX_HANDICAP, DLX_WORTH_SECONDS = 3.0, 10.0
# Beyond this, a better sweep or key makes no difference to anyone.
HOPELESS_SECONDS = 1e13
OTHER_GRAPHS_WORTH_SECONDS = 10.0
MEET_WORTH_SECONDS = 1.0


class Counter(Protocol):
    """A method that is ready to count one cover."""

    @property
    def method(self) -> str: ...

    @property
    def seconds(self) -> float: ...

    def terms(self, part: int, parts: int) -> Iterator[int]: ...

    def fingerprint(self, parts: int) -> bytes: ...


class Problem:
    """A puzzle whose areas agree, with at most `most_pieces` pieces. Raises InputError and OutOfTime."""

    def __init__(self, puzzle: Puzzle, method: str, most_pieces: int | None, clock: Clock) -> None:
        self.puzzle, self.method, self.most_pieces, self.clock = puzzle, method, most_pieces, clock
        self.placements = placements(puzzle)
        self.cover = cover_of(puzzle, self.placements, most_pieces)
        self.group = group_of(puzzle, self.placements)
        self._all_sweeps = sweeps(self.placements.cells, self.placements.adjacent)
        self._sweeps = unlike(self._all_sweeps, self.placements.adjacent)[:MAX_SWEEPS]
        self._keys = keys(self.cover, self.group)[:MAX_KEYS]

    @cached_property
    def search(self) -> Search:
        """The fastest search that was found, with its symmetry broken."""
        best = self.first_search
        seconds = min(MAX_TUNING_SECONDS, TUNING_SHARE * best.seconds)
        trial = seconds / (len(self._keys) + len(self._sweeps))
        if best.method == "dlx" or trial < MIN_TRIAL_SECONDS or best.seconds > HOPELESS_SECONDS:
            return best
        best = self._fastest((self._cover(0, key) for key in self._keys), trial, best)
        others = (self._cover(sweep, best.searcher.cover.key) for sweep in range(1, len(self._sweeps)))
        best = self._fastest(chain([best.searcher.cover], others), trial, best)
        if self.method != "bitboard" and best.seconds > DLX_WORTH_SECONDS:
            links = self._priced(DancingLinks(best.searcher.cover), seconds / 4)
            if links.seconds * DLX_HANDICAP < best.seconds and links.sample.population >= 50:
                return links
        return best

    def counter(self) -> Counter:
        """Counts every tiling."""
        if self.method == "frontier":
            return self._fastest_frontier(math.inf)
        if self.method == "meet":
            return Meeting(self.cover.swept(self._sweeps[0]), self.clock)
        if self.method == "auto":
            seconds = self.first_search.seconds
            with suppress(DoesNotFit):
                if GRAPH_SHARE * seconds > MIN_GRAPH_SECONDS:
                    unlisted = self._fastest_unlisted(seconds)
                    if unlisted.seconds * TUNING_GAIN < seconds or unlisted.seconds < self.search.seconds:
                        return unlisted
        return self.search

    def symmetric_counters(self) -> Iterator[Counter]:
        """For each symmetry but the identity, what counts the tilings that it leaves unchanged, if any."""
        for symmetry in range(1, len(self.group)):
            self.clock.check()
            cover = folded(self.cover, self.group, symmetry, self._all_sweeps)
            if cover is not None:
                yield self._folded_counter(cover)

    def _folded_counter(self, cover: ExactCover) -> Counter:
        searcher: Searcher | None = None
        if self.method != "dlx":
            with suppress(DoesNotFit):
                searcher = Bitboard(cover)
        search = self._priced(searcher or DancingLinks(cover), 0)
        with suppress(DoesNotFit):
            if self.method == "frontier":
                return Frontier(cover, self.clock)
            if self.method == "meet":
                return Meeting(cover, self.clock)
            if self.method == "auto" and GRAPH_SHARE * search.seconds > MIN_GRAPH_SECONDS:
                frontier = Frontier(cover, self.clock, GRAPH_SHARE * search.seconds)
                return frontier if frontier.seconds < search.seconds else search
        return search

    def _cover(self, sweep: int, key: int) -> ExactCover:
        return broken(self.cover.swept(self._sweeps[sweep]), self.group, key)

    def _priced(self, searcher: Searcher, seconds: float) -> Search:
        return Search(searcher, sample_for(searcher, seconds, self.clock))

    @cached_property
    def first_search(self) -> Search:
        """The likeliest search, untuned."""
        cover = self._cover(0, self._keys[0])
        if self.method != "dlx":
            try:
                return self._priced(Bitboard(cover), 0)
            except DoesNotFit:
                if self.method == "bitboard":
                    raise
        rough = self._priced(DancingLinks(cover), 0)
        seconds = min(MAX_TUNING_SECONDS, max(MIN_GRAPH_SECONDS, TUNING_SHARE * rough.seconds))
        return self._priced(rough.searcher, seconds) if seconds >= 2 * rough.sample.spent else rough

    def _fastest(self, covers: Iterable[ExactCover], seconds: float, otherwise: Search) -> Search:
        def trials() -> Iterator[Search]:
            for cover in covers:
                with suppress(DoesNotFit):
                    yield self._priced(Bitboard(cover), seconds)

        return min(trials(), key=lambda search: search.seconds, default=otherwise)

    def _fastest_unlisted(self, search_seconds: float) -> Counter:
        building_seconds = GRAPH_SHARE * search_seconds
        found: list[Counter] = []
        if not self.cover.use_all and MEET_WORTH_SECONDS < search_seconds < HOPELESS_SECONDS:
            meeting = Meeting(self.cover.swept(self._sweeps[0]), self.clock, building_seconds)
            if meeting.seconds < OTHER_GRAPHS_WORTH_SECONDS:
                return meeting
            found.append(meeting)
        with suppress(DoesNotFit) if found else nullcontext():
            found.append(self._fastest_frontier(building_seconds))
        return min(found, key=lambda counter: counter.seconds)

    def _fastest_frontier(self, building_seconds: float) -> Frontier:
        covers = (self.cover.swept(sweep) for sweep in self._sweeps)
        best = Frontier(next(covers), self.clock, building_seconds)
        if OTHER_GRAPHS_WORTH_SECONDS < best.seconds < HOPELESS_SECONDS:
            for cover in covers:
                with suppress(DoesNotFit):
                    other = Frontier(cover, self.clock, min(MAX_TUNING_SECONDS, best.seconds / 200))
                    best = other if other.seconds < best.seconds else best
        return best


def check_method(method: str) -> None:
    if method not in METHODS:
        raise InputError(f"The method is one of {', '.join(METHODS)}; not {method!r}.")
