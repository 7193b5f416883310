"""A person's question about one start or position, answered as plain data."""

import re
from typing import Any

from enumerator.errors import InputError
from enumerator.ninehex.model.position import Position, Solution
from enumerator.ninehex.model.reading import arrangement_number, parse_arrangement
from enumerator.ninehex.query.tablebase import Prober


def position_named(tables: Prober, text: str, removed: int | None) -> Position:
    """An arrangement as people type it, or a position's ID."""
    if not is_identifier(text):
        return tables.start(text, removed)
    position = tables.position(text)
    if removed not in (None, position.removed):
        raise InputError(f"That position has hexagon {position.removed} removed, not {removed}.")
    return position


def solve(tables: Prober, text: str, removed: int | None) -> tuple[Solution, dict[str, Any]]:
    """The solution, and the same as JSON."""
    solution = tables.solve(position_named(tables, text, removed))
    answer = solution_json(solution)
    if not is_identifier(text):
        arrangement = parse_arrangement(text)
        row = tables.removals(arrangement)
        answer["arrangement"] = arrangement_number(arrangement)
        answer |= {key: row[key] for key in ("rule3_removed", "best_removed", "best_moves")}
    return solution, {**answer, "reading": tables.reading.to_json()}


def solution_json(solution: Solution) -> dict[str, Any]:
    return {
        "status": solution.status,
        "removed": solution.start.removed,
        "moves": len(solution.moves) if solution.status == "solvable" else None,
        "path": [
            {"piece": move.piece, "facing": move.facing, "from": move.source, "to": move.target}
            for move in solution.moves
        ],
        "position": str(solution.start),
    }


def is_identifier(text: str) -> bool:
    return bool(re.fullmatch(r"\d-\w{16,}", text.strip()))
