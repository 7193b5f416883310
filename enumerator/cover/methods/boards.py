"""The bitboard form of a cover: its lookup tables, and the kernel that extends partial tilings.

The first empty cell, the anchor, is always filled next. A slot is a bit that stands for one option at each
anchor, and a kind has the same slots at every anchor. A node is a row of words:

ANCHOR    the first empty cell
WINDOW    bit n is set if the cell `anchor + n` is filled
STOCK     packed counters of the copies and budgets that are left
BLOCKED   as the window, for cells beside a piece that keeps apart
PARENT    its row
OPTION    that was laid last
FREE      the slots whose kinds are not used up. This and the next repeat for each 64 slots.
FITTING   the free slots whose options miss the window: the AND of one lookup for each of its bytes

A move, at an anchor and a slot, is a row too. Its sets of cells are bits, as in the window:

CELLS     that it covers
COST      what it takes from the stock
APART     its cells again if its kind keeps apart, which must not be blocked; else none
BESIDE    the cells that it then blocks
NUMBER    its option
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from enumerator.cover.arrays import Ints
from enumerator.cover.exact_cover import ExactCover
from enumerator.cover.methods.method import NotApplicable
from enumerator.cover.methods.stock import U64s, stock_of
from enumerator.kernels.intrinsics import shaped
from enumerator.kernels.jit import count_bits, kernel, lowest_bit

ANCHOR, WINDOW, STOCK, BLOCKED, PARENT, OPTION, FREE, FITTING = range(8)
CELLS, COST, APART, BESIDE, NUMBER = range(5)

WINDOW_CELLS = 63
# So many bytes of the window are looked up without asking whether they are empty.
FIRST_BYTES = 4
MAX_TABLE_BYTES = 400_000_000
ONE, EIGHT, BYTE = np.uint64(1), np.uint64(8), np.uint64(255)


class Tables(NamedTuple):
    missing: U64s  # [anchor, byte, its value, word]: the slots whose options miss those cells
    moves: U64s  # [anchor, slot, column]
    leaves: U64s  # [slot, word]: the slots that are still free after this one is taken
    forbidden: U64s  # [anchor]: the bits of the stock that must be clear on arriving
    # An entry for each word of slots. A tuple's length is part of its type, so kernels are compiled
    # for each length with their loops unrolled, which makes them over twice as fast.
    each_word: tuple[int, ...]


def tables_of(cover: ExactCover) -> tuple[Tables, U64s]:
    """The tables, and the root node. Raises NotApplicable."""
    anchor, stock = cover.anchor, stock_of(cover, (cover.copies > 1) & ~cover.unlimited)
    masks, near = _masks(cover.covered, anchor), _masks(cover.near(), anchor)
    slot, slot_kind = _slots(cover, anchor)
    words = max(1, -(-len(slot_kind) // 64))
    words += -words % 4 if words > 4 else 0
    window_bytes = max(FIRST_BYTES, -(-(int(masks.max(initial=1)).bit_length() - 1) // 8))
    if (cover.cells + 1) * words * (window_bytes * 256 + 64 * 5) * 8 > MAX_TABLE_BYTES:
        raise NotApplicable("The puzzle is too large for a bitboard's tables.")

    moves = np.zeros((cover.cells + 1, words * 64, 5), np.uint64)
    numbers = np.arange(len(masks), dtype=np.uint64)
    moves[anchor, slot] = np.stack(
        [masks, stock.cost, masks * cover.apart[cover.kind], near, numbers], axis=1
    )

    used_up = np.zeros((words * 64, words * 64), np.bool_)
    same = (slot_kind[:, None] == slot_kind) & (cover.copies[slot_kind] == 1)
    used_up[: len(same), : len(same)] = same
    leaves = np.packbits(~used_up, axis=1, bitorder="little").view(np.uint64)

    missing = np.zeros((cover.cells + 1, window_bytes, 256, words), np.uint64)
    _fill_missing(moves, missing)
    root = np.zeros((1, FREE + 2 * words), np.uint64)
    root[0, STOCK], root[0, FREE::2], root[0, FITTING::2] = stock.full, ~np.uint64(0), missing[0, 0, 0]
    return Tables(missing, moves, leaves, stock.forbidden, (0,) * words), root


def children_of(tables: Tables, nodes: U64s) -> tuple[U64s, int]:
    """The nodes' children, and how many moves were tried."""
    moves = int(np.bitwise_count(nodes[:, FITTING::2]).sum())
    children = np.empty((moves + 1, nodes.shape[1]), np.uint64)
    todo = np.empty((moves + 1, 3), np.uint64)
    _, count, _ = extend(*tables, nodes, 0, len(nodes), children, 0, todo, moves + 1)
    return children[:count], moves


def _masks(cells: Ints, anchor: Ints) -> U64s:
    """Each row's cells from its anchor on, as bits."""
    offsets = cells - anchor[:, None]
    if offsets.max(initial=0) >= WINDOW_CELLS:
        raise NotApplicable(
            f"The region is too wide for a bitboard: a piece spans over {WINDOW_CELLS} cells. Try dlx."
        )
    bits = (offsets >= 0).astype(np.uint64) << np.maximum(offsets, 0).astype(np.uint64)
    masks: U64s = np.bitwise_or.reduce(bits, axis=1)
    return masks


