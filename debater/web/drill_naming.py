"""Choosing whose drill it is. What was written under no name goes with the name."""

import asyncio
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from debater.api.attempts import Role
from debater.api.cross_ex_drill import CrossExDrill
from debater.api.roster import add_student, spelt
from debater.web.drilling import models_for
from debater.web.forms import Form, Short, read_form
from debater.web.view import View
from debater.web.workbench import own_workbench

_JOINED = "What was written before the name was chosen is at the end."


class _Naming(Form):
    """A speech's `drill`, or a cross-examination's `slot` and `role`."""

    student: Short = ""
    was: Short = ""
    """The name that the page showed."""
    drill: Short = ""
    slot: Short = ""
    role: Role = "ask"


async def _carry_draft(view: View, slot: str, student: str) -> None:
    nobodys, own = (
        own_workbench(View(view.room, view.site, drill=slot, student=name)) for name in ("", student)
    )
    async with nobodys.lock, own.lock:
        typed, kept = nobodys.read(), own.read()
        if not (typed.draft.text or typed.conflicts):
            return
        if not kept.draft.pieces:
            own.save(typed)
        elif typed.digest != kept.digest or typed.conflicts:
            own.save(kept.but(draft=kept.draft.plus(typed.settled().but(notes=(_JOINED,)))))
        nobodys.path.unlink()
        nobodys.saved()


def _carry_questions(view: View, form: _Naming, student: str) -> None:
    nobodys, own = (
        CrossExDrill(view.room.folder, form.slot, form.role, student=name, **models_for(view))
        for name in ("", student)
    )
    if nobodys.so_far and not own.so_far:
        add_student(student)
        own.folder.mkdir(parents=True, exist_ok=True)
        (nobodys.folder / "open").rename(own.folder / "open")


async def choose(request: Request) -> Response:
    view, form = await View.of(request), await read_form(request, _Naming)
    student = spelt(form.student) if form.student else ""
    # In a classroom every student has a name already, so what has none is the coach's own.
    carries = student and not form.was and not view.site.is_classroom
    who = {"student": student} if student else {}
    if form.drill:
        if carries:
            await _carry_draft(view, form.drill, student)
        return JSONResponse({"go": f"{view.url}?{urlencode({'drill': form.drill} | who)}"})
    if carries:
        await asyncio.to_thread(_carry_questions, view, form, student)
    asked = urlencode({"slot": form.slot, "role": form.role} | who)
    return JSONResponse({"go": f"{view.url}/cross-examination?{asked}"})


ROUTES = [Route("/rounds/{name}/drilling-as", choose, methods=["POST"])]
