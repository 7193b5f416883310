"""The published counts of Polyform Puzzler's figures for the 22 pentahexes."""

import csv
from pathlib import Path

import pytest

from enumerator.errors import HexhaustError
from enumerator.hexnut import catalogue
from enumerator.hexnut.catalogue import lookup
from enumerator.load import load_puzzle
from enumerator.polyform.count.counting import count
from enumerator.polyform.count.estimate import estimate
from enumerator.resources import shipped

TABLE = csv.DictReader((shipped("data") / "results" / "pentahexes.csv").read_text().splitlines())
COUNTED = {row["name"].removeprefix("pentahexes-"): row for row in TABLE if row["tilings"]}
PAGE = (Path(__file__).parents[2] / "docs" / "pentahexes.md").read_text()
BY_ANOTHER_PROGRAM = {
    "5x22": 212_121_874_086,
    "trapezoid-5x24": 212_251_030_268,
    "hexagon-3": 450_515_168,
    "hexagram-6": 163_460_360,
    "two-triangles": 516_030_120,
}


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (name != "hexagram-6"))
        for name, row in COUNTED.items()
        if int(row["cpu_seconds"]) <= 60
    ],
)
def test_counting_again_gives_the_table_and_the_other_programs_figure(name):
    counted, row = count(load_puzzle(f"pentahexes-{name}")), COUNTED[name]
    assert (counted.tilings, counted.distinct) == (int(row["tilings"]), int(row["distinct"]))
    assert counted.tilings == BY_ANOTHER_PROGRAM.get(name, int(row["check_tilings"]))


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, row in COUNTED.items() if int(row["cpu_seconds"]) > 60])
def test_sampling_the_search_agrees_with_the_longer_counts(name):
    guess, tilings = (
        estimate(load_puzzle(f"pentahexes-{name}"), "bitboard", 20),
        int(COUNTED[name]["tilings"]),
    )
    assert abs(guess.tilings - tilings) < 4 * guess.error < tilings


def test_the_page_shows_the_table():
    for name, row in COUNTED.items():
        assert f"| {name} | {int(row['tilings']):,} | {int(row['distinct']):,} |" in PAGE


def test_a_count_without_a_check_is_marked_wherever_it_is_shown():
    for name, row in COUNTED.items():
        (line,) = (line for line in PAGE.splitlines() if line.startswith(f"| {name} |"))
        shown = line, lookup(f"pentahexes-{name}").answer.brief()
        assert ["not confirmed" in each for each in shown] == [not row["check"]] * 2


def test_a_count_whose_check_differs_is_refused(monkeypatch, tmp_path):
    (table := tmp_path / "pentahexes.csv").write_text(
        catalogue.FIGURES_COUNTS.read_text().replace("frontier,212121874086", "frontier,212121874085")
    )
    monkeypatch.setattr(catalogue, "FIGURES_COUNTS", table)
    with pytest.raises(HexhaustError, match=r"pentahexes-5x22 .* differs from its check"):
        catalogue._answers.__wrapped__()
