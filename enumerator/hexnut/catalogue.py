"""The Hexnut booklet's challenges by name, with their stored answers.

data/booklet holds puzzles.toml (one table a challenge, in the keys of a puzzle file), answers.jsonl, and
symmetric.parquet (the family too large to list). tools/booklet/publish.py writes all three.

Polyform Puzzler's pentahex figures have names here too, though they are no part of the booklet.
"""

import csv
import json
import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path

from enumerator.errors import HexhaustError, InputError
from enumerator.grids.grid import Shape
from enumerator.grids.honeycomb import picture_of
from enumerator.hexnut.answers import Answer, answer_from_json
from enumerator.hexnut.readings import FOLDER, READINGS, SECTIONS, Reading
from enumerator.hexnut.tetrahexes import tetrahex_tilings
from enumerator.jsontype import Json
from enumerator.polyform.files.puzzle_file import puzzle_from_keys
from enumerator.polyform.model.pieces import piece_named, pieces_of_order
from enumerator.polyform.model.puzzle import Piece, Puzzle

PUZZLES, ANSWERS, SYMMETRIC = "puzzles.toml", "answers.jsonl", "symmetric.parquet"
FIGURES = "pentahexes"
FIGURES_FOLDER, FIGURES_COUNTS = FOLDER.parent / FIGURES, FOLDER.parent / "results" / f"{FIGURES}.csv"
TITLES = SECTIONS | {FIGURES: "Polyform Puzzler's pentahex figures"}
_FIGURES_NOTE = (
    "Not in the booklet. One of the 22 figures for the full set of pentahexes in David Goodger's "
    "Polyform Puzzler."
)
_READINGS = READINGS | {FIGURES: Reading(FIGURES, "given", _FIGURES_NOTE)}
ORDER_NAMES = ("monohex", "dihex", "trihexes", "tetrahexes", "pentahexes", "hexahexes")


@dataclass(frozen=True)
class Entry:
    name: str
    reading: str
    keys: Json  # of a puzzle file

    @property
    def section(self) -> str:
        return _READINGS[self.reading].section

    @property
    def basis(self) -> str:
        """Whether the challenge is "given" by the text, or "reconstructed"."""
        return _READINGS[self.reading].basis

    @property
    def note(self) -> str:
        return _READINGS[self.reading].note

    @property
    def in_family(self) -> bool:
        return _READINGS[self.reading].family

    @property
    def task(self) -> str:
        """The challenge in words."""
        puzzle = self.puzzle
        amount = "the fewest of" if puzzle.fewest else {"all": "all of", "some": "any of"}[puzzle.use]
        words = [f"Cover {len(puzzle.region)} cells with {amount}: {_piece_words(puzzle.pieces)}."]
        for zone in puzzle.zones:
            own = _piece_words([piece for piece in puzzle.pieces if piece.name in zone.pieces])
            words.append(f"A zone of {len(zone.cells)} cells is for {own}.")
        if shy := [piece for piece in puzzle.pieces if piece.order in puzzle.apart]:
            words.append(f"Kept from the edges and from one another: {_piece_words(shy)}.")
        return " ".join(words)

    @cached_property
    def puzzle(self) -> Puzzle:
        return puzzle_from_keys({"name": self.name, **self.keys}, self.name)

    @cached_property
    def answer(self) -> Answer | None:
        """None for a choice of Hexnut Jr.'s pentahexes that is not the listed one."""
        if fields := _answers().get(self.name):
            return answer_from_json(fields, self.puzzle.region)
        if self.reading == "symmetric":
            tilings = list(tetrahex_tilings(self.puzzle.region))
            return Answer("solvable", tilings[0], tilings=len(tilings))
        return None


def entries(section: str | None = None) -> list[Entry]:
    """The listed challenges in the booklet's order, or those of one section. Raises InputError."""
    if section == FIGURES:
        raise InputError("The pentahex figures are not in the booklet. `polyhex count` takes their names.")
    return [entry for entry in all_entries(section) if entry.section != FIGURES]


