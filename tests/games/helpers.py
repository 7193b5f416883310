import shutil
from functools import cache
from pathlib import Path

import pytest

from enumerator.games import rules
from enumerator.games.game import IllegalMove
from enumerator.games.match import GAMES, Match, find_games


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


def add_nim(monkeypatch, folder):
    """As if nim.py had been in the package of rules when the program started."""
    shutil.copy(Path(__file__).with_name("nim.py"), folder)
    monkeypatch.setattr(rules, "__path__", [*rules.__path__, str(folder)])
    monkeypatch.setitem(GAMES, "nim", find_games()["nim"])
