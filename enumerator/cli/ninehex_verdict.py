"""The command `ninehex verdict`."""

from pathlib import Path
from typing import Annotated

import typer

from enumerator.cli.common import DEFAULT_DATABASE, AsJson, Db, save, show

app = typer.Typer()


@app.command()
def verdict(
    db: Db = DEFAULT_DATABASE,
    svg: Annotated[Path | None, typer.Option(help="Save a chart of the move counts.")] = None,
    as_json: AsJson = False,
) -> None:
    """Tell whether the prize could be won."""
    from enumerator.draw.chart import chart_svg
    from enumerator.draw.ninehex_reports import verdict_text
    from enumerator.ninehex.query.tablebase import Prober

    tables = Prober.open(db)
    figures = tables.verdict()
    if svg:
        save(svg, chart_svg(figures["starts_by_moves"], f"Reconstructed reading: {tables.reading}"))
    show(as_json, figures, lambda: verdict_text(figures))
