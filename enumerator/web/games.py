"""The routes of the games tab. Each request brings the whole game, which is refereed from its start."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from enumerator.errors import InputError
from enumerator.games.match import GAMES, Match, game_named
from enumerator.jsontype import Json
from enumerator.ninehex.model.box import CAVEAT
from enumerator.web.game_views import PLAYER_COLOURS, game_json, hint_json, match_json, placements_json
from enumerator.web.limits import Body, Capacity, ShortText

MAX_MOVES = 1000
GAMES_AT_ONCE = 4
HINTS = 5


class Played(Body):
    game: ShortText
    options: Annotated[dict[ShortText, int | ShortText | None], Field(default_factory=dict)]
    moves: Annotated[list[ShortText], Field(max_length=MAX_MOVES, default_factory=list)]


class ComputersTurn(Played):
    level: ShortText
    seed: Annotated[int, Field(ge=0, lt=2**53)] = 0


class Begun(Played):
    """`begun` is the first slide of a turn that is under way."""

    begun: ShortText = ""


class Holding(Played):
    piece: ShortText


def routes() -> APIRouter:
    router, capacity = APIRouter(prefix="/api/games"), Capacity(GAMES_AT_ONCE, "games")

    @contextmanager
    def refereed(played: Played) -> Iterator[Match]:
        options = {name: value for name, value in played.options.items() if value is not None}
        for name, (_, default, choices) in game_named(played.game).options.items():
            if choices and options.get(name, default) not in choices:
                raise InputError(f"options.{name}: Input should be {' or '.join(map(repr, choices))}.")
        with capacity.slot():
            yield Match.from_json(played.model_dump() | {"options": options})

    @router.get("")
    def about() -> Json:
        return {"games": list(map(game_json, GAMES)), "colours": PLAYER_COLOURS, "caveat": CAVEAT}

    @router.post("/view")
    def view(played: Played) -> Json:
        with refereed(played) as match:
            return match_json(match)

    @router.post("/computer")
    def computer(turn: ComputersTurn) -> Json:
        with refereed(turn) as match:
            match.play(match.computer_move(turn.level, turn.seed))
            return match_json(match)

    @router.post("/hints")
    def hints(played: Begun) -> Json:
        with refereed(played) as match:
            open_to = [hint for hint in match.state.hints() if played.begun in ("", hint.move.split()[0])]
            return {"hints": [hint_json(match.state, hint) for hint in open_to[:HINTS]]}

    @router.post("/placements")
    def placements(holding: Holding) -> Json:
        with refereed(holding) as match:
            return placements_json(match.state, holding.piece)

    return router
