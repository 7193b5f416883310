"""Beam search: lay one more piece in every state, keep the best states, and repeat.

A state is the cells covered and the pieces left, however that came about. A move covers a state's next
cell, which heuristic.py chooses. A search that never had to drop a state has tried everything.
"""

from typing import NamedTuple

import numpy as np

from enumerator.deadline import Deadline
from enumerator.polyhex.find.beam_kernels import (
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
from enumerator.polyhex.find.growth import growth
from enumerator.polyhex.find.obstacles import fillable
from enumerator.polyhex.model.placements import NONE, Flags, Ints, Placements

# Pieces that fit in very few places go first, while the ways to lay them all number at most this.
MAX_OPENINGS = 32
# These two keep a search's memory to a few hundred megabytes, and each step to a fraction of a second.
MAX_LEVEL_BYTES = 1 << 25
MAX_HISTORY_MOVES = 1 << 24
STATES_PER_CHECK, MOVES_PER_CHECK = 2048, 100_000
MIN_WIDTH = 20
ENDGAME_CELLS = 70


class Outcome(NamedTuple):
    tiling: list[int] | None  # placements
    exhaustive: bool
    waiting: Floats  # [kind]: the share of its copies not yet laid, averaged over the search


class Beam:
    def __init__(self, table: Placements) -> None:
        self.table, self.usable = table, fillable(table)
        self.orders = np.array([piece.order for piece in table.kinds])
        self.joined = _joined(table)
        self.rules = _rules(table, self.orders)
        self.start = States(_empty_board(table, self.joined)[None], table.copies.astype(np.int16)[None])
        self.scarce = _scarce_kinds(table, self.usable)
        # What the pieces that a tiling leaves out add up to.
        self.surplus = int(table.copies @ self.orders) - len(table.cells)
        self.max_width = min(
            MAX_LEVEL_BYTES // (len(table.cells) + 2 * len(table.kinds) + 100),
            MAX_HISTORY_MOVES // min(int(table.copies.sum()), len(table.cells)),
        )

    def search(self, scoring: Scoring, width: int, most_pieces: int | None, deadline: Deadline) -> Outcome:
        """Look for a tiling of at most `most_pieces`. Raises OutOfTime."""
        states, exhaustive = self.start, True
        history: list[tuple[Ints, Ints]] = []
        waiting = [np.ones(len(self.orders))]
        tiling = None
        while len(states.boards) and tiling is None:
            if len(history) < len(self.scarce):
                parents, placements = self._moves_of_kind(states, self.scarce[len(history)])
            else:
                allowed = self._affordable(states, most_pieces, len(history))
                tapered = min(self.max_width, _tapered(width, int(np.count_nonzero(states.boards[0]))))
                parents, placements, dropped = self._best_moves(states, scoring, allowed, tapered, deadline)
                exhaustive &= not dropped
            states = States(states.boards[parents], states.stocks[parents])
            play(self.rules, states, placements)
            kept = _one_of_each(states)
            states = States(states.boards[kept], states.stocks[kept])
            history.append((parents[kept], placements[kept]))
            if len(kept):
                waiting.append(states.stocks.mean(axis=0) / self.table.copies)
            if len(finished := np.flatnonzero(states.stocks @ self.orders == self.surplus)):
                tiling = _trace(history, int(finished[0]))
        return Outcome(tiling, exhaustive, np.mean(waiting, axis=0))

    def all_moves(
        self, states: States, scoring: Scoring, laid: int, most_pieces: int | None, deadline: Deadline
    ) -> Moves:
        """Every move that is not hopeless, from states of `laid` pieces. Each tiling lies beyond just one."""
        if laid < len(self.scarce) and (self.table.copies[self.scarce] == 1).all():
            parents, placements = self._moves_of_kind(states, self.scarce[laid])
            return Moves(np.zeros(len(parents)), parents, placements)
        allowed = self._affordable(states, most_pieces, laid)
        found, done = [_room_for(0)], 0
        while done < len(allowed):
            deadline.check()
            moves = _room_for(MOVES_PER_CHECK + len(self.rules.nodes))
            done, count = list_moves(
                self.rules, scoring, states, allowed, done, len(allowed), HOPELESS / 2, moves, 0
            )
            found.append(Moves(moves.score[:count], moves.state[:count], moves.placement[:count]))
        return Moves(*map(np.concatenate, zip(*found, strict=True)))

    def _moves_of_kind(self, states: States, kind: int) -> tuple[Ints, Ints]:
        placements = np.flatnonzero((self.table.kind == kind) & self.usable)
        cells = self.table.covered[placements, : self.orders[kind]]
        free = states.boards[:, cells] & (UNSHADED if self.table.apart[kind] else EMPTY)
        parents, chosen = np.nonzero(free.all(axis=2))
        return parents.astype(np.int32), placements[chosen].astype(np.int32)

    def _affordable(self, states: States, most_pieces: int | None, laid: int) -> Flags:
        """[state, kind]: False where one more would leave the wrong number of cells for the other pieces."""
        allowed, required = states.stocks > 0, self.table.required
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
        """The states and placements of the best moves, and whether any other was dropped."""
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
        return moves.state[:count], moves.placement[:count], dropped


def _room_for(moves: int) -> Moves:
    return Moves(np.empty(moves), np.empty(moves, np.int32), np.empty(moves, np.int32))


def _tapered(width: int, empty: int) -> int:
    """Nearly all dead ends come with the last dozen pieces, so that is where width pays."""
    return max(MIN_WIDTH, int(width * min(1, ENDGAME_CELLS / empty) ** 2))


def _joined(table: Placements) -> Ints:
    """[cell, direction]: the neighbour, or NONE at the edge of the region or of a zone."""
    return np.where(table.zone[table.adjacent] == table.zone[:, None], table.adjacent, NONE)


def _rules(table: Placements, orders: Ints) -> Rules:
    nodes = growth(tuple(shape for _, shape in table.shapes))
    numbers = np.full((len(table.cells), len(table.shapes)), NONE, np.int32)
    numbers[table.covered[:, 0], table.shape] = np.arange(len(table), dtype=np.int32)
    shape_kind = np.array([*(kind for kind, _ in table.shapes), NONE], np.int32)
    beside = np.full((len(table.cells), 8), len(table.cells), np.int32)
    beside[:, :6] = np.where(table.adjacent == NONE, len(table.cells), table.adjacent)
    monohexes = np.flatnonzero(orders == 1)
    covered = np.ascontiguousarray(table.covered)
    return Rules(nodes, numbers, shape_kind, beside.ravel(), table.kind, covered, table.apart, monohexes)


def _empty_board(table: Placements, joined: Ints) -> Bytes:
    board = np.append(EMPTY + (joined != NONE) @ (1 << np.arange(6)), 0).astype(np.uint8)
    board[table.covered[table.apart[table.kind]]] |= UNSHADED
    board[NONE] = 0
    return board


def _scarce_kinds(table: Placements, usable: Flags) -> list[int]:
    counts = np.bincount(table.kind[usable], minlength=len(table.kinds)).clip(1)
    kinds = np.flatnonzero(table.required)[np.argsort(counts[table.required], kind="stable")]
    return [int(kind) for kind in kinds[np.cumsum(np.log(counts[kinds])) <= np.log(MAX_OPENINGS)]]


def _one_of_each(states: States) -> Ints:
    """States are compared whole, since a proof cannot rest on hashes."""
    rows = np.hstack([states.boards, states.stocks.view(np.uint8)])
    whole = rows.view(f"V{rows.shape[1]}").ravel().tolist()
    return np.fromiter(dict(zip(whole, range(len(whole)), strict=True)).values(), np.int32)


def _trace(history: list[tuple[Ints, Ints]], state: int) -> list[int]:
    tiling = []
    for parents, placements in reversed(history):
        tiling.append(int(placements[state]))
        state = parents[state]
    return tiling
