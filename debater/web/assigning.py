"""The coach assigns a drill, from a round on the page or from a document."""

import asyncio
from pathlib import Path

from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from debater.api.assignments import assign, unassign
from debater.api.attempts import DrillKind
from debater.api.drill_round import drills_in
from debater.api.roster import MAX_STUDENTS, known_student
from debater.api.saved_rounds import ListedRound, folders_in, listed_round
from debater.core.errors import InputError
from debater.journal.files import validated
from debater.web.forms import Form, Short, read_form, uploaded
from debater.web.pages import rooms_of, site_of
from debater.web.site import Site

MOST_OFFERED = 30
"""Rounds in the form's list. An older one is assigned from its own page."""


class ChosenRound(Form):
    round: Short = ""


class NewAssignment(ChosenRound):
    slot: Short = ""
    kind: DrillKind = "speech"
    students: list[Short] = Field(default=[], max_length=MAX_STUDENTS)
    note: Short = ""
    due: Short = ""


def rounds_to_assign(site: Site, wanted: str) -> list[ListedRound]:
    """The latest rounds, and the one that the address names. It reads the disk."""
    folders = list(folders_in(site.folder))
    offered = [each for at, each in enumerate(folders) if at < MOST_OFFERED or each.name == wanted]
    return [line for folder in offered if (line := listed_round(folder)) and line.settings]


async def _round(request: Request, form: ChosenRound) -> Path:
    if not form.round:
        raise InputError("No round is chosen. Choose one, or a document.")
    return (await rooms_of(request).get(form.round)).folder


async def _assign(request: Request, source: Path, form: NewAssignment) -> Response:
    site = site_of(request)
    if not form.slot:
        raise InputError("No speech is chosen. Choose one.")
    given = await run_in_threadpool(
        assign,
        source,
        form.slot,
        [known_student(name) for name in form.students],
        kind=form.kind,
        note=form.note,
        due=form.due,
        judge=site.panel[0],
        rounds=site.folder,
        gate=site.gate,
        answerer=site.answerer,
    )
    said = f"{given[0].task}: assigned to {', '.join(each.student for each in given)}."
    return JSONResponse({"reload": True, "say": said})


async def from_round(request: Request) -> Response:
    form = await read_form(request, NewAssignment)
    return await _assign(request, await _round(request, form), form)


async def from_document(request: Request) -> Response:
    """The body is the file, so the form is in the address."""
    asked = request.query_params
    form = validated(NewAssignment, {**asked, "students": asked.getlist("students[]")}, "The form")
    async with uploaded(request, site_of(request)) as path:
        return await _assign(request, path, form)


async def speeches_of_round(request: Request) -> Response:
    folder = await _round(request, await read_form(request, ChosenRound))
    return JSONResponse(await asyncio.to_thread(drills_in, folder))


async def speeches_of_document(request: Request) -> Response:
    async with uploaded(request, site_of(request)) as path:
        return JSONResponse(await asyncio.to_thread(drills_in, path))


async def take_back(request: Request) -> Response:
    name = request.query_params.get("student")
    had = await asyncio.to_thread(unassign, request.path_params["id"], name)
    return JSONResponse({"reload": True, "say": f"Taken back from {', '.join(had)}."})


ROUTES = [
    Route("/assignments", from_round, methods=["POST"]),
    Route("/assignments/speeches", speeches_of_round, methods=["POST"]),
    Route("/assignments/document", from_document, methods=["POST"]),
    Route("/assignments/document/speeches", speeches_of_document, methods=["POST"]),
    Route("/assignments/{id}/delete", take_back, methods=["POST"]),
]
