"""The gallery: a Markdown page with a picture and the answer for each challenge.

In a checkout, `python -m enumerator.draw.gallery` writes it from the stored answers.
"""

from collections.abc import Mapping, Sequence
from html import escape
from itertools import groupby
from pathlib import Path

from enumerator.draw.polyhex_svg import puzzle_svg, tiling_svg
from enumerator.grid import column
from enumerator.polyhex.booklet.answers import Answer, summary_of, summary_words
from enumerator.polyhex.booklet.catalogue import FOLDER, SECTIONS, Entry
from enumerator.polyhex.booklet.catalogue import entries as catalogue_entries

PICTURES = "gallery"
# Each row of pictures shares this many cells' width, and no picture is drawn narrower than the second.
PAGE_CELLS, LEAST_CELLS = 64, 12
PIXELS_PER_CELL = 13

HEADING = """\
# Gallery

One picture for each challenge of the Hexnut booklet, generated from the results as
[booklet.md](booklet.md) describes. The figures are lost, so **a reconstructed shape is not Kadon's**.
A grey shape has no tiling to show. Numbers are of all tilings; an estimate carries one standard error.

A name with `set` uses every piece of the orders whose digits follow. Where the task is the fewest pieces,
they come from the full set, the minimum shown is proved, and only tilings that reach it are counted.
"""


def picture(entry: Entry, answer: Answer | None) -> str:
    """SVG of the tiling, or of the bare region."""
    return tiling_svg(answer.tiling, entry.name) if answer and answer.tiling else puzzle_svg(entry.puzzle)


def write(entries: Sequence[Entry], answers: Mapping[str, Answer], docs: Path) -> None:
    pictures = docs / PICTURES
    pictures.mkdir(exist_ok=True)
    for old in pictures.glob("*.svg"):
        old.unlink()
    for entry in entries:
        (pictures / f"{entry.name}.svg").write_text(picture(entry, answers[entry.name]), encoding="utf-8")
    (docs / "gallery.md").write_text(page(entries, answers), encoding="utf-8")


def page(entries: Sequence[Entry], answers: Mapping[str, Answer]) -> str:
    contents = " · ".join(f"[{title}](#{_anchor(title)})" for title in SECTIONS.values())
    blocks = [HEADING, summary_words(summary_of(answers.values())) + "\n", contents + "\n"]
    for section, title in SECTIONS.items():
        blocks.append(f"## {title}\n")
        inside = [entry for entry in entries if entry.section == section]
        readings = [entry.reading for entry in inside]
        inside.sort(key=lambda entry: readings.index(entry.reading))
        for (basis, note), alike in groupby(inside, lambda entry: (entry.basis, entry.note)):
            blocks.append(f"**{basis.capitalize()}.** {note}\n")
            blocks += [_row(row, answers) for row in _rows(list(alike))]
    return "\n".join(blocks)


def _rows(entries: list[Entry]) -> list[list[Entry]]:
    rows: list[list[Entry]] = [[]]
    for entry in entries:
        if rows[-1] and sum(max(LEAST_CELLS, _width(each)) for each in (*rows[-1], entry)) > PAGE_CELLS:
            rows.append([])
        rows[-1].append(entry)
    return rows


def _row(entries: list[Entry], answers: Mapping[str, Answer]) -> str:
    cells = (
        f'<td><img src="{PICTURES}/{entry.name}.svg" width="{PIXELS_PER_CELL * _width(entry)}" alt="">'
        f"<br><b>{entry.name}</b><br>{escape(answers[entry.name].brief())}</td>\n"
        for entry in entries
    )
    return f"<table><tr>\n{''.join(cells)}</tr></table>\n"


def _width(entry: Entry) -> int:
    columns = list(map(column, entry.puzzle.region))
    return (max(columns) - min(columns)) // 2 + 2


def _anchor(title: str) -> str:
    return title.lower().replace(".", "").replace(" ", "-")


if __name__ == "__main__":
    listed = catalogue_entries()
    write(listed, {entry.name: entry.answer for entry in listed if entry.answer}, FOLDER.parents[1] / "docs")
