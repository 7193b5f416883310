from dataclasses import replace

import pytest

from enumerator.games.field import BIT
from enumerator.games.match import Match
from enumerator.games.rules.penta_play import Phase
from tests.games.helpers import after, finish, random_game, rule_broken

# Three pieces in rows -2, 0 and 2, and pieces for the rows between them.
TOP = "J5 0,-2 1,-2 2,-2 3,-2 4,-3"
MIDDLE = "I5 0,0 1,0 2,0 3,0 4,0"
BOTTOM = "E5 0,2 1,2 2,2 3,2 1,3"
UPPER_LINK = "P5 -2,-1 -1,-1 0,-1 1,-1 -2,0"
LOWER_LINK = "N5 -2,2 -1,2 0,1 1,1 2,1"


def joining(left, points=(0, 0)):
    """Phase 2 with three pieces laid, player 2 to move, and the two links and `left` in the pool."""
    pool = sum(BIT[name] for name in ["P5", "N5", *left])
    return replace(after("penta-play", TOP, MIDDLE, BOTTOM), stage=Phase.JOINING, pool=pool, points=points)


def test_only_the_pentahexes_are_used_and_only_in_the_tray():
    start = after("penta-play")
    assert (len(start.view()["pool"]), start.view()["placed"]) == (22, [])
    assert rule_broken(start, "I4 0,0 1,0 2,0 3,0") == "pool"
    assert rule_broken(start, "I5 4,0 5,0 6,0 7,0 8,0") == "tray"


def test_in_phase_1_pieces_keep_apart_and_score_nothing():
    state = after("penta-play", TOP, MIDDLE, BOTTOM)
    assert (state.scores(), state.to_move()) == ((0, 0), 1)
    assert rule_broken(state, UPPER_LINK) == "apart"


@pytest.mark.parametrize("seed", range(3))
def test_the_player_who_finds_no_room_scores_each_piece_and_opens_phase_2(seed):
    states = random_game("penta-play", seed).states
    laid = next(count for count, state in enumerate(states) if state.stage is Phase.JOINING)
    stuck = laid % 2
    assert (states[laid].scores()[stuck], states[laid].scores()[1 - stuck]) == (laid, 0)
    assert states[laid].to_move() == stuck
    assert all(states[laid].field.edges_shared(placed.cells) for placed, _ in states[laid].places())


def test_a_move_in_phase_2_scores_each_piece_of_its_group():
    assert joining(["L5"]).play(UPPER_LINK).scores() == (0, 3)


def test_joining_all_ends_the_game_with_a_point_for_each_piece_left():
    end = joining(["L5", "V5"]).play(UPPER_LINK).play(LOWER_LINK)
    assert (end.scores(), end.result().winners) == ((5 + 2, 3), (0,))


def test_there_is_no_bonus_unless_all_are_joined():
    ends = (random_game("penta-play", seed).states[-2:] for seed in range(100))
    before, end = next(pair for pair in ends if pair[1].pool and len(pair[1].groups) > 1)
    group = next(group for group in end.groups if group & before.pool & ~end.pool)
    assert end.scores()[before.mover] - before.scores()[before.mover] == group.bit_count()


def test_the_game_ends_with_the_last_piece():
    end = replace(joining([]), pool=BIT["P5"]).play(UPPER_LINK)
    assert (end.scores(), end.result().winners) == ((0, 3), (1,))


def test_a_tie_is_broken_by_laying_the_rest_for_a_point_each():
    tied = joining(["L5"], points=(0, 3)).play(UPPER_LINK).play(LOWER_LINK)
    assert (tied.scores(), tied.to_move()) == ((5 + 1, 3 + 3), 1)
    end = tied.play(tied.legal_moves()[0])
    assert (end.scores(), end.result().winners) == ((6, 7), (1,))


def test_if_it_is_still_a_tie_both_win():
    state = joining(["L5", "V5"], points=(0, 4)).play(UPPER_LINK).play(LOWER_LINK)
    for _ in range(2):
        state = state.play(state.legal_moves()[0])
    assert (state.scores(), state.result().winners) == ((8, 8), (0, 1))


def test_greedy_play_leaves_room_in_phase_1_if_it_can():
    for seed in range(3):
        states = finish(Match("penta-play"), ["greedy"], seed).states
        last = [state for state in states if state.stage is Phase.APART][-1]
        assert all(last.after(placed).stage is Phase.JOINING for placed, _ in last.places())
