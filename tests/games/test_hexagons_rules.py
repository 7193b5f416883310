from dataclasses import replace

import pytest

from enumerator.games.match import Match
from enumerator.games.rules.hexagons import TURNS_FOR_A_DRAW
from tests.games.helpers import after, finish, rule_broken

QUICK_WIN = "E,W,E,SW,NE,SW,NW,SE,NW"
# Hexagon 7 alone can enter space 5, and once both its halves are there nothing else can move.
CORNERING = "NE,SW,E,NW,E,W,W,W,SE"


def hexagons(*turns, **options):
    return after("hexagons", *turns, **options)


def test_the_start_is_the_goal_without_hexagon_5():
    halves = hexagons().view()["halves"]
    assert sorted((half["space"], half["piece"]) for half in halves) == [
        (space, piece) for space in (1, 2, 3, 4, 6, 7, 8, 9) for piece in (0, space)
    ]


def test_a_turn_is_one_move_or_two_of_different_halves():
    assert hexagons("NW:6-5").to_move() == hexagons("NW:6-5 6:6-5").to_move() == 1
    assert rule_broken(hexagons(), "NW:6-5 NW:5-6") == "different halves"
    assert rule_broken(hexagons(), "NW:6-5 6:6-5 8:8-6") == "one or two moves"


def test_a_half_must_be_able_to_slide():
    assert rule_broken(hexagons(), "1:1-5") == "sliding"


def test_halves_just_moved_are_frozen_for_one_turn():
    assert rule_broken(hexagons("NW:6-5"), "NW:5-6") == "frozen"
    assert [half["piece"] for half in hexagons("NW:6-5", "6:6-5").view()["halves"] if half["frozen"]] == [6]


def test_a_frozen_blank_does_not_freeze_others_of_its_facing():
    assert "NW:8-6" in hexagons("NW:6-5 6:6-5").legal_moves()


def test_neither_player_may_win_on_their_first_turn():
    assert rule_broken(hexagons(), "E:2-5 W:1-5") == "first turn"
    assert rule_broken(hexagons("E:2-5"), "W:1-5") == "first turn"
    assert rule_broken(hexagons(cover=CORNERING), "E:7-5 7:7-5") == "first turn"


def test_unless_there_is_no_other_turn():
    end = hexagons("E:7-5", "7:7-5", cover=CORNERING)
    assert (end.result().sentence(), end.scores()) == ("Player 2 wins: player 1 has no move.", (0, 1))


def test_like_halves_win_at_once_and_no_second_move_follows():
    ends = (finish(Match("hexagons"), ["greedy"], seed) for seed in range(50))
    match = next(match for match in ends if match.state.formed and " " not in match.moves[-1])
    (turn,), before = match.moves[-1].split(), match.states[-2]
    assert (
        len({half["piece"] > 0 for half in match.state.view()["halves"] if half["space"] == int(turn[-1])})
        == 1
    )
    assert match.state.result().winners == (before.to_move(),)
    assert rule_broken(before, f"{turn} 1:1-2") == "won already"


@pytest.mark.parametrize("seed", range(3))
def test_perfect_play_takes_as_long_as_the_table_says(seed):
    assert len(finish(Match("hexagons", {"box": "staggered"}), ["perfect"], seed).moves) == 23


def test_hints_give_the_worth_of_every_turn():
    assert dict(hexagons().hints()) == {
        "NW:6-5": "draws",
        "NW:6-5 6:6-5": "draws",
        "E:2-5": "loses in 4 turns",
        "E:2-5 2:2-5": "loses in 4 turns",
    }
    assert hexagons(cover=QUICK_WIN).hints()[0].worth == "wins in 3 turns"


def test_perfect_players_draw():
    match = finish(Match("hexagons"), ["perfect"], seed=0)
    assert (match.state.result().winners, len(match.moves)) == ((), TURNS_FOR_A_DRAW)


def test_the_third_occurrence_of_a_state_is_a_draw():
    state = hexagons("NW:6-5", "6:6-5")
    assert replace(state, history=(state.identity, None)).result() is None
    assert replace(state, history=(state.identity, None) * 2).result().winners == ()
