"""HEXAGONS, the leaflet's game for two, refereed in plain Python. The geometry is a reconstruction.

A turn is written as one move or two, each HALF:FROM-TO, such as "NW:6-5" or "NW:6-5 6:6-5". A blank is
named by its facing. A whole turn is one move of the game interface.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from random import Random
from typing import ClassVar, Self

from enumerator.errors import InputError
from enumerator.games.game import Hint, IllegalMove, Option, Result, Scene, State
from enumerator.games.hexagons_solver import FORMED, LATER, REMOVED, values_of
from enumerator.jsontype import Json
from enumerator.ninehex.model.box import CAVEAT, box_of, named_boxes
from enumerator.ninehex.model.geometry import Geometry, geometry_of
from enumerator.ninehex.model.position import Move, Position, find_move, goal, pieces
from enumerator.ninehex.model.reading import (
    DEFAULT_BOX,
    DEFAULT_COVER,
    FACINGS,
    Reading,
    opposite,
    parse_cover,
)

# How many turns ahead each level sees a win or a loss.
HORIZONS = {"random": 0, "greedy": 1, "search": 4, "perfect": inf}
# Endless play is a draw, and these two say when to stop. Neither takes a win from a perfect player.
REPEATS_FOR_A_DRAW = 3
TURNS_FOR_A_DRAW = 200


@dataclass(frozen=True, eq=False)
class Hexagons(State):
    name = "hexagons"
    title = "HEXAGONS"
    rules = (
        "Slide one half, or two different halves, but none that your opponent has just moved. Win by "
        "filling a space with two numbered or two blank halves, or by leaving your opponent no move. "
        "Neither player may win on their first turn. Endless play is a draw: the game stops when a state "
        f"comes up a third time, or from turn {TURNS_FOR_A_DRAW} on if neither player can force a win."
    )
    caveat = CAVEAT
    notation: ClassVar = {
        "7:8-5": "slide half 7 from space 8 to space 5",
        "NW:6-5": "a blank goes by the way that its short side faces",
        "6-5 8-6": "two moves; the half may be left out where only one can move",
    }
    hint_key = (
        "7:8-5 slides half 7 from space 8 to space 5. A blank goes by the way that its short side faces, as "
        'in NW:6-5. "Wins in 3 turns" counts the turns of both sides under best play, and "draws" means '
        "that neither side can then force a win."
    )
    levels, keeps_score, rank = tuple(HORIZONS), False, 1
    options: ClassVar = {
        "box": Option("Box", DEFAULT_BOX, tuple(named_boxes())),
        "cover": Option("Cover: the facings of halves 1 to 9", DEFAULT_COVER),
    }

    reading: Reading
    position: Position
    # The placements of the halves moved in the last turn.
    frozen: frozenset[int] = frozenset()
    formed: bool = False
    # What `identity` was before each turn so far.
    history: tuple[object, ...] = ()

    @classmethod
    def start(cls, options: Json) -> Self:
        # Never a file, on which a saved game must not depend.
        box = named_boxes().get(str(options["box"])) or box_of(options["box"])
        reading = Reading(box, parse_cover(str(options["cover"])), "spaces")
        return cls(reading, goal(reading, REMOVED))

    @property
    def geometry(self) -> Geometry:
        return geometry_of(self.reading.box, "spaces")

    @property
    def mover(self) -> int:
        return len(self.history) % 2

    @cached_property
    def halves(self) -> dict[int, int]:
        """The number on the half at each placement: 0 for a blank."""
        return pieces(self.position)

    @cached_property
    def identity(self) -> object:
        """Equal for states that the rules cannot tell apart."""
        return frozenset((half, number > 0) for half, number in self.halves.items()), self.frozen, self.mover

    @cached_property
    def free_moves(self) -> list[Move]:
        moves = [] if self.formed else self.position.moves()
        return [move for move in moves if move.ends[0] not in self.frozen]

    def to_move(self) -> int | None:
        return None if self.result() else self.mover

    def result(self) -> Result | None:
        if self.formed:
            return Result((1 - self.mover,), "two like halves fill a space")
        if not self.free_moves:
            return Result((1 - self.mover,), f"player {self.mover + 1} has no move")
        if self.history.count(self.identity) + 1 >= REPEATS_FOR_A_DRAW:
            return Result((), "the same state has come up three times")
        if len(self.history) >= TURNS_FOR_A_DRAW and self.value() is None:
            return Result((), f"after {len(self.history)} turns neither player can force a win")
        return None

    def scores(self) -> tuple[int, ...]:
        result = self.result()
        return tuple(int(result is not None and player in result.winners) for player in range(2))

    def phase(self) -> str:
        return "move one half or two" + (", but not to win yet" if len(self.history) < LATER else "")

    def legal_moves(self) -> list[str]:
        return [] if self.result() else list(self.turns)

    @cached_property
    def turns(self) -> dict[str, Self]:
        """Each legal turn and the state that it leads to."""
        turns = dict(self._turns())
        if len(self.history) < LATER:
            return {turn: state for turn, state in turns.items() if state.free_moves} or turns
        return turns

    def play(self, move: str) -> Self:
        self.refuse_if_over()
        if not 1 <= len(words := move.split()) <= 2:
            raise IllegalMove("one or two moves", "A turn is one move or two, such as 'NW:6-5 6:6-5'.")
        moves = [self.free_move(words[0], frozenset())]
        if words[1:]:
            midway = self.slid(moves[0])
            if midway.formed:
                raise IllegalMove("won already", f"{moves[0]} wins the game: no move follows.")
            moves.append(midway.free_move(words[1], midway.frozen - self.frozen))
        if (turn := " ".join(map(str, moves))) not in self.turns:
            raise IllegalMove("first turn", "A player may not win on their first turn.")
        return self.turns[turn]

    def parse(self, typed: str) -> str:
        reached = self.play(typed.replace(",", " "))
        return next(turn for turn, state in self.turns.items() if state is reached)

    def scene(self) -> Scene:
        frozen = " and ".join(
            f"{self.halves[half] or f'the {FACINGS[at.facing]} blank'} in space {at.space}"
            for half, at in enumerate(self.geometry.placements)
            if half in self.frozen
        )
        return Scene(frozen and f"Just moved, so frozen: {frozen}.", self.position, self.frozen)

    def view(self) -> Json:
        halves = [(self.geometry.placements[half], half, number) for half, number in self.halves.items()]
        listed = [
            {"piece": number, "facing": FACINGS[at.facing], "space": at.space, "frozen": half in self.frozen}
            for at, half, number in halves
        ]
        return super().view() | self.reading.to_json() | {"turn": len(self.history) + 1, "halves": listed}

    def value(self) -> int | None:
        """The turns left under best play: odd if the player to move wins, and None for a draw."""
        values = values_of(self.reading)
        stage = FORMED if self.formed else min(len(self.history), LATER)
        return values.value(values.key(self.halves, self.frozen, stage))

    def choose(self, level: str, random: Random) -> str:
        turns = self.legal_moves()
        random.shuffle(turns)
        if level == "random":
            return turns[0]
        return max(turns, key=lambda turn: _merit(self.turns[turn].value(), HORIZONS[level]))

    def hints(self) -> list[Hint]:
        """Every turn, and its worth under best play, counting itself and the turns of both sides."""
        values = {turn: self.turns[turn].value() for turn in self.legal_moves()}
        ranked = sorted(values, key=lambda turn: (-_merit(values[turn], inf), len(turn.split()), turn))
        return [Hint(turn, _worth(values[turn])) for turn in ranked]

    def slid(self, move: Move) -> Self:
        """Within a turn: the half is frozen too, as it may not be moved again."""
        partner = self.geometry.in_space(int(move.target), opposite(FACINGS.index(move.facing)))
        formed = partner in self.halves and (self.halves[partner] > 0) == (move.piece > 0)
        frozen = self.frozen | {move.ends[1]}
        return replace(self, position=self.position.play(move), frozen=frozen, formed=formed)

    def _turns(self) -> Iterator[tuple[str, Self]]:
        history = (*self.history, self.identity)
        for first in self.free_moves:
            midway = self.slid(first)
            seconds = [(f"{first} {second}", midway.slid(second)) for second in midway.free_moves]
            for turn, end in [(str(first), midway), *seconds]:
                yield turn, replace(end, frozen=end.frozen - self.frozen, history=history)

    def free_move(self, text: str, just_moved: frozenset[int]) -> Move:
        try:
            move = find_move(self.position, text)
        except InputError as error:
            raise IllegalMove("sliding", str(error)) from None
        if move.ends[0] in just_moved:
            raise IllegalMove("different halves", "The two moves of a turn must be of different halves.")
        if move not in self.free_moves:
            raise IllegalMove("frozen", f"{move} moves a half that your opponent moved in the last turn.")
        return move


def _merit(reply: int | None, horizon: float) -> float:
    """Of a turn that leaves the opponent `reply` turns: the winner hurries and the loser delays."""
    if reply is None or reply >= horizon:
        return 0
    return (-1 if reply % 2 else 1) / (reply + 1)


def _worth(reply: int | None) -> str:
    if reply is None:
        return "draws"
    return f"{'loses' if reply % 2 else 'wins'} in {reply + 1} turns" if reply else "wins at once"
