"""Beam search: lay one more piece in every state, keep the best states, and repeat.

A state is the cells covered and the pieces left, however that came about. A move covers a state's next
cell, which heuristic.py chooses. A search that never had to drop a state has tried everything.
"""

from typing import NamedTuple

import numpy as np

from enumerator.cover.arrays import NONE, Flags, Ints
from enumerator.cover.exact_cover import ExactCover
from enumerator.cover.find.beam_kernels import (
    EMPTY,
    HOPELESS,
    UNSHADED,
    Bytes,
    Floats,
    Moves,
    Rules,
    Scoring,
    States,
    list_moves,
    play,
)
from enumerator.cover.find.growth import growth
from enumerator.cover.geometry import MAX_SIDES, Geometry
from enumerator.deadline import Deadline

# Pieces that fit in very few places go first, while the ways to lay them all number at most this.
MAX_OPENINGS = 32
# These two keep a search's memory to a few hundred megabytes, and each step to a fraction of a second.
MAX_LEVEL_BYTES = 1 << 25
MAX_HISTORY_MOVES = 1 << 24
STATES_PER_CHECK, MOVES_PER_CHECK = 2048, 100_000
# A beam has its full width once so few cells are empty, and is never narrower than this.
ENDGAME_CELLS, MIN_WIDTH = 70, 20


class Outcome(NamedTuple):
    tiling: list[int] | None  # placements
    exhaustive: bool
    waiting: Floats  # [kind]: the share of its copies not yet laid, averaged over the search


class Beam:
    def __init__(self, cover: ExactCover, geometry: Geometry) -> None:
        self.cover, self.geometry, self.orders = cover, geometry, cover.orders.astype(np.int64)
        # [cell, side]: the neighbour, or NONE at the edge of the region or of a zone.
        self.joined = np.where(geometry.zone[cover.adjacent] == geometry.zone[:, None], cover.adjacent, NONE)
        self.rules = _rules(cover, geometry)
        self.start = States(_empty_board(cover, self.joined)[None], cover.copies.astype(np.int16)[None])
        self.scarce = _scarce_kinds(cover)
        # What the pieces that a tiling leaves out add up to.
        self.surplus = int(cover.copies @ self.orders) - cover.cells
        self.max_width = min(
            MAX_LEVEL_BYTES // (cover.cells + 2 * len(cover.copies) + 100),
            MAX_HISTORY_MOVES // min(int(cover.copies.sum()), cover.cells),
        )

    def search(self, scoring: Scoring, width: int, most_pieces: int | None, deadline: Deadline) -> Outcome:
        """Look for a tiling of at most `most_pieces`. Raises OutOfTime."""
        states, exhaustive = self.start, True
        history: list[tuple[Ints, Ints]] = []
        waiting = [np.ones(len(self.orders))]
        tiling = None
        while len(states.boards) and tiling is None:
            if len(history) < len(self.scarce):
                parents, options = self._moves_of_kind(states, self.scarce[len(history)])
            else:
                allowed = self._affordable(states, most_pieces, len(history))
                tapered = min(self.max_width, _tapered(width, int(np.count_nonzero(states.boards[0]))))
                parents, options, dropped = self._best_moves(states, scoring, allowed, tapered, deadline)
                exhaustive &= not dropped
            states = States(states.boards[parents], states.stocks[parents])
            play(self.rules, states, options)
            kept = _one_of_each(states)
            states = States(states.boards[kept], states.stocks[kept])
            history.append((parents[kept], options[kept]))
            if len(kept):
                waiting.append(states.stocks.mean(axis=0) / self.cover.copies)
            if len(finished := np.flatnonzero(states.stocks @ self.orders == self.surplus)):
                tiling = self.cover.placement[_trace(history, int(finished[0]))].tolist()
        return Outcome(tiling, exhaustive, np.mean(waiting, axis=0))

    def all_moves(
        self, states: States, scoring: Scoring, laid: int, most_pieces: int | None, deadline: Deadline
    ) -> Moves:
        """Every move that is not hopeless, from states of `laid` pieces. Each tiling lies beyond just one."""
        if laid < len(self.scarce) and (self.cover.copies[self.scarce] == 1).all():
            parents, options = self._moves_of_kind(states, self.scarce[laid])
            return Moves(np.zeros(len(parents)), parents, options)
        allowed = self._affordable(states, most_pieces, laid)
        found, done = [_room_for(0)], 0
        while done < len(allowed):
            deadline.check()
            moves = _room_for(MOVES_PER_CHECK + len(self.rules.nodes))
            done, count = list_moves(
                self.rules, scoring, states, allowed, done, len(allowed), HOPELESS / 2, moves, 0
            )
            found.append(Moves(moves.score[:count], moves.state[:count], moves.option[:count]))
        return Moves(*map(np.concatenate, zip(*found, strict=True)))

    def _moves_of_kind(self, states: States, kind: int) -> tuple[Ints, Ints]:
        options = np.flatnonzero(self.cover.kind == kind)
        cells = self.cover.covered[options, : self.orders[kind]]
        free = states.boards[:, cells] & (UNSHADED if self.cover.apart[kind] else EMPTY)
        parents, chosen = np.nonzero(free.all(axis=2))
        return parents.astype(np.int32), options[chosen].astype(np.int32)

    def _affordable(self, states: States, most_pieces: int | None, laid: int) -> Flags:
        """[state, kind]: False where one more would leave the wrong number of cells for the other pieces."""
        allowed, required = states.stocks > 0, self.cover.required
        if required.any() and not required.all():
            # Only the others can be left over.
            spare = states.stocks @ (self.orders * ~required) - self.surplus
            allowed &= required | (self.orders <= spare[:, None])
        if most_pieces is None:
            return allowed
        pieces, sizes = most_pieces - laid, np.arange(1, self.orders.max() + 1)
        stock = states.stocks @ (self.orders[:, None] == sizes).astype(np.int64)
        # The largest pieces cover the most: each size adds a cell for every piece at least so large.
        at_least = stock[:, ::-1].cumsum(axis=1)
        reach = np.minimum(at_least, pieces).sum(axis=1), np.minimum(at_least, pieces - 1).sum(axis=1)
        empty = stock @ sizes - self.surplus
        allowed &= (reach[0] >= empty)[:, None] & (self.orders >= (empty - reach[1])[:, None])
        return allowed

    def _best_moves(
        self, states: States, scoring: Scoring, allowed: Flags, width: int, deadline: Deadline
    ) -> tuple[Ints, Ints, bool]:
        """The states and options of the best moves, and whether any other was dropped."""
        moves = _room_for(3 * width + 2 * len(self.rules.nodes))
        done, count, floor, dropped = 0, 0, HOPELESS / 2, False
        while done < len(allowed):
            deadline.check()
            stop = min(len(allowed), done + STATES_PER_CHECK)
            done, count = list_moves(self.rules, scoring, states, allowed, done, stop, floor, moves, count)
            if count > (width if done == len(allowed) else 2 * width):
                floor = float(np.partition(moves.score[:count], -width - 1)[-width - 1])
                best = np.flatnonzero(moves.score[:count] > floor)
                count, dropped = len(best), True
                for column in moves:
                    column[:count] = column[best]
        return moves.state[:count], moves.option[:count], dropped


