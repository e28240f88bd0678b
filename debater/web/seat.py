"""A person's turn: a speech, a question, an answer, or an attempt at a drill."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from debater import media
from debater.api.debate import Debate
from debater.core.errors import InputError
from debater.core.speeches import Speech
from debater.journal import read_text
from debater.reading.transcripts import RECORDINGS
from debater.web.desk_region import draft_name_of, draft_of
from debater.web.drafts import Corrections, corrected, save_draft
from debater.web.drilling import give_attempt
from debater.web.forms import OfSpeech, read_form, uploaded
from debater.web.pages import rooms_of
from debater.web.playing import change, play_on
from debater.web.view import View


class Words(OfSpeech):
    text: str = ""


def _seated(view: View, slot: str | None, *kinds: str) -> View:
    """The view as it is now, if it is still this viewer's turn to do what the page showed."""
    view = view.again()
    turn = view.turn
    if turn is None or not view.is_my_turn or turn.kind not in kinds or slot not in {None, turn.slot}:
        raise InputError("The round has moved on, and it is not the time for that. Reload the page.")
    return view


def _save(view: View, **changes: object) -> None:
    save_draft(view.room.folder, draft_name_of(view), draft_of(view).but(**changes))
    view.room.changed()


def _as_corrected(view: View, form: Corrections) -> Speech:
    if (flowed := draft_of(view).flowed) is None:
        raise InputError("This speech has not been flowed yet. Reload the page.")
    return corrected(view.round, flowed, form)


async def _flow(view: View, source: str | Path) -> None:
    flowed: list[Speech] = []
    await change(
        view.room, view.site, "Flowing your speech", lambda debate: flowed.append(debate.draft(source))
    )
    _save(view, flowed=flowed[0], rewinds=view.round.rewinds, flowings=draft_of(view).flowings + 1)


async def _take_turn(request: Request, view: View, doing: str, act: Callable[[Debate], object]) -> Response:
    await change(view.room, view.site, doing, act)
    play_on(view.room, view.site, rooms_of(request))
    return JSONResponse({})


async def save_words(request: Request) -> Response:
    view, form = await View.of(request), await read_form(request, Words)
    _save(_seated(view, form.slot, "speech"), text=form.text)
    return JSONResponse({})


async def flow(request: Request) -> Response:
    view, form = await View.of(request), await read_form(request, Words)
    async with view.room.acting:
        _save(view := _seated(view, form.slot, "speech"), text=form.text)
        await _flow(view, form.text)
    return JSONResponse({})


async def document(request: Request) -> Response:
    """A Word file is flowed with its cards. A recording or a text file comes back as words to edit."""
    view = await View.of(request)
    async with uploaded(request, view.site) as path:
        if path.suffix.lower() in RECORDINGS:
            async with request.app.state.ear:
                cues = await asyncio.to_thread(media.transcribe, path, view.round.resolution)
            if not cues:
                raise InputError("No speech could be heard in that recording. Check the microphone.")
            return JSONResponse({"text": " ".join(cue.text.strip() for cue in cues)})
        if path.suffix.lower() in {".txt", ".md"}:
            return JSONResponse({"text": read_text(path, 1_000_000)})
        if view.drill:
            return await give_attempt(view, path)
        async with view.room.acting:
            await _flow(_seated(view, None, "speech"), path)
    return JSONResponse({})


async def rewrite(request: Request) -> Response:
    view, form = await View.of(request), await read_form(request, OfSpeech)
    _save(_seated(view, form.slot, "speech"), flowed=None)
    return JSONResponse({})


async def save_corrections(request: Request) -> Response:
    view, form = await View.of(request), await read_form(request, Corrections)
    view = _seated(view, form.slot, "speech")
    _save(view, flowed=_as_corrected(view, form))
    return JSONResponse({})


async def give(request: Request) -> Response:
    view, form = await View.of(request), await read_form(request, Corrections)
    async with view.room.acting:
        view = _seated(view, form.slot, "speech")
        speech = _as_corrected(view, form)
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
    view, form = await View.of(request), await read_form(request, Words)
    return await give_attempt(view, form.text)


ROUTES = [
    Route(f"/rounds/{{name}}/{action}", endpoint, methods=["POST"])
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
