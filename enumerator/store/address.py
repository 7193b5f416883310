"""Opens the store that a user names."""

import os
import re
from pathlib import Path

from enumerator.errors import InputError
from enumerator.store.folder import Folder
from enumerator.store.store import Database, Store


def open_store(database: Database) -> Store:
    """Raises InputError if `database` is neither a folder's name nor an s3:// address."""
    address = os.fspath(database)
    if address.lower().startswith("s3://"):
        from enumerator.store.s3 import S3Store  # Slow to import.

        return S3Store.at(address)
    if not address or re.match(r"(?i)[a-z][a-z0-9+]*://|s3:", address):
        raise InputError(f"A database is a folder or s3://BUCKET/PREFIX, not {address!r}.")
    path = Path(os.path.expanduser(address))  # noqa: PTH111 (Path's raises on an unknown user)
    if path.exists() and not path.is_dir():
        raise InputError(f"{address} is a file, but a database is a folder.")
    return Folder(path.absolute(), str(path))
