from itertools import pairwise
from xml.etree import ElementTree

import pytest

from enumerator import open_tablebase
from enumerator.draw.chart import chart_svg, chart_text
from enumerator.draw.ninehex import numbered_board
from enumerator.draw.ninehex_svg import drawn_at, solution_svg
from enumerator.ninehex.model.geometry import CORNERS
from enumerator.ninehex.model.position import geometry, goal, pieces
from enumerator.ninehex.model.reading import parse_reading


@pytest.fixture(scope="module")
def solution(default_db):
    tables = open_tablebase(default_db)
    return tables.solve(tables.start(213456789))


def found(svg, tag):
    return ElementTree.fromstring(svg).findall(f".//{{*}}{tag}")


def test_the_goal_as_text():
    position = goal(parse_reading(), 9)
    assert [line.rstrip() for line in numbered_board(geometry(position), pieces(position))] == [
        r"      (o|1)",
        r"   (2|o) (o\3)",
        r"(4|o) (5\o) (o/6)",
        r"   (o\7) (o/8)",
        r"      (   )",
    ]


def test_halves_across_spaces_hide_nothing(parallel_db):
    position = open_tablebase(parallel_db).start(123456789, 5)
    for turn in range(60):
        position = position.play(position.moves()[turn % len(position.moves())])
        marks = "".join(numbered_board(geometry(position), pieces(position)))
        assert sorted(filter(str.isalnum, marks)) == list("12346789oooooooo")


def test_each_board_has_sixteen_halves(solution):
    assert len(found(solution.start._repr_svg_(), "polygon")) == 16
    assert len(found(solution_svg(solution), "polygon")) == 16 * 21


def test_the_animation_slides_along_the_grid_to_the_goal(solution):
    ends = []
    for motion in found(solution._repr_svg_(), "animateTransform"):
        stops = [tuple(map(int, stop.split(","))) for stop in motion.get("values").split(";")]
        times = list(map(float, motion.get("keyTimes").split(";")))
        assert (times[0], times[-1], len(times), times) == (0, 1, len(stops), sorted(times))
        assert {(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(stops)} <= {(0, 0), *map(drawn_at, CORNERS)}
        ends.append(stops[-1])
    assert sorted(ends) == sorted(2 * [drawn_at(centre) for centre in geometry(solution.start).centres[:8]])


def test_the_chart_has_a_bar_for_each_length_and_keeps_text_as_text():
    chart = chart_svg([9, 0, 400], "<script>&")
    assert [title.text for title in found(chart, "rect/{*}title")][2] == "2 moves: 400 starts"
    assert "<script>&" in [text.text for text in found(chart, "text")]
    assert chart_text([9]).splitlines()[1].split()[:2] == ["0", "9"]
