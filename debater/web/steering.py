"""Running, pausing and stepping in."""

from collections.abc import Callable

from pydantic import Field
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from debater.api import edits, setup
from debater.api.debate import Debate
from debater.core.errors import InputError
from debater.core.sides import Side
from debater.web.forms import Dollars, Form, OfSpeech, Short, read_form
from debater.web.pages import rooms_of
from debater.web.playing import change, play_on
from debater.web.view import View


class Resuming(Form):
    cap: Dollars | None = None
    model: Short = ""
    judges: list[Short] = Field(default=[], max_length=5)


class Directions(Form):
    side: Side
    instructions: str = ""
    veto: Short = ""


class PlanForm(Form):
    text: str


class Swap(Form):
    move: Short
    query: Short = ""


async def resume(request: Request) -> Response:
    view, form = await View.of(request), await read_form(request, Resuming)
    cap = None if form.cap is None else view.site.allowed_cap(form.cap)
    model = view.site.allowed(form.model) if form.model else None
    judges = [view.site.allowed(name) for name in form.judges if name]
    async with view.room.acting:
        if not view.room.busy:
            view.room.stepwise = request.url.path.endswith("/step")
            play_on(view.room, view.site, rooms_of(request), cap=cap, model=model, judges=judges)
    return JSONResponse({})


async def pause(request: Request) -> Response:
    view, _ = await View.of(request), await read_form(request, Form)
    await view.room.stop()
    return JSONResponse({})


async def _step_in(
    request: Request, done: str, act: Callable[[Debate], object], redoing: bool = False
) -> Response:
    """Make a change. A round that someone had paused stays paused, unless a speech is to be redone."""
    view = await View.of(request)
    if view.room.is_transcript:
        raise InputError("A transcript cannot be changed. Paste it again to judge another version.")
    async with view.room.acting:
        view = view.again()
        goes_on, rewinds = view.room.busy, view.round.rewinds
        was_paused = not (goes_on or view.turn or view.now.finished)
        try:
            await change(view.room, view.site, "Making your change", act)
            goes_on |= redoing or (view.room.round.rewinds > rewinds and not was_paused)
        finally:
            if goes_on:
                play_on(view.room, view.site, rooms_of(request))
    return JSONResponse({"say": done})


async def direct(request: Request) -> Response:
    form = await read_form(request, Directions)
    if not (form.instructions or form.veto):
        raise InputError("That is empty. Write instructions, or name a position.")
    return await _step_in(
        request,
        f"The {form.side.full_name}'s agents have your directions.",
        lambda debate: debate.direct(form.side, form.instructions, veto=form.veto or ()),
    )


async def edit_plan(request: Request) -> Response:
    form = await read_form(request, PlanForm)
    return await _step_in(request, "The plan is changed.", lambda debate: debate.edit_plan(form.text))


async def swap_card(request: Request) -> Response:
    form = await read_form(request, Swap)

    def swap(debate: Debate) -> None:
        if not form.query:
            debate.swap_card(form.move)
            return
        side = debate.round.flow.side_of(edits.move_called(debate.round, form.move))
        read = {card.id for card in debate.round.cards}
        found = setup.library_of(debate.round.settings).search(form.query, side=side)
        if not (unread := [card for card in found if card.id not in read]):
            raise InputError(f"No unread card matches “{form.query}”. Try other words.")
        debate.swap_card(form.move, unread[0])

    return await _step_in(request, f"{form.move} reads another card.", swap)


async def redo(request: Request) -> Response:
    form = await read_form(request, OfSpeech)
    return await _step_in(
        request, f"Back to before the {form.slot}.", lambda debate: debate.redo(form.slot), redoing=True
    )


ROUTES = [
    Route(f"/rounds/{{name}}/{action}", endpoint, methods=["POST"])
    for action, endpoint in {
        "resume": resume,
        "step": resume,
        "pause": pause,
        "direct": direct,
        "plan": edit_plan,
        "swap": swap_card,
        "redo": redo,
    }.items()
]
