"""Shows a state in the terminal, and turns what a person types into a move."""

import re
from abc import ABC, abstractmethod
from contextlib import suppress

from rich.console import Console

from enumerator.draw.games import FIELD_LEGEND, cell_numbers, field_text, hexagons_text, pieces_text
from enumerator.draw.ninehex import LEGEND, side_by_side
from enumerator.errors import InputError
from enumerator.games.double_bubble import DoubleBubble
from enumerator.games.field import PIECES, names
from enumerator.games.game import IllegalMove, State
from enumerator.games.hexagons import Hexagons
from enumerator.games.placing import Placing, move_text, parse_move
from enumerator.grid import Cell, canonical
from enumerator.ninehex.model.reading import CAVEAT
from enumerator.polyhex.model.pieces import piece_named
from enumerator.polyhex.model.puzzle import Placed


class Picker(ABC):
    """For one state."""

    legend: str
    help: str

    @abstractmethod
    def draw(self) -> None: ...

    @abstractmethod
    def offer(self) -> None:
        """Say what there is to choose from."""

    @abstractmethod
    def hint(self) -> None: ...

    @abstractmethod
    def read(self, line: str) -> str | None:
        """The move that the line asks for, or None if it only looks around. Raises InputError."""

    def describe(self, move: str) -> str:
        return move


def picker_for(state: State, console: Console) -> Picker:
    if isinstance(state, Hexagons):
        return TurnPicker(state, console)
    assert isinstance(state, Placing)
    return PiecePicker(state, console)


class TurnPicker(Picker):
    legend = f"{LEGEND} Beside the board are the spaces' numbers.\n{CAVEAT}"
    help = (
        "  2           play turn 2 of the list\n"
        "  7:8-5       slide half 7 from space 8 to space 5\n"
        "  NW:6-5      a blank goes by the way that its short side faces\n"
        "  6-5 8-6     two moves; the half may be left out where only one can move\n"
        "  hint        what each turn is worth under best play"
    )

    def __init__(self, state: Hexagons, console: Console) -> None:
        self.state, self.console = state, console
        self.turns = state.legal_moves()

    def draw(self) -> None:
        self.console.print(hexagons_text(self.state, self.console.width))

    def offer(self) -> None:
        frozen = [
            f"{half['piece'] or 'the ' + half['facing'] + ' blank'} in space {half['space']}"
            for half in self.state.board()["halves"]
            if half["frozen"]
        ]
        if frozen:
            self.console.print(f"Just moved, so frozen: {' and '.join(frozen)}.")
        entries = [[f"{number:>2}) {turn}"] for number, turn in enumerate(self.turns, start=1)]
        self.console.print(side_by_side(entries, self.console.width).replace("\n\n", "\n"))

    def hint(self) -> None:
        for turn, worth in self.state.hints():
            self.console.print(f"{self.turns.index(turn) + 1:>2}) {turn:<15}{worth}")

    def read(self, line: str) -> str | None:
        if re.fullmatch(r"[0-9]{1,6}", line) and 1 <= int(line) <= len(self.turns):
            return self.turns[int(line) - 1]
        if "-" not in line:
            raise InputError(f"Type a number from 1 to {len(self.turns)}, a turn, or 'help'.")
        reached = self.state.play(line.upper().replace(",", " "))
        return next(turn for turn, state in self.state.turns.items() if state is reached)


class PiecePicker(Picker):
    legend = FIELD_LEGEND
    help = (
        "  P5          look through the places for piece P5, highest score first\n"
        "  P5 84 85    only those that cover 84 and 85; give all its cells to play it\n"
        "  84 85       look through the moves of any piece that cover these cells\n"
        "  Enter, b    show the next move, or the one before\n"
        "  y           play the move shown\n"
        "  pieces      draw the pieces that you may take\n"
        "  hint        look through the computer's best moves"
    )

    def __init__(self, state: Placing, console: Console) -> None:
        self.state, self.console = state, console
        self.numbers = cell_numbers(state.field)
        self.shortlist: list[Placed] = []
        self.shown = 0

    def draw(self) -> None:
        state = self.state
        if isinstance(state, DoubleBubble) and state.first_round and state.pieces_placed()[-1] == 0:
            self.console.print(field_text(state.first_round))
            self.console.print(f"Round 1 ends with {state.pieces_placed()[0]} pieces laid. Swap sides.")
        self.console.print(field_text(state.field))

    def offer(self) -> None:
        self.console.print("Pieces:", *names(self.state.hand()), soft_wrap=False)

    def hint(self) -> None:
        self._browse([parse_move(move) for move, _ in self.state.hints()])

    def describe(self, move: str) -> str:
        placed = parse_move(move)
        return f"{placed.piece} ({self.state.worth(placed)})"

    def read(self, line: str) -> str | None:
        if line == "pieces":
            self.console.print(pieces_text(names(self.state.hand()), self.console.width))
        elif line not in ("", "n", "b", "y", "yes"):
            return self._pick(line)
        elif not self.shortlist:
            raise InputError("First type a piece, some cells to cover, or both. Or type 'help'.")
        elif line.startswith("y"):
            return move_text(self.shortlist[self.shown])
        else:
            self._browse(self.shortlist, self.shown + (-1 if line == "b" else 1))
        return None

    def _pick(self, line: str) -> str | None:
        self.shortlist = []
        with suppress(IllegalMove):
            # As a saved game writes it.
            return move_text(parse_move(line))
        name, cells = self._piece_and_cells(line)
        if name:
            self.state.check_piece(name)
        if len(cells) >= (piece_named(name).order if name else 5):
            return move_text(Placed(name or _piece_shaped(cells), tuple(cells)))
        best_first = map(self.state.placement, (-self.state.choices.points).argsort(kind="stable"))
        fitting = [move for move in best_first if name in ("", move.piece) and cells.issubset(move.cells)]
        if fitting:
            # Someone who types a whole piece's cells most likely means that piece.
            self._browse(sorted(fitting, key=lambda move: len(move.cells) > len(cells)))
            return None
        if not cells.isdisjoint(self.state.field.covered()):
            raise IllegalMove("overlap", "A piece must lie on empty cells.")
        raise InputError(
            f"No legal move{f' of {name}' * bool(name)} {'covers those cells' if cells else 'is left'}. "
            "Type a piece and all its cells to learn which rule is in the way."
        )

    def _piece_and_cells(self, line: str) -> tuple[str, set[Cell]]:
        words = line.replace(",", " ").split()
        numbers = [word for word in words if word.isdigit()]
        named = [word for word in words if not word.isdigit()]
        if len(named) > 1:
            raise InputError("Type one piece, some cells' numbers, or both. Or type 'help'.")
        cell_of = {str(number): cell for cell, number in self.numbers.items()}
        if unknown := [number for number in numbers if number not in cell_of]:
            raise InputError(f"There is no cell {unknown[0][:20]} on the board.")
        return piece_named(named[0]).name if named else "", {cell_of[number] for number in numbers}

    def _browse(self, shortlist: list[Placed], index: int = 0) -> None:
        self.shortlist, self.shown = shortlist, index % len(shortlist)
        placed = shortlist[self.shown]
        self.console.print(field_text(self.state.field, placed.cells))
        self.console.print(
            f"{self.shown + 1} of {len(shortlist)}: {self.describe(move_text(placed))}. "
            "y plays it, Enter shows the next."
        )


def _piece_shaped(cells: set[Cell]) -> str:
    for piece in PIECES:
        if canonical(piece.cells) == canonical(cells):
            return piece.name
    raise IllegalMove("shape", "No piece has the shape of those cells.")
