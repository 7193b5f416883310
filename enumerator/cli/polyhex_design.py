"""`hexhaust polyhex export` and `sheet`: what a designer asks of a puzzle."""

from pathlib import Path
from typing import Annotated

import typer

from enumerator.cli.common import save, text_file
from enumerator.cli.polyhex_solve import PuzzleName, check_picture_file
from enumerator.errors import HexhaustError, InputError

app = typer.Typer()

TimeLimit = Annotated[float, typer.Option(help="Seconds after which to give up; inf for no limit.")]


@app.command()
def export(
    puzzle: PuzzleName,
    file_format: Annotated[str, typer.Option("--format", help="dlx (Knuth's) or cnf (DIMACS).")] = "dlx",
) -> None:
    """Print the puzzle for another solver, with one solution or model for each tiling."""
    from enumerator.polyhex.analysis.export import export
    from enumerator.polyhex.load import load_puzzle

    print(export(load_puzzle(puzzle), file_format), end="")


@app.command()
def sheet(
    puzzle: PuzzleName,
    cell_width: Annotated[float, typer.Option(help="Millimetres from one flat side to the opposite one.")],
    out: Annotated[Path, typer.Option(callback=text_file, help="The HTML file to write.")],
    paper: Annotated[str, typer.Option(help="a4, letter or a3.")] = "a4",
    time_limit: TimeLimit = 300,
    seed: Annotated[int, typer.Option(min=0, help="Another seed may give another answer.")] = 0,
) -> None:
    """Write a page to print at true size: the region to lay real pieces on, with an answer overleaf."""
    from enumerator.draw.polyhex_sheet import page_size, sheet_html
    from enumerator.polyhex.load import load_puzzle
    from enumerator.polyhex.solve import find_tiling

    loaded = load_puzzle(puzzle)
    if out.suffix.lower() == ".svg":
        raise InputError(f"A sheet has several pages, so it is saved as .html and not as {out}.")
    check_picture_file(out, Path(puzzle), "--out")
    page_size(loaded, cell_width, paper)
    finding = find_tiling(loaded, time_limit, seed)
    if finding.status == "none":
        raise InputError(f"{out} was not written: there is no tiling. {finding.reason}")
    if not finding.tiling or (loaded.fewest and not finding.minimal):
        raise HexhaustError(f"{out} was not written: no answer was found in the time ({time_limit:g} s).")
    save(out, sheet_html(loaded, finding.tiling, cell_width, paper))
    print(f"Wrote {out}. Open it in a browser, and print it at 100%.")
