"""Puts the page's files, the routes and the guard together."""

from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from enumerator.draw import palette
from enumerator.errors import HexhaustError, InputError
from enumerator.web import booklet, games, ninehex, painting
from enumerator.web.guard import Guard, refusal

MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def create_app(database: str, host: str = "127.0.0.1") -> FastAPI:
    # No OpenAPI, and so no /docs page, which would load scripts from another site.
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    for router in (ninehex.routes(database), booklet.routes(), painting.routes(), games.routes()):
        app.include_router(router)
    for failure in (HTTPException, RequestValidationError, HexhaustError, OSError):
        app.add_exception_handler(failure, _explain)
    app.add_middleware(Guard, host=host)
    files = _page_files()

    @app.api_route("/", methods=["GET", "HEAD"])
    @app.get("/{name}")
    async def page_file(request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in files:
            raise HTTPException(404, "There is no such page.")
        return Response(files[name], media_type=MEDIA_TYPES[Path(name).suffix])

    return app


def _page_files() -> dict[str, bytes]:
    """Read once, so that no request ever names a file on disk."""
    paths = (Path(__file__).parent / "static").iterdir()
    files = {path.name: path.read_bytes() for path in paths if path.suffix in MEDIA_TYPES}
    colours = [
        f"--{name.lower()}: {value};"
        for name, value in vars(palette).items()
        if name.isupper() and isinstance(value, str)
    ]
    return files | {"palette.css": f":root {{ {' '.join(colours)} }}\n".encode()}


async def _explain(_: Request, failure: Exception) -> Response:
    if isinstance(failure, HTTPException):
        return refusal(failure.status_code, failure.detail)
    if isinstance(failure, RequestValidationError):
        fault = failure.errors()[0]
        where = ".".join(map(str, fault["loc"][1:])) or "request"
        return refusal(400, f"{where[:40]}: {fault['msg']}.")
    return refusal(400 if isinstance(failure, InputError) else 503, str(failure))
