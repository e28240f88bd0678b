"""The speech builder's requests, which are the same in a round, in a drill and outside both."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Literal

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from debater import media
from debater.core.cards import Card, Span
from debater.core.drafts import DraftPiece
from debater.core.errors import InputError
from debater.core.highlighting import match_scores
from debater.core.text import count_words, counted
from debater.desk.lookup import heard
from debater.journal import read_text
from debater.reading.speeches import read_speech
from debater.reading.transcripts import RECORDINGS
from debater.render.word import speech_document
from debater.web.downloads import download
from debater.web.draft_edits import edited, joined
from debater.web.forms import Form, Short, read_form, uploaded
from debater.web.pages import piece, site_of
from debater.web.visitors import StudentRoute
from debater.web.workbench import Workbench

_CARDS = 20
_BLOCKS_WITH_CARDS = 3
_BLOCKS = 60

BenchOf = Callable[[Request], Awaitable[Workbench]]


class _DraftEdits(Form):
    edits: tuple[object, ...] = ()
    with_flow: bool = False


class _CardAsked(Form):
    """A card of the draft, or one that a search or the round has shown."""

    piece: Short = ""
    card: Short = ""
    source: Short = ""
    move: Short = ""
    highlight: tuple[Span, ...] | None = None


class _Finding(_CardAsked):
    among: Literal["cards", "blocks", "heard"] = "cards"
    query: Short = ""


async def _edit(bench_of: BenchOf, request: Request) -> Response:
    form = await read_form(request, _DraftEdits)
    async with (await bench_of(request)).lock:
        # The speech may have been given while this waited.
        bench = await bench_of(request)
        kept, refused = await asyncio.to_thread(edited, bench, form.edits)
        if form.edits:
            bench.save(kept)
    return JSONResponse(
        {"html": await asyncio.to_thread(bench.drawn, kept, form.with_flow), "refused": refused}
    )


async def _find(bench_of: BenchOf, request: Request) -> Response:
    bench, form = await bench_of(request), await read_form(request, _Finding)
    if form.among == "heard":
        moves = heard(bench.round)
        scores = match_scores([move.spoken for move in moves], form.query)
        found = [move for move, score in zip(moves, scores, strict=True) if score or not form.query]
        return JSONResponse({"html": piece("finder", "heard", bench, found, form.query)})
    lookup = await asyncio.to_thread(bench.lookup)
    blocks, fits = await asyncio.to_thread(lambda: (lookup.blocks(form.query), lookup.fitting))
    if form.among == "blocks":
        return JSONResponse({"html": piece("finder", "blocks", bench, blocks, _BLOCKS, fits, form.query)})
    if form.card:
        card = await asyncio.to_thread(lookup.offered, form.card, form.source)
        title, cards, blocks = f"Filed with {card.spoken_cite}", await lookup.beside(card, _CARDS), []
    else:
        title, cards = "", await lookup.search(form.query, _CARDS)
    shown = blocks[:_BLOCKS_WITH_CARDS] if form.query else []
    can_search = await asyncio.to_thread(lambda: lookup.desk.can_search)
    return JSONResponse(
        {"html": piece("finder", "cards", bench, cards, shown, fits, form.query, title, can_search)}
    )


def _card_asked(bench: Workbench, form: _CardAsked) -> Card:
    if not form.piece:
        return bench.lookup().offered(form.card, form.source, form.move)
    if (own := bench.read().piece(form.piece)) is None or own.card is None:
        raise InputError("That card is no longer in the speech. Add it again.")
    return own.card


async def _open_card(bench_of: BenchOf, request: Request) -> Response:
    """A card whole, and what some highlighting would have a speaker read. It changes nothing."""
    bench, form = await bench_of(request), await read_form(request, _CardAsked)
    card = await asyncio.to_thread(_card_asked, bench, form)
    marked = (
        card if form.highlight is None else DraftPiece.reading(card).highlighted(form.highlight).card or card
    )
    return JSONResponse(
        {
            "cut": card.model_dump(include={"text", "highlight", "underline", "emphasis"}),
            "head": piece("finder", "card_head", card),
            "is_ours": marked.origin.our_highlight,
            "read": marked.read,
            "words": count_words(marked.read),
            "warnings": bench.warnings(marked),
        }
    )


async def words_in(path: Path, request: Request, resolution: str) -> str | None:
    """The words of a recording or of a text file. None for any other kind of file."""
    if path.suffix.lower() in RECORDINGS:
        async with request.app.state.ear:
            cues = await asyncio.to_thread(media.transcribe, path, resolution)
        if not cues:
            raise InputError("No speech could be heard in that recording. Check the microphone.")
        return " ".join(cue.text.strip() for cue in cues)
    return read_text(path, 1_000_000) if path.suffix.lower() in {".txt", ".md"} else None


async def join_file(bench: Workbench, path: Path, after: str | None = None) -> str:
    """Put a Word file's cards and analytics in the draft, and say what came in."""
    draft = await asyncio.to_thread(read_speech, path, bench.slot.name, bench.round.format)
    draft.check_kind(practice=bench.round.is_fiction)
    async with bench.lock:
        bench.save(joined(bench.read(), draft, after))
    kinds = Counter(each.kind for each in draft.pieces if not each.is_heading)
    return f"Added {' and '.join(counted(count, kind) for kind, count in kinds.items())} from {path.name}."


async def _upload(bench_of: BenchOf, request: Request) -> Response:
    """A Word file joins the draft. A recording or a text file comes back as words to edit."""
    bench = await bench_of(request)
    async with uploaded(request, site_of(request)) as path:
        if (words := await words_in(path, request, bench.round.resolution)) is not None:
            return JSONResponse({"text": words})
        return JSONResponse({"say": await join_file(bench, path, request.query_params.get("after"))})


async def _for_word(bench_of: BenchOf, request: Request) -> Response:
    bench = await bench_of(request)
    if not (draft := bench.read().settled()).text:
        raise InputError("The speech is empty. Write in it, or add a card.")
    return download(
        await asyncio.to_thread(speech_document, draft, bench.slot.name), f"{bench.slot.name}.docx"
    )


def builder_routes(at: str, bench_of: BenchOf) -> list[Route]:
    """The builder's routes under an address."""
    posts = {"edits": _edit, "find": _find, "card": _open_card, "upload": _upload}
    return [
        *(
            StudentRoute(f"{at}/{name}", partial(each, bench_of), methods=["POST"])
            for name, each in posts.items()
        ),
        StudentRoute(f"{at}/speech.docx", partial(_for_word, bench_of)),
    ]
