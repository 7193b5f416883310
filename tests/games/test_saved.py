import errno
import json
import os
from pathlib import Path

import pytest

from enumerator.errors import HexhaustError, InputError
from enumerator.games.match import Match
from enumerator.games.saved import SavedGame


def new_game(path):
    return SavedGame.create(Match("hex-nut"), ["human", "search"], 5, path)


def test_a_saved_game_is_read_back(tmp_path):
    game = new_game(tmp_path / "game.json")
    game.match.play("H1 3,-1")
    game.save()
    loaded = SavedGame.load(game.path)
    assert (loaded.match.moves, loaded.players, loaded.seed) == (["H1 3,-1"], ["human", "search"], 5)
    assert list(tmp_path.iterdir()) == [game.path]


@pytest.mark.parametrize(
    ("name", "scores"),
    [("double-bubble", (26, 26)), ("hex-nut", (41, 212, 43)), ("hexagons", (0, 1)), ("penta-play", (63, 56))],
)
def test_a_game_saved_by_the_first_release_opens_whole(name, scores):
    path = Path(__file__).with_name("samples") / "format-1" / f"{name}.json"
    game = SavedGame.load(path)
    assert (game.match.state.scores(), game.text()) == (scores, path.read_text())


def test_a_new_game_never_takes_an_existing_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second = new_game(None), new_game(None)
    assert (first.path.name, second.path.name) == ("hex-nut-1.json", "hex-nut-2.json")
    with pytest.raises(InputError, match="exists already"):
        new_game(first.path)
    with pytest.raises(InputError, match="Cannot save"):
        new_game(tmp_path / "missing" / "game.json")


def test_a_game_resumed_twice_keeps_both_lines_of_play(tmp_path):
    path = new_game(tmp_path / "game.json").path
    games = {move: SavedGame.load(path) for move in ("H1 3,-1", "H1 3,-2")}
    for move, game in games.items():
        game.match.play(move)
        game.save()
    for move, game in games.items():
        assert SavedGame.load(game.path).match.moves == [move]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": None}, "not a saved game"),
        ({"format": 2}, "format 2"),
        ({"seed": "x"}, "seed"),
        ({"moves": ["H1 3,-1", 7]}, "key 'moves', item 2: Input should be a valid string"),
        ({"options": []}, "key 'options': Input should be a valid dictionary"),
        ({"players": ["human"]}, "for 2 players"),
        ({"players": ["human", "perfect"]}, "not a player"),
        ({"moves": ["H1 3,-1", "I2 9,9 9,10"]}, "Move 2 is not legal.*two edges"),
    ],
)
def test_a_damaged_file_is_explained(tmp_path, change, message):
    path = new_game(tmp_path / "game.json").path
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=message):
        SavedGame.load(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": 1,\n "moves": [],}', "trailing comma at line 2"),
        ('{"format": 1, "players": []}', "key 'seed': Field required"),
        ('{"format": 2}', "format 2"),
        ("[]", "should be an object"),
        ("", "EOF"),
        ("[" * 5000, "recursion limit"),
    ],
    ids=lambda text: text[:20],
)
def test_a_file_that_is_no_game_names_the_place_and_the_cause(tmp_path, text, message):
    (tmp_path / "game.json").write_text(text)
    with pytest.raises(InputError, match=f"game.json.*{message}"):
        SavedGame.load(tmp_path / "game.json")


def test_a_full_disk_names_the_file_and_leaves_nothing(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr("pathlib.Path.write_text", refuse)
    with pytest.raises(HexhaustError, match=r"Cannot save to .*game\.json: No space left"):
        new_game(tmp_path / "game.json")
    assert list(tmp_path.iterdir()) == []
