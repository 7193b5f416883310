"""Writes data/booklet and the gallery. In a checkout: python -m enumerator.polyhex.booklet.publish [DATABASE]

Without a database it generates the puzzles, in about a minute. With one it stores the booklet job's answers.
"""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from enumerator.errors import HexhaustError, InputError
from enumerator.grid import Shape
from enumerator.polyhex.booklet import catalogue, gallery
from enumerator.polyhex.booklet.answer_table import answers_of
from enumerator.polyhex.booklet.answers import Answer, answer_line, answer_of_line
from enumerator.polyhex.booklet.captive import captive_shapes
from enumerator.polyhex.booklet.challenges import challenges
from enumerator.polyhex.booklet.job import TABLE, BookletJob
from enumerator.polyhex.booklet.rows import shape_of
from enumerator.polyhex.booklet.survey_job import catalogue_digest
from enumerator.polyhex.booklet.symmetric import symmetric_shapes
from enumerator.store.read import find_runs


def most_symmetric(shapes: pa.Table) -> list[Shape]:
    """Those with more than one mirror or half-turn, which the catalogue lists and the gallery draws."""
    rows = zip(shapes["shape"].to_pylist(), shapes["symmetries"].to_pylist(), strict=True)
    return [shape_of(key) for key, symmetries in rows if symmetries > 2]


def write_puzzles(data: Path) -> None:
    shapes = symmetric_shapes()
    packing = {"use_dictionary": ["symmetries", "tilings"], "column_encoding": {"shape": "DELTA_BYTE_ARRAY"}}
    pq.write_table(shapes, data / catalogue.SYMMETRIC, compression="zstd", compression_level=19, **packing)
    listed = challenges(most_symmetric(shapes), captive_shapes()[0])
    (data / catalogue.PUZZLES).write_text(catalogue.puzzles_text(listed), encoding="utf-8")


def best_answers(database: str, listed: Sequence[catalogue.Entry]) -> dict[str, Answer]:
    """From the run of these very puzzles that counted the most."""
    wanted = catalogue_digest(listed)
    runs = [run for run in find_runs(database, BookletJob.kind) if run.inputs["catalogue"] == wanted]
    if not runs:
        raise InputError(f"{database} has no run of the whole catalogue. Run `hexhaust job booklet` first.")
    return answers_of(max(runs, key=lambda run: run.summary["counted"]).read(TABLE))


def write_answers(
    listed: Sequence[catalogue.Entry], answers: Mapping[str, Answer], data: Path, docs: Path
) -> None:
    lines = [answer_line(entry.name, answers[entry.name]) for entry in listed]
    (data / catalogue.ANSWERS).write_text("\n".join(lines) + "\n", encoding="utf-8")
    # Read back, so that the gallery rounds and orders as the catalogue does.
    stored = {e.name: answer_of_line(line, e.puzzle.region) for e, line in zip(listed, lines, strict=True)}
    pictures = docs / gallery.PICTURES
    pictures.mkdir(exist_ok=True)
    for old in pictures.glob("*.svg"):
        old.unlink()
    for entry in listed:
        (pictures / f"{entry.name}.svg").write_text(
            gallery.picture(entry, stored[entry.name]), encoding="utf-8"
        )
    (docs / "gallery.md").write_text(gallery.page(listed, stored), encoding="utf-8")


def main(arguments: Sequence[str]) -> None:
    docs = catalogue.FOLDER.parents[1] / "docs"
    if len(arguments) > 1 or not docs.is_dir() or any(word.startswith("-") for word in arguments):
        raise InputError(__doc__)
    if arguments:
        listed = catalogue.entries()
        write_answers(listed, best_answers(arguments[0], listed), catalogue.FOLDER, docs)
    else:
        write_puzzles(catalogue.FOLDER)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except HexhaustError as error:
        sys.exit(str(error))
