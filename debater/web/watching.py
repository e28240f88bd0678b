"""A round's page, its live updates and its replay."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from debater.web.pages import page
from debater.web.regions import regions_of
from debater.web.view import View

KEEP_ALIVE_SECONDS = 15


class Sent:
    """What one page has been sent, so that it is sent only what is new."""

    def __init__(self) -> None:
        self._keys: dict[str, list[str]] = {}
        self._events = 0
        self._hidden: object = None

    def update(self, view: View) -> str:
        """One line of JSON that brings the page up to this view."""
        regions = {}
        for name, region in regions_of(view).items():
            if (had := self._keys.get(name)) != list(region):
                regions[name] = [(key, None if key in (had or ()) else html) for key, html in region.items()]
                self._keys[name] = list(region)
        restart = self._hidden != view.hidden
        lines = view.lines(0 if restart else self._events)
        self._hidden, self._events = view.hidden, len(view.events)
        counts = {"events": self._events, "steps": len(view.steps) - 1}
        state = {"finished": view.now.finished, "error": view.room.error}
        return json.dumps({"regions": regions, "lines": lines, "restart": restart, **counts, **state})


async def show(request: Request) -> Response:
    view = await View.of(request)
    return page(request, "round", view=view, regions=regions_of(view))


async def events(request: Request) -> Response:
    first = await View.of(request)
    room, sent = first.room, Sent()

    async def updates() -> AsyncIterator[str]:
        version, quiet = -1, 0
        with room.watched():
            while not request.app.state.closing:
                if version != room.version:
                    version, quiet = room.version, 0
                    yield f"data: {sent.update(first.again())}\n\n"
                elif (quiet := quiet + 1) % KEEP_ALIVE_SECONDS == 0:
                    yield ":\n\n"
                with suppress(TimeoutError):
                    async with asyncio.timeout(1):
                        await room.after(version)

    return StreamingResponse(updates(), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


async def replay(request: Request) -> Response:
    return Response(Sent().update(await View.of(request)), media_type="application/json")


ROUTES = [
    Route("/rounds/{name}", show),
    Route("/rounds/{name}/events", events),
    Route("/rounds/{name}/replay/{step:int}", replay),
]
