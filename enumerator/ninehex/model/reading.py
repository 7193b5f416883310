"""A reading of the lost toy, and the forms in which people type its parts."""

import hashlib
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from enumerator.errors import InputError
from enumerator.grid import Shape, parts, shifted
from enumerator.resources import shipped
from enumerator.textfile import parse_toml, read_text

Arrangement = tuple[int, ...]
Cover = tuple[int, ...]

FACINGS = ("E", "NE", "NW", "W", "SW", "SE")
HEXAGONS = range(1, 10)
GOAL: Arrangement = tuple(HEXAGONS)
REST_RULES = ("spaces", "free")
DEFAULT_BOX = "diamond"
DEFAULT_COVER = "E,W,NE,W,SW,SE,NE,SE,NW"
DEFAULT_REST = "spaces"
CAVEAT = "The geometry is a reconstruction: no picture of the toy is known."


@dataclass(frozen=True)
class Box:
    """The cells of spaces 1 to 9, shifted so that space 5 is (0, 0)."""

    spaces: Shape

    @property
    def name(self) -> str:
        for name, path in _named_boxes().items():
            if _read_box(path) == self:
                return name
        return "box-" + hashlib.sha256(repr(self.spaces).encode()).hexdigest()[:8]

    def to_json(self) -> dict[str, Any]:
        return {"box": self.name, "spaces": [list(cell) for cell in self.spaces]}

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "Box":
        return cls(tuple((q, r) for q, r in value["spaces"]))


@dataclass(frozen=True)
class Reading:
    box: Box
    cover: Cover
    rest: str

    def facing(self, hexagon: int) -> int:
        return self.cover[hexagon - 1]

    def to_json(self) -> dict[str, Any]:
        return {**self.box.to_json(), "cover": cover_text(self.cover), "rest": self.rest}

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "Reading":
        return cls(Box.from_json(value), parse_cover(value["cover"]), value["rest"])

    def __str__(self) -> str:
        return f"box {self.box.name}, cover {cover_text(self.cover)}, rest {self.rest}"


def opposite(facing: int) -> int:
    return (facing + 3) % 6


def cover_text(cover: Cover) -> str:
    return ",".join(FACINGS[facing] for facing in cover)


def arrangement_number(arrangement: Arrangement) -> int:
    return int("".join(map(str, arrangement)))


def parse_reading(box: str = DEFAULT_BOX, cover: str = DEFAULT_COVER, rest: str = DEFAULT_REST) -> Reading:
    return Reading(load_box(box), parse_cover(cover), parse_rest(rest))


def parse_rest(text: str) -> str:
    if text.strip().lower() not in REST_RULES:
        raise InputError(f"The rest rule is 'spaces' or 'free', not {text!r}.")
    return text.strip().lower()


def parse_cover(text: str) -> Cover:
    words = re.findall(r"[^\s,;/]+", text.upper())
    for word in words:
        if word not in FACINGS:
            raise InputError(f"{word[:20]!r} is not a facing. Use {', '.join(FACINGS)}.")
    if len(words) != 9:
        raise InputError(f"A cover has nine facings, such as {DEFAULT_COVER}; this one has {len(words)}.")
    return tuple(map(FACINGS.index, words))


def parse_arrangement(text: str | int) -> Arrangement:
    """Nine digits, with any spaces, commas, slashes or brackets between them."""
    digits = re.sub(r"[\s,;/|.\-_()\[\]]", "", unicodedata.normalize("NFKC", str(text)))
    if stray := re.search(r"[^1-9]", digits):
        raise InputError(f"An arrangement has only the digits 1 to 9, not {stray.group()!r}.")
    times = Counter(map(int, digits))
    faults = [f"{digit} is repeated" for digit in HEXAGONS if times[digit] > 1]
    faults += [f"{digit} is missing" for digit in HEXAGONS if not times[digit]]
    if faults:
        raise InputError(f"An arrangement has each digit from 1 to 9 once: {', '.join(faults)}.")
    return tuple(map(int, digits))


def check_hexagon(number: int) -> int:
    if number not in HEXAGONS:
        raise InputError(f"The hexagon to remove is a number from 1 to 9, not {number!r}.")
    return int(number)


def load_box(name_or_file: str) -> Box:
    named = _named_boxes()
    path = named.get(name_or_file.strip().lower(), Path(name_or_file))
    if not path.exists():
        raise InputError(f"{name_or_file!r} is neither a file nor a named box ({', '.join(named)}).")
    return _read_box(path)


def _named_boxes() -> dict[str, Path]:
    return {path.stem: path for path in sorted((shipped("data") / "boxes").glob("*.toml"))}


def _read_box(path: Path) -> Box:
    entries = {key.lower(): value for key, value in parse_toml(read_text(path), str(path)).items()}
    if list(entries) == ["spaces"]:
        cells = _listed_spaces(entries["spaces"], path)
    elif list(entries) == ["picture"] and isinstance(entries["picture"], str):
        cells = _pictured_spaces(entries["picture"], path)
    else:
        raise InputError(
            f'{path} needs one key, spaces = [[q, r], ...] or picture = """...""". '
            f"It has: {', '.join(entries) or 'none'}."
        )
    for number, cell in enumerate(cells, 1):
        if (first := cells.index(cell) + 1) != number:
            raise InputError(f"{path}: spaces {first} and {number} are both at {list(cell)}.")
    if len(parts(cells)) > 1:
        raise InputError(f"{path}: the nine spaces must join edge to edge, but lie in separate parts.")
    return Box(shifted(cells, (-cells[4][0], -cells[4][1])))


def _listed_spaces(value: object, path: Path) -> Shape:
    if not isinstance(value, list):
        raise InputError(f"{path}: spaces must be a list of nine [q, r] pairs.")
    if len(value) != 9:
        raise InputError(f"{path}: a box has nine spaces, not {len(value)}.")
    for number, cell in enumerate(value, 1):
        if not isinstance(cell, list) or list(map(type, cell)) != [int, int]:
            raise InputError(f"{path}: space {number} must be two whole numbers [q, r], not {cell!r:.40}.")
    return tuple((q, r) for q, r in value)


def _pictured_spaces(picture: str, path: Path) -> Shape:
    rows = picture.expandtabs().strip("\n").split("\n")
    marks = sorted((mark, x, r) for r, row in enumerate(rows) for x, mark in enumerate(row) if mark.strip())
    if "".join(mark for mark, _, _ in marks) != "123456789":
        raise InputError(f"{path}: the picture must hold each digit from 1 to 9 once, and nothing else.")
    _, first_x, first_r = marks[0]
    for mark, x, r in marks:
        if (x - r - first_x + first_r) % 2:
            raise InputError(
                f"{path}: {mark}, in row {r + 1} of the picture, is out of line with 1. "
                "Put one blank between neighbours, and shift each row by one column."
            )
    return tuple(((x - r) // 2, r) for _, x, r in marks)