def all_entries(section: str | None = None) -> list[Entry]:
    """The same, and then the pentahex figures."""
    if section is not None and section not in TITLES:
        raise InputError(f"There is no section called {section[:40]!r}. They are: {', '.join(TITLES)}.")
    return [entry for entry in _listed().values() if section in (None, entry.section)]


def lookup(name: str) -> Entry:
    """The challenge of this name, in any letter case. Raises InputError."""
    spelling = name.strip().lower().replace("_", "-")
    if spelling in _listed():
        return _listed()[spelling]
    if number := re.fullmatch("symmetric-([0-9]{1,12})", spelling):
        return _nth_symmetric(int(number[1]))
    if spelling.split("-")[0] == "junior":
        return junior_entry(spelling.split("-")[1:])
    close = [known for known in _listed() if spelling in known] or get_close_matches(spelling[:60], _listed())
    hint = f" Did you mean {' or '.join(_listed()[known].name for known in close[:3])}?"
    raise InputError(
        f"There is no file or challenge called {name[:60]!r}.{hint if close and spelling else ''} "
        "`hexhaust polyhex list` gives the names."
    )


def symmetric_entry(number: int, shape: Shape) -> Entry:
    return Entry(
        f"symmetric-{number}", "symmetric", {"orders": [4], "use": "some", "picture": picture_of(shape)}
    )


def junior_entry(pentahexes: Iterable[str]) -> Entry:
    pieces = sorted(map(piece_named, pentahexes))
    if len(set(pieces)) != len(pieces) or [piece.order for piece in pieces] != [5] * 5:
        raise InputError("Name five different pentahexes for Hexnut Jr., as in junior-A5-B5-C5-D5-E5.")
    names = [piece.name for piece in pieces]
    keys = {"set": "Hexnut Jr", "pieces": names, "shape": "parallelogram 5 13"}
    return Entry("-".join(["junior", *names]), "junior", keys)


def _piece_words(pieces: Sequence[Piece]) -> str:
    words = []
    for order in sorted({piece.order for piece in pieces}):
        names = [piece.name for piece in pieces if piece.order == order]
        words += [f"the {ORDER_NAMES[order - 1]}"] if len(names) == len(pieces_of_order(order)) else names
    return ", ".join(words)


@cache
def _listed() -> dict[str, Entry]:
    """By name in lower case."""
    tables = tomllib.loads((FOLDER / PUZZLES).read_text(encoding="utf-8"))
    for keys in tables.values():
        del keys["basis"]
    figures = tomllib.loads((FIGURES_FOLDER / PUZZLES).read_text(encoding="utf-8"))
    tables |= {name: {"reading": FIGURES, **keys} for name, keys in figures.items()}
    return {name.lower(): Entry(name, keys.pop("reading"), keys) for name, keys in tables.items()}


@cache
def _answers() -> dict[str, Json]:
    answers = _answers_in(FOLDER) | _answers_in(FIGURES_FOLDER)
    numbers = {"tilings": int, "distinct": int, "estimate": float, "error": float}
    for row in csv.DictReader(FIGURES_COUNTS.read_text(encoding="utf-8").splitlines()):
        wanted = ("tilings", "distinct") if row["tilings"] else ("estimate", "error")
        answers[row["name"]] |= {key: numbers[key](row[key]) for key in wanted if row[key]}
        if row["check_tilings"] not in ("", row["tilings"]):
            raise HexhaustError(
                f"The count of {row['name']} in {FIGURES_COUNTS.name} differs from its check."
            )
        if row["tilings"] and not row["check_tilings"]:
            answers[row["name"]]["counted_once"] = True
    return answers


def _answers_in(folder: Path) -> dict[str, Json]:
    lines = (folder / ANSWERS).read_text(encoding="utf-8").splitlines()
    return {fields["name"]: fields for fields in map(json.loads, lines)}


def _nth_symmetric(number: int) -> Entry:
    import pyarrow.parquet as pq

    from enumerator.hexnut.rows import shape_of

    signatures = pq.ParquetFile(FOLDER / SYMMETRIC).read(["shape"])["shape"]
    if not 1 <= number <= len(signatures):
        raise InputError(f"The symmetric shapes are symmetric-1 to symmetric-{len(signatures)}.")
    return symmetric_entry(number, shape_of(signatures[number - 1].as_py()))
