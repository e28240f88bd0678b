"""`audit --model` on a round's Audit tab."""

import asyncio

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from debater.api.auditing import aaudit, estimate_audit
from debater.core.errors import InputError
from debater.models import check_ready, parse_model
from debater.web.forms import Form, Short, read_form
from debater.web.jobs import Job
from debater.web.room import POLL_SECONDS, Room
from debater.web.view import View
from debater.web.visitors import StudentRoute

_following: set["asyncio.Task[None]"] = set()
"""The loop keeps only a weak reference to a task."""


class _Reader(Form):
    model: Short = ""


async def _own_view(request: Request) -> View:
    view = await View.of(request)
    if not view.may_run:
        raise HTTPException(403, "Only the coach and this round's debaters can do that. Ask your coach.")
    return view


async def _chosen(request: Request, view: View) -> str:
    return view.site.allowed((await read_form(request, _Reader)).model or view.site.debater)


async def estimate(request: Request) -> Response:
    view = await _own_view(request)
    found = estimate_audit(view.room.round, await _chosen(request, view), view.site.cap)
    return JSONResponse({"say": " ".join([found.summary, *found.warnings])})


async def read(request: Request) -> Response:
    view = await _own_view(request)
    site, room, round, model = view.site, view.room, view.room.round, await _chosen(request, view)
    if not estimate_audit(round, model).calls:
        raise InputError("No card has been read yet, so there is no tag to check.")
    site.gate.check()
    if site.answerer is None:
        await asyncio.to_thread(check_ready, parse_model(model))
    book = round.settings.playbook or None
    job = room.audit.read_tags(
        round,
        lambda: aaudit(round, model, playbook=book, cap=site.cap, answerer=site.answerer, gate=site.gate),
    )
    room.changed()
    _following.add(task := asyncio.create_task(_follow(room, job)))
    task.add_done_callback(_following.discard)
    return JSONResponse({})


async def _follow(room: Room, job: Job) -> None:
    """Keep the room open until the reading ends, and then show how it went."""
    with room.watched():
        while job.running:
            await asyncio.sleep(POLL_SECONDS)
    room.changed()


async def stop(request: Request) -> Response:
    if job := (await _own_view(request)).room.audit.reading:
        await job.stop()
    return JSONResponse({})


ROUTES = [
    StudentRoute("/rounds/{name}/tags", read, methods=["POST"]),
    StudentRoute("/rounds/{name}/tags/estimate", estimate, methods=["POST"]),
    StudentRoute("/rounds/{name}/tags/stop", stop, methods=["POST"]),
]
