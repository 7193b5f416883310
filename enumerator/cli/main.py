"""Gathers the commands, and turns failures into a sentence and an exit code."""

import os
import sys

import typer

from enumerator.cli import (
    booklet,
    game,
    ninehex,
    ninehex_query,
    polyhex_count,
    polyhex_solve,
    runs,
    serve,
    sql,
)
from enumerator.errors import HexhaustError, InputError


def _group(summary: str, *members: typer.Typer) -> typer.Typer:
    group = typer.Typer(help=summary, no_args_is_help=True, add_completion=False, rich_markup_mode=None)
    for member in members:
        group.add_typer(member)
    return group


app = _group("Exhaustive solvers for Nine-Hex and Hexnut.", runs.app, sql.app, serve.app)
app.add_typer(_group("The sliding puzzle of 1923.", ninehex.app, ninehex_query.app), name="ninehex")
app.add_typer(_group("Polyhex tilings.", polyhex_solve.app, polyhex_count.app, booklet.app), name="polyhex")
app.add_typer(_group("The four games.", game.app), name="game")


def main() -> None:
    # Before NumPy loads: nothing here multiplies matrices, and idle BLAS threads slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        typer.main.get_command(app)(prog_name="hexhaust")
    except (HexhaustError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except MemoryError:
        sys.exit("Error: this machine ran out of memory.")
