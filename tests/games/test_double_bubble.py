"""The window covers the cells within 2 of (0, -5), in the tray's top left corner."""

from dataclasses import replace

import pytest

from enumerator.games.field import BIT, TRAY
from enumerator.games.placing import parse_move
from tests.games.helpers import after, random_game, rule_broken

BELOW_WINDOW = "I5 -3,-2 -2,-2 -1,-2 0,-2 1,-2"
BELOW_THAT = "J5 -3,-1 -2,-1 -1,-1 0,-1 0,0"
EAST_OF_WINDOW = "I2 3,-6 4,-6"


def bubble(*moves):
    return after("double-bubble", *moves)


def test_the_window_is_in_a_corner_and_the_monohex_is_set_aside():
    start = bubble()
    window = set(start.field.covered())
    assert (len(window), len(TRAY)) == (19, 169)
    assert (0, -7) in window <= TRAY
    assert (len(start.view()["pool"]), len(start.view()["hand"])) == (33, 22)
    assert rule_broken(bubble(BELOW_WINDOW, BELOW_THAT), "H1 3,-6") == "pool"


def test_two_pentahexes_then_one_small_piece_and_each_scores_for_the_other_player():
    moves = [BELOW_WINDOW, BELOW_THAT, EAST_OF_WINDOW]
    states = [bubble(*moves[:count]) for count in range(4)]
    assert [state.to_move() for state in states] == [0, 0, 1, 0]
    assert [state.scores() for state in states] == [(0, 0), (0, 1), (0, 2), (1, 2)]


def test_each_player_keeps_to_their_own_pieces():
    assert rule_broken(bubble(BELOW_WINDOW), EAST_OF_WINDOW) == "own pieces"
    assert rule_broken(bubble(BELOW_WINDOW, BELOW_THAT), "L5 1,-1 2,-1 3,-1 3,0 3,1") == "own pieces"


def test_a_piece_touches_two_edges_of_one_other_piece():
    assert rule_broken(bubble(), "I5 0,-2 0,-1 0,0 0,1 0,2") == "two edges"
    one_edge_of_each = "I2 -4,-1 -5,-1"
    assert rule_broken(bubble(BELOW_WINDOW, BELOW_THAT), one_edge_of_each) == "two edges"


def test_pentahexes_connect():
    touching_only_the_window = "J5 3,-6 4,-6 5,-6 6,-6 6,-5"
    assert bubble(touching_only_the_window).scores() == (0, 1)
    assert rule_broken(bubble(BELOW_WINDOW), touching_only_the_window) == "pentahexes connect"


def test_small_pieces_keep_off_the_edge_and_pentahexes_need_not():
    assert rule_broken(bubble(BELOW_WINDOW, BELOW_THAT), "I2 3,-7 4,-7") == "tray's edge"
    assert bubble("I5 3,-7 4,-7 5,-7 6,-7 7,-7").scores() == (0, 1)
    assert rule_broken(bubble(), "J5 3,-7 4,-8 5,-8 6,-8 7,-8") == "tray"


def test_small_pieces_keep_apart():
    state = bubble(BELOW_WINDOW, BELOW_THAT)
    beside_the_dihex = "A3 3,-5 2,-4 3,-4"
    assert state.play(beside_the_dihex).scores() == (1, 2)
    state = replace(state, field=state.field.with_piece(parse_move(EAST_OF_WINDOW)))
    assert rule_broken(state, beside_the_dihex) == "small pieces apart"


def test_a_player_who_cannot_play_ends_the_round_and_sides_swap():
    no_small_pieces_left = replace(bubble(BELOW_WINDOW), pool=BIT["J5"] | BIT["L5"])
    second_round = no_small_pieces_left.play(BELOW_THAT)
    assert second_round.view() == bubble().view() | {
        "to_move": 1,
        "scores": [0, 2],
        "round": 2,
        "pieces_placed": [2, 0],
        "phase": "round 2 of 2, lay the first of two pentahexes",
    }
    assert second_round.play(BELOW_WINDOW).scores() == (1, 2)


def test_a_lone_pentahex_counts_and_ends_the_round():
    state = replace(bubble(BELOW_WINDOW, BELOW_THAT, EAST_OF_WINDOW), pool=BIT["L5"] | BIT["A3"])
    state = state.play("L5 1,-1 2,-1 3,-1 3,0 3,1")
    assert (state.view()["round"], state.scores()) == (2, (1, 3))


@pytest.mark.parametrize("seed", range(3))
def test_the_scores_add_up_over_both_rounds(seed):
    end = random_game("double-bubble", seed).state
    first, second = end.pieces_placed()
    assert end.scores() == (first // 3 + second - second // 3, first - first // 3 + second // 3)


def test_both_win_on_a_tie_or_if_a_round_used_every_piece():
    end = random_game("double-bubble").state
    assert replace(end, points=(20, 21)).result().winners == (1,)
    assert replace(end, points=(21, 21)).result().winners == (0, 1)
    full_tray = replace(end.first_round, placed=end.first_round.placed[:1] * (1 + 33))
    assert replace(end, points=(25, 29), first_round=full_tray).result().winners == (0, 1)
