"""Searching the library, and dropping files into it."""

import asyncio

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from debater.core.cards import Card
from debater.core.text import counted
from debater.library import Library
from debater.web.downloads import download
from debater.web.forms import uploaded
from debater.web.pages import page, site_of

SHOWN = 20


def _holds(library: Library) -> str:
    if count := len(library):
        return f"It has {counted(count, 'card')} from {counted(len(library.sources()), 'source')}."
    return "You have no cards of your own yet. Drop in your team's files, or search the practice packet."


def _search(request: Request, own: Library) -> tuple[list[Card], bool]:
    """The cards for a request's query, and whether they are the practice packet's."""
    where = request.query_params.get("in")
    practice = where == "practice" or (where is None and not len(own))
    query = request.query_params.get("q", "").strip()
    return (Library.practice() if practice else own).search(query, SHOWN) if query else [], practice


def show(request: Request) -> Response:
    own = Library(site_of(request).library)
    cards, practice = _search(request, own)
    query = request.query_params.get("q", "").strip()
    return page(
        request,
        "library",
        holds=_holds(own),
        query=query,
        cards=cards,
        practice=practice,
        sources=own.sources(),
    )


def for_word(request: Request) -> Response:
    from debater.render.word import cards_document

    cards, _ = _search(request, Library(site_of(request).library))
    return download(cards_document(request.query_params.get("q", "")[:200], cards), "cards.docx")


async def add(request: Request) -> Response:
    site = site_of(request)
    library = Library(site.library)
    async with uploaded(request, site) as path:
        report = await asyncio.to_thread(library.add, path)
    added = f"{path.name}: {report}".replace(str(path), path.name)
    return JSONResponse({"added": added, "holds": await asyncio.to_thread(_holds, library)})


ROUTES = [
    Route("/library", show),
    Route("/library", add, methods=["POST"]),
    Route("/library/cards.docx", for_word),
]
