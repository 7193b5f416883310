"""A whole game in one file, as the developers' guide describes: the tests drop it among the rules."""

from dataclasses import dataclass
from typing import ClassVar

from enumerator.games.game import Hint, IllegalMove, Option, Result, Scene, State


@dataclass(frozen=True)
class Nim(State):
    name, title = "nim", "Nim"
    rules = "Take one match or two. Whoever takes the last wins."
    levels, keeps_score = ("random",), False
    options: ClassVar = {"matches": Option("Matches", 4)}

    matches: int
    mover: int = 0

    @classmethod
    def start(cls, options):
        return cls(options["matches"])

    def to_move(self):
        return self.mover if self.matches else None

    def legal_moves(self):
        return ["Take one", "Take two"][: self.matches]

    def play(self, move):
        if move not in self.legal_moves():
            raise IllegalMove("one or two", "Take one match or two.")
        return Nim(self.matches - 1 - self.legal_moves().index(move), 1 - self.mover)

    def scores(self):
        return (0, 0) if self.matches else (self.mover, 1 - self.mover)

    def result(self):
        return None if self.matches else Result((1 - self.mover,), "no match is left")

    def phase(self):
        return "take matches"

    def scene(self):
        return Scene("|" * self.matches)

    def choose(self, level, random):
        return random.choice(self.legal_moves())

    def hints(self):
        return [Hint(move, "wins") for move in self.legal_moves() if self.play(move).matches % 3 == 0]
