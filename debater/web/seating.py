"""Taking a seat in a classroom's round, and giving one to somebody."""

import asyncio
from typing import Literal, NamedTuple

from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from debater.api.roster import find_student, known_student, same_student, student_names
from debater.core.errors import InputError
from debater.core.events import Changed
from debater.core.settings import Settings
from debater.core.sides import Side
from debater.journal import Journal
from debater.journal.drafts import seat_path
from debater.web import access
from debater.web.drafts import read_draft
from debater.web.forms import Form, Short, read_form
from debater.web.pages import Region, keyed, page, piece, rooms_of
from debater.web.playing import play_on
from debater.web.view import View
from debater.web.visitors import StudentRoute


class HumanSeat(NamedTuple):
    """The speeches that one person gives: those of one speaker, unless they were shared out otherwise."""

    speaker: str
    side: Side
    slots: tuple[str, ...]
    student: str
    is_coachs: bool

    @property
    def is_open(self) -> bool:
        return not (self.student or self.is_coachs)


class SeatClaim(Form):
    slots: list[Short] = Field(min_length=1, max_length=50)


class Handover(SeatClaim):
    student: Short


class SeatingPlan(Form):
    """A holder for each seat, which is named by its first slot."""

    seats: list[Short] = Field(default=[], max_length=50)
    holders: list[Short] = Field(default=[], max_length=50)
    """Each is "open", "coach", or "student:" and a name."""
    were: list[Short] = Field(default=[], max_length=50)
    """The holders that the page showed. A seat that the coach left alone stays with whoever has it now."""


class Audience(Form):
    audience: Literal["class", "own"]


def seats_in(view: View) -> list[HumanSeat]:
    settings = view.room.round.settings
    found: dict[HumanSeat, list[str]] = {}
    for slot in access.people_in(settings):
        student = settings.students.get(slot.name, "")
        is_coachs = not student and slot.name in view.sharing.coach
        found.setdefault(HumanSeat(slot.speaker, slot.side, (), student, is_coachs), []).append(slot.name)
    seats = [seat._replace(slots=tuple(slots)) for seat, slots in found.items()]
    return sorted(seats, key=lambda seat: seat.side is not Side.AFF)


def offered_to(view: View) -> list[HumanSeat]:
    """The open seats that this student may take."""
    if view.visitor.is_coach or not view.visitor.name or view.now.finished:
        return []
    mine = access.sides_held(view.visitor.name, view.room.round.settings)
    return [seat for seat in seats_in(view) if seat.is_open and mine <= {seat.side}]


def to_give(view: View) -> list[HumanSeat]:
    """The seats that a student may give a partner. They keep one, or they could cross to the other side."""
    mine = [seat for seat in seats_in(view) if same_student(seat.student, view.visitor.name)]
    if view.visitor.is_coach or view.now.finished or not mine:
        return []
    return (mine if len(mine) > 1 else []) + offered_to(view)


def seats_region(view: View) -> Region:
    """What the desk shows to someone who has a seat to choose, or to the coach."""
    if not view.is_live or not view.seated or view.now.finished:
        return {}
    if not view.site.is_classroom:
        return {} if view.side else keyed(piece("seats", "choose_side", view))
    if view.visitor.is_coach:
        return keyed(piece("seats", "for_coach", view, seats_in(view)))
    if len(access.sides_held(view.visitor.name, view.round.settings)) > 1:
        return keyed(piece("seats", "both_sides"))
    offered = offered_to(view)
    if view.side and not any(view.turn and seat.speaker == view.turn.speaker for seat in offered):
        return {}
    return keyed(piece("seats", "offer", view, offered)) if offered else {}


def _written(view: View) -> str:
    """What has been written of the speech that the round is waiting for."""
    if view.turn is None or view.turn.kind != "speech":
        return ""
    return read_draft(seat_path(view.room.folder, view.turn.slot), view.round).draft.text


async def _view(request: Request) -> View:
    view = await View.of(request)
    if not view.site.is_classroom:
        raise HTTPException(404, 'Seats are kept only in a classroom. Run "debater serve --classroom".')
    return view


async def _reseat(request: Request, view: View, students: dict[str, str]) -> None:
    """Put these names in the round's settings. Agents that are at work stop for it, and go on."""
    room, settings = view.room, view.room.round.settings
    if students == settings.students:
        return
    _refuse_both_sides(settings.but(students=students))
    room.refuse_if_elsewhere()

    def record() -> None:
        journal = Journal(room.folder)
        with journal.writing():
            journal.append(Changed(settings=journal.round.settings.but(students=students)))

    was_busy = room.busy
    await room.stop()
    try:
        await asyncio.to_thread(record)
        # An invitation ends for good, so that the round does not open again if a seat is emptied.
        if view.sharing.invites and len({settings.format.slot(slot).side for slot in students}) > 1:
            access.share(room.folder, view.sharing.but(invites=False))
    finally:
        room.refresh()
        if was_busy and not room.busy:
            play_on(room, view.site, rooms_of(request))


