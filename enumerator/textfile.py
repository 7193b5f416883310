"""Reads the small text files that people write, however their editor saved them."""

import codecs
import tomllib
from pathlib import Path
from typing import Any

from enumerator.errors import InputError

MAX_BYTES = 1_000_000


def read_text(path: Path) -> str:
    """The file's text, without a BOM and with LF line ends. Raises InputError."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(raw) > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes.")
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = raw.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        # What Windows editors call ANSI.
        text = raw.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_toml(text: str, source: str) -> dict[str, Any]:
    """Raises InputError that names `source`, the line and the cause."""
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{source} is not valid TOML: {error}.") from None
    except (RecursionError, ValueError):
        raise InputError(f"{source} has a list nested too deeply or a number too long to read.") from None
