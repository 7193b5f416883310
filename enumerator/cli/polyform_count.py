"""`hexhaust GRID count`, `run`, `estimate` and `tilings`: all the tilings of a puzzle."""

import os
from collections.abc import Callable
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from enumerator.cli.common import DEFAULT_DATABASE, Address, AsJson, Db, Out, Workers, show
from enumerator.cli.polyform_solve import PuzzleName, load, wants_colour
from enumerator.cli.saving import save_if_any, svg_file
from enumerator.cover.pool import POOL_GB
from enumerator.deadline import OutOfTime
from enumerator.errors import InputError
from enumerator.jsontype import Json
from enumerator.polyform.model.puzzle import Puzzle
from enumerator.runner.progress import tell

app = typer.Typer()

Method = Annotated[str, typer.Option(help="auto, or a counting method's name. A wrong one lists them.")]
TimeLimit = Annotated[float | None, typer.Option(help="Seconds after which to give up, and exit with 1.")]
Force = Annotated[bool, typer.Option("--force", help="Start even if it would take days or fill the disk.")]
PoolGb = Annotated[
    float,
    typer.Option(help="Gigabytes of lists a worker may store, up to 8. More speeds up `meet`."),
]
Shards = Annotated[
    int | None,
    typer.Option(min=1, max=1_000_000, help="Run on Ray in this many shards, however small the job."),
]


@app.command()
def count(
    context: typer.Context,
    puzzle: PuzzleName,
    limit: Annotated[
        int | None,
        typer.Option(min=1, help="Stop at this many distinct tilings. 2 tells if the solution is unique."),
    ] = None,
    method: Method = "auto",
    time_limit: TimeLimit = None,
    force: Force = False,
    out: Annotated[
        str | None,
        typer.Option(help="Keep the shards here. A long count keeps them anyway, where `run` would."),
    ] = None,
    address: Address = None,
    workers: Workers = None,
    shards: Shards = None,
    pool_gb: PoolGb = POOL_GB,
    as_json: AsJson = False,
) -> None:
    """Count the tilings exactly: all of them, and up to the region's symmetries."""
    loaded = load(context, puzzle)
    from enumerator.polyform.count.launch import Request, run_count

    default = os.environ.get("HEXHAUST_DB") or DEFAULT_DATABASE
    request = Request(method.lower(), out, address, workers, shards, time_limit, force, pool_gb, default)
    instead = f"`{loaded.grid.name} estimate` gives an estimate instead"
    _report(loaded, as_json, time_limit, lambda: run_count(loaded, request, limit), instead)


@app.command()
def run(
    context: typer.Context,
    puzzle: PuzzleName,
    out: Out = DEFAULT_DATABASE,
    limit: Annotated[int | None, typer.Option(min=1, help="Stop after this many distinct tilings.")] = None,
    method: Method = "auto",
    time_limit: TimeLimit = None,
    force: Force = False,
    address: Address = None,
    workers: Workers = None,
    shards: Shards = None,
    as_json: AsJson = False,
) -> None:
    """List the distinct tilings into Parquet."""
    if limit and (shards or 1) > 1:
        raise InputError("A listing with --limit is one shard, so it cannot take --shards.")
    loaded = load(context, puzzle)
    from enumerator.polyform.count.launch import Request, run_listing

    request = Request(method.lower(), out, address, workers, shards, time_limit, force)
    instead = f"--limit stores only some tilings, and `{loaded.grid.name} solve` finds one"
    _report(loaded, as_json, time_limit, lambda: run_listing(loaded, request, limit), instead)


@app.command()
def estimate(
    context: typer.Context,
    puzzle: PuzzleName,
    method: Method = "auto",
    effort: Annotated[
        float, typer.Option(help="Seconds to sample for. Four times as long halves the error.")
    ] = 3,
    pool_gb: PoolGb = POOL_GB,
    as_json: AsJson = False,
) -> None:
    """Estimate the number of tilings, and the time and disk that counting or listing them would take."""
    loaded = load(context, puzzle)
    from enumerator.polyform.count import wording
    from enumerator.polyform.count.estimate import estimate_here

    guess = estimate_here(loaded, method.lower(), effort, pool_gb)
    more = " More --effort may find a quicker one." * guess.may_be_quicker
    lines = [wording.tilings_of(guess), wording.counting_of(guess) + more, wording.listing_of(guess)]
    show(as_json, asdict(guess), lambda: lines[0] if guess.reason else "\n".join(lines))


