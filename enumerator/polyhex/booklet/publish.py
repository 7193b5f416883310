"""Writes data/booklet. In a checkout: python -m enumerator.polyhex.booklet.publish [DATABASE]

Without a database it generates the puzzles, in about a minute. With one it stores the booklet job's answers.
"""

import json
import math
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from enumerator.errors import HexhaustError, InputError
from enumerator.grid import Shape
from enumerator.polyhex.booklet import catalogue
from enumerator.polyhex.booklet.answer_table import answers_of
from enumerator.polyhex.booklet.answers import Answer, answer_as_json
from enumerator.polyhex.booklet.captive import captive_shapes
from enumerator.polyhex.booklet.challenges import challenges
from enumerator.polyhex.booklet.job import TABLE, BookletJob
from enumerator.polyhex.booklet.rows import shape_of
from enumerator.polyhex.booklet.survey_job import catalogue_digest
from enumerator.polyhex.booklet.symmetric import symmetric_shapes
from enumerator.polyhex.solve import find_tiling
from enumerator.store.read import find_runs


def most_symmetric(shapes: pa.Table) -> list[Shape]:
    """Those with more than one mirror or half-turn, which the catalogue lists and the gallery draws."""
    rows = zip(shapes["shape"].to_pylist(), shapes["symmetries"].to_pylist(), strict=True)
    return [shape_of(signature) for signature, symmetries in rows if symmetries > 2]


def write_puzzles(data: Path) -> None:
    shapes = symmetric_shapes()
    packing = {"use_dictionary": ["symmetries", "tilings"], "column_encoding": {"shape": "DELTA_BYTE_ARRAY"}}
    pq.write_table(shapes, data / catalogue.SYMMETRIC, compression="zstd", compression_level=19, **packing)
    listed = challenges(most_symmetric(shapes), captive_shapes()[0])
    (data / catalogue.PUZZLES).write_text(catalogue.puzzles_text(listed), encoding="utf-8")


def write_figures_tilings() -> None:
    figures = catalogue.all_entries(catalogue.FIGURES)
    found = {entry.name: Answer("solvable", find_tiling(entry.puzzle, math.inf).tiling) for entry in figures}
    write_answers(figures, found, catalogue.FIGURES_FOLDER)


def best_answers(database: str, listed: Sequence[catalogue.Entry]) -> dict[str, Answer]:
    """From the run of these very puzzles that counted the most."""
    wanted = catalogue_digest(listed)
    runs = [
        run
        for run in find_runs(database, BookletJob.kind)
        if run.inputs["catalogue"] == wanted and not run.superseded
    ]
    if not runs:
        raise InputError(f"{database} has no run of the whole catalogue. Run `hexhaust job booklet` first.")
    return answers_of(max(runs, key=lambda run: run.summary["counted"]).read(TABLE))


def write_answers(listed: Sequence[catalogue.Entry], answers: Mapping[str, Answer], data: Path) -> None:
    lines = (json.dumps(answer_as_json(entry.name, answers[entry.name])) + "\n" for entry in listed)
    (data / catalogue.ANSWERS).write_text("".join(lines), encoding="utf-8")


def main(arguments: Sequence[str]) -> None:
    docs = catalogue.FOLDER.parents[1] / "docs"
    if len(arguments) > 1 or not docs.is_dir() or any(word.startswith("-") for word in arguments):
        raise InputError(__doc__)
    if arguments:
        listed = catalogue.entries()
        write_answers(listed, best_answers(arguments[0], listed), catalogue.FOLDER)
    else:
        write_puzzles(catalogue.FOLDER)
        write_figures_tilings()


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except HexhaustError as error:
        sys.exit(str(error))
