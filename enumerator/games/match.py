"""A game in progress: its options and its moves, from which every state can be rebuilt."""

import re
from importlib import import_module
from inspect import isabstract
from pkgutil import iter_modules
from random import Random

from pydantic import BaseModel, ValidationError

from enumerator.errors import InputError
from enumerator.games import rules
from enumerator.games.game import IllegalMove, State
from enumerator.jsontype import Json


def find_games() -> dict[str, type[State]]:
    found = iter_modules(rules.__path__)
    modules = [import_module(f"{rules.__name__}.{module.name}") for module in found]
    classes = [value for module in modules for value in vars(module).values() if isinstance(value, type)]
    games = [game for game in classes if issubclass(game, State) and not isabstract(game)]
    return {game.name: game for game in sorted(games, key=lambda game: (game.rank, game.name))}


GAMES = find_games()


class Record(BaseModel, strict=True):
    game: str
    options: Json = {}
    moves: list[str] = []


def first_fault(error: ValidationError) -> str:
    """The key, if one is at fault, and the cause."""
    fault = error.errors()[0]
    steps = (f"key {step!r}" if isinstance(step, str) else f"item {step + 1}" for step in fault["loc"])
    return f"{', '.join(steps)}: {fault['msg']}.".removeprefix(": ")


def game_named(name: str) -> type[State]:
    """Letter case, spaces and dashes do not matter. Raises InputError."""
    for game in GAMES.values():
        if re.sub(r"\W|_", "", name.lower()) == game.name.replace("-", ""):
            return game
    raise InputError(f"There is no game called {name[:40]!r}. The games are {', '.join(GAMES)}.")


class Match:
    def __init__(self, name: str, options: Json | None = None) -> None:
        """Raises InputError for an unknown game or a bad option."""
        game = game_named(name)
        if unknown := sorted(set(options or {}) - set(game.options)):
            raise InputError(f"{game.title} has no option {unknown[0][:40]!r}.")
        self.options = {key: option.default for key, option in game.options.items()} | (options or {})
        self.moves: list[str] = []
        self.states = [game.start(self.options)]

    @property
    def state(self) -> State:
        return self.states[-1]

    def play(self, move: str) -> None:
        """Raises IllegalMove, and then changes nothing."""
        self.states.append(self.state.play(move))
        self.moves.append(" ".join(move.split()))

    def undo(self) -> None:
        """Take back one move. Raises InputError if none has been played."""
        if not self.moves:
            raise InputError("There is no move to take back.")
        del self.moves[-1], self.states[-1]

    def computer_move(self, level: str, seed: int = 0) -> str:
        """The move that `level` chooses now, which depends only on the seed and the game so far."""
        if level not in self.state.levels:
            raise InputError(f"The levels of {self.state.title} are {', '.join(self.state.levels)}.")
        self.state.refuse_if_over()
        return self.state.choose(level, Random(f"{seed} {len(self.moves)}"))

    def to_json(self) -> Json:
        return {"game": self.state.name, "options": self.options, "moves": list(self.moves)}

    @classmethod
    def from_json(cls, record: object) -> "Match":
        """Referee a recorded game from its start. Raises InputError, naming the first bad move."""
        try:
            played = Record.model_validate(record)
        except ValidationError as error:
            raise InputError(first_fault(error)) from None
        match = cls(played.game, played.options)
        for number, move in enumerate(played.moves, start=1):
            try:
                match.play(move)
            except IllegalMove as error:
                raise IllegalMove(error.rule, f"Move {number} is not legal. {error}") from None
        return match
