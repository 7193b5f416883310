"""Writes a query's rows as a table, CSV, JSON or Parquet. Stored text is never more than text."""

import csv
import json
import math
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, islice
from typing import Any, BinaryIO, TextIO

import pyarrow as pa
import pyarrow.parquet as pq

from enumerator.cli.tables import printable, table_text

Rows = Iterator[tuple[Any, ...]]

TABLE_ROWS = 1000
# A spreadsheet runs a cell that starts with one of these as a formula.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_json(columns: list[str], rows: Rows, file: TextIO) -> None:
    keys = _distinct(columns)
    separator = "["
    for row in rows:
        file.write(separator + json.dumps(dict(zip(keys, map(_plain, row), strict=True))))
        separator = ",\n "
    file.write("[]\n" if separator == "[" else "]\n")


def write_csv(columns: list[str], rows: Rows, file: TextIO) -> None:
    def cell(value: Any) -> str:
        if isinstance(value, str):
            text = printable(value) if file.isatty() else value
            return f"'{text}" if value.startswith(_FORMULA_STARTS) else text
        return "" if value is None else _text(value)

    writer = csv.writer(file)
    writer.writerow(map(cell, columns))
    writer.writerows(map(cell, row) for row in rows)


def write_table(columns: list[str], rows: Rows, file: TextIO) -> None:
    shown = list(islice(rows, TABLE_ROWS))
    numeric = {
        at for row in shown for at, value in enumerate(row) if isinstance(value, int | float | Decimal)
    }
    print(table_text(columns, ([_text(value) for value in row] for row in shown), numeric), file=file)
    if next(rows, None) is not None:
        print(f"(the first {TABLE_ROWS:,} rows; --csv or --json gives them all)", file=file)
    else:
        print(f"({len(shown):,} {'row' if len(shown) == 1 else 'rows'})", file=file)


def write_parquet(columns: list[str], batches: Iterator[pa.RecordBatch], file: BinaryIO) -> int:
    """Returns the number of rows."""
    names, rows = _distinct(columns), 0
    first = next(batches)
    with pq.ParquetWriter(file, first.rename_columns(names).schema, compression="zstd") as writer:
        for batch in chain([first], batches):
            if batch.num_rows:
                writer.write_batch(batch.rename_columns(names))
                rows += batch.num_rows
    return rows


def _distinct(columns: list[str]) -> list[str]:
    """A join may repeat a column's name, and a JSON object would drop one of its values."""
    keys: list[str] = []
    for column in columns:
        key, count = column, 0
        while key in keys or (count and key in columns):
            count += 1
            key = f"{column}_{count}"
        keys.append(key)
    return keys


def _plain(value: Any) -> Any:
    """The nearest thing that JSON has."""
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, Decimal) and value == value.to_integral_value():
        return int(value)
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    return value.hex() if isinstance(value, bytes) else str(value)


def _text(value: Any) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, bool | list | tuple | dict):
        return json.dumps(_plain(value))
    return value.hex() if isinstance(value, bytes) else str(value)
