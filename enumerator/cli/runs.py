"""The commands that work on runs of any kind: job, status and verify."""

import sys
from itertools import groupby
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated

import typer

from enumerator.cli.common import DEFAULT_DATABASE, Address, AsJson, Workers, show
from enumerator.cli.deep_checks import DEEP_CHECKS
from enumerator.cli.tables import table_text
from enumerator.errors import HexhaustError
from enumerator.runner.progress import describe_seconds

if TYPE_CHECKING:
    from enumerator.store.status import RunState

app = typer.Typer()

Dir = Annotated[
    str,
    typer.Argument(
        metavar="DIR", envvar="HEXHAUST_DB", help="A database or one run: a folder or s3:// address."
    ),
]
_MAX_LISTED = 20


@app.command()
def job(
    context: typer.Context,
    file: Annotated[
        str | None, typer.Argument(help="A job file, or a shipped job's name. Omit to list them.")
    ] = None,
    out: Annotated[str | None, typer.Option(help="A folder or an s3:// address.")] = None,
    address: Address = None,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Run a job file, here or on a cluster."""
    from enumerator.cli.jobfile import load_job, shipped_jobs

    if file is None:
        jobs = {name: load_job(str(path)).about for name, path in shipped_jobs().items()}
        show(as_json, jobs, lambda: "\n".join(f"{name:<16} {about}" for name, about in jobs.items()))
        return
    given = {"out": out, "address": address, "workers": workers, "json": as_json or None}
    root = context.find_root().command
    line = load_job(file).command_line(
        root, {name: value for name, value in given.items() if value is not None}
    )
    root.main(line, prog_name="hexhaust")


@app.command()
def status(database: Dir = DEFAULT_DATABASE, as_json: AsJson = False) -> None:
    """Show what is done and what is left of every run."""
    from enumerator.store.status import survey

    states = survey(database, checksums=False)
    value = [{**state.as_json(), "faults": state.findings} for state in states]
    show(as_json, value, lambda: _status_text(states))


@app.command()
def verify(
    database: Dir = DEFAULT_DATABASE,
    deep: Annotated[bool, typer.Option("--deep", help="Also prove results right, by the rules.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check that every shard is there once, and every checksum."""
    from enumerator.store.status import survey

    states = survey(database, checksums=True)
    faults = [fault for state in states for fault in state.faults]
    proofs = {}
    for state in states:
        if deep and state.run and state.run.kind in DEEP_CHECKS:
            try:
                proofs[state.folder] = resolve_name(DEEP_CHECKS[state.run.kind])(state.run)
            except HexhaustError as error:
                state.findings.append(str(error).rstrip("."))
                faults.append(state.findings[-1])
    runs = [{**state.as_json(), "proof": proofs.get(state.folder)} for state in states]
    lines = (_verdict(state, proofs.get(state.folder), deep) for state in states)
    show(as_json, {"ok": not faults, "faults": faults, "runs": runs}, lambda: "\n".join(lines))
    if faults:
        sys.stdout.flush()
        raise HexhaustError("\n  ".join(["Verification failed.", *_some(faults)]) + f"\n{_REPAIR}")


_REPAIR = "Repeat the command that made a run: it keeps what is sound and makes the rest."


def _heading(state: "RunState") -> str:
    kind = f" ({state.kind})" if state.kind else ""
    return f"{state.store.address}{kind}: {state.state}, {state.done:,} of {state.shards:,} shards done"


def _verdict(state: "RunState", proof: str | None, deep: bool) -> str:
    if state.state != "finished":
        return f"{_heading(state)}."
    further = proof or ("There is no deep check for this kind of run." if deep else None)
    return f"{_heading(state)}; every checksum matches." + (f"\n{further}" if further else "")


def _status_text(states: list["RunState"]) -> str:
    """A table of the runs, and a paragraph on each that needs attention."""
    table = table_text(("run", "kind", "state", "shards", "CPU time"), map(_row, states), numeric={3, 4})
    return "\n\n".join([table, *(_details(state) for state in states if not state.run)])


def _row(state: "RunState") -> tuple[str, ...]:
    shards = f"{state.done:,} of {state.shards:,}"
    return state.store.address, state.kind or "", state.state, shards, describe_seconds(state.cpu_seconds)


def _details(state: "RunState") -> str:
    lines = [f"{_heading(state)}."]
    if state.left:
        estimate = state.cpu_seconds_left
        cost = "" if estimate is None else f", an estimated {describe_seconds(estimate)} of CPU time"
        lines.append(f"Left: shards {', '.join(_some(_ranges(state.left)))}{cost}; then the merge.")
    elif state.state == "unfinished":
        lines.append("Left: the merge.")
    return "\n  ".join([*lines, *_some(state.findings), _REPAIR])


def _ranges(numbers: list[int]) -> list[str]:
    streaks = (
        [n for _, n in pairs] for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    )
    return [f"{streak[0]}-{streak[-1]}" if len(streak) > 1 else str(streak[0]) for streak in streaks]


def _some(items: list[str]) -> list[str]:
    extra = len(items) - _MAX_LISTED
    return items if extra <= 0 else [*items[:_MAX_LISTED], f"and {extra:,} more"]
