"""Running, pausing and stepping in."""

from collections.abc import Callable

from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from debater.api import directions, edits, setup
from debater.api.debate import Debate
from debater.core.errors import InputError
from debater.core.events import Called, DirectionKind
from debater.core.sides import Side
from debater.models.prices import charge
from debater.web.forms import Dollars, Form, OfSpeech, Short, read_form
from debater.web.pages import piece, rooms_of
from debater.web.playing import change, play_on
from debater.web.view import View
from debater.web.visitors import StudentRoute, coach_only


class Resuming(Form):
    cap: Dollars | None = None
    model: Short = ""
    aff_model: Short = ""
    neg_model: Short = ""
    roles: list[Short] = Field(default=[], max_length=20)
    role_models: list[Short] = Field(default=[], max_length=20)
    judges: list[Short] = Field(default=[], max_length=20)


class Directions(Form):
    side: Side
    instructions: str = ""
    veto: Short = ""


class Lifting(Form):
    side: Side
    kind: DirectionKind
    text: str


class PlanForm(Form):
    text: str


class Swap(Form):
    move: Short
    query: Short = ""


class Redo(OfSpeech):
    instructions: str = ""


async def _runner_of(request: Request) -> View:
    view = await View.of(request)
    if not view.may_run:
        raise HTTPException(403, "Only the coach, or a student in this round, can run or pause it.")
    return view


def _reseating(view: View, form: Resuming) -> Callable[[Debate], None]:
    """The change of models and cap that a form asks for. A model that the round has already may stay."""
    settings = view.room.round.settings
    seated = {*setup.debaters(settings), *settings.judges}

    def allowed(name: str) -> str:
        return name if not name or name in seated else view.site.allowed(name)

    aff, neg = allowed(form.aff_model or form.model), allowed(form.neg_model or form.model)
    shown = settings.aff.roles | settings.neg.roles
    named = zip(form.roles, form.role_models, strict=False)
    roles = {role: allowed(name) for role, name in named if name and name != shown.get(role)}
    judges = [allowed(name) for name in form.judges if name]
    cap = None if form.cap is None or form.cap == settings.cap else view.site.allowed_cap(form.cap)
    return lambda debate: debate.reseat(aff=aff, neg=neg, roles=roles, judges=judges, cap=cap)


def _refuse_useless(view: View, cap: float) -> None:
    """Raise if a round that a cap has stopped would stop again at once under this one."""
    if view.room.stopped is None or view.room.stopped.cause not in {"cap", "total cap"}:
        return
    if view.site.gate.refusal:
        raise InputError(piece("mending", "total_cap", view).striptags())
    spent = sum(charge(event.usage) for event in view.room.events if isinstance(event, Called))
    if cap <= spent:
        raise InputError(f"The round has ${spent:.2f} counted against it already. Give a higher cap.")


async def resume(request: Request) -> Response:
    """Set the round going. Only a plain "resume" ends its pauses; mending it leaves them as they are."""
    view, form = await _runner_of(request), await read_form(request, Resuming)
    if (is_changed := form != Resuming()) and not view.may_mend:
        coach_only(request, "change this round's models or cap")
    room, action, reseat = view.room, request.url.path.rpartition("/")[2], _reseating(view, form)

    def mend(debate: Debate) -> None:
        reseat(debate)
        if action == "ask-again":
            debate.ask_again()

    async with room.acting:
        room.refuse_if_elsewhere()
        if room.busy and is_changed:
            raise InputError("The round is running again already, so nothing was changed. Pause it first.")
        if room.busy:
            return JSONResponse({})
        if form.cap is not None:
            _refuse_useless(view, form.cap)
        if is_changed or action == "ask-again":
            await change(room, view.site, "Making your change", mend)
        if action == "step" or (action == "resume" and not is_changed):
            room.stepwise = action == "step"
        play_on(room, view.site, rooms_of(request))
    return JSONResponse({})


async def pause(request: Request) -> Response:
    view, _ = await _runner_of(request), await read_form(request, Form)
    view.room.refuse_if_elsewhere()
    await view.room.stop()
    return JSONResponse({})


