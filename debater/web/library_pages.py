"""Searching and browsing the library, and adding, syncing and repairing its files."""

import asyncio
import secrets
from itertools import chain, repeat
from typing import Any
from urllib.parse import urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from debater.core.cards import Card
from debater.core.errors import InputError
from debater.core.text import counted
from debater.journal.paths import user_path
from debater.library import Library
from debater.library.doubts import doubt
from debater.library.report import AddReport
from debater.models import Calls, parse_model
from debater.web.card_pages import asked_library, can_change, library_to_change, own_library
from debater.web.downloads import download
from debater.web.forms import Form, Short, read_form, uploaded
from debater.web.pages import page, site_of
from debater.web.visitors import StudentRoute, visitor_of

SHOWN = 20
ANSWERS = 10
KEPT_ANSWERS = 50
MOST_NAME = 1000
MOST_TICKED = 100


class _Upkeep(Form):
    dry_run: bool = False


class _Sync(_Upkeep):
    folder: Short = ""


class _Removal(Form):
    source: Short


def _holds(library: Library, *, is_coach: bool = True) -> str:
    if count := len(library):
        return f"It has {counted(count, 'card')} from {counted(len(library.sources()), 'source')}."
    if not is_coach:
        return "Your coach has not added any cards yet. You can search the practice packet."
    return "You have no cards of your own yet. Drop in your team's files, or search the practice packet."


def _found(request: Request, library: Library) -> tuple[Card | None, list[tuple[Card, str]]]:
    """The card that a request wants answered, if any, and the cards found, each with any reason."""
    asked = request.query_params
    query = asked.get("q", "").strip()
    target = library.show(asked["card"]).card if asked.get("card") else None
    if target or (query and asked.get("find") == "answers"):
        chosen = site_of(request).answers.get(asked.get("read", ""))
        answers = library.answers(target or query, ANSWERS) if chosen is None else chosen
        return target, [(each.card, each.why) for each in answers]
    return None, [(card, "") for card in library.search(query, SHOWN)] if query else []


def _page_number(request: Request) -> int:
    try:
        return int(request.query_params.get("page") or 1)
    except ValueError:
        raise InputError("That is not a page's number. Go back to the library.") from None


def show(request: Request) -> Response:
    library, practice = asked_library(request)
    asked = request.query_params
    target, found = _found(request, library)
    site, answering = site_of(request), bool(target) or asked.get("find") == "answers"
    model = parse_model(site.debater) if answering and asked.get("read") not in site.answers else None
    query = asked.get("q", "").strip()
    return page(
        request,
        "library",
        holds=_holds(own_library(request), is_coach=visitor_of(request).is_coach),
        most_ticked=MOST_TICKED,
        query=query,
        target=target,
        answering=answering,
        asked={name: asked[name] for name in ("q", "find", "card", "read") if name in asked},
        reader=model.id if model and not model.profile.small else None,
        found=found,
        doubt=doubt,
        practice=practice,
        listing=None if query or target else library.browse(page=_page_number(request)),
    )


def ask_model(request: Request) -> Response:
    """Have the server's model find the answers, and go to them. No link can do this, since it costs money."""
    library, site, asked = asked_library(request)[0], site_of(request), request.query_params
    target = library.show(asked["card"]).card if asked.get("card") else asked.get("q", "")
    calls = Calls(cap=site.cap, answerer=site.answerer, gate=site.gate, playbook=site.book)
    key = secrets.token_hex(8)
    site.answers[key] = library.answers(target, ANSWERS, model=site.debater, calls=calls, playbook=site.book)
    for old in list(site.answers)[:-KEPT_ANSWERS]:
        site.answers.pop(old, None)
    return JSONResponse({"go": f"/library?{urlencode({**asked, 'find': 'answers', 'read': key})}"})


