"""Where files live: a folder, or an S3 prefix. A file appears whole or not at all."""

import fcntl
import os
import re
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import pyarrow as pa
from pyarrow import fs

from enumerator.errors import HexhaustError, InputError

Database = str | os.PathLike[str]
Result = TypeVar("Result")

DRAFT_SUFFIX = ".hexhaust-draft"


class Store(ABC):
    """Names are relative to the store, with forward slashes. A store can be pickled."""

    address: str
    # How many small reads are worth having under way at once.
    readers = 1

    def locate(self, name: str) -> str:
        """The file as a user would name it."""
        return f"{self.address.rstrip('/')}/{name}" if name else self.address

    def get(self, name: str) -> bytes | None:
        """A small file's bytes, or None if there is no such file."""
        try:
            return self.reading(name, lambda file: bytes(file.read()))
        except FileNotFoundError:
            return None

    def put(self, name: str, content: bytes) -> None:
        with self.drafting(name) as draft:
            draft.write_bytes(content)

    @abstractmethod
    def inside(self, folder: str) -> "Store": ...

    @abstractmethod
    def arrow_root(self) -> tuple[fs.FileSystem, str]:
        """Arrow's name for this place."""

    @abstractmethod
    def reading(self, name: str, use: Callable[[pa.NativeFile], Result]) -> Result:
        """Call `use` on the open file, and again if the store falters. Raises FileNotFoundError."""

    @abstractmethod
    def drafting(self, name: str) -> AbstractContextManager[Path]:
        """A local file to fill, which becomes `name` if the block ends without an exception."""

    @abstractmethod
    def delete(self, name: str) -> None:
        """Remove the file, if it is there."""

    @abstractmethod
    def files(self, folder: str = "") -> dict[str, int]:
        """The size of each file directly in `folder`."""

    @abstractmethod
    def folders(self, folder: str = "") -> list[str]: ...

    @abstractmethod
    def locked(self, on_wait: Callable[[], None]) -> AbstractContextManager[None]:
        """Keep other drivers out, after waiting for any that is in. A dead driver holds no lock."""


def open_store(database: Database) -> Store:
    """Raises InputError if `database` is neither a folder's name nor an s3:// address."""
    address = os.fspath(database)
    if address.lower().startswith("s3://"):
        from enumerator.store.s3 import S3Store

        return S3Store.at(address)
    if not address or re.match(r"(?i)[a-z][a-z0-9+]*://|s3:", address):
        raise InputError(f"A database is a folder or s3://BUCKET/PREFIX, not {address!r}.")
    path = Path(os.path.expanduser(address))  # noqa: PTH111 (Path's raises on an unknown user)
    if path.exists() and not path.is_dir():
        raise InputError(f"{address} is a file, but a database is a folder.")
    return Folder(path.absolute(), str(path))


class Folder(Store):
    def __init__(self, path: Path, address: str) -> None:
        self.path = path
        self.address = address

    def inside(self, folder: str) -> "Folder":
        return Folder(self.path / folder, self.locate(folder))

    def arrow_root(self) -> tuple[fs.FileSystem, str]:
        return fs.LocalFileSystem(), str(self.path)

    def reading(self, name: str, use: Callable[[pa.NativeFile], Result]) -> Result:
        path = self.path / name
        if not path.is_file():
            raise FileNotFoundError(self.locate(name))
        return use(pa.OSFile(os.fsencode(path)))

    @contextmanager
    def drafting(self, name: str) -> Iterator[Path]:
        path = self.path / name
        # The dot hides a draft from programs that read a whole folder of Parquet files.
        draft = path.with_name(f".{uuid.uuid4().hex}{DRAFT_SUFFIX}")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            yield draft
            # No fsync: what a power cut spoils fails its checksum, and is made again.
            draft.replace(path)
        except OSError as error:
            raise write_failure(self.locate(name), error) from error
        finally:
            with suppress(OSError):
                draft.unlink()

    def delete(self, name: str) -> None:
        (self.path / name).unlink(missing_ok=True)

    def files(self, folder: str = "") -> dict[str, int]:
        sizes = {}
        for entry in self._entries(folder):
            # A run under way renames its drafts.
            with suppress(FileNotFoundError):
                if entry.is_file():
                    sizes[entry.name] = entry.stat().st_size
        return sizes

    def folders(self, folder: str = "") -> list[str]:
        return sorted(
            entry.name for entry in self._entries(folder) if entry.is_dir() and os.access(entry, os.R_OK)
        )

    def _entries(self, folder: str) -> Iterator[os.DirEntry[str]]:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(self.path / folder) as entries:
            yield from entries

    @contextmanager
    def locked(self, on_wait: Callable[[], None]) -> Iterator[None]:
        with ExitStack() as held:
            try:
                self.path.mkdir(parents=True, exist_ok=True)
                handle = os.open(self.path, os.O_RDONLY)
            except OSError as error:
                raise InputError(f"Cannot use the folder {self.address}: {error.strerror}.") from None
            held.callback(os.close, handle)
            # Some network file systems have no locks. There, twin runs repeat each other's work.
            with suppress(OSError):
                try:
                    fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    on_wait()
                    fcntl.flock(handle, fcntl.LOCK_EX)
            yield


def write_failure(location: str, error: OSError) -> HexhaustError:
    cause = os.strerror(error.errno) if error.errno else str(error)
    return HexhaustError(f"Cannot write {location}: {cause}.")
