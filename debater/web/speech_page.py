"""Building a speech outside any round."""

import asyncio
from pathlib import Path
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response

from debater.core.errors import InputError
from debater.core.formats import Format, Slot
from debater.core.rounds import Round
from debater.core.settings import Settings
from debater.desk import Desk
from debater.desk.lookup import CardLookup
from debater.web.building import builder_routes
from debater.web.card_pages import asked_library
from debater.web.desk_region import can_transcribe
from debater.web.drafts import read_draft
from debater.web.pages import page, site_of
from debater.web.visitors import StudentRoute, visitor_of
from debater.web.workbench import Workbench, own_path

_FORMAT = "hs-policy"


def _path_of(request: Request, format: Format, slot: Slot, practice: bool) -> Path:
    return own_path(visitor_of(request).name, f"speech {format.name} {slot.name} {practice}")


def _query(format: Format, slot: Slot, practice: bool) -> str:
    return "?" + urlencode(
        {"format": format.name, "slot": slot.name, "in": "practice" if practice else "own"}
    )


def _speech_asked(request: Request, practice: bool) -> tuple[Format, Slot]:
    """The speech that the address names, or else the one that this visitor last worked on."""
    formats, asked = site_of(request).book.formats(), request.query_params
    name = asked.get("format") or (_FORMAT if "slot" in asked else "")
    if name and name not in formats:
        raise InputError(f"There is no such format. Choose one of {', '.join(formats)}.")
    if "slot" in asked:
        return formats[name], formats[name].slot(asked["slot"])
    among = [formats[name]] if name else sorted(formats.values(), key=lambda each: each.name != _FORMAT)

    def last_saved(speech: tuple[Format, Slot]) -> float:
        path = _path_of(request, *speech, practice)
        return path.stat().st_mtime if path.exists() else 0

    return max(((format, slot) for format in among for slot in format.slots), key=last_saved)


def _workbench(request: Request) -> Workbench:
    library, practice = asked_library(request)
    (format, slot), book = _speech_asked(request, practice), site_of(request).book
    round = Round(settings=Settings(resolution="", format=format, wpm=format.wpm, practice=practice))
    lookup = CardLookup(Desk(round, slot, slot.speaker, book, library, (), lambda _: None), any_side=True)
    path = _path_of(request, format, slot, practice)
    return Workbench(path, round, slot, book, lambda: lookup, "/speech", _query(format, slot, practice))


def show(request: Request) -> Response:
    bench, asked = _workbench(request), request.query_params
    format, practice = bench.round.format, bench.round.settings.practice
    sources = [*asked.getlist("source"), *[""] * len(asked.getlist("card"))]
    return page(
        request,
        "speech",
        bench=bench,
        formats=bench.book.formats().values(),
        slots=[
            (
                slot,
                _query(format, slot, practice),
                bool(read_draft(_path_of(request, format, slot, practice), bench.round).draft.text),
            )
            for slot in format.slots
        ],
        adding=[
            {"card": card, "source": source}
            for card, source in zip(asked.getlist("card"), sources, strict=False)
        ],
        can_transcribe=can_transcribe(),
    )


ROUTES = [
    StudentRoute("/speech", show),
    *builder_routes("/speech", lambda request: asyncio.to_thread(_workbench, request)),
]
