"""Draws pieces.svg, beside this file: every piece, named, the way up that `flip = false` means."""

from pathlib import Path

from enumerator.draw.polyhex_svg import tiling_svg
from enumerator.grid import shifted
from enumerator.polyhex.pieces import MAX_ORDER, pieces_of_orders
from enumerator.polyhex.puzzle import Placed
from enumerator.polyhex.regions import column

PAGE_COLUMNS = 100

sheet = []
left = top = bottom = 0
for name, cells in pieces_of_orders(range(1, MAX_ORDER + 1)):
    if left > PAGE_COLUMNS:
        left, top = 0, bottom + 2
    cells = shifted(cells, (0, top - min(r for _, r in cells)))
    cells = shifted(cells, ((left - min(map(column, cells)) + 1) // 2, 0))
    sheet.append(Placed(name, cells))
    left, bottom = max(map(column, cells)) + 3, max(bottom, *(r for _, r in cells))
Path(__file__).with_suffix(".svg").write_text(tiling_svg(sheet, "The polyhexes of orders 1 to 6"))
