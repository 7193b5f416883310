"""Tables for a terminal, which stay plain and whole in a pipe."""

import unicodedata
from collections.abc import Container, Iterable, Sequence


def table_text(header: Sequence[str], rows: Iterable[Sequence[str]], numeric: Container[int] = ()) -> str:
    """The columns whose places are in `numeric` are aligned to the right."""
    from rich.box import Box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rule_under_header = Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)
    table = Table(box=rule_under_header, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for place, name in enumerate(header):
        table.add_column(Text(printable(name)), justify="right" if place in numeric else "left")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    # So wide that no cell is wrapped or cut.
    console = Console(width=1 << 30, color_system=None)
    with console.capture() as captured:
        console.print(table)
    return "\n".join(line.rstrip() for line in captured.get().splitlines())


def printable(text: str) -> str:
    """Control characters could redraw the terminal, so they are spelt out."""
    if text.isprintable():
        return text
    return "".join(ascii(c)[1:-1] if unicodedata.category(c)[0] == "C" else c for c in text)
