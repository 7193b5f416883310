"""Proves a stored run of boxes right: each witness, each claim of safety, and each share."""

import re
from functools import cache
from statistics import median

import numpy as np

from enumerator.jsontype import Json
from enumerator.ninehex.proof.claims import caveat, expect, expect_summary
from enumerator.ninehex.proof.model import BEARINGS, Model, bearings_of
from enumerator.ninehex.proof.reach import Reach, orders_of
from enumerator.ninehex.proof.wins import ANY, Goal, Integers
from enumerator.store.read import Run

Cells = list[tuple[int, int]]

# The free polyhexes of nine cells: sequence A000228 of the OEIS.
_ALL_BOXES = 6572
_NEIGHBOURS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


def prove(run: Run) -> str:
    """What was proved. Raises HexhaustError, naming the file, at the first thing that is wrong."""
    rows, only = run.read("boxes").to_pylist(), run.inputs["only"]
    shares: dict[str, list[Json]] = {}
    for share in run.read("shares").to_pylist():
        shares.setdefault(share["spaces"], []).append(share)
    _check_list(run, [_cells(row["spaces"]) for row in rows])
    for row in rows:
        _check_box(run, row, shares.get(row["spaces"], []))
    safe = [row["spaces"] for row in rows if row["safe"]]
    spreads = [row | _spread(shares[row["spaces"]]) for row in rows if row["spaces"] in shares]
    counts = {"boxes": len(rows), "safe": len(safe), "winnable": len(rows) - len(safe)}
    expect_summary(run, {**counts, "safe_boxes": safe, "shares": spreads})
    return (
        f"Proved by a separate checker, for {'the boxes asked for' if only else 'every box of nine spaces'}: "
        f"no cover with a blocked start has a prize arrangement in the {len(safe):,} called safe, the other "
        f"{len(rows) - len(safe):,} have true witnesses, and every share is right. {caveat(*only)}"
    )


def _check_list(run: Run, boxes: list[Cells]) -> None:
    if run.inputs["only"]:
        asked = sorted(_shifted(box["spaces"]) for box in run.inputs["only"])
        expect(run, "boxes", sorted(map(_shifted, boxes)) == asked, "its boxes are not those asked for")
    else:
        shapes = {_canonical(cells) for cells in boxes if _is_box(cells)}
        complete = len(boxes) == len(shapes) == _ALL_BOXES
        expect(run, "boxes", complete, f"it does not hold each of the {_ALL_BOXES:,} boxes once")


def _check_box(run: Run, row: Json, shares: list[Json]) -> None:
    box = f"box {row['spaces']}"
    starts_of = cache(Reach(Model(_cells(row["spaces"]), run.inputs["rest"])).starts)

    def goal_of(table: str, cover: str) -> tuple[Goal, Integers]:
        is_cover = [word in BEARINGS for word in str(cover).split(",")] == [True] * 9
        expect(run, table, is_cover, f"{cover!r}, in {box}, is not a cover")
        bearings = bearings_of(cover)
        cuts = tuple(bearing % 3 for bearing in bearings)
        starts = starts_of(tuple(sorted(cuts)))
        expect(run, table, starts.stuck.any(), f"cover {cover} has no blocked start in {box}")
        return Goal(starts, cuts), np.array([sum(b // 3 << n for n, b in enumerate(bearings))])

    if row["safe"]:
        for cuts, orders in orders_of().items():
            for order in orders if starts_of(cuts).stuck.any() else ():
                wins = Goal(starts_of(cuts), order).count_wins(ANY, np.arange(512), enough=1)
                fault = f"{box} is not safe: a cover with cuts {order} has a prize"
                expect(run, "boxes", not wins.any(), fault)
    else:
        goal, sides = goal_of("boxes", row["cover"])
        is_witness = goal.wins(row["arrangement"], ANY, sides)
        expect(run, "boxes", is_witness, f"{row['arrangement']} is no prize arrangement in {box}")
    for share in shares:
        goal, sides = goal_of("shares", share["cover"])
        (count,) = goal.count_wins(ANY, sides)
        fault = f"cover {share['cover']} has {count:,} prize arrangements in {box}"
        expect(run, "shares", count == share["prize_arrangements"], fault)


def _spread(shares: list[Json]) -> Json:
    counts = [share["prize_arrangements"] for share in shares]
    points = {"least_share": min(counts), "median_share": median(counts), "most_share": max(counts)}
    sizes = {"sampled_covers": len(counts), "with_prize": len(counts) - counts.count(0)}
    return sizes | {key: count / 362_880 for key, count in points.items()}


def _cells(spaces: str) -> Cells:
    return [(int(q), int(r)) for q, r in re.findall(r"(-?\d+),(-?\d+)", spaces)]


def _is_box(cells: Cells) -> bool:
    joined = cells[:1]
    for q, r in joined:
        joined += {(q + dq, r + dr) for dq, dr in _NEIGHBOURS}.intersection(cells).difference(joined)
    return len(joined) == len(cells) == 9


def _shifted(cells: Cells) -> Cells:
    return [(q - cells[0][0], r - cells[0][1]) for q, r in cells]


def _canonical(cells: Cells) -> tuple[tuple[int, int], ...]:
    images = []
    for _ in range(6):
        cells = [(-r, q + r) for q, r in cells]
        images += [_shifted(sorted(cells)), _shifted(sorted((r, q) for q, r in cells))]
    return tuple(min(images))
