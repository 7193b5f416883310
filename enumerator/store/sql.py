"""Answers SQL over a database's tables with DuckDB.

DuckDB may open no file and no address. It sees the tables only as Arrow datasets, which cannot
be written through, and which reach S3 without an extension.
"""

import json
import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import wraps
from typing import Any, NamedTuple

import duckdb
import pyarrow as pa
import pyarrow.dataset as ds
from duckdb.func import FunctionNullHandling, PythonUDFType
from pyarrow import fs

from enumerator.errors import HexhaustError, InputError
from enumerator.store.address import open_store
from enumerator.store.read import NoRun, Run, find_runs, map_ahead, run_folders
from enumerator.store.records import Damaged
from enumerator.store.store import Database, Result
from enumerator.store.tables import StoredTable

# A larger table is not read whole before a query. Its sizes are checked, and each page that is used.
_CHECKED_WHOLE_BYTES = 256 << 20
_ROWS_PER_FETCH = 10_000
# How Python holds a byte, in a name or an argument, that is not UTF-8. DuckDB refuses it.
_SURROGATE = re.compile(r"[\ud800-\udfff]")


class SqlFunction(NamedTuple):
    """A function for queries to call. It maps Arrow arrays to one; its types are given by their SQL names."""

    name: str
    function: Callable[..., Any]
    parameters: Sequence[str]
    returns: str


