"""What holds for every game."""

import json
from random import Random

import pytest

from enumerator.errors import InputError
from enumerator.games.match import GAMES, Match
from tests.games.helpers import finish, random_game, rule_broken

SETUPS = [(name, {}) for name in GAMES] + [("hex-nut", {"players": 3}), ("hex-nut", {"players": 4})]


@pytest.fixture(params=SETUPS, ids=str)
def match(request):
    name, options = request.param
    return random_game(name, **options)


def test_a_game_has_moves_until_it_has_a_result(match):
    for state in match.states[:-1]:
        assert state.to_move() in range(len(state.scores()))
        assert state.result() is None
    end = match.state
    assert (end.to_move(), end.legal_moves(), end.hints()) == (None, [], [])
    assert end.result().winners == tuple(p for p, n in enumerate(end.scores()) if n == max(end.scores()))
    assert rule_broken(end, match.moves[-1]) == "game over"


def test_listed_moves_are_different_and_accepted_and_leave_the_state_alone(match):
    for state, played in list(zip(match.states, match.moves, strict=False))[1::5]:
        before, moves = state.view(), state.legal_moves()
        assert played in moves
        assert len(set(moves)) == len(moves)
        for move in Random(0).choices(moves, k=5):
            assert state.play(move).view() != before
        assert state.view() == before


def test_a_game_is_rebuilt_from_json(match):
    rebuilt = Match.from_json(json.loads(json.dumps(match.to_json())))
    assert json.loads(json.dumps([state.view() for state in rebuilt.states])) == [
        state.view() for state in match.states
    ]


def test_undo_goes_back_to_the_start_and_no_further(match):
    copy = Match.from_json(match.to_json())
    for state in reversed(match.states[:-1]):
        copy.undo()
        assert copy.state.view() == state.view()
    with pytest.raises(InputError, match="no move"):
        copy.undo()


@pytest.mark.parametrize(
    "text", ["", "nonsense", "I5", "I5 1,", "9:9-9", "Z9 0,0", "H1 " + "9" * 5000 + ",0"], ids=len
)
def test_nonsense_is_refused(match, text):
    assert rule_broken(match.states[0], text)


def test_hints_and_every_level_give_legal_moves_that_repeat(match):
    copy = Match.from_json(match.to_json() | {"moves": match.moves[:-2]})
    legal = copy.state.legal_moves()
    assert copy.state.hints()[0].move in legal
    for level in copy.state.levels:
        assert copy.computer_move(level, 7) == copy.computer_move(level, 7) in legal
    with pytest.raises(InputError, match="levels"):
        copy.computer_move("psychic")


@pytest.mark.parametrize("name", GAMES)
def test_the_best_level_beats_random_play(name):
    match = finish(Match(name), ["random", GAMES[name].levels[-1]], seed=0)
    assert match.state.result().winners == (1,)


@pytest.mark.parametrize(
    "record",
    [
        [],
        {"game": "chess"},
        {"game": "hex-nut", "moves": [1]},
        {"game": "hex-nut", "moves": ["H1 0,0"]},
        {"game": "hex-nut", "options": {"players": 5}},
        {"game": "hex-nut", "options": {"players": [2]}},
        {"game": "penta-play", "options": {"players": 2}},
        {"game": "hexagons", "options": {"cover": 3}},
        {"game": "hexagons", "options": {"box": "data/boxes/diamond.toml"}},
        {"game": "hexagons", "options": {"box": [[0, 0]] * 9}},
        {"game": "hexagons", "options": {"box": [[2 * q, 0] for q in range(9)]}},
    ],
    ids=str,
)
def test_bad_records_are_refused(record):
    with pytest.raises(InputError):
        Match.from_json(record)
