"""A person's turn: a speech, a question, an answer, or an attempt at a drill."""

from collections.abc import Callable

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from debater.api.debate import Debate
from debater.api.turn_taking import DryRun
from debater.core.errors import InputError
from debater.web.building import builder_routes, join_file, words_in
from debater.web.corrections import SHEET, Corrections, DraftFlow
from debater.web.draft_edits import with_words
from debater.web.drafts import KeptDraft
from debater.web.drilling import give_attempt
from debater.web.forms import OfSpeech, Short, read_form, uploaded
from debater.web.pages import rooms_of
from debater.web.playing import change, play_on
from debater.web.view import View
from debater.web.visitors import StudentRoute
from debater.web.workbench import Workbench, is_due, own_workbench


class Words(OfSpeech):
    text: str = ""


class _Giving(Corrections):
    flowed: Short = ""
    """The digest of the draft whose flow the page showed."""


def _seated(view: View, slot: str | None, *kinds: str) -> View:
    """The view as it is now, if it is still this viewer's turn to do what the page showed."""
    view = view.again()
    turn = view.turn
    if turn is None or not view.is_my_turn or turn.kind not in kinds or slot not in {None, turn.slot}:
        raise InputError("The round has moved on, and it is not the time for that. Reload the page.")
    return view


def _speaking(view: View, slot: str | None) -> Workbench:
    bench = own_workbench(view, slot)
    if not is_due(view.again()):
        raise InputError(f"It is not time for the {bench.slot.name} in this round. Your draft is kept.")
    return bench


async def _change(bench: Workbench, how: Callable[[KeptDraft], KeptDraft]) -> KeptDraft:
    async with bench.lock:
        return bench.save(how(bench.read()))


def _flow_to_give(kept: KeptDraft) -> DraftFlow:
    if kept.flow is None:
        raise InputError("This speech has not been flowed yet. Reload the page.")
    if kept.fresh_flow is None:
        raise InputError(
            "The speech has changed since it was flowed. Flow it again: your corrections are kept."
        )
    return kept.flow


async def _flow(view: View, bench: Workbench) -> None:
    """Flow the draft as it is now. What is written meanwhile stays in it, and leaves the flow out of date."""
    before = bench.read()
    draft, flow = before.settled(), before.fresh_flow
    if flow is None or flow.is_rough:
        runs: list[DryRun] = []
        await change(view.room, view.site, "Flowing your speech", lambda it: runs.append(it.dry_run(draft)))
        (run,) = runs
        flow = DraftFlow(
            speech=run.speech,
            of=before.digest,
            rewinds=view.round.rewinds,
            notes=run.warnings,
            is_rough=run.is_rough,
        )
    flowed = flow
    await _change(bench, lambda kept: kept.but(flow=flowed.after(kept.flow), is_checking=True))
    view.room.changed()


async def _take_turn(request: Request, view: View, doing: str, act: Callable[[Debate], object]) -> Response:
    await change(view.room, view.site, doing, act)
    play_on(view.room, view.site, rooms_of(request))
    return JSONResponse({})


async def save_words(request: Request) -> Response:
    view, form = await View.of(request), await read_form(request, Words)
    await _change(own_workbench(view, form.slot), lambda kept: with_words(kept, form.text))
    return JSONResponse({})


async def flow(request: Request) -> Response:
    """Flow the draft. `text`, if it is given, first takes the place of the draft's typed words."""
    view, form = await View.of(request), await read_form(request, Words)
    if form.text:
        await _change(_speaking(view, form.slot), lambda kept: with_words(kept, form.text))
    async with view.room.acting:
        await _flow(view, _speaking(view, form.slot))
    return JSONResponse({})


async def document(request: Request) -> Response:
    """A Word file joins the draft, which is flowed. A recording or a text file comes back as words."""
    view = await View.of(request)
    if not view.drill:
        _speaking(view, None)
    async with uploaded(request, view.site) as path:
        if (words := await words_in(path, request, view.round.resolution)) is not None:
            return JSONResponse({"text": words})
        if view.drill:
            return await give_attempt(view, path)
        async with view.room.acting:
            await join_file(bench := _speaking(view, None), path)
            await _flow(view, bench)
    return JSONResponse({})


async def rewrite(request: Request) -> Response:
    view, form = await View.of(request), await read_form(request, OfSpeech)
    await _change(_speaking(view, form.slot), lambda kept: kept.but(is_checking=False))
    return JSONResponse({})


async def save_corrections(request: Request) -> Response:
    view, form = await View.of(request), await read_form(request, Corrections)
    bench = _speaking(view, form.slot)
    await _change(bench, lambda kept: kept.but(flow=_flow_to_give(kept).with_form(bench.round, form)))
    return JSONResponse({})


async def give(request: Request) -> Response:
    """Give the flowed draft, with the corrections that were saved, or with the form's if it has any."""
    view, form = await View.of(request), await read_form(request, _Giving)
    async with view.room.acting:
        bench = _speaking(view, form.slot)
        async with bench.lock:
            kept = bench.read()
            flowed = _flow_to_give(kept)
            kept.settled()
            if form.flowed not in {"", flowed.of}:
                raise InputError(
                    "The speech has been changed and flowed again in another tab. Check it first."
                )
            rows = {*flowed.moves, *(SHEET + each.name for each in flowed.corrected(bench.round).positions)}
            if any(conflict.of in rows for conflict in kept.conflicts):
                raise InputError("The flow was corrected in two places. Choose what to keep of each first.")
            speech = (flowed.with_form(bench.round, form) if form.position else flowed).corrected(bench.round)
            return await _take_turn(request, view, "Giving your speech", lambda debate: debate.give(speech))


async def ask(request: Request) -> Response:
    view, form = await View.of(request), await read_form(request, Words)
    async with view.room.acting:
        return await _take_turn(
            request, _seated(view, form.slot, "question"), "", lambda it: it.ask(form.text)
        )


async def answer(request: Request) -> Response:
    view, form = await View.of(request), await read_form(request, Words)
    async with view.room.acting:
        return await _take_turn(
            request, _seated(view, form.slot, "answer"), "", lambda it: it.answer(form.text)
        )


async def end_questions(request: Request) -> Response:
    view, form = await View.of(request), await read_form(request, OfSpeech)
    async with view.room.acting:
        view = _seated(view, form.slot, "question", "answer")
        return await _take_turn(request, view, "", Debate.end_cross_examination)


async def attempt(request: Request) -> Response:
    """Have the judge hear a drill's draft, or `text` if that is given."""
    view, form = await View.of(request), await read_form(request, Words)
    return await give_attempt(view, form.text or own_workbench(view, form.slot).read().settled())


async def _workbench(request: Request) -> Workbench:
    return own_workbench(await View.of(request), request.query_params.get("slot"))


ROUTES: list[Route] = [
    StudentRoute(f"/rounds/{{name}}/{action}", endpoint, methods=["POST"])
    for action, endpoint in {
        "draft": save_words,
        "flow": flow,
        "document": document,
        "rewrite": rewrite,
        "corrections": save_corrections,
        "give": give,
        "ask": ask,
        "answer": answer,
        "end-questions": end_questions,
        "attempt": attempt,
    }.items()
]
ROUTES += builder_routes("/rounds/{name}/draft", _workbench)
