"""A game in a file: the moves, who plays each side, and the computer's seed."""

import json
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from uuid import uuid4

from enumerator.errors import InputError
from enumerator.games.game import State
from enumerator.games.match import Match
from enumerator.textfile import read_text

FORMAT = 1
HUMAN = "human"
STRONGEST = "computer"


def seat_players(state: State, words: list[str]) -> list[str]:
    """A level or HUMAN for each player. Raises InputError."""
    players = [word.lower().replace(STRONGEST, state.levels[-1]) for word in words]
    for word, player in zip(words, players, strict=True):
        if player not in (HUMAN, *state.levels):
            known = ", ".join((HUMAN, STRONGEST, *state.levels))
            raise InputError(f"{word[:20]!r} is not a player of {state.title}. Choose from {known}.")
    if len(players) != len(state.scores()):
        raise InputError(
            f"This game of {state.title} is for {len(state.scores())} players, not {len(players)}."
        )
    return players


@dataclass
class SavedGame:
    match: Match
    players: list[str]
    seed: int
    path: Path
    # What we last saw in the file. Anything else there is another game's, and is left alone.
    stored: str = ""

    @classmethod
    def create(cls, match: Match, players: list[str], seed: int, path: Path | None) -> "SavedGame":
        """Raises InputError if the file exists or cannot be made."""
        wanted = path or Path(f"{match.state.name}.json")
        try:
            if path:
                path.touch(exist_ok=False)
            game = cls(match, players, seed, path or _claim_beside(wanted))
        except FileExistsError:
            raise InputError(f"{path} exists already. Resume it, or give --save another name.") from None
        except OSError as error:
            raise InputError(
                f"Cannot save to {wanted}: {error.strerror}. Give --save another place."
            ) from None
        game.save()
        return game

    @classmethod
    def load(cls, path: Path) -> "SavedGame":
        """Raises InputError unless the file holds a legal game."""
        text = read_text(path)
        try:
            record = json.loads(text)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict) or type(record.get("format")) is not int:
            raise InputError(f"{path} is not a saved game.")
        if record["format"] != FORMAT:
            raise InputError(f"{path} has format {record['format']}; this hexhaust reads format {FORMAT}.")
        players, seed = record.get("players"), record.get("seed")
        if not isinstance(players, list) or not isinstance(seed, int):
            raise InputError(f"{path} needs a list of 'players' and a whole number as 'seed'.")
        try:
            match = Match.from_json(record)
            return cls(match, seat_players(match.state, list(map(str, players))), seed, path, text)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    def text(self) -> str:
        record = {"format": FORMAT, "players": self.players, "seed": self.seed, **self.match.to_json()}
        return json.dumps(record, indent=1) + "\n"

    def save(self) -> None:
        """Replace the file in one step, or move to a new name if someone else has changed it."""
        text = self.text()
        if self.path.exists() and not self._holds(self.stored, text):
            self.path = _claim_beside(self.path)
        elif self.path.exists() and text == self.stored:
            return
        target = self.path.resolve()
        draft = target.with_name(f".{uuid4().hex}.tmp")
        try:
            draft.write_text(text)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
        self.stored = text

    def _holds(self, *texts: str) -> bool:
        try:
            return read_text(self.path) in texts
        except InputError:
            return False


def _claim_beside(path: Path) -> Path:
    """Make the first of NAME-1, NAME-2, ... that does not exist."""
    numbers = count(1)
    while True:
        free = path.with_stem(f"{path.stem}-{next(numbers)}")
        try:
            free.touch(exist_ok=False)
        except FileExistsError:
            continue
        return free
