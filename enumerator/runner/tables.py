"""Writes Parquet files, and reads them back only if they are as they were written."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from enumerator.errors import InputError
from enumerator.runner.job import Json
from enumerator.runner.records import Damaged, table_name
from enumerator.runner.store import Result, Store

_CHUNK_BYTES = 8 << 20
_TRAILER_BYTES = 8


class TableWriter:
    """The `Output` of one shard, or of the merge. `written` holds what its record must list."""

    def __init__(self, store: Store, shard: int | None = None, spared: Sequence[str] = ()) -> None:
        self._store = store
        self._shard = shard
        self._spared = spared
        self.written: dict[str, Json] = {}

    def write(self, name: str, rows: pa.Table | Iterable[pa.Table], **parquet_options: Any) -> None:
        file_name = table_name(name, self._shard)
        if file_name in self._spared:
            location = self._store.locate(file_name)
            raise InputError(f"{location} was there before this run, which needs its name. Move it away.")
        tables = iter([rows] if isinstance(rows, pa.Table) else rows)
        group_size = parquet_options.pop("row_group_size", None)
        options = {"compression": "zstd", "write_page_checksum": True, **parquet_options}
        first, count = next(tables), 0
        with self._store.drafting(file_name) as draft, draft.open("w+b") as file:
            with pq.ParquetWriter(file, first.schema, **options) as writer:
                for table in chain([first], tables):
                    writer.write_table(table, row_group_size=group_size)
                    count += table.num_rows
            size = file.tell()
            checksums = {"sha256": _whole_digest(file), "footer_sha256": _footer_digest(file, size)}
        self.written[name] = {"file": file_name, "rows": count, "bytes": size, **checksums}


@dataclass(frozen=True)
class StoredTable:
    """One Parquet file, and its entry in a record. Every method raises Damaged."""

    store: Store
    entry: Json

    @property
    def location(self) -> str:
        return self.store.locate(self.entry["file"])

    def check(self) -> None:
        self._expect("sha256", self._reading(_whole_digest))

    def check_size(self) -> None:
        self._reading(lambda file: None)

    def read(self, columns: Sequence[str] | None = None) -> pa.Table:
        content = self._reading(lambda file: file.read_buffer())
        self._expect("sha256", hashlib.sha256(content).hexdigest())
        return pq.ParquetFile(pa.BufferReader(content)).read(columns)

    def batches(self, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        self.check()
        file = self.parquet()
        for group in range(file.num_row_groups):
            for batch in file.iter_batches(row_groups=[group], columns=columns):
                yield pa.Table.from_batches([batch])

    def parquet(self) -> pq.ParquetFile:
        """For reading a part. The footer is checked now, and each page when it is read."""
        file, footer = self._reading(lambda file: (file, _footer_digest(file, file.size())))
        self._expect("footer_sha256", footer)
        return _CheckedParquet(file, self.location)

    def _reading(self, use: Callable[[pa.NativeFile], Result]) -> Result:
        def measure_and_use(file: pa.NativeFile) -> Result:
            if file.size() != self.entry["bytes"]:
                raise Damaged(self.location, f"has {file.size():,} bytes, not {self.entry['bytes']:,}")
            return use(file)

        try:
            return self.store.reading(self.entry["file"], measure_and_use)
        except FileNotFoundError:
            raise Damaged(self.location, "is missing") from None

    def _expect(self, key: str, found: str) -> None:
        if found != self.entry[key]:
            raise Damaged(self.location, "does not match its checksum")


class _CheckedParquet(pq.ParquetFile):  # type: ignore[misc]
    """Names the file when a page fails its checksum, which Arrow does not."""

    def __init__(self, file: pa.NativeFile, location: str) -> None:
        self._location = location
        with self._naming_damage():
            super().__init__(file, page_checksum_verification=True)

    @contextmanager
    def _naming_damage(self) -> Iterator[None]:
        try:
            yield
        except (OSError, pa.ArrowInvalid) as error:
            if "AWS Error" in str(error):
                raise
            raise Damaged(self._location, f"is damaged ({str(error).strip()})") from None

    def read(self, *arguments: Any, **options: Any) -> pa.Table:
        with self._naming_damage():
            return super().read(*arguments, **options)

    def read_row_group(self, *arguments: Any, **options: Any) -> pa.Table:
        with self._naming_damage():
            return super().read_row_group(*arguments, **options)

    def read_row_groups(self, *arguments: Any, **options: Any) -> pa.Table:
        with self._naming_damage():
            return super().read_row_groups(*arguments, **options)

    def iter_batches(self, *arguments: Any, **options: Any) -> Iterator[pa.RecordBatch]:
        with self._naming_damage():
            yield from super().iter_batches(*arguments, **options)


def _whole_digest(file: pa.NativeFile) -> str:
    file.seek(0)
    total = hashlib.sha256()
    while chunk := file.read(_CHUNK_BYTES):
        total.update(chunk)
    return total.hexdigest()


def _footer_digest(file: pa.NativeFile, size: int) -> str:
    """Parquet's own checksums cover the pages, but not the footer that says where they are."""
    file.seek(size - _TRAILER_BYTES)
    length = min(size, int.from_bytes(file.read(4), "little") + _TRAILER_BYTES)
    file.seek(size - length)
    return hashlib.sha256(file.read(length)).hexdigest()
