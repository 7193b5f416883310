"""The interface that all four games share.

state      a game at one moment. It never changes: playing a move gives a new state
move       a short text, as `legal_moves` writes it. A player may have two moves in a row
player     counted from 0 here, and from 1 in any text that a person reads
level      a way for the computer to choose a move
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from random import Random
from typing import ClassVar, NamedTuple, Self

from enumerator.errors import InputError
from enumerator.jsontype import Json


class IllegalMove(InputError):
    """A move was refused. `rule` is a short name for the rule that the message explains."""

    def __init__(self, rule: str, message: str) -> None:
        super().__init__(message)
        self.rule = rule


class Result(NamedTuple):
    # Empty for a draw.
    winners: tuple[int, ...]
    reason: str

    def sentence(self) -> str:
        if not self.winners:
            return f"A draw: {self.reason}."
        *others, last = (str(winner + 1) for winner in self.winners)
        who = f"Players {', '.join(others)} and {last} win" if others else f"Player {last} wins"
        return f"{who}: {self.reason}."


class Hint(NamedTuple):
    move: str
    worth: str


class State(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    rules: ClassVar[str]
    # Weakest first.
    levels: ClassVar[tuple[str, ...]]
    # If not, `scores` gives 1 for a win.
    keeps_score: ClassVar[bool] = True
    # What `start` takes, with the defaults.
    options: ClassVar[Json] = {}

    @classmethod
    @abstractmethod
    def start(cls, options: Json) -> Self:
        """`options` has the keys of `cls.options`. Raises InputError for a bad value."""

    @abstractmethod
    def to_move(self) -> int | None:
        """None once the game is over."""

    @abstractmethod
    def legal_moves(self) -> list[str]:
        """Empty once the game is over, and only then."""

    @abstractmethod
    def play(self, move: str) -> Self:
        """Raises IllegalMove, naming the rule that the move breaks."""

    @abstractmethod
    def scores(self) -> tuple[int, ...]:
        """One for each player."""

    @abstractmethod
    def result(self) -> Result | None:
        """None until the game is over."""

    @abstractmethod
    def phase(self) -> str:
        """What the player to move is asked to do, in a few words."""

    @abstractmethod
    def board(self) -> Json:
        """What lies on the table, as plain data."""

    @abstractmethod
    def choose(self, level: str, random: Random) -> str:
        """The computer's move at one of `levels`. The same seed gives the same move."""

    @abstractmethod
    def hints(self) -> list[Hint]:
        """Moves worth a look, best first."""

    def view(self) -> Json:
        """All that a display needs, as plain data."""
        result = self.result()
        return {
            "game": self.name,
            "to_move": self.to_move(),
            "scores": list(self.scores()),
            "phase": "game over" if result else self.phase(),
            "result": {"winners": list(result.winners), "text": result.sentence()} if result else None,
        } | self.board()

    def refuse_if_over(self) -> None:
        if self.to_move() is None:
            raise IllegalMove("game over", "The game is over.")


def leaders(scores: Sequence[int]) -> tuple[int, ...]:
    return tuple(player for player, score in enumerate(scores) if score == max(scores))


def by_points(scores: Sequence[int]) -> Result:
    """The highest score wins, and players who tie for it all win."""
    return Result(leaders(scores), " to ".join(map(str, sorted(scores, reverse=True))))


def with_points(scores: Iterable[int], player: int, points: int) -> tuple[int, ...]:
    return tuple(score + points * (owner == player) for owner, score in enumerate(scores))