def browse(request: Request) -> Response:
    library, practice = asked_library(request)
    source, headings = request.query_params.get("source", ""), request.query_params.getlist("heading")
    listing = library.browse(source, *headings, page=_page_number(request))
    return page(
        request,
        "library_source",
        listing=listing,
        practice=practice,
        most_ticked=MOST_TICKED,
        can_remove=can_change(request, library),
    )


def for_word(request: Request) -> Response:
    from debater.render.word import cards_document

    target, found = _found(request, asked_library(request)[0])
    title = target.tag if target else request.query_params.get("q", "")
    title = f"AT: {title}" if target or request.query_params.get("find") == "answers" else title
    return download(cards_document(title[:200], [card for card, _ in found]), "cards.docx")


def ticked_for_word(request: Request) -> Response:
    """The cards that were ticked, in that order, each as the source beside it cut it."""
    from debater.render.word import cards_document

    library, asked = asked_library(request)[0], request.query_params
    ids = asked.getlist("card")
    if not 0 < len(ids) <= MOST_TICKED:
        raise InputError(f"Tick from 1 to {MOST_TICKED} cards, and download those.")
    cuts = zip(ids, chain(asked.getlist("source"), repeat("")), strict=False)
    return download(
        cards_document("", [library.show(id).from_source(source).card for id, source in cuts]), "cards.docx"
    )


async def add(request: Request) -> Response:
    library = library_to_change(request)
    name = request.query_params.get("name", "")
    if len(name) > MOST_NAME:
        raise InputError(f"That file's name is over {MOST_NAME:,} characters. Rename it.")
    async with uploaded(request, site_of(request)) as path:
        try:
            report = await asyncio.to_thread(library.add_upload, path, name)
        except InputError as error:
            # With one file, why it was skipped is all that there is to say.
            _, skipped, why = str(error).partition(f"\nSkipped {name}: ")
            raise InputError(f"{name}: {why[:1].upper()}{why[1:]}" if skipped else str(error)) from None
    return await _done(library, added=f"{name}: {report}", briefly=_briefly(report))


def _briefly(report: AddReport) -> str:
    """One upload's report without its zeros, to be read in a list of a hundred."""
    counts = {
        "new": report.new_cards,
        "cut another way": report.new_cuts - report.new_cards,
        "already here": report.found - report.new_cuts,
    }
    parts = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    return "\n".join([f"{counted(report.found, 'card')}: {parts}.", *str(report).splitlines()[1:]])


async def sync(request: Request) -> Response:
    library, form = library_to_change(request), await read_form(request, _Sync)
    if site_of(request).token is not None:
        raise HTTPException(
            403, 'A classroom cannot name a folder on the server. Use "debater evidence sync".'
        )
    if not user_path(form.folder).is_absolute():
        raise InputError("Give the folder's whole path, such as ~/Dropbox/Squad.")
    report = await asyncio.to_thread(library.sync, form.folder, dry_run=form.dry_run)
    return await _done(library, report=str(report))


async def repair(request: Request) -> Response:
    library, form = library_to_change(request), await read_form(request, _Upkeep)
    report = await asyncio.to_thread(library.repair, dry_run=form.dry_run)
    return await _done(library, report=str(report))


async def remove(request: Request) -> Response:
    library, form = library_to_change(request), await read_form(request, _Removal)
    await asyncio.to_thread(library.remove, form.source)
    return JSONResponse({"go": "/library"})


async def _done(library: Library, **said: Any) -> Response:
    return JSONResponse(said | {"holds": await asyncio.to_thread(_holds, library)})


ROUTES = [
    StudentRoute("/library", show),
    Route("/library", add, methods=["POST"]),
    StudentRoute("/library/answers", ask_model, methods=["POST"]),
    StudentRoute("/library/browse", browse),
    StudentRoute("/library/cards.docx", for_word),
    StudentRoute("/library/ticked.docx", ticked_for_word),
    Route("/library/sync", sync, methods=["POST"]),
    Route("/library/repair", repair, methods=["POST"]),
    Route("/library/remove", remove, methods=["POST"]),
]
