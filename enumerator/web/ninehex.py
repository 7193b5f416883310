"""The routes of the Nine-Hex tab."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Annotated

from fastapi import APIRouter, Query

from enumerator.errors import HexhaustError, InputError
from enumerator.jsontype import Json
from enumerator.ninehex.model.box import CAVEAT
from enumerator.ninehex.model.position import goal, replay
from enumerator.ninehex.query.answers import position_named
from enumerator.ninehex.query.contests import Setter
from enumerator.ninehex.query.tablebase import Prober
from enumerator.web.shapes import board_json, slide_json


class SharedTables:
    """Lends the tables to one thread at a time. They may be made after the server has started."""

    def __init__(self, database: str) -> None:
        self._database, self._lock = database, Lock()
        self._tables: Prober | None = None

    @contextmanager
    def borrowed(self) -> Iterator[Prober]:
        with self._lock:
            self._tables = self._tables or Prober.open(self._database)
            try:
                yield self._tables
            except InputError:
                raise
            except (HexhaustError, OSError):
                # The files may have been damaged, and may be mended: open them afresh next time.
                self._tables = None
                raise


def routes(database: str) -> APIRouter:
    router, shared = APIRouter(prefix="/api/ninehex"), SharedTables(database)

    @router.get("")
    def about() -> Json:
        try:
            with shared.borrowed() as tables:
                lengths = list(_starts_by_moves(tables))
                return {"reading": str(tables.reading), "caveat": CAVEAT, "lengths": lengths}
        except (HexhaustError, OSError) as error:
            return {"missing": str(error)}

    @router.get("/position")
    def position(
        start: Annotated[str, Query(max_length=100)],
        removed: Annotated[int | None, Query(ge=1, le=9)] = None,
    ) -> Json:
        with shared.borrowed() as tables:
            return _view(tables, start, removed)

    @router.get("/random")
    def random_start(moves: Annotated[int | None, Query(ge=1, le=10_000)] = None) -> Json:
        """With no number of moves, each start that takes any is as likely as the next."""
        with shared.borrowed() as tables:
            starts = _starts_by_moves(tables)
            if not starts:
                raise InputError("No start of this reading can be solved, but for the goal.")
            length = moves or random.choices(list(starts), list(starts.values()))[0]
            (problem,) = Setter(tables, 1, random.getrandbits(64), None).of_length(length)
        return {"arrangement": problem.arrangement, "removed": problem.solution.start.removed}

    return router


def _starts_by_moves(tables: Prober) -> dict[int, int]:
    counts = enumerate(tables.verdict()["starts_by_moves"])
    return {moves: starts for moves, starts in counts if moves and starts}


def _view(tables: Prober, start: str, removed: int | None) -> Json:
    position = position_named(tables, start, removed)
    solution = tables.solve(position)
    return {
        "id": str(position),
        "removed": position.removed,
        "status": solution.status,
        "left": len(solution.moves) if solution.status == "solvable" else None,
        "board": board_json(position),
        "goal": board_json(goal(tables.reading, position.removed)),
        "slides": [
            slide_json(position, move)
            | {"leads_to": str(replay(position, [move])[1]), "best": move in solution.moves[:1]}
            for move in position.moves()
        ],
    }