def _room_for(moves: int) -> Moves:
    return Moves(np.empty(moves), np.empty(moves, np.int32), np.empty(moves, np.int32))


def _tapered(width: int, empty: int) -> int:
    """Nearly all dead ends come with the last dozen pieces, so that is where width pays."""
    return max(MIN_WIDTH, int(width * min(1, ENDGAME_CELLS / empty) ** 2))


def _rules(cover: ExactCover, geometry: Geometry) -> Rules:
    cells, sides = cover.adjacent.shape
    if sides > MAX_SIDES:
        raise ValueError(f"The beam search takes cells of at most {MAX_SIDES} sides.")
    _, examples, shape = np.unique(geometry.shape[cover.placement], return_index=True, return_inverse=True)
    nodes, trees = growth(cover.covered[examples], cover.adjacent, geometry)
    numbers = np.full((cells, len(examples)), NONE, np.int32)
    numbers[cover.covered[:, 0], shape] = np.arange(len(shape), dtype=np.int32)
    shape_kind = np.append(cover.kind[examples], np.int32(NONE))
    beside, facing = np.full((cells, 8), cells, np.int32), np.zeros((cells, sides), np.int32)
    beside[:, :sides] = np.where(cover.adjacent == NONE, cells, cover.adjacent)
    facing[:] = (cover.adjacent[cover.adjacent] == np.arange(cells)[:, None, None]) @ (1 << np.arange(sides))
    covered, monomers = np.ascontiguousarray(cover.covered), np.flatnonzero(cover.orders == 1)
    return Rules(
        nodes, trees, numbers, shape_kind, beside.ravel(), facing, cover.kind, covered, cover.apart, monomers
    )


def _empty_board(cover: ExactCover, joined: Ints) -> Bytes:
    board = np.append(EMPTY + (joined != NONE) @ (1 << np.arange(joined.shape[1])), 0).astype(np.uint8)
    board[cover.covered[cover.apart[cover.kind]]] |= UNSHADED
    board[NONE] = 0
    return board


def _scarce_kinds(cover: ExactCover) -> list[int]:
    counts = np.bincount(cover.kind, minlength=len(cover.copies)).clip(1)
    kinds = np.flatnonzero(cover.required)[np.argsort(counts[cover.required], kind="stable")]
    return [int(kind) for kind in kinds[np.cumsum(np.log(counts[kinds])) <= np.log(MAX_OPENINGS)]]


def _one_of_each(states: States) -> Ints:
    """States are compared whole, since a proof cannot rest on hashes."""
    rows = np.hstack([states.boards, states.stocks.view(np.uint8)])
    whole = rows.view(f"V{rows.shape[1]}").ravel().tolist()
    return np.fromiter(dict(zip(whole, range(len(whole)), strict=True)).values(), np.int32)


def _trace(history: list[tuple[Ints, Ints]], state: int) -> list[int]:
    tiling = []
    for parents, options in reversed(history):
        tiling.append(int(options[state]))
        state = parents[state]
    return tiling
