"""The web app, and a server for it."""

import asyncio
import copy
import os
import pkgutil
import socket
import sys
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path
from urllib.parse import quote

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from debater import media
from debater.core.errors import DebaterError, InputError
from debater.models import parse_model
from debater.render.page import asset
from debater.web.guard import Guard
from debater.web.jobs import explain
from debater.web.pages import page
from debater.web.rooms import Rooms
from debater.web.signing_in import Guesses
from debater.web.site import Site
from debater.web.visitors import admit

SHORTEST_TOKEN = 12
SWITCH_SECONDS = 0.0005


def create_app(site: Site | None = None) -> Starlette:
    """The whole product as an ASGI app, behind its guard."""
    site = site or Site()
    _check(site)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        yield
        await app.state.rooms.close()

    app = Starlette(
        routes=[
            *map(_admitting, package_routes()),
            Route("/shared/round.css", lambda _: Response(asset("round.css"), media_type="text/css")),
            Route("/shared/round.js", lambda _: Response(asset("round.js"), media_type="text/javascript")),
            Mount("/static", _Files(directory=Path(__file__).with_name("static"))),
            Mount("/player", _Files(directory=media.STATIC)),
        ],
        middleware=[Middleware(Guard, site=site)],
        exception_handlers={
            DebaterError: _refuse,
            HTTPException: _refuse,
            ClientDisconnect: lambda *_: Response(status_code=400),
            Exception: _refuse,
        },
        lifespan=lifespan,
    )
    app.state.site, app.state.rooms, app.state.closing = site, Rooms(site.folder), False
    app.state.voice, app.state.ear = asyncio.Lock(), asyncio.Lock()
    app.state.guesses = Guesses()
    return app


def serve(site: Site | None = None, port: int = 8642, ready: Callable[[list[str]], object] = print) -> None:
    """Serve until interrupted. Port 0 is any free one.

    `ready` gets this machine's address. In a classroom that is the coach's link, and the class's follows it.
    """
    site = site or Site()
    app = create_app(site)
    with _listen("127.0.0.1" if site.token is None else "0.0.0.0", port) as listener:
        port = listener.getsockname()[1]
        if site.token is None:
            ready([f"http://127.0.0.1:{port}/"])
        else:
            links = (("127.0.0.1", site.coach_token), (socket.gethostname(), site.token))
            ready([f"http://{host}:{port}/?token={quote(token)}" for host, token in links])
        # AG2 takes seconds to import, which the first round need not wait for.
        threading.Thread(target=import_module, args=("debater.models.providers",), daemon=True).start()
        Server(app).run([listener])


class Server(uvicorn.Server):
    """uvicorn, with no access log, since a classroom's address holds its token."""

    def __init__(self, app: Starlette) -> None:
        super().__init__(
            uvicorn.Config(app, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=5)
        )
        self._app = app

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        # After every send, the loop waits this long for a round's thread to give Python's lock back.
        usual = sys.getswitchinterval()
        sys.setswitchinterval(SWITCH_SECONDS)
        try:
            super().run(sockets)
        finally:
            sys.setswitchinterval(usual)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Event streams never end by themselves, and uvicorn waits for every response.
        self._app.state.closing = True
        await self._app.state.rooms.close()
        await super().shutdown(sockets)


class _Files(StaticFiles):
    def file_response(self, full_path: "str | os.PathLike[str]", *rest: object, **named: object) -> Response:
        response = super().file_response(full_path, *rest, **named)  # type: ignore[arg-type]
        if Path(full_path).suffix == ".js":
            # Windows takes the type from its registry, which may say text/plain; a browser then refuses it.
            response.headers["content-type"] = "text/javascript; charset=utf-8"
        return response


def package_routes() -> list[Route]:
    """The `ROUTES` of every module of this package."""
    names = (each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)]))
    return [
        route for name in names for route in getattr(import_module(f"{__package__}.{name}"), "ROUTES", ())
    ]


def _admitting(route: Route) -> Route:
    """The route, for only those whom it is for, so that a new one cannot be left open by forgetting."""

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        admit(Request(scope), route)
        await route.app(scope, receive, send)

    guarded = copy.copy(route)
    guarded.app = app
    return guarded


def _check(site: Site) -> None:
    tokens = {"A classroom's": site.token, "The coach's": site.coach_token} if site.token is not None else {}
    for whose, token in tokens.items():
        if len(token) < SHORTEST_TOKEN or not (token.isascii() and token.isprintable()):
            raise InputError(
                f"{whose} token needs {SHORTEST_TOKEN} or more ASCII characters. Use a longer one."
            )
    if site.token == site.coach_token:
        raise InputError("The coach's token is the class's, so everyone would be the coach. Choose another.")
    for name in site.models:
        parse_model(name)
    site.book.position_kinds()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), backlog=256)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise InputError(f"Cannot listen on port {port}: {cause}. Choose another with --port.") from None


def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    else:
        status, message = 400 if isinstance(error, DebaterError) else 500, explain(error)
    if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        return page(request, "sign_in" if status == 401 else "problem", status, message=message)
    return PlainTextResponse(message, status)