@app.command()
def tilings(
    context: typer.Context,
    puzzle: PuzzleName,
    db: Db = DEFAULT_DATABASE,
    skip: Annotated[int, typer.Option(min=0, help="Pass over this many tilings first.")] = 0,
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="How many to show.")] = 1,
    svg: Annotated[
        Path | None, typer.Option(callback=svg_file, help="Also draw the first one shown in this file.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Read back and draw tilings that `polyhex run` stored."""
    from enumerator.draw.polyform_svg import tiling_svg
    from enumerator.draw.polyform_text import tiling_text
    from enumerator.polyform.count.stored import read_tilings, run_of

    loaded = load(context, puzzle)
    stored = run_of(loaded, db)
    total = stored.summary["stored"]
    if skip and skip >= total:
        raise InputError(f"--skip {skip} passes over all the {total:,} stored tilings.")
    found = list(islice(read_tilings(stored, skip), limit))
    pictures = (
        f"Tiling {number:,} of {total:,} stored\n"
        + tiling_text(tiling, wants_colour(), loaded.region, loaded.grid)
        for number, tiling in enumerate(found, skip + 1)
    )
    shown = [[placed._asdict() for placed in tiling] for tiling in found]
    show(as_json, {"stored": total, "tilings": shown}, lambda: "\n\n".join(pictures) or "There is no tiling.")
    save_if_any(svg, tiling_svg(found[0], loaded.name, loaded.region, loaded.grid) if svg and found else None)


def tell_unused(settings: list[str]) -> None:
    if settings:
        flags = " and ".join("--out" if name == "database" else f"--{name}" for name in settings)
        tell(f"The answer was quick to find in this process, so there was no use for {flags}.")


def _report(
    puzzle: Puzzle, as_json: bool, time_limit: float | None, work: Callable[[], Json], instead: str
) -> None:
    from enumerator.polyform.count.launch import TooLarge, TooLong

    try:
        answer = work()
    except TooLong as refusal:
        raise InputError(f"{refusal} To start it anyway, add --force or --time-limit; {instead}.") from None
    except TooLarge as refusal:
        raise InputError(f"{refusal} Add --limit to store fewer, or --force to start anyway.") from None
    except OutOfTime:
        # No `tilings` key, so that no script can take this for a count.
        text = f"Not found in the time ({time_limit:g} s): the number of tilings is unknown."
        show(as_json, {"status": "timeout"}, lambda: text)
        raise typer.Exit(1) from None
    tell_unused(answer.pop("unused"))
    status = "counted" if "tilings" in answer else "limit"
    show(as_json, {"status": status, **answer}, lambda: _as_text(puzzle, answer))


def _as_text(puzzle: Puzzle, answer: Json) -> str:
    grid = puzzle.grid.name
    if "reason" in answer:
        return f"There is no tiling. {answer['reason']}"
    if "at_least" in answer:
        lines = [f"Distinct: at least {answer['at_least']:,}. The count stopped at the limit."]
    elif "tilings" not in answer:
        lines = ["Stopped at the limit, so there may be more tilings."]
    elif answer["tilings"]:
        lines = [f"Tilings:  {answer['tilings']:,}", f"Distinct: {answer['distinct']:,}"]
        mirrored = None if puzzle.flip else answer.get("distinct_with_reflections")
        if mirrored:
            lines.append(f"Distinct with reflections: {mirrored:,}, if mirror images are taken for the same.")
        if answer["distinct"] == 1:
            lines.append("The solution is unique, up to the region's symmetries.")
    else:
        lines = ["There is no tiling: every case was counted."]
    if answer.get("stored"):
        lines.append(f"Stored {answer['stored']:,} in {answer['folder']}. `{grid} tilings` draws them.")
    elif "folder" in answer and "stored" not in answer:
        lines.append(f"The count is kept in {answer['folder']}.")
    return "\n".join(
        [*lines, f"Took {answer['cpu_seconds']:,.2f} CPU seconds by the {answer['method']} method."]
    )
