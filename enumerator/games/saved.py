"""A game in a file: the moves, who plays each side, and the computer's seed."""

import errno
import json
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from uuid import uuid4

from pydantic import BaseModel, ValidationError

from enumerator.errors import HexhaustError, InputError
from enumerator.games.game import State
from enumerator.games.match import Match, first_fault
from enumerator.textfile import read_text

FORMAT = 1
HUMAN = "human"
STRONGEST = "computer"


class Format(BaseModel, strict=True):
    format: int


class Header(Format, extra="allow"):
    """The file's other keys are those of a `Record`."""

    players: list[str]
    seed: int


def seat_players(state: State, words: list[str]) -> list[str]:
    """A level or HUMAN for each player. Raises InputError."""
    players = [word.lower().replace(STRONGEST, state.levels[-1]) for word in words]
    for word, player in zip(words, players, strict=True):
        if player not in (HUMAN, *state.levels):
            known = ", ".join((HUMAN, STRONGEST, *state.levels))
            raise InputError(f"{word[:20]!r} is not a player of {state.title}. Choose from {known}.")
    if len(players) != (seats := len(state.scores())):
        raise InputError(f"This game of {state.title} is for {seats} players, not {len(players)}.")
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
        """Raises InputError if the file exists or cannot be made, and HexhaustError if the disk is full."""
        game = cls(match, players, seed, path or Path(f"{match.state.name}.json"))
        try:
            game.path = _claim(path) if path else _claim_beside(game.path)
            try:
                game.save()
            except OSError:
                game.path.unlink()
                raise
        except FileExistsError:
            raise InputError(f"{path} exists already. Resume it, or save under another name.") from None
        except OSError as error:
            failure = HexhaustError if error.errno in (errno.ENOSPC, errno.EDQUOT) else InputError
            raise failure(f"Cannot save to {game.path}: {error.strerror}.") from None
        return game

    @classmethod
    def load(cls, path: Path) -> "SavedGame":
        """Raises InputError unless the file holds a legal game."""
        text = read_text(path)
        try:
            if (number := Format.model_validate_json(text).format) != FORMAT:
                raise InputError(f"It has format {number}; this hexhaust reads format {FORMAT}.")
            header = Header.model_validate_json(text)
            match = Match.from_json(header.model_extra)
            return cls(match, seat_players(match.state, header.players), header.seed, path, text)
        except ValidationError as error:
            raise InputError(f"{path} is not a saved game: {first_fault(error)}") from None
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


def _claim(path: Path) -> Path:
    path.touch(exist_ok=False)
    return path


def _claim_beside(path: Path) -> Path:
    """Make the first of NAME-1, NAME-2, ... that does not exist."""
    numbers = count(1)
    while True:
        with suppress(FileExistsError):
            return _claim(path.with_stem(f"{path.stem}-{next(numbers)}"))
