"""A game in progress: its options and its moves, from which every state can be rebuilt."""

from random import Random

from enumerator.errors import InputError
from enumerator.games.double_bubble import DoubleBubble
from enumerator.games.game import IllegalMove, State
from enumerator.games.hex_nut import HexNut
from enumerator.games.hexagons import Hexagons
from enumerator.games.penta_play import PentaPlay
from enumerator.jsontype import Json

GAMES: dict[str, type[State]] = {game.name: game for game in (Hexagons, HexNut, DoubleBubble, PentaPlay)}


def game_named(name: str) -> type[State]:
    """Letter case, spaces and dashes do not matter. Raises InputError."""
    for game in GAMES.values():
        if _letters(game.name) == _letters(name):
            return game
    raise InputError(f"There is no game called {name[:40]!r}. The games are {', '.join(GAMES)}.")


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


class Match:
    def __init__(self, name: str, options: Json | None = None) -> None:
        """Raises InputError for an unknown game or a bad option."""
        game = game_named(name)
        if unknown := sorted(set(options or {}) - set(game.options)):
            raise InputError(f"{game.title} has no option {unknown[0][:40]!r}.")
        self.options = game.options | (options or {})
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
        if not isinstance(record, dict):
            record = {}
        name, options, moves = record.get("game"), record.get("options", {}), record.get("moves", [])
        well_formed = isinstance(name, str) and isinstance(options, dict) and isinstance(moves, list)
        if not well_formed or not all(isinstance(move, str) for move in moves):
            raise InputError("A recorded game has a name in 'game', its 'options' and a list of 'moves'.")
        match = cls(str(name), options)
        for number, move in enumerate(moves, start=1):
            try:
                match.play(move)
            except IllegalMove as error:
                raise IllegalMove(error.rule, f"Move {number} is not legal. {error}") from None
        return match
