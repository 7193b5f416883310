"""The command `ninehex sweep`."""

from typing import Annotated

import typer

from enumerator.cli.common import DEFAULT_DATABASE, Address, AsJson, Out, Workers, show
from enumerator.cli.reading import BoxName, RestRule
from enumerator.errors import InputError
from enumerator.ninehex.model.reading import DEFAULT_BOX, DEFAULT_REST, load_box, parse_rest

app = typer.Typer()

_SAMPLE = 200


@app.command()
def sweep(
    box: BoxName = DEFAULT_BOX,
    rest: RestRule = DEFAULT_REST,
    covers: Annotated[
        int | None, typer.Option(min=1, max=100_000, help=f"How many to sample. Default: {_SAMPLE}.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Picks the sample.")] = 0,
    every: Annotated[bool, typer.Option("--all", help="No sample: hundreds of CPU hours.")] = False,
    keep_tables: Annotated[bool, typer.Option("--keep-tables", help="Keep each cover's starts.")] = False,
    out: Out = DEFAULT_DATABASE,
    address: Address = None,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Solve every start of many covers that fit the leaflet's clues."""
    if every and (covers or seed):
        raise InputError("--all takes every cover, so it goes with neither --covers nor --seed.")
    inputs = load_box(box), parse_rest(rest), None if every else covers or _SAMPLE, seed, keep_tables
    from enumerator.draw.ninehex_sweep import sweep_text
    from enumerator.ninehex.search.sweep import SweepJob
    from enumerator.runner.driver import run_job

    done = run_job(SweepJob(*inputs), out, address=address, workers=workers)
    summary = {**done.summary, "cpu_seconds": done.cpu_seconds}
    show(as_json, summary, lambda: f"{sweep_text(summary)}\nThe table is `sweep`, in {out}.")
