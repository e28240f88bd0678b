"""A round's page, its live updates and its replay."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from debater.api.roster import student_names
from debater.web.access import may_open
from debater.web.pages import page
from debater.web.regions import regions_of
from debater.web.signing_in import visitor_with
from debater.web.view import View
from debater.web.visitors import GuestRoute, StudentRoute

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
        restart = self._hidden != (view.hidden, view.own_slots)
        lines = view.lines(0 if restart else self._events)
        self._hidden, self._events = (view.hidden, view.own_slots), len(view.events)
        counts = {"events": self._events, "steps": len(view.steps) - 1}
        state = {"finished": view.now.finished, "error": view.room.error}
        return json.dumps({"regions": regions, "lines": lines, "restart": restart, **counts, **state})


async def show(request: Request) -> Response:
    view = await View.of(request)
    roster = student_names() if view.visitor.is_coach else []
    return page(request, "round", view=view, regions=regions_of(view), roster=roster)


async def events(request: Request) -> Response:
    first = await View.of(request)
    room, sent = first.room, Sent()

    def is_welcome() -> bool:
        """A page that is left open gets no more once its student signs out, or loses the round."""
        is_same = visitor_with(request.cookies, first.site) == first.visitor
        return is_same and may_open(first.visitor, room.folder, room.round.settings)

    async def updates() -> AsyncIterator[str]:
        version, quiet = -1, 0
        with room.watched():
            while not request.app.state.closing and is_welcome():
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
    StudentRoute("/rounds/{name}", show),
    GuestRoute("/rounds/{name}/events", events),
    GuestRoute("/rounds/{name}/replay/{step:int}", replay),
]
