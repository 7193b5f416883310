"""A store in a folder."""

import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import pyarrow as pa
from pyarrow import fs

from enumerator.errors import InputError
from enumerator.store.store import DRAFT_SUFFIX, Result, Store, write_failure


class Folder(Store):
    def __init__(self, path: Path, address: str) -> None:
        self.path = path
        self._address = address

    @property
    def address(self) -> str:
        return self._address

    @property
    def absolute(self) -> str:
        return str(self.path.resolve())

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

    def prune(self, folder: str) -> None:
        with suppress(OSError):
            (self.path / folder).rmdir()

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
    def locked(self, on_wait: Callable[[], None]) -> Iterator[Callable[[], None]]:
        with ExitStack() as held:
            try:
                self.path.mkdir(parents=True, exist_ok=True)
                lock = held.enter_context(self._lock())
            except OSError as error:
                raise InputError(f"Cannot use the folder {self.address}: {error.strerror}.") from None
            # Some network file systems have no locks. There, twin runs repeat each other's work.
            with suppress(OSError):
                if not lock(blocking=False):
                    on_wait()
                    lock()
            yield lambda: None

    def is_locked(self) -> bool | None:
        with suppress(OSError), self._lock() as lock:
            return not lock(blocking=False)
        return None

    @contextmanager
    def _lock(self) -> Iterator[Callable[..., bool]]:
        """Yields a function that locks the folder itself, until the block ends."""
        from filelock import lock_descriptor  # Slow to import, and a query takes no lock.

        handle = os.open(self.path, os.O_RDONLY)
        try:
            yield partial(lock_descriptor, handle)
        finally:
            os.close(handle)
