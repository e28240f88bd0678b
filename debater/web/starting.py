"""The first page: starting a round, and the rounds so far."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any, Literal
from urllib.parse import quote

from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from debater.api import example
from debater.api.assignments import assigned_to
from debater.api.debate import Debate
from debater.api.estimating import estimate_round
from debater.api.prep_work import give_if_written
from debater.api.progress import progress
from debater.api.roster import same_student, student_names
from debater.api.setup import is_practice_topic, slots_of
from debater.core.errors import InputError
from debater.core.formats import Format
from debater.core.settings import Level, PlayerName, Team
from debater.core.sides import Side
from debater.journal import JOURNAL_FILE
from debater.judging import paradigm_names
from debater.library import Library, practice_packet
from debater.web.access import note_starter, own_seats
from debater.web.forms import Dollars, Form, Judging, OfSpeech, Short, read_form
from debater.web.pages import page, rooms_of, site_of
from debater.web.playing import play_on
from debater.web.seated_cases import SeatedCases
from debater.web.setup_pages import first_visit
from debater.web.signing_in import is_closed
from debater.web.site import Site
from debater.web.team_files import SUFFIXES, Seats
from debater.web.view import View
from debater.web.visitors import GuestRoute, StudentRoute, Visitor, visitor_of


class NewRound(Judging, Seats, SeatedCases):
    resolution: Short = ""
    model: Short = ""
    aff_model: Short = ""
    neg_model: Short = ""
    aff_level: Level = "varsity"
    neg_level: Level = "varsity"
    aff_player: PlayerName | Literal[""] = ""
    neg_player: PlayerName | Literal[""] = ""
    cap: Dollars | None = None
    seed: int | None = Field(default=None, ge=0, lt=2**31)
    stepwise: bool = False
    students: dict[Short, Short] = Field(default={}, max_length=50)
    """A student's name for a speaker, such as the 2A, or for one speech."""


class _TakingOver(OfSpeech):
    student: Short = ""


def _to_do(visitor: Visitor, site: Site) -> int:
    """How many of a student's assignments are still to be done, and can be."""
    if visitor.is_coach or not assigned_to(visitor.name):
        return 0
    tasks = progress(visitor.name, rounds=site.folder).assignments
    return sum(not (task.done or task.is_gone) for task in tasks)


def index(request: Request) -> Response:
    site, asked = site_of(request), request.query_params.get("skip", "")
    skip = int(asked) if asked.isdecimal() and len(asked) < 9 else 0
    listed, more = rooms_of(request).listed(skip, visitor_of(request))
    return page(
        request,
        "rounds",
        setup=first_visit(site),
        listed=listed,
        example=_has_example(site) and not any(each.name == "example" for each in listed),
        older=skip + len(listed) if more else 0,
        cards=len(Library(site.library)),
        sources=Library(site.library).sources(),
        suffixes=SUFFIXES,
        practice=practice_packet().resolution,
        formats=[*site.book.formats().values()],
        paradigms=paradigm_names(site.book),
        to_do=_to_do(visitor_of(request), site),
        students=student_names() if visitor_of(request).is_coach else [],
    )


def _students(
    visitor: Visitor, format: Format, humans: Sequence[str], names: Mapping[str, str]
) -> dict[str, str]:
    """The name on each speech that a person gives. The coach names anyone, and a student only themself."""
    slots = [format.slot(name) for name in slots_of(format, humans)]
    if visitor.is_coach:
        named = {slot.name: names.get(slot.name) or names.get(slot.speaker) for slot in slots}
        return {slot: name for slot, name in named.items() if name}
    if any(name and not same_student(name, visitor.name) for name in names.values()):
        raise HTTPException(403, "Only the coach can start a round in another's name. Ask your coach.")
    return own_seats(visitor, format, [slot.name for slot in slots])


