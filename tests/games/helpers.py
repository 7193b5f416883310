from functools import cache

import pytest

from enumerator.games.game import IllegalMove
from enumerator.games.match import Match


def after(name, *moves, **options):
    return Match.from_json({"game": name, "options": options, "moves": list(moves)}).state


def rule_broken(state, move):
    with pytest.raises(IllegalMove) as refusal:
        state.play(move)
    return refusal.value.rule


def finish(match, levels, seed):
    while (mover := match.state.to_move()) is not None:
        match.play(match.computer_move(levels[mover % len(levels)], seed))
    return match


@cache
def random_game(name, seed=0, **options):
    return finish(Match(name, options), ["random"], seed)
