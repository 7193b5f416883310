"""reference.jsonl holds figures from a separate queue search in C++, a line for each removal."""

import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from enumerator.ninehex.model.reading import Reading, parse_cover, parse_reading
from enumerator.ninehex.model.silhouettes import Graph
from enumerator.ninehex.search import distances as searching
from enumerator.ninehex.search import packing, starts
from enumerator.ninehex.search.distances import reached, search
from tests.ninehex.plain import LINE, TAILED, TWO_ROWS, breadth_first

REFERENCE = [
    json.loads(line) for line in Path(__file__).with_name("reference.jsonl").read_text().splitlines()
]


@pytest.mark.parametrize(
    "known",
    [
        pytest.param(
            known, marks=[pytest.mark.slow] if known["rest"] == "free" and known["removed"] < 9 else []
        )
        for known in REFERENCE
    ],
    ids=lambda known: "{box}-{rest}-{cover}-{removed}".format(**known),
)
def test_the_reference_figures(known):
    reading = parse_reading(known["box"], known["cover"], known["rest"])
    table = search(reading, known["removed"])
    outcomes = starts.outcomes(reading, known["removed"], table)
    picked = outcomes[np.searchsorted(starts.arrangement_numbers(), list(map(int, known["moves"])))].tolist()
    ours = {
        **starts.tally(outcomes),
        "silhouettes": table.graph.size,
        "positions": reached(table),
        "radius": table.radius,
        "moves": [moves if moves >= 0 else starts.STATUSES[-moves] for moves in picked],
    }
    del ours["solvable"]
    theirs = {**known, "first_hardest": int(known["first_hardest"]), "moves": list(known["moves"].values())}
    assert ours == {key: theirs[key] for key in ours}


@pytest.mark.parametrize(
    ("reading", "removed"),
    [
        (parse_reading(cover="NE,NE,NE,NE,NE,NE,NE,NE,NE"), 4),
        (parse_reading(cover="NW,NW,SE,NW,NW,NW,NW,NW,NW", rest="free"), 9),
        (parse_reading(cover="E,SW,NW,W,NE,SE,E,SW,NW"), 1),
        (Reading(LINE, parse_cover("NE,SW,NW,NE,SE,NW,NE,SW,SE"), "free"), 5),
        (Reading(TAILED, parse_cover("SW,NE,E,SE,E,E,NE,NE,NE"), "spaces"), 9),
        (Reading(TWO_ROWS, parse_cover("NW,E,NW,NW,E,NW,E,W,E"), "spaces"), 9),
    ],
    ids=str,
)
def test_the_kernel_agrees_with_a_plain_search(reading, removed):
    plain = breadth_first(reading, removed)
    table = search(reading, removed)
    rows = table.graph.rows_of([position.silhouette for position in plain])
    columns = [table.labellings.column(position.silhouette, position.numbered) for position in plain]
    assert table.distances[rows, columns].tolist() == list(plain.values())
    assert reached(table) == len(plain)


@pytest.mark.parametrize("length", [253, 254, 255, 256, 600])
def test_a_distance_never_overflows_unseen(monkeypatch, length):
    targets = [to for row in range(length + 1) for to in (row - 1, row + 1) if 0 <= to <= length]
    first = np.array([0, *range(1, 2 * length, 2), 2 * length], np.int32)
    chain = Graph(
        np.zeros((length + 1, 2)), first, np.array(targets, np.int32), np.zeros(2 * length, np.uint8)
    )
    monkeypatch.setattr(searching, "goal_graph", lambda *_: chain)
    table = search(parse_reading(), 9)
    assert table.distances.min(axis=1).tolist() == list(range(length + 1))
    assert (table.radius, reached(table)) == (length, length + 1)


def test_two_bytes_a_position_give_the_same_tables(monkeypatch):
    reading = parse_reading()
    narrow = search(reading, 9)
    monkeypatch.setattr(searching, "_WIDTHS", ((np.uint8, 10), (np.uint16, 1000)))
    wide = search(reading, 9)
    assert wide.distances.dtype == np.uint16
    assert np.array_equal(starts.outcomes(reading, 9, wide), starts.outcomes(reading, 9, narrow))
    assert pa.concat_tables(packing.position_batches(wide, 9)) == pa.concat_tables(
        packing.position_batches(narrow, 9)
    )
