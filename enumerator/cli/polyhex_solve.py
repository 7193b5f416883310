"""`hexhaust polyhex solve`: one tiling, drawn."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from enumerator.cli.common import AsJson, save, show, text_file
from enumerator.errors import InputError
from enumerator.jsontype import Json

if TYPE_CHECKING:
    from enumerator.polyhex.model.puzzle import Puzzle
    from enumerator.polyhex.solve import Finding

app = typer.Typer()

PuzzleName = Annotated[str, typer.Argument(metavar="PUZZLE", help="A puzzle file or a catalogue name.")]


@app.command()
def solve(
    puzzle: PuzzleName,
    time_limit: Annotated[float, typer.Option(help="Seconds to search; inf for no limit.")] = 300,
    seed: Annotated[int, typer.Option(min=0, help="Another seed may give another tiling.")] = 0,
    svg: Annotated[Path | None, typer.Option(callback=text_file, help="Also draw it in this file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find and draw one tiling, or prove that there is none.

    Exits with 1 if the time runs out first, since that is no answer.
    """
    from enumerator.draw.polyhex_svg import tiling_svg
    from enumerator.polyhex.load import load_puzzle
    from enumerator.polyhex.solve import find_tiling

    loaded = load_puzzle(puzzle)
    if svg:
        check_picture_file(svg, Path(puzzle))
    finding = find_tiling(loaded, time_limit, seed)
    show(as_json, _as_json(loaded, finding), lambda: _as_text(loaded, finding, time_limit))
    if svg and finding.tiling:
        save(svg, tiling_svg(finding.tiling, loaded.name))
    elif svg:
        print(f"{svg} was not written.", file=sys.stderr)
    if finding.status == "timeout":
        raise typer.Exit(1)


def check_picture_file(svg: Path, puzzle: Path) -> None:
    if svg.is_dir() or not svg.parent.is_dir():
        raise InputError(f"Cannot write {svg}: --svg takes a file in a folder that exists.")
    if svg.exists() and puzzle.exists() and svg.samefile(puzzle):
        raise InputError(f"--svg would overwrite the puzzle file {puzzle}.")


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _as_json(puzzle: "Puzzle", finding: "Finding") -> Json:
    answer: Json = {"status": finding.status, "seconds": round(finding.seconds, 3)}
    # A null tiling means that there is none, so a search that ran out of time gives no such key.
    if finding.status == "none":
        answer |= {"tiling": None, "reason": finding.reason}
    if finding.tiling:
        answer["tiling"] = [placed._asdict() for placed in finding.tiling]
        if puzzle.fewest:
            answer["minimal"] = finding.minimal
    return answer


def _as_text(puzzle: "Puzzle", finding: "Finding", time_limit: float) -> str:
    from enumerator.draw.polyhex_text import tiling_text

    if finding.status == "none":
        return f"There is no tiling. {finding.reason}"
    if finding.tiling is None:
        return f"Not found in the time ({time_limit:g} s). There may be a tiling: try a longer --time-limit."
    pieces = f"{len(finding.tiling)} piece{'s' * (len(finding.tiling) > 1)}"
    lines = [tiling_text(finding.tiling, wants_colour()), "", f"Found a tiling with {pieces}."]
    if puzzle.fewest:
        lines.append(
            "Proved: none has fewer." if finding.minimal else "One with fewer was not found in the time."
        )
    return "\n".join(lines)
