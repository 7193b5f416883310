"""The options and the output that commands share."""

import errno
import json
from collections.abc import Callable
from mimetypes import MimeTypes
from pathlib import Path
from typing import Annotated, Any

import typer

from enumerator.errors import HexhaustError, InputError

DEFAULT_DATABASE = "hexhaust-db"

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
Db = Annotated[str, typer.Option("--db", envvar="HEXHAUST_DB", help="A folder or an s3:// address.")]
Out = Annotated[str, typer.Option("--out", envvar="HEXHAUST_DB", help="A folder or an s3:// address.")]
Address = Annotated[str | None, typer.Option(help="A Ray cluster's address. Default: this machine.")]
Workers = Annotated[int | None, typer.Option(min=1, help="Shards at a time. Default: one a core.")]


def show(as_json: bool, value: Any, text: Callable[[], str]) -> None:
    """Print the answer for a script or for a person."""
    print(json.dumps(value) if as_json else text())


def text_file(path: Path | None) -> Path | None:
    """The callback of an option that names a file for SVG or HTML: it refuses a name such as chart.png."""
    kind, compression = MimeTypes().guess_type(path.name, strict=False) if path else (None, None)
    if path and (compression or (kind and not kind.startswith("text/") and not kind.endswith("xml"))):
        raise InputError(
            f"Cannot write {path} as {path.suffix}: pictures are saved as .svg and sheets as .html. "
            "A browser opens both, and prints them as PDF."
        )
    return path


def save(path: Path, text: str) -> None:
    text_file(path)
    try:
        path.write_text(text, encoding="utf-8", errors="replace")
    except OSError as error:
        raise cannot_write(path, error) from None


def cannot_write(path: Path, error: OSError) -> HexhaustError:
    """A wrong name is bad input. A full disk is not."""
    kind = HexhaustError if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EIO) else InputError
    return kind(f"Cannot write {path}: {error.strerror}.")
