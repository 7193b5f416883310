"""The routes of the games tab. Each request brings the whole game, which is refereed from its start."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import Field

from enumerator.errors import InputError
from enumerator.games.match import GAMES, Match
from enumerator.games.placing import Placing
from enumerator.jsontype import Json
from enumerator.ninehex.model.reading import CAVEAT
from enumerator.web.asking import Gate, Question, Words
from enumerator.web.game_views import PLAYER_COLOURS, hint_json, match_json, placements_json

MAX_MOVES = 1000
GAMES_AT_ONCE = 4
HINTS = 5


class Options(Question):
    """A box goes by its name, and is never a file."""

    players: int | None = None
    box: Literal["diamond", "staggered"] | None = None
    cover: Words | None = None


class Played(Question):
    game: Words
    options: Options = Options()
    moves: Annotated[list[Words], Field(max_length=MAX_MOVES, default_factory=list)]


class ComputersTurn(Played):
    level: Words
    seed: Annotated[int, Field(ge=0, lt=2**53)] = 0


class Holding(Played):
    piece: Words


def routes() -> APIRouter:
    router, gate = APIRouter(prefix="/api/games"), Gate(GAMES_AT_ONCE, "games")

    @contextmanager
    def refereed(played: Played) -> Iterator[Match]:
        with gate.place():
            yield Match.from_json(played.model_dump(exclude_none=True))

    @router.get("")
    def about() -> Json:
        fields = ("name", "title", "rules", "levels", "options", "keeps_score")
        games = [{field: getattr(game, field) for field in fields} for game in GAMES.values()]
        return {"games": games, "colours": PLAYER_COLOURS, "caveat": CAVEAT}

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
    def hints(played: Played) -> Json:
        with refereed(played) as match:
            return {"hints": [hint_json(match.state, hint) for hint in match.state.hints()[:HINTS]]}

    @router.post("/placements")
    def placements(holding: Holding) -> Json:
        with refereed(holding) as match:
            if not isinstance(match.state, Placing):
                raise InputError(f"No pieces are laid in {match.state.title}.")
            return placements_json(match.state, holding.piece)

    return router
