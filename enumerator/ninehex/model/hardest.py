"""The hardest arrangements when Rule 3 picks the removal, and when the solver does."""

import pyarrow as pa

from enumerator.jsontype import Json

EXAMPLES = 10


def hardest_by_rule(arrangements: pa.Table) -> Json:
    """From the table `arrangements`: under each rule, the most moves, and the first starts that need them."""
    found: Json = {}
    for rule in ("rule3", "best"):
        moves = arrangements[f"{rule}_moves"].fill_null(-1).to_numpy()
        (rows,) = (moves == moves.max()).nonzero()
        starts = arrangements.select(["arrangement", f"{rule}_removed"]).take(rows[:EXAMPLES])
        found[f"{rule}_max_moves"] = int(moves.max())
        found[f"{rule}_hardest"] = starts.rename_columns(["arrangement", "removed"]).to_pylist()
    return found
