"""A game as the page draws it, with the moves that it may offer."""

import numpy as np

from enumerator.draw.palette import COLOURS, GREY
from enumerator.draw.svg import box_round, outline
from enumerator.games.double_bubble import DoubleBubble
from enumerator.games.field import BIT, SHAPE_BITS, TRAY, WINDOW, Field, names
from enumerator.games.game import Hint, State
from enumerator.games.hexagons import Hexagons
from enumerator.games.match import Match
from enumerator.games.placing import Placing, move_text, parse_move
from enumerator.grid import Shape, Symmetry, neighbours, normal, orientations
from enumerator.jsontype import Json
from enumerator.ninehex.model.position import find_move
from enumerator.polyhex.model.pieces import piece_named
from enumerator.polyhex.model.puzzle import Placed
from enumerator.web.shapes import board_json, piece_json, slide_json

PLAYER_COLOURS = COLOURS[:4]
# How far from a figure with no tray the empty cells are drawn.
RINGS = 3
CLOCKWISE, MIRROR = Symmetry(5, False), Symmetry(3, True)


def match_json(match: Match) -> Json:
    state, view = match.state, match.state.view()
    movers = [earlier.to_move() for earlier in match.states[:-1]]
    shared = {key: view[key] for key in ("game", "to_move", "scores", "phase", "result")}
    shared |= {"moves": match.moves, "movers": movers}
    if isinstance(state, Hexagons):
        last = _slides(match.states[-2], match.moves[-1]) if match.moves else []
        board = board_json(state.position)
        return shared | {"board": board, "frozen": sorted(state.frozen), "turns": _turns(state), "last": last}
    assert isinstance(state, Placing)
    return shared | _table(state, [PLAYER_COLOURS[mover or 0] for mover in movers])


def hint_json(state: State, hint: Hint) -> Json:
    if isinstance(state, Hexagons):
        return hint._asdict() | {"title": hint.move, "slides": _slides(state, hint.move)}
    placed = parse_move(hint.move)
    return hint._asdict() | {"title": placed.piece, "outline": outline(placed.cells)}


def placements_json(state: Placing, name: str) -> Json:
    """Each way round of a piece, the ways that turning and flipping it give, and where it may be laid."""
    piece = piece_named(name)
    state.check_piece(piece.name)
    shapes = orientations(piece.cells)

    def image(shape: Shape, symmetry: Symmetry) -> int:
        return shapes.index(normal(map(symmetry.apply, shape)))

    places: dict[Shape, list[Json]] = {shape: [] for shape in shapes}
    for index in np.flatnonzero(SHAPE_BITS[state.choices.fits.shapes] == BIT[piece.name]):
        placed = state.placement(int(index))
        points = int(state.choices.points[index])
        places[normal(placed.cells)].append(
            {"move": move_text(placed), "cells": sorted(placed.cells), "points": points}
        )
    return {
        "first": shapes.index(piece.cells),
        "ways": [
            {
                "outline": outline(shape),
                "turned": image(shape, CLOCKWISE),
                "flipped": image(shape, MIRROR),
                "places": places[shape],
            }
            for shape in shapes
        ],
    }


def _slides(state: State, turn: str) -> list[Json]:
    assert isinstance(state, Hexagons)
    position, slides = state.position, []
    for text in turn.split():
        slides.append(slide_json(position, find_move(position, text)))
        position = position.play(text)
    return slides


def _turns(state: Hexagons) -> list[Json]:
    """Each first slide, whether the turn may end with it, and the slides that may follow it."""
    firsts: dict[str, Json] = {}
    for turn in state.legal_moves():
        first, *second = _slides(state, turn)
        entry = firsts.setdefault(first["text"], first | {"may_end": False, "seconds": []})
        entry["may_end"] |= not second
        entry["seconds"] += second
    return list(firsts.values())


def _table(state: Placing, colours: list[str]) -> Json:
    """`colours` has that of the player who made each move."""
    playable = names(int(np.bitwise_or.reduce(SHAPE_BITS[state.choices.fits.shapes])))
    pool = [piece_named(name) for name in names(state.pool)]
    held = PLAYER_COLOURS[state.mover] if state.can_move() else GREY
    finished = state.first_round if isinstance(state, DoubleBubble) else None
    earlier_moves = len(finished.placed) - 1 if finished else 0
    return {
        "field": _field(state.field, colours[earlier_moves:]),
        "first_round": _field(finished, colours) if finished else None,
        "pool": [piece_json(Placed(*piece), held) | {"playable": piece.name in playable} for piece in pool],
    }


def _field(field: Field, colours: list[str]) -> Json:
    cells = set(TRAY if field.in_tray else field.covered())
    for _ in range(0 if field.in_tray else RINGS):
        cells |= {near for cell in cells for near in neighbours(cell)}
    in_turn = iter(colours)
    return {
        "frame": box_round(cells),
        "cells": sorted(cells),
        "wall": outline(cells) if field.in_tray else "",
        "placed": [
            piece_json(placed, GREY) | {"label": ""}
            if placed.piece == WINDOW
            else piece_json(placed, next(in_turn))
            for placed in field.placed
        ],
    }
