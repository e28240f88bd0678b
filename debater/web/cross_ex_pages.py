"""The cross-examination drill on the page."""

from typing import Literal
from urllib.parse import urlencode

from markupsafe import Markup
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from debater.api.assignments import is_assigned
from debater.api.attempts import Role
from debater.api.cross_ex_drill import CrossExDrill
from debater.core.errors import DebaterError
from debater.core.faults import FAULTS
from debater.journal.files import validated
from debater.render.page import part
from debater.web.drilling import models_for, whose
from debater.web.forms import Form, OfSpeech, read_form
from debater.web.jobs import explain
from debater.web.pages import page, piece
from debater.web.view import View
from debater.web.visitors import StudentRoute, acting_student


class CrossExAddress(OfSpeech):
    role: Role = "ask"


class CrossExTurn(Form):
    act: Literal["start", "say", "finish", "abandon"] = "say"
    text: str = ""
    heard: int | None = None
    """How many exchanges the page showed, so that a second tab does not answer a question it has not seen."""


async def _drill(request: Request) -> tuple[View, CrossExDrill]:
    view, student = await View.of(request), acting_student(request)
    asked = validated(CrossExAddress, dict(request.query_params), "The address")
    # The agent has its side's files and directions at hand, and could be talked out of them.
    if not (view.may_fork or is_assigned(student, view.room.folder)):
        raise HTTPException(
            403, "This round is still being debated. Drill its cross-examination once it ends."
        )
    options = models_for(view)
    return view, await run_in_threadpool(
        CrossExDrill, view.room.folder, asked.slot, asked.role, student=student, **options
    )


def _address(view: View, drill: CrossExDrill, role: str) -> str:
    who = {"student": drill.student} if drill.student and view.visitor.is_coach else {}
    return f"{view.url}/cross-examination?{urlencode({'slot': drill.slot, 'role': role} | who)}"


def _floor(view: View, drill: CrossExDrill) -> Markup:
    return piece("cross_ex_floor", "floor", drill, _address(view, drill, drill.role), FAULTS)


async def show(request: Request) -> Response:
    view, drill = await _drill(request)
    return page(
        request,
        "cross_ex",
        view=view,
        drill=drill,
        roles={role: _address(view, drill, role) for role in ("ask", "answer")},
        whose=whose(view, drill.student, drill.role, drill.slot, {"slot": drill.slot, "role": drill.role}),
        speech=part("speech", drill.round.speeches[-1], drill.round),
        floor=await run_in_threadpool(_floor, view, drill),
    )


def _take(drill: CrossExDrill, turn: CrossExTurn) -> None:
    if turn.act == "say":
        drill.say(turn.text)
    elif turn.act == "start":
        drill.start()
    elif turn.act == "abandon":
        drill.abandon()
    if turn.act == "finish" or drill.is_over:
        drill.finish()


async def take_turn(request: Request) -> Response:
    """A failure comes back with the floor as it now stands, since the student's own words may be in."""
    (view, drill), turn = await _drill(request), await read_form(request, CrossExTurn)
    return JSONResponse(await run_in_threadpool(_outcome, view, drill, turn))


def _outcome(view: View, drill: CrossExDrill, turn: CrossExTurn) -> dict[str, object]:
    def heard() -> int:
        return len(cx.exchanges) if (cx := drill.so_far) else 0

    before, problem = heard(), ""
    if turn.heard not in {None, before}:
        problem = "This drill has moved on in another tab, so that was not sent. Here it is as it stands."
        return {"html": _floor(view, drill), "problem": problem, "taken": False}
    try:
        _take(drill, turn)
    except DebaterError as error:
        problem = explain(error)
    return {"html": _floor(view, drill), "problem": problem, "taken": not problem or heard() > before}


ROUTES = [
    StudentRoute("/rounds/{name}/cross-examination", show),
    StudentRoute("/rounds/{name}/cross-examination", take_turn, methods=["POST"]),
]
