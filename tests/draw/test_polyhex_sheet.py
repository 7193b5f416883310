import math
import re

import pytest

from enumerator import InputError, PolyhexPuzzle

WINDOW = re.compile(
    r'<svg viewBox="(\S+) (\S+) (\S+) (\S+)" preserve\w+="none" width="(\S+)mm" height="(\S+)mm"'
)


def windows(sheet):
    return [list(map(float, numbers)) for numbers in WINDOW.findall(sheet)]


def test_cells_are_regular_and_of_the_width_asked_for():
    sheet = PolyhexPuzzle(orders=[3, 4], shape="hexagon 4", name="<b>").sheet(20)
    [(_, _, across, down, width, height)] = windows(sheet)
    # In a picture's units, cells are 14 apart and rows 12.
    assert 14 * width / across == pytest.approx(20, rel=1e-4)
    assert 12 * height / down == pytest.approx(20 * math.sqrt(3) / 2, rel=1e-4)
    front, back = sheet.split('class="answer"')
    assert (">Y4<" in front, ">Y4<" in back) == (False, True)
    assert "<b><b>" not in sheet


def test_a_large_region_is_spread_over_pages_that_overlap():
    sheet = PolyhexPuzzle(orders=[2, 4], shape="parallelogram 5 6").sheet(40)
    (left, _, across, _, width, _), (next_left, *_) = windows(sheet)
    assert (left + across - next_left) * width / across == pytest.approx(10, abs=0.01)
    assert "one side" in sheet


@pytest.mark.parametrize(
    ("shape", "options", "cause"),
    [
        ("triangle 7", {"cell_width": 20}, "no tiling"),
        ("triangle 7", {"cell_width": math.nan}, "from 1 to 100"),
        ("triangle 7", {"cell_width": 20, "paper": "napkin"}, "a4, letter"),
        ("triangle 70", {"cell_width": 100}, "more pages"),
    ],
)
def test_what_cannot_be_printed_is_refused(shape, options, cause):
    with pytest.raises(InputError, match=cause):
        PolyhexPuzzle(orders=[4], shape=shape).sheet(**options)
