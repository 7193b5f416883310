"""The solver's arrays against the plain referee, with which they share only the slides of one half."""

from collections import Counter

import pytest

from enumerator.games.hexagons_job import HexagonsJob, states_table
from enumerator.games.hexagons_solver import values_of
from enumerator.games.match import Match
from enumerator.ninehex.model.reading import FACINGS, parse_reading
from enumerator.runner.driver import run_job
from tests.games.helpers import after, finish

# Small enough to list in plain Python. The first is a draw.
SMALL_READINGS = [
    {
        "box": [[1, -2], [0, 1], [-2, 2], [0, 0], [-1, 1], [1, -1], [2, -2], [-1, 2], [1, -3]],
        "cover": "NW,NE,W,W,W,W,W,SW,E",
    },
    {
        "box": [[1, -1], [0, -2], [-2, 1], [-2, 0], [-1, 1], [0, -1], [-1, 2], [0, 0], [0, 1]],
        "cover": "SE,NE,SE,E,E,E,E,NE,NW",
    },
]


def minimax(state, depth):
    """The turns to a forced end within `depth`, odd if the player to move wins; else None."""
    if not state.free_moves:
        return 0
    return best_of([minimax(child, depth - 1) for child in state.turns.values()]) if depth else None


def best_of(replies):
    if wins := [turns for turns in replies if turns is not None and turns % 2 == 0]:
        return min(wins) + 1
    return None if None in replies else max(replies, default=-1) + 1


def row_of(state):
    """The state as the stored table writes it, less its value."""
    sets = Counter()
    for half in state.view()["halves"]:
        bit = 1 << 6 * (half["space"] - 1) + FACINGS.index(half["facing"])
        sets["numbered" if half["piece"] else "blank"] += bit
        sets["frozen"] += bit * (half["frozen"] and not state.formed)
    turns_played = 2 if state.formed else min(len(state.history), 2)
    return sets["numbered"], sets["blank"], sets["frozen"], turns_played, state.formed


def plain_values(start):
    """Minimax over every reachable state, one turn deeper each time until nothing changes."""
    queue, seen, children = [start], {row_of(start)}, {}
    for state in queue:
        reached = {row_of(child): child for child in state.turns.values()}
        children[row_of(state)] = list(reached)
        queue += [child for row, child in reached.items() if row not in seen]
        seen.update(reached)
    values, before = dict.fromkeys(children), None
    while values != before:
        before, values = values, {row: best_of([values[to] for to in children[row]]) for row in children}
    return values


def check_whole_table(options):
    start = after("hexagons", **options)
    rows = [tuple(row.values()) for row in states_table(values_of(start.reading)).to_pylist()]
    expected = plain_values(start)
    assert len(rows) == len(expected)
    for *state, outcome, turns in rows:
        assert turns == expected[tuple(state)]
        assert outcome == ("draw" if turns is None else "win" if turns % 2 else "loss")


@pytest.mark.parametrize("options", SMALL_READINGS)
def test_every_state_agrees_with_plain_minimax(options):
    check_whole_table(options)


@pytest.mark.slow
def test_every_state_agrees_with_plain_minimax_when_cuts_are_parallel():
    check_whole_table({"cover": "E,W,E,W,E,W,E,W,E"})


def test_the_default_agrees_with_minimax_three_turns_deep():
    games = [finish(Match("hexagons"), ["random", "search"], seed) for seed in range(4)]
    states = [state for match in games for state in match.states[-6:]]
    expected = [minimax(state, 3) for state in states]
    assert set(expected) == {None, 0, 1, 2, 3}
    assert [None if (turns := state.value()) is None or turns > 3 else turns for state in states] == expected


@pytest.mark.parametrize(
    ("cover", "winner", "turns"),
    [
        ("E,W,NE,W,SW,SE,NE,SE,NW", "draw", None),
        ("E,W,E,SW,NE,SW,NW,SE,NW", "first", 3),
        # Each neighbour of space 5 is cut parallel to the edge between them, so the start is blocked.
        ("E,NW,NE,E,E,E,NE,NW,E", "second", 0),
    ],
)
def test_known_values(cover, winner, turns):
    summary = run_job(HexagonsJob(parse_reading(cover=cover)), None, in_process=True).summary
    assert (summary["winner"], summary["turns"]) == (winner, turns)
