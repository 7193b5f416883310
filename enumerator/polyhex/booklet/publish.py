"""Writes data/booklet. In a checkout: python -m enumerator.polyhex.booklet.publish [DATABASE]

Without a database it generates the puzzles, in about a minute. With one it stores the booklet job's answers,
and the count of any challenge that `polyhex count` has left there.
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
from enumerator.polyhex.count.jobs import CountJob
from enumerator.polyhex.files.identity import identity
from enumerator.polyhex.solve import find_tiling
from enumerator.store.read import Run, find_runs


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
    """From the run of these very puzzles that counted the most, or else as stored; and then single counts."""
    wanted = catalogue_digest(listed)
    runs = [run for run in _current(database, BookletJob.kind) if run.inputs["catalogue"] == wanted]
    counts = _current(database, CountJob.kind)
    if not runs and not counts:
        raise InputError(f"{database} has no run of the whole catalogue. Run `hexhaust job booklet` first.")
    if runs:
        answers = answers_of(max(runs, key=lambda run: run.summary["counted"]).read(TABLE))
    else:
        answers = {entry.name: entry.answer for entry in listed if entry.answer}
    for entry in listed:
        text = identity(entry.puzzle)
        for run in counts:
            if run.inputs["puzzle"] == text:
                answers[entry.name] = _with_count(entry, answers[entry.name], run)
    return answers


def _current(database: str, kind: str) -> list[Run]:
    return [run for run in find_runs(database, kind) if not run.superseded]


def _with_count(entry: catalogue.Entry, answer: Answer, run: Run) -> Answer:
    """A count is stored only beside a tiling, which for `fewest` must have as many pieces as were counted."""
    if not answer.tiling or (entry.puzzle.fewest and len(answer.tiling) != run.inputs["most_pieces"]):
        return answer
    tilings, distinct = run.summary["tilings"], run.summary["distinct"]
    if not tilings or answer.tilings not in (None, tilings):
        raise HexhaustError(f"{run.folder} has {tilings:,} tilings, against this answer: {answer.sentence()}")
    if entry.puzzle.fewest and not answer.minimum_by:
        return answer
    return Answer(answer.status, answer.tiling, answer.minimum_by, tilings, distinct)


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
