"""The squad's page, and each student's."""

import asyncio
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from debater.api.assignments import AssignedDrill
from debater.api.progress import StudentProgress, fault_titles, progress
from debater.api.records import RecordLine, whole_attempt
from debater.api.roster import add_students, student_key, student_names
from debater.api.students import delete_student
from debater.core.errors import InputError
from debater.core.faults import FAULTS
from debater.journal import JOURNAL_FILE, read_round
from debater.web.assigning import rounds_to_assign
from debater.web.forms import Form, read_form
from debater.web.pages import page, piece, rooms_of, site_of
from debater.web.playing import play_on
from debater.web.points_chart import points_chart
from debater.web.room import Room
from debater.web.visitors import StudentRoute, coach_only, visitor_of


class NewNames(Form):
    names: str = ""
    """One to a line."""


def _student(request: Request) -> str:
    """The student whom the address names, if this visitor may see their record."""
    key, visitor = request.path_params["key"], visitor_of(request)
    if key != student_key(visitor.name):
        coach_only(request, "see another student's record")
    if name := next((name for name in student_names() if student_key(name) == key), ""):
        return name
    raise HTTPException(404, "There is no such student. They may have been deleted.")


async def _progress(request: Request) -> StudentProgress:
    return await asyncio.to_thread(lambda: progress(_student(request), rounds=site_of(request).folder))


def _helpers(request: Request) -> dict[str, Any]:
    """What the templates call."""
    rounds, is_coach = site_of(request).folder, visitor_of(request).is_coach

    def round_url(folder: str) -> str:
        path = Path(folder)
        return (
            f"/rounds/{quote(path.name)}" if path.parent == rounds and (path / JOURNAL_FILE).is_file() else ""
        )

    def drill_url(of: AssignedDrill | RecordLine) -> str:
        slot = of.slot if isinstance(of, AssignedDrill) else of.slots[0]
        who = {"student": of.student} if is_coach else {}
        if not (url := round_url(of.source)):
            return ""
        if of.kind == "speech":
            return f"{url}?{urlencode({'drill': slot} | who)}"
        return f"{url}/cross-examination?{urlencode({'slot': slot, 'role': of.kind} | who)}"

    def student_url(name: str) -> str:
        return f"/students/{student_key(name)}"

    def line_url(line: RecordLine) -> str:
        return (
            round_url(line.folder)
            if line.kind == "round"
            else f"{student_url(line.student)}/attempts/{line.id}"
        )

    return {
        "to": {"drill": drill_url, "student": student_url, "line": line_url},
        "chart_of": points_chart,
        "fault_titles": fault_titles,
    }


def _csv(text: str, name: str) -> Response:
    # Without the mark of UTF-8, Excel garbles any name with an accent.
    saved_as = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}.csv"}
    return Response(text.encode("utf-8-sig", "replace"), media_type="text/csv", headers=saved_as)


async def squad(request: Request) -> Response:
    visitor, site = visitor_of(request), site_of(request)
    if not visitor.is_coach:
        return RedirectResponse(f"/students/{student_key(visitor.name)}")
    asked = request.query_params
    found = await asyncio.to_thread(lambda: progress(rounds=site.folder))
    rounds = await asyncio.to_thread(rounds_to_assign, site, asked.get("round", ""))
    chosen = {name: asked.get(name, "") for name in ("round", "slot", "student")}
    return page(request, "students", squad=found, rounds=rounds, chosen=chosen, **_helpers(request))


async def squad_csv(request: Request) -> Response:
    found = await asyncio.to_thread(lambda: progress(rounds=site_of(request).folder))
    by_student = "by-student" in request.query_params
    return _csv(found.to_csv(by_student=by_student), "squad" if by_student else "squad-attempts")


async def add(request: Request) -> Response:
    form = await read_form(request, NewNames)
    said = await asyncio.to_thread(add_students, [line for line in form.names.splitlines() if line.strip()])
    return JSONResponse({"reload": True, "say": said})


async def student(request: Request) -> Response:
    return page(request, "student", student=await _progress(request), **_helpers(request))


async def student_csv(request: Request) -> Response:
    found = await _progress(request)
    return _csv(found.to_csv(), found.name)


async def attempt(request: Request) -> Response:
    found = await _progress(request)
    line = next((each for each in found.attempts if each.id == request.path_params["id"]), None)
    if line is None:
        raise HTTPException(404, "There is no such attempt on this student's record.")
    round = None
    with suppress(InputError):
        round = await asyncio.to_thread(read_round, line.folder)
    values: dict[str, Any] = {"line": line, "attempt": whole_attempt(line), "round": round, "faults": FAULTS}
    return page(request, "student_attempt", **values, **_helpers(request))


async def delete(request: Request) -> Response:
    """Agents at work in the student's rounds are stopped, and go on only where a classmate has a seat."""
    name, site, rooms = _student(request), site_of(request), rooms_of(request)

    def go_on(room: Room, was_busy: bool) -> None:
        room.refresh()
        if was_busy and room.round.settings.students:
            play_on(room, site, rooms)

    async with AsyncExitStack() as stopped:
        for room in rooms.seating(name):
            await stopped.enter_async_context(room.acting)
            stopped.callback(go_on, room, room.busy)
            await room.stop()
        deleted = await asyncio.to_thread(delete_student, name, rounds=site.folder)
    return JSONResponse({"html": piece("student_parts", "deleted", deleted)})


ROUTES = [
    StudentRoute("/students", squad),
    Route("/students", add, methods=["POST"]),
    Route("/students.csv", squad_csv),
    StudentRoute("/students/{key}.csv", student_csv),
    StudentRoute("/students/{key}", student),
    StudentRoute("/students/{key}/attempts/{id}", attempt),
    Route("/students/{key}/delete", delete, methods=["POST"]),
]