def _refuse_both_sides(settings: Settings) -> None:
    for name in settings.students.values():
        if len(access.sides_held(name, settings)) > 1:
            raise InputError(f"{name} cannot sit on both sides. Choose seats on one.")


async def show(request: Request) -> Response:
    view = await _view(request)
    is_coach = view.visitor.is_coach
    return page(
        request,
        "round_seats",
        view=view,
        seats=seats_in(view),
        offered=offered_to(view),
        to_give=to_give(view),
        written=_written(view) if is_coach else "",
        roster=student_names() if is_coach else [],
        starter=access.starter_of(view.room.folder) if is_coach else "",
    )


async def take(request: Request) -> Response:
    view, form = await _view(request), await read_form(request, SeatClaim)
    if view.visitor.is_coach:
        raise InputError("The coach gives out seats on the Seats page. Choose yourself there.")
    async with view.room.acting:
        view = view.again()
        settings, name = view.room.round.settings, view.visitor.name
        wanted = {settings.format.slot(slot).name for slot in form.slots}
        wanted -= {slot.name for slot in access.slots_held(name, settings)}
        if wanted and view.now.finished:
            raise InputError("This round has ended. Drill a speech, or take the round over from one.")
        if not wanted <= {slot.name for slot in access.open_slots(settings, view.sharing)}:
            raise InputError("That seat is not open. Take another, or ask your coach to free it.")
        # A speaker's speeches go together, so that one person answers for them in cross-examination.
        slots = [slot for seat in seats_in(view) if wanted & {*seat.slots} for slot in seat.slots]
        await _reseat(request, view, settings.students | dict.fromkeys(slots, name))
    return JSONResponse({"go": view.url})


async def hand_over(request: Request) -> Response:
    """A student gives a partner one of their seats, or an open one on their side."""
    view, form = await _view(request), await read_form(request, Handover)
    async with view.room.acting:
        view = view.again()
        settings = view.room.round.settings
        if not any({*form.slots} == {*seat.slots} for seat in to_give(view)):
            raise InputError(
                "You can give a partner an open seat on your side, or one of yours if you keep another. "
                "Ask your coach."
            )
        partner = find_student(form.student)
        if partner is None or same_student(partner, view.visitor.name):
            raise InputError("No classmate has that name. Type it as they signed in.")
        await _reseat(request, view, settings.students | dict.fromkeys(form.slots, partner))
    return JSONResponse({"say": f"{partner} gives the {' and '.join(form.slots)}.", "reload": True})


async def assign(request: Request) -> Response:
    view, form = await _view(request), await read_form(request, SeatingPlan)
    async with view.room.acting:
        view = view.again()
        seats = {seat.slots[0]: seat for seat in seats_in(view)}
        if len(form.seats) != len(form.holders) or not {*form.seats} <= seats.keys():
            raise InputError("The seats have changed since this page drew them. Reload the page.")
        students, coach = dict(view.room.round.settings.students), {*view.sharing.coach}
        were = dict(zip(form.seats, form.were, strict=False))
        for first, holder in zip(form.seats, form.holders, strict=True):
            for slot in seats[first].slots if holder != were.get(first) else ():
                students.pop(slot, None)
                coach.discard(slot)
                if holder == "coach":
                    coach.add(slot)
                elif holder != "open":
                    students[slot] = known_student(holder.removeprefix("student:"))
        await _reseat(request, view, students)
        access.share(view.room.folder, view.again().sharing.but(coach=sorted(coach)))
        view.room.changed()
    return JSONResponse({"say": "The seats are saved.", "reload": True})


async def show_to(request: Request) -> Response:
    view, form = await _view(request), await read_form(request, Audience)
    is_private = form.audience == "own"
    access.share(view.room.folder, view.again().sharing.but(private=is_private, invites=False))
    view.room.changed()
    who = "Only its own students" if is_private else "The whole class"
    return JSONResponse({"say": f"{who} can open this round.", "reload": True})


ROUTES = [
    StudentRoute("/rounds/{name}/seats", show),
    StudentRoute("/rounds/{name}/seats/take", take, methods=["POST"]),
    StudentRoute("/rounds/{name}/seats/partner", hand_over, methods=["POST"]),
    Route("/rounds/{name}/seats", assign, methods=["POST"]),
    Route("/rounds/{name}/audience", show_to, methods=["POST"]),
]
