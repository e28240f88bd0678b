"""A drill on the page: whose it is, its attempts, and making one."""

from pathlib import Path
from typing import Any

from markupsafe import Markup
from starlette.concurrency import run_in_threadpool
from starlette.responses import JSONResponse, Response

from debater.api.assignments import AssignedDrill, assigned_to
from debater.api.attempts import Attempt, attempts_in, drills_folder
from debater.api.drill import Drill
from debater.api.drill_round import drill_name
from debater.api.roster import find_student, student_key, student_names
from debater.core.drafts import SpeechDraft
from debater.core.errors import InputError
from debater.core.faults import FAULTS
from debater.core.speeches import Speech
from debater.web.pages import Region, keyed, piece
from debater.web.view import View


def models_for(view: View) -> dict[str, Any]:
    """What a drill in this round takes from the server: its limits, and its models if the round has none."""
    site, room = view.site, view.room
    return {
        "model": site.debater if room.lacks_models else None,
        "judge": site.panel[0] if room.lacks_judges else None,
        "gate": site.gate,
        "answerer": site.answerer,
    }


def practice_of(view: View) -> Drill:
    """This view's drill."""
    if view.drill is None:
        raise InputError("This page is not a drill. Choose Drill under a speech.")
    return Drill(view.room.folder, view.drill.name, student=view.student, **models_for(view))


def whose(view: View, student: str, kind: str, slot: str, fields: dict[str, str]) -> Markup:
    """Whose record a drill goes on, and what the coach asked for. `fields` are the rest of its address."""
    tasks: list[AssignedDrill] = [
        each
        for each in (assigned_to(student) if student else ())
        if (Path(each.source), each.kind, each.slot) == (view.room.folder.resolve(), kind, slot)
    ]
    own_page = f"/students/{student_key(student)}" if student and find_student(student) else ""
    names = student_names() if view.visitor.is_coach else None
    task, sent = tasks[-1] if tasks else None, fields | {"was": student}
    return piece("attempts", "whose", student, own_page, names, sent, task, f"{view.url}/drilling-as")


def whose_drill(view: View) -> Markup:
    if not view.drill:
        return Markup()
    return whose(view, view.student, "speech", view.drill.name, {"drill": view.drill.name})


def attempts_region(view: View) -> Region:
    if not view.drill:
        return {}
    name = drill_name(view.room.folder.resolve(), view.round, view.drill.name)
    attempts = attempts_in(Attempt, drills_folder(view.student) / name)
    return keyed(piece("attempts", "attempts", view.round, attempts, FAULTS))


async def give_attempt(view: View, source: Speech | SpeechDraft | str | Path) -> Response:
    # A whole class may be waiting for the judge, which would use up asyncio's own few threads.
    await run_in_threadpool(lambda: practice_of(view).attempt(source))
    view.room.changed()
    return JSONResponse({})