def _slots(cover: ExactCover, anchor: Ints) -> tuple[Ints, Ints]:
    """Each option's slot, and each slot's kind."""
    group = cover.kind * cover.cells + anchor
    order = np.argsort(group, kind="stable")
    sizes = np.bincount(group, minlength=len(cover.copies) * cover.cells)
    widths = sizes.reshape(-1, cover.cells).max(axis=1)
    slot = np.empty(len(group), np.int32)
    slot[order] = np.arange(len(group)) - (sizes.cumsum() - sizes)[group[order]]
    # Large pieces are tried first, since a search that keeps the small ones meets a tiling sooner.
    kinds = np.argsort(-cover.orders, kind="stable").astype(np.int32)
    slot += (widths[kinds].cumsum() - widths[kinds])[np.argsort(kinds)][cover.kind]
    return slot, np.repeat(kinds, widths[kinds])


@kernel
def _fill_missing(moves: U64s, missing: U64s) -> None:
    """The window's bit 0 is always clear, so its bytes begin at bit 1."""
    for at in range(missing.shape[0]):
        for word in range(missing.shape[3]):
            covering = np.zeros(65, np.uint64)  # [cell of the window]: the slots that cover it
            for slot in range(64):
                cells = moves[at, 64 * word + slot, CELLS]
                while cells:
                    covering[lowest_bit(cells)] |= ONE << np.uint64(slot)
                    cells &= cells - ONE
            for byte in range(missing.shape[1]):
                missing[at, byte, 0, word] = covering[0]
                for bit in range(8):
                    clear = ~covering[1 + 8 * byte + bit]
                    for low in range(1 << bit):
                        missing[at, byte, low + (1 << bit), word] = missing[at, byte, low, word] & clear


@kernel
def extend(
    missing: U64s,
    moves: U64s,
    leaves: U64s,
    forbidden: U64s,
    each_word: tuple[int, ...],
    nodes: U64s,
    node: int,
    end: int,
    children: U64s,
    first_child: int,
    todo: U64s,
    enough: int,
) -> tuple[int, int, int]:
    """Try the moves of the nodes from `node`, until `end` or until `enough` have been tried.

    A child is kept if it is complete or has a move. Returns the next node, the end of the children,
    and the moves tried. Whether a move survives cannot be predicted, so the loops do not branch on
    it: they always write, and step forward by 0 or 1.
    """
    words, full = len(each_word), np.uint64(len(forbidden) - 1)
    missing = shaped(missing, (len(missing), missing.shape[1], 256, words))
    moves = shaped(moves, (len(moves), 64 * words, 5))
    leaves = shaped(leaves, (len(leaves), words))
    nodes = shaped(nodes, (len(nodes), FREE + 2 * words))
    children = shaped(children, (len(children), FREE + 2 * words))
    todo = shaped(todo, (len(todo), 3))

    tried, listed = 0, np.uint64(0)
    while node < end and tried < enough:
        for word in range(words):
            fits = nodes[np.uint64(node), FITTING + 2 * word]
            todo[listed, 0], todo[listed, 1], todo[listed, 2] = fits, node, 64 * word
            listed += np.uint64(fits != 0)
            tried += count_bits(fits)
        node += 1

    child, entry = np.uint64(first_child), np.uint64(0)
    while entry < listed:
        fits, parent = todo[entry, 0], todo[entry, 1]
        slot = todo[entry, 2] + np.uint64(lowest_bit(fits))
        fits &= fits - ONE
        todo[entry, 0] = fits
        entry += np.uint64(fits == 0)

        anchor, blocked = nodes[parent, ANCHOR], nodes[parent, BLOCKED]
        filled = nodes[parent, WINDOW] | moves[anchor, slot, CELLS]
        step = np.uint64(lowest_bit(~filled))
        at, window = anchor + step, filled >> step
        stock = nodes[parent, STOCK] - moves[anchor, slot, COST]
        faults = stock & forbidden[at] | blocked & moves[anchor, slot, APART]
        children[child, ANCHOR], children[child, WINDOW], children[child, STOCK] = at, window, stock
        children[child, BLOCKED] = ((blocked | moves[anchor, slot, BESIDE]) & ~filled) >> step
        children[child, PARENT], children[child, OPTION] = parent, moves[anchor, slot, NUMBER]

        alive = np.uint64(at == full)
        for word in range(words):
            free = fits = nodes[parent, FREE + 2 * word] & leaves[slot, word]
            rest, byte = window >> ONE, np.uint64(0)
            for _ in range(FIRST_BYTES):
                fits &= missing[at, byte, rest & BYTE, word]
                rest, byte = rest >> EIGHT, byte + ONE
            while rest:
                fits &= missing[at, byte, rest & BYTE, word]
                rest, byte = rest >> EIGHT, byte + ONE
            children[child, FREE + 2 * word], children[child, FITTING + 2 * word] = free, fits
            alive |= fits
        child += np.uint64((alive != 0) & (faults == 0))
    return node, int64(child), tried
