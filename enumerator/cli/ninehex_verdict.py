"""The command `ninehex verdict`."""

from pathlib import Path
from typing import Annotated

import typer

from enumerator.cli.common import DEFAULT_DATABASE, AsJson, Db, save, show, text_file
from enumerator.jsontype import Json
from enumerator.ninehex.model.reading import Reading, parse_reading

app = typer.Typer()


@app.command()
def verdict(
    db: Db = DEFAULT_DATABASE,
    cover: Annotated[str | None, typer.Option(help="Search this cover now, with no database.")] = None,
    box: Annotated[str | None, typer.Option(help="Likewise, a box file or a shipped box's name.")] = None,
    rest: Annotated[str | None, typer.Option(help="Likewise, where a move may end: spaces or free.")] = None,
    svg: Annotated[
        Path | None, typer.Option(callback=text_file, help="Save a chart of the move counts.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Tell whether the prize could be won, under the stored reading or any other."""
    from enumerator.draw.chart import caption, chart_svg
    from enumerator.draw.ninehex_covers import cover_verdict_text
    from enumerator.draw.ninehex_reports import verdict_text
    from enumerator.ninehex.query.tablebase import Prober

    given = {
        name: text for name, text in (("cover", cover), ("box", box), ("rest", rest)) if text is not None
    }
    figures = _searched(parse_reading(**given)) if given else Prober.open(db).verdict()
    if svg:
        reading = Reading.from_json(figures["reading"])
        save(svg, chart_svg(figures["starts_by_moves"], caption(reading)))
    show(as_json, figures, lambda: (cover_verdict_text if given else verdict_text)(figures))


def _searched(reading: Reading) -> Json:
    from enumerator.ninehex.census.cover import cover_verdict
    from enumerator.ninehex.search.job import NineHexJob, verdict_of
    from enumerator.runner.machine import local_workers

    local_workers(NineHexJob(reading).memory_needed(), 1)
    return cover_verdict(reading) | verdict_of(reading)
