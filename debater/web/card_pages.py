"""One card whole, and correcting it."""

import asyncio

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from debater.core.highlighting import skipped_qualifiers
from debater.core.text import counted
from debater.library import Library
from debater.library.editing import selected
from debater.web.forms import Form, read_form
from debater.web.pages import page, site_of
from debater.web.visitors import StudentRoute, coach_only, visitor_of


class _Marking(Form):
    highlight: list[str | tuple[int, int]] | None = None
    source: str | None = None
    """Whose cut is on the page. Two cuts of a body may differ in spacing, and so in offsets."""


class _Edit(_Marking):
    tag: str | None = None
    cite: str | None = None
    author: str | None = None
    year: int | None = None
    side: str | None = None
    headings: list[str] | None = None
    only_here: bool = False


def own_library(request: Request) -> Library:
    """The server's library. Requests share it, so that its catalog is read once."""
    state = request.app.state
    if not hasattr(state, "library"):
        state.library = Library(site_of(request).library)
    library: Library = state.library
    return library


def library_to_change(request: Request) -> Library:
    """The server's library, for someone who may change it."""
    coach_only(request, "change the library")
    return own_library(request)


def can_change(request: Request, library: Library) -> bool:
    return library.can_change and visitor_of(request).is_coach


def asked_library(request: Request) -> tuple[Library, bool]:
    """The library that a request means, and whether that is the practice packet."""
    own, where = own_library(request), request.query_params.get("in")
    practice = where == "practice" or (where is None and not len(own))
    return Library.practice() if practice else own, practice


def show(request: Request) -> Response:
    library, practice = asked_library(request)
    whole = library.show(request.path_params["id"]).from_source(request.query_params.get("source", ""))
    return page(
        request, "library_card", whole=whole, practice=practice, can_edit=can_change(request, library)
    )


async def edit(request: Request) -> Response:
    library, card_id = library_to_change(request), request.path_params["id"]
    form = await read_form(request, _Edit)

    def corrected() -> str:
        before = library.show(card_id)
        after = library.edit(
            card_id,
            **form.model_dump(exclude={"source", "only_here"}),
            source=form.source,
            everywhere=not form.only_here,
        )
        return after.change_from(before)

    return JSONResponse({"reload": True, "say": await asyncio.to_thread(corrected)})


async def undo(request: Request) -> Response:
    library, _ = library_to_change(request), await read_form(request, Form)
    whole = await asyncio.to_thread(library.undo, request.path_params["id"])
    left = f" {counted(len(whole.edits), 'edit')} left to undo." * bool(whole.edits)
    return JSONResponse({"reload": True, "say": f"Took back the last edit.{left}"})


async def preview(request: Request) -> Response:
    """What some highlighting would have a speaker read, and skip. It changes nothing."""
    form = await read_form(request, _Marking)

    def marked() -> dict[str, object]:
        card = own_library(request).show(request.path_params["id"]).from_source(form.source or "").card
        card = card.but(highlight=selected(card.text, form.highlight or ()))
        return {"highlight": card.highlight, "read": card.read, "warnings": skipped_qualifiers(card)}

    return JSONResponse(await asyncio.to_thread(marked))


ROUTES = [
    StudentRoute("/library/card/{id}", show),
    Route("/library/card/{id}", edit, methods=["POST"]),
    Route("/library/card/{id}/undo", undo, methods=["POST"]),
    Route("/library/card/{id}/preview", preview, methods=["POST"]),
]