async def _step_in(request: Request, act: Callable[[Debate], str], redoing: bool = False) -> Response:
    """Make a change, and say what it did. A round that someone had paused stays so, unless for a redo."""
    coach_only(request, "step into a round")
    view = await View.of(request)
    if view.room.is_transcript:
        raise InputError("A transcript cannot be changed. Paste it again to judge another version.")
    said: list[str] = []
    async with view.room.acting:
        view = view.again()
        goes_on, rewinds = view.room.busy, view.round.rewinds
        was_paused = not (goes_on or view.turn or view.now.finished)
        try:
            await change(view.room, view.site, "Making your change", lambda it: said.append(act(it)))
            goes_on |= redoing or (view.room.round.rewinds > rewinds and not was_paused)
        finally:
            if goes_on:
                play_on(view.room, view.site, rooms_of(request))
    return JSONResponse({"say": said[0]})


async def direct(request: Request) -> Response:
    form = await read_form(request, Directions)
    if not (form.instructions or form.veto):
        raise InputError("That is empty. Write instructions, or name a position.")

    def tell(debate: Debate) -> str:
        directions.refuse_if_unheard(debate.round, form.side, "Give your directions under “Redo a speech”.")
        return debate.direct(form.side, form.instructions, veto=form.veto or ())

    return await _step_in(request, tell)


async def lift(request: Request) -> Response:
    form = await read_form(request, Lifting)

    def take_back(debate: Debate) -> str:
        # A form does not carry line breaks as they were.
        same = (each for each in debate.directions if each.text.split() == form.text.split())
        found = next((each for each in same if (each.side, each.kind) == (form.side, form.kind)), None)
        if found is None:
            raise InputError("That is no longer in force.")
        debate.lift(found)
        return "Lifted. What has been said already stays."

    return await _step_in(request, take_back)


async def edit_plan(request: Request) -> Response:
    form = await read_form(request, PlanForm)
    return await _step_in(request, lambda debate: debate.edit_plan(form.text))


async def swap_card(request: Request) -> Response:
    form = await read_form(request, Swap)

    def swap(debate: Debate) -> str:
        move, card = edits.move_called(debate.round, form.move), None
        if form.query:
            read = {card.id for card in debate.round.cards}
            side = debate.round.flow.side_of(move)
            found = setup.library_of(debate.round.settings).search(form.query, side=side)
            if (card := next((each for each in found if each.id not in read), None)) is None:
                raise InputError(f"No unread card matches “{form.query}”. Try other words.")
        cite = debate.swap_card(move.id, card).spoken_cite
        return edits.report(f"{move.id} now reads {cite}.", debate.cuts)

    return await _step_in(request, swap)


async def redo(request: Request) -> Response:
    form = await read_form(request, Redo)

    def again(debate: Debate) -> str:
        slot, said = debate.round.format.slot(form.slot), ""
        if form.instructions:
            said = debate.direct(slot.side, form.instructions, redo=slot.name)
        else:
            debate.redo(slot.name)
        return f"Back to before the {slot.name}. {said}".strip()

    return await _step_in(request, again, redoing=True)


async def reseat(request: Request) -> Response:
    view, form = await View.of(request), await read_form(request, Resuming)
    act = _reseating(view, form)

    def seat(debate: Debate) -> str:
        before = debate.round.settings
        act(debate)
        return "Nothing was changed." if debate.round.settings == before else "The round goes on with these."

    return await _step_in(request, seat)


_RUNNING = {"resume": resume, "step": resume, "mend": resume, "ask-again": resume, "pause": pause}
_STEERING = {
    "direct": direct,
    "lift": lift,
    "plan": edit_plan,
    "swap": swap_card,
    "redo": redo,
    "reseat": reseat,
}
ROUTES = [
    kind(f"/rounds/{{name}}/{action}", endpoint, methods=["POST"])
    for kind, endpoints in ((StudentRoute, _RUNNING), (Route, _STEERING))
    for action, endpoint in endpoints.items()
]
