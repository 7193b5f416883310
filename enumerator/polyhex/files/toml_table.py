"""One table of a puzzle file: its values checked for type, and its faults traced to their lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from itertools import islice
from typing import Any, NoReturn, TypeVar

from enumerator.errors import InputError
from enumerator.grid import Cell
from enumerator.polyhex.model.regions import MAX_COORDINATE, check_size

Value = TypeVar("Value", int, str, bool)

KINDS = {int: "a whole number", str: "text in quotes", bool: "true or false"}


class TomlTable:
    """Keys are read in any letter case. `text` is the file, if any, and the table begins at `start`."""

    def __init__(
        self, table: Mapping[str, Any], known: Sequence[str], source: str, text: str = "", start: int = 0
    ) -> None:
        self.source, self.start = source, start
        # Only ever searched for a line number, which a comment would mislead.
        self.text = re.sub("#.*", "", text).replace("\N{NO-BREAK SPACE}", " ")
        self.values: dict[str, Any] = {}
        for spelling, value in table.items():
            key = str(spelling).strip().lower()
            if key not in known:
                close = get_close_matches(key[:40], known, n=1, cutoff=0.7)
                hint = f"Did you mean {close[0]}?" if close else f"The keys here are: {', '.join(known)}."
                self.refuse(key, f"There is no key called {key[:40]!r}. {hint}")
            if key in self.values:
                self.refuse(key, f"The key {key} is given twice.")
            self.values[key] = value

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def refuse(self, key: str, cause: str, near: str = "", nth: int = 0, below: int = 0) -> NoReturn:
        """Name the line of the key, or of the `nth` match of `near` after it, or one `below` that."""
        at = self.find(rf"""^[ \t\[]*["']?{re.escape(key[:100])}\b""", self.start) if key else None
        if at is None:
            at = self.start or None
        elif near:
            at = self.find(near, at, nth) or at
        line = "" if at is None else f", line {self.text.count(chr(10), 0, at) + 1 + below}"
        raise InputError(f"{self.source}{line}: {cause}") from None

    def find(self, pattern: str, start: int, nth: int = 0) -> int | None:
        """Where in the file a match of the pattern ends."""
        matches = re.compile(pattern, re.IGNORECASE | re.MULTILINE).finditer(self.text, start)
        return next((match.end() for match in islice(matches, nth, None)), None)

    @contextmanager
    def blaming(self, key: str, word: object = "") -> Iterator[None]:
        """Trace any InputError to the key, or to a word in its value."""
        try:
            yield
        except InputError as error:
            self.refuse(key, str(error), rf"(?<!\w){re.escape(str(word)[:100])}(?!\w)" if word else "")

    def one_of(self, *keys: str) -> str:
        given = [key for key in keys if key in self]
        if not given:
            self.refuse("", f"Give the cells to cover with one of these keys: {', '.join(keys)}.")
        if len(given) > 1:
            self.refuse(given[1], f"Give {given[0]} or {given[1]}, not both.")
        return given[0]

    def single(self, key: str, default: Value) -> Value:
        value: Value = self.values.get(key, default)
        if type(value) is not type(default):
            self.refuse(key, f"{key} must be {KINDS[type(default)]}, not {value!r:.40}.")
        return value

    def several(self, key: str, kind: type[Value]) -> list[Value]:
        """A list, for which one bare value may stand."""
        given = self.values.get(key, [])
        values: list[Any] = (
            list(given) if isinstance(given, list | tuple | set | frozenset | range) else [given]
        )
        for value in values:
            if type(value) is not kind:
                self.refuse(key, f"Each entry of {key} must be {KINDS[kind]}, not {value!r:.40}.")
        return values

    def cells(self, key: str) -> frozenset[Cell]:
        given = self.values.get(key, [])
        if not isinstance(given, list | tuple | set | frozenset):
            self.refuse(key, f"{key} must be a list of cells, such as [[0, 0], [1, 0]].")
        with self.blaming(key):
            check_size(len(given))
        cells = set()
        for index, pair in enumerate(given):
            if not (isinstance(pair, list | tuple) and [type(number) for number in pair] == [int, int]):
                cause = f"A cell is two whole numbers, [q, r], not {pair!r:.40}."
            elif max(map(abs, pair)) > MAX_COORDINATE:
                cause = f"A cell lies beyond the limit of {MAX_COORDINATE:,} from the origin."
            elif (cell := (pair[0], pair[1])) in cells:
                cause = f"The cell {list(cell)} is given twice."
            else:
                cells.add(cell)
                continue
            self.refuse(key, cause, near=r"\[", nth=index + 1)
        return frozenset(cells)
