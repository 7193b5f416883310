"""The polyhexes of orders 1 to 6, and their names.

Orders 1 to 5 carry the letters of David Goodger's Polyform Puzzler. Hexahexes are hex01 to hex82, in
the order of their canonical shapes. Where pieces may not flip, the mirror image of J4 is J4m.
"""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache

from enumerator.errors import InputError
from enumerator.grid import Shape, Symmetry, canonical, normal, polyhexes
from enumerator.polyhex.model.puzzle import Piece

MAX_ORDER = 6
MIRROR_SUFFIX = "m"

# Which shape each letter means, and which way up it lies.
LETTERED: dict[str, Shape] = {
    "H1": ((0, 0),),
    "I2": ((0, 0), (1, 0)),
    "A3": ((0, 0), (1, 0), (0, 1)),
    "I3": ((0, 0), (1, 0), (2, 0)),
    "V3": ((0, 0), (1, 0), (1, 1)),
    "I4": ((0, 0), (1, 0), (2, 0), (3, 0)),
    "J4": ((0, 0), (1, 0), (2, 0), (2, 1)),
    "O4": ((0, 0), (1, 0), (0, 1), (1, 1)),
    "P4": ((0, 0), (1, 0), (2, 0), (1, 1)),
    "S4": ((0, 0), (1, 0), (1, 1), (2, 1)),
    "U4": ((0, 0), (-1, 1), (1, 0), (1, 1)),
    "Y4": ((0, 0), (1, 0), (2, -1), (1, 1)),
    "A5": ((0, 0), (1, 0), (2, 0), (1, 1), (2, -1)),
    "B5": ((0, 0), (1, 0), (2, 0), (1, 1), (2, 1)),
    "C5": ((0, 0), (1, 0), (2, 0), (2, 1), (-1, 1)),
    "D5": ((0, 0), (1, 0), (2, 0), (0, 1), (1, 1)),
    "E5": ((0, 0), (1, 0), (1, 1), (2, 0), (3, 0)),
    "F5": ((0, 0), (1, 0), (2, 0), (0, 1), (2, 1)),
    "G5": ((0, 0), (1, 0), (1, 1), (2, 1), (3, 0)),
    "H5": ((0, 0), (1, 0), (1, 1), (0, 2), (2, 1)),
    "I5": ((0, 0), (1, 0), (2, 0), (3, 0), (4, 0)),
    "J5": ((0, 0), (1, 0), (2, 0), (3, 0), (3, 1)),
    "L5": ((0, 0), (1, 0), (2, 0), (2, 1), (2, 2)),
    "N5": ((0, 0), (1, 0), (2, 0), (2, 1), (3, 1)),
    "P5": ((0, 0), (1, 0), (2, 0), (2, 1), (3, 0)),
    "Q5": ((0, 0), (1, 0), (2, 0), (2, 1), (1, -1)),
    "R5": ((0, 0), (1, 0), (2, 0), (2, 1), (1, 2)),
    "S5": ((0, 0), (1, 0), (2, 0), (2, 1), (0, -1)),
    "T5": ((0, 0), (1, 0), (2, 0), (2, 1), (2, -1)),
    "U5": ((0, 0), (1, 0), (1, 1), (-1, 1), (-1, 2)),
    "V5": ((0, 0), (1, 0), (2, 0), (0, 1), (0, 2)),
    "W5": ((0, 0), (1, 0), (1, 1), (2, 1), (2, 2)),
    "X5": ((0, 0), (1, 0), (2, 0), (0, 1), (2, -1)),
    "Y5": ((0, 0), (1, 0), (2, 0), (2, 1), (3, -1)),
}

NICKNAMES = {
    "bar": "I4",
    "worm": "J4",
    "bee": "O4",
    "pistol": "P4",
    "wave": "S4",
    "arch": "U4",
    "propeller": "Y4",
    "holed": "hex71",
}


@cache
def pieces_of_order(order: int, flip: bool = True) -> tuple[Piece, ...]:
    """Every piece of an order, by name. Unless pieces flip, mirror images are separate pieces."""
    if not 1 <= order <= MAX_ORDER:
        raise InputError(f"There are pieces of orders 1 to {MAX_ORDER}, not of order {order}.")
    lettered = {canonical(cells): Piece(name, normal(cells)) for name, cells in LETTERED.items()}
    pieces = [
        lettered.get(shape, Piece(f"hex{number:02}", shape))
        for number, shape in enumerate(polyhexes(order), start=1)
    ]
    if not flip:
        pieces += [_mirror_image(piece) for piece in pieces if is_chiral(piece)]
    return tuple(sorted(pieces))


def pieces_of_orders(orders: Iterable[int], flip: bool = True) -> tuple[Piece, ...]:
    return tuple(piece for order in orders for piece in pieces_of_order(order, flip))


def is_chiral(piece: Piece) -> bool:
    """Whether turning the piece over gives a shape that no rotation gives."""
    return canonical(piece.cells, flip=False) != canonical(_mirror_image(piece).cells, flip=False)


def piece_named(name: str, flip: bool = True) -> Piece:
    """The piece with this name or nickname, in any letter case. Raises InputError.

    A mirror image's name means the piece itself where the two cannot be told apart.
    """
    spelling = name.strip().lower()
    known = _spellings()
    if spelling in known:
        return known[spelling]
    if piece := known.get(spelling.removesuffix(MIRROR_SUFFIX)):
        return _mirror_image(piece) if not flip and is_chiral(piece) else piece
    close = [spelling[::-1]] if spelling[::-1] in known else get_close_matches(spelling[:40], known, n=1)
    hint = f"Did you mean {known[close[0]].name}?" if close else "Names look like A3, I5, bee or hex07."
    raise InputError(f"There is no piece called {name[:40]!r}. {hint}")


def _mirror_image(piece: Piece) -> Piece:
    return Piece(piece.name + MIRROR_SUFFIX, normal(map(Symmetry(0, True).apply, piece.cells)))


@cache
def _spellings() -> dict[str, Piece]:
    by_name = {piece.name.lower(): piece for piece in pieces_of_orders(range(1, MAX_ORDER + 1))}
    return by_name | {nickname: by_name[name.lower()] for nickname, name in NICKNAMES.items()}