class Answer:
    """A query's result, to be read once: as `rows` or as `batches`."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, text: str, unfinished: list[str]) -> None:
        self._connection = connection
        self._interruptibly(lambda: connection.execute(text))
        self.columns = [column[0] for column in connection.description]
        # The folders of the runs that the views leave out.
        self.unfinished = unfinished
        self.rows = self._rows()

    def _rows(self) -> Iterator[tuple[Any, ...]]:
        while rows := self._interruptibly(lambda: self._connection.fetchmany(_ROWS_PER_FETCH)):
            yield from rows

    def batches(self) -> Iterator[pa.RecordBatch]:
        """At least one, so that an empty result has its columns too."""
        reader: pa.RecordBatchReader = self._interruptibly(self._connection.to_arrow_reader)
        yield pa.RecordBatch.from_pylist([], reader.schema)
        try:
            while (batch := self._interruptibly(lambda: next(reader, None))) is not None:
                yield batch
        except (OSError, pa.ArrowException) as error:  # how DuckDB's errors come through Arrow
            raise duckdb.Error(str(error)) from None

    def _interruptibly(self, call: Callable[[], Result]) -> Result:
        """Python handles Ctrl-C only on its main thread, and not while DuckDB works on it."""
        with ThreadPoolExecutor(1) as thread:
            running = thread.submit(call)
            try:
                return running.result()
            finally:
                while not running.done():
                    self._connection.interrupt()
                    wait([running], timeout=0.1)


@contextmanager
def query(
    database: Database, text: str, functions: Callable[[list[Run]], Iterable[SqlFunction]] = lambda runs: ()
) -> Iterator[Answer]:
    """The answer can be read until the block ends. Raises InputError for bad SQL, NoRun or Damaged."""
    if _SURROGATE.search(text):
        raise InputError("The query is not valid text in this terminal's encoding.")
    runs = find_runs(database)
    if not runs:
        raise NoRun(f"There is no finished run in {database}. `hexhaust ninehex run` makes one.")
    views = _views(runs)
    used = [view for view in views if re.search(rf"(?i)\b{re.escape(view)}\b", text)]
    unfinished = sorted(set(run_folders(open_store(database))) - {run.folder for run in runs})
    for run in runs:
        if any(run in views[view][1] for view in used):
            run.warn_if_superseded()
    failures: list[HexhaustError] = []
    with tempfile.TemporaryDirectory(prefix="hexhaust-") as scratch, _connect(scratch) as connection:
        try:
            _refuse_all_but_a_query(connection, text)
            _add_runs_table(connection, runs)
            for view, (table, holders) in views.items():
                _add_view(connection, view, table, holders, is_used=view in used)
            for function in functions(runs):
                _add_function(connection, function, failures)
            connection.execute("SET lock_configuration = true")
            yield Answer(connection, text, unfinished)
        except duckdb.Error as error:
            if failures:
                raise failures[0] from None
            if "checksum" in str(error) or isinstance(error, duckdb.IOException):
                for table, holders in map(views.__getitem__, used):
                    for file in (file for run in holders for file in run.files(table)):
                        file.check()
            raise _explain(error, ["runs", *views]) from None


def _add_function(
    connection: duckdb.DuckDBPyConnection, added: SqlFunction, failures: list[HexhaustError]
) -> None:
    """DuckDB turns an exception into a traceback in a message, so ours is kept in `failures`."""

    @wraps(added.function)
    def call(*columns: Any) -> Any:
        try:
            return added.function(*columns)
        except HexhaustError as error:
            failures.append(error)
            raise

    connection.create_function(
        added.name,
        call,
        list(added.parameters),
        added.returns,
        type=PythonUDFType.ARROW,
        null_handling=FunctionNullHandling.SPECIAL,
    )


def _connect(scratch: str) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": scratch,
        }
    )
    connection.execute("SET enable_progress_bar = false; SET enable_external_access = false")
    return connection


def _refuse_all_but_a_query(connection: duckdb.DuckDBPyConnection, text: str) -> None:
    # A PIVOT is a MULTI statement.
    kinds = [statement.type.name for statement in connection.extract_statements(text)]
    if kinds not in (["SELECT"], ["EXPLAIN"], ["MULTI"]):
        raise InputError(
            "Give one query, such as SELECT, DESCRIBE or SHOW TABLES. The database is read-only."
        )


def _views(runs: list[Run]) -> dict[str, tuple[str, list[Run]]]:
    """Each view's table and runs. If a table's name is taken, as by the top run, its kind goes before it."""
    groups = defaultdict(list)
    for run in runs:
        for table in {**run.tables, **run.sharded_tables}:
            groups[table, run.kind, bool(run.folder)].append(run)
    views: dict[str, tuple[str, list[Run]]] = {}
    for (table, kind, _), holders in groups.items():
        is_taken = table in views or table == "runs"
        views[re.sub(r"\W", "_", f"{kind}_{table}") if is_taken else table] = (table, holders)
    return views


def _add_runs_table(connection: duckdb.DuckDBPyConnection, runs: list[Run]) -> None:
    connection.execute(
        "CREATE TABLE runs (run VARCHAR, kind VARCHAR, inputs JSON, summary JSON, shards INT, "
        "cpu_seconds DOUBLE, release VARCHAR, revision INT, superseded BOOLEAN)"
    )
    for run in runs:
        what = (_run_name(run), run.kind, json.dumps(run.inputs), json.dumps(run.summary))
        how = (run.shard_count, run.cpu_seconds, run.release, run.revision, run.superseded)
        connection.execute("INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", what + how)


def _add_view(
    connection: duckdb.DuckDBPyConnection, view: str, table: str, runs: list[Run], is_used: bool
) -> None:
    try:
        datasets = [_dataset(run, run.files(table), is_used) for run in runs]
    except Damaged:
        if is_used:
            raise
        return
    if not runs[0].folder:
        connection.register(view, datasets[0])
        return
    # The parts go in a schema of their own, where SHOW TABLES does not list them.
    connection.execute("CREATE SCHEMA IF NOT EXISTS parts; SET schema = 'parts'")
    selects = []
    for number, (run, dataset) in enumerate(zip(runs, datasets, strict=True)):
        connection.from_arrow(dataset).create_view(f"{view}_{number}")
        folder = _run_name(run).replace("'", "''")
        selects.append(f"SELECT '{folder}' AS run, * FROM parts.{_quoted(f'{view}_{number}')}")
    connection.execute("SET schema = 'main'")
    connection.execute(f"CREATE VIEW {_quoted(view)} AS {' UNION ALL BY NAME '.join(selects)}")


def _run_name(run: Run) -> str:
    return os.fsencode(run.folder).decode(errors="backslashreplace")


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _dataset(run: Run, files: list[StoredTable], is_used: bool) -> ds.Dataset:
    if is_used:
        is_small = sum(file.entry["bytes"] for file in files) <= _CHECKED_WHOLE_BYTES
        for _ in map_ahead(
            StoredTable.check if is_small else StoredTable.check_size, files, run.store.readers
        ):
            pass
    filesystem, root = run.store.arrow_root()
    checked = ds.ParquetFragmentScanOptions(page_checksum_verification=True)
    return ds.FileSystemDataset.from_paths(
        [file.entry["file"] for file in files],
        schema=files[0].parquet().schema_arrow,
        format=ds.ParquetFileFormat(default_fragment_scan_options=checked),
        filesystem=fs.SubTreeFileSystem(os.fsencode(root), filesystem),
    )


def _explain(error: duckdb.Error, views: list[str]) -> HexhaustError:
    if isinstance(error, duckdb.PermissionException):
        return InputError("A query can read only the database's tables, and no other file or address.")
    if isinstance(error, duckdb.CatalogException) and "Table with name" in str(error):
        return InputError(f"{str(error).splitlines()[0]} The tables here are: {', '.join(sorted(views))}.")
    is_fault_of_query = not isinstance(error, duckdb.OperationalError | duckdb.InternalError)
    return (InputError if is_fault_of_query else HexhaustError)(str(error))
