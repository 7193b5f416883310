import pytest

from tests.command import hexhaust, hexhaust_json


def test_list_gives_each_basis_and_answer():
    rows = {row["name"]: row for row in hexhaust_json("polyhex", "list", "full-set")}
    assert (rows["full-5x6"]["basis"], rows["full-5x6"]["tilings"]) == ("given", 414)
    assert rows["full-apart-ring"]["basis"] == "reconstructed"
    assert "no tiling (proved)" in hexhaust("polyhex", "list").stdout


def test_show_says_what_is_assumed_and_draws(tmp_path):
    words = hexhaust("polyhex", "show", "tapestry-9x13", "--svg", tmp_path / "a.svg").stdout
    assert "Reconstructed, not Kadon's figure." in words
    assert "24 pieces, the fewest" in words
    assert "<svg" in (tmp_path / "a.svg").read_text()


def test_a_null_tiling_means_only_that_there_is_none():
    assert hexhaust_json("polyhex", "show", "triangle-7-set4")["tiling"] is None
    assert "tiling" not in hexhaust_json("polyhex", "show", "junior-U5-V5-W5-X5-Y5")


def test_other_commands_take_a_name():
    assert len(hexhaust_json("polyhex", "solve", "junior-U5-V5-W5-X5-Y5")["tiling"]) == 17


def test_twins():
    found = hexhaust_json("polyhex", "twins", 2)
    assert (found["shapes"], found["without_holes"], len(found["twins"])) == (52, 48, 52)


def test_a_section_is_answered_on_ray_into_a_table(tmp_path):
    summary = hexhaust_json("polyhex", "booklet", "captives", "--out", tmp_path, "--workers", 1)
    assert (summary["challenges"], summary["counted"]) == (22, 22)
    query = "select tilings, pieces from booklet where name = 'captive-I5'"
    assert hexhaust_json("sql", query, "--db", tmp_path) == [{"tilings": 2, "pieces": 8}]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["show", "tapestri-5x11"], "Did you mean tapestry-5x11"),
        (["solve", "nothing-like-it"], "no file or challenge"),
        (["list", "hexagon"], "hexagons, symmetries"),
        (["twins", 0], "SIZE is 1, 2 or 3"),
        (["booklet", "--count-seconds", "nan"], "from 0 to"),
    ],
)
def test_bad_input_is_explained(arguments, words, tmp_path):
    assert words in hexhaust("polyhex", *arguments, code=2, cwd=tmp_path).stderr
