"""The sql command."""

import sys
from typing import Annotated

import typer

from enumerator.cli.common import DEFAULT_DATABASE, AsJson, Db
from enumerator.errors import InputError

app = typer.Typer()


@app.command()
def sql(
    text: Annotated[str, typer.Argument(metavar="QUERY", help='One DuckDB query. Try "SHOW TABLES".')],
    db: Db = DEFAULT_DATABASE,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    as_json: AsJson = False,
) -> None:
    """Query the stored tables with SQL, read-only."""
    if as_csv and as_json:
        raise InputError("Choose --csv or --json, not both.")
    from enumerator.cli.rows import write_csv, write_json, write_table
    from enumerator.store.sql import query

    write = write_json if as_json else write_csv if as_csv else write_table
    with query(db, text) as answer:
        for folder in answer.unfinished:
            print(f"Left out, as it is not finished: the run in {db}/{folder}", file=sys.stderr)
        write(answer.columns, answer.rows, sys.stdout)