def _options(form: NewRound, site: Site, visitor: Visitor) -> dict[str, Any]:
    """What the form asks for, as the arguments of `Debate`."""
    aff, neg = (site.allowed(own or form.model or site.debater) for own in (form.aff_model, form.neg_model))
    return {
        "resolution": form.resolution,
        "library": None if form.resolution and is_practice_topic(form.resolution) else site.library,
        "aff": Team(model=aff, level=form.aff_level, player=form.aff_player or None),
        "neg": Team(model=neg, level=form.neg_level, player=form.neg_player or None),
        "judges": form.panel(site, [aff, neg]),
        "paradigm": form.chosen_paradigm(site),
        "format": form.format,
        "wpm": form.wpm,
        "seed": form.seed,
        "effort": form.effort,
        "humans": form.humans,
        "students": _students(visitor, site.book.format(form.format), form.humans, form.students),
        "cases": form.documents(),
        "aff_files": form.files(Side.AFF, site),
        "neg_files": form.files(Side.NEG, site),
        "files_only": form.files_only,
        "cap": site.allowed_cap(form.cap),
        "playbook": site.playbook,
    }


async def start(request: Request) -> Response:
    visitor = visitor_of(request)
    # A program with the class's token needs no name, for as long as anyone could make one up.
    if not (visitor.is_coach or visitor.name) and is_closed():
        raise HTTPException(401, "This class is kept to its roster. Sign in, or use the coach's link.")
    form = await read_form(request, NewRound)
    options = await asyncio.to_thread(_options, form, site_of(request), visitor)
    debate = await asyncio.to_thread(Debate, **options, out=rooms_of(request).new_folder())
    await asyncio.to_thread(give_if_written, debate.folder)
    return await open_round(request, debate.folder.name, form.stepwise)


async def estimate(request: Request) -> Response:
    form = await read_form(request, NewRound)
    options = await asyncio.to_thread(_options, form, site_of(request), visitor_of(request))
    # The page asks before a resolution has been typed, and there is nothing to say of the library yet.
    options |= {} if form.resolution else {"library": None}
    found = await asyncio.to_thread(estimate_round, **options)
    return JSONResponse(found.to_json() | {"judges": options["judges"]})


def _has_example(site: Site) -> bool:
    """The example's copy goes to the data folder, so a site with a folder of its own does not offer it."""
    return site.rounds is None and (example.EXAMPLE / JOURNAL_FILE).is_file()


async def open_example(request: Request) -> Response:
    site, _ = site_of(request), await read_form(request, Form)
    if not _has_example(site):
        raise InputError("This server has no example round. Start a round of your own.")
    copy = await asyncio.to_thread(
        lambda: Debate.resume(example.example(), model=site.debater, judges=site.panel, cap=site.cap)
    )
    return JSONResponse({"go": f"/rounds/{quote(copy.folder.name)}"})


async def take_over(request: Request) -> Response:
    view, form = await View.of(request), await read_form(request, _TakingOver)
    if not view.may_fork:
        raise HTTPException(403, "A round can be taken over once it has ended. Drill the speech instead.")
    out = rooms_of(request).new_folder()
    seat = view.round.format.slot(form.slot)
    slots = view.round.format.slots
    seats = [slot.name for slot in slots[slots.index(seat) :] if slot.speaker == seat.speaker]
    students = _students(view.visitor, view.round.format, seats, {seat.speaker: form.student})
    model = view.site.debater if view.room.lacks_models else None
    judges = view.site.panel if view.room.lacks_judges else None
    forked = await asyncio.to_thread(
        lambda: Debate.resume(view.room.folder).fork(
            seat.name, out, humans=seats, students=students, model=model, judges=judges
        )
    )
    return await open_round(request, forked.folder.name)


async def open_round(request: Request, name: str, stepwise: bool = False) -> Response:
    """Set a new round going, and send the page to it."""
    note_starter(visitor_of(request), rooms_of(request).folder / name)
    room = await rooms_of(request).get(name)
    room.stepwise = stepwise
    play_on(room, site_of(request), rooms_of(request))
    return JSONResponse({"go": f"/rounds/{quote(name)}"})


ROUTES = [
    StudentRoute("/", index),
    GuestRoute("/rounds", start, methods=["POST"]),
    GuestRoute("/estimate", estimate, methods=["POST"]),
    StudentRoute("/example", open_example, methods=["POST"]),
    StudentRoute("/rounds/{name}/fork", take_over, methods=["POST"]),
]
