"""/prep: the work before a round. Its forms, their estimates, and the list of what has been done."""

import asyncio
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from debater.api.prep_work import PrepRecord, PrepWork, all_prep, is_by
from debater.core.errors import InputError
from debater.library import practice_packet
from debater.web.card_pages import own_library
from debater.web.forms import read_form, uploaded
from debater.web.jobs import in_page_words
from debater.web.pages import page, site_of
from debater.web.prep_orders import ORDERS, CutOrder, PrepOrder
from debater.web.prep_running import runner_of
from debater.web.team_files import keep_upload, kept_upload
from debater.web.visitors import StudentRoute, coach_only, visitor_of

LISTED = 30

_EARLIER = "earlier:"
_GONE = "There is no such work. It may have been deleted."

T = TypeVar("T")


def owner(request: Request) -> str:
    """The name that this visitor's work carries. The coach's has none."""
    visitor = visitor_of(request)
    return "" if visitor.is_coach else visitor.name


def work_called(request: Request, name: str) -> PrepWork:
    """A piece of work that this visitor may see. To a student, another's does not exist."""
    work, visitor = PrepWork.named(name), visitor_of(request)
    if not work or not (visitor.is_coach or is_by(work.record(), visitor.name)):
        raise HTTPException(404, _GONE)
    return work


def when(seconds: float) -> str:
    return time.strftime("%d %b %Y, %H:%M", time.localtime(seconds))


def index(request: Request) -> Response:
    visitor, asked = visitor_of(request), request.query_params
    whose = asked.get("student", "") if visitor.is_coach else owner(request)
    skip = int(asked["skip"]) if asked.get("skip", "").isdecimal() and len(asked["skip"]) < 9 else 0
    seen = (each for each in all_prep() if not whose or is_by(each[1], whose))
    listed = list(islice(seen, skip, skip + LISTED + 1))
    return page(
        request,
        "prep",
        listed=listed[:LISTED],
        older=skip + LISTED if listed[LISTED:] else 0,
        whose=whose if visitor.is_coach else "",
        when=when,
    )


def _kind(request: Request) -> type[PrepOrder]:
    if not (kind := ORDERS.get(request.path_params["kind"])):
        raise HTTPException(404, "There is no such page. Go back to Prep.")
    if doing := kind().for_coach():
        coach_only(request, doing)
    return kind


def form(request: Request) -> Response:
    kind, site = _kind(request), site_of(request)
    order, chosen = kind(), []
    if like := request.query_params.get("like"):
        work = work_called(request, like)
        if (record := work.record()).kind == kind.kind:
            order = kind.model_validate(record.order)
            chosen = [
                {"file": f"{_EARLIER}{work.name}/{path.parent.name}", "name": path.name}
                for path in work.files
            ]
    return page(
        request,
        "prep_form",
        kind=kind.kind,
        order=order,
        like=like or "",
        chosen=chosen,
        cards=len(own_library(request)),
        practice=practice_packet().resolution,
        formats=[*site.book.formats().values()],
    )


def _kept(path: Path, kind: type[PrepOrder]) -> str:
    if path.suffix.lower() not in kind.suffixes:
        *others, last = kind.suffixes
        raise InputError(f"{path.name} cannot be read here. Save it as {', '.join(others)} or {last}.")
    return keep_upload(path)


async def upload(request: Request) -> Response:
    kind = _kind(request)
    async with uploaded(request, site_of(request)) as path:
        return JSONResponse({"file": await asyncio.to_thread(_kept, path, kind), "name": path.name})


def _located(request: Request, chosen: str) -> Path:
    if path := kept_upload(chosen):
        return path
    if chosen.startswith(_EARLIER):
        name, _, number = chosen.removeprefix(_EARLIER).partition("/")
        for path in work_called(request, name).files:
            if path.parent.name == number:
                return path
    raise InputError("A page cannot name a file on the server. Upload the file.")


async def _with_order(request: Request, use: Callable[[PrepOrder, list[Path]], T]) -> T:
    """What `use` makes of the request's form and its files, once the visitor is known to be allowed them."""
    order = await read_form(request, _kind(request))
    if doing := order.for_coach():
        coach_only(request, doing)
    chosen = [] if isinstance(order, CutOrder) and order.source != "file" else order.files
    return await asyncio.to_thread(lambda: use(order, [_located(request, each) for each in chosen]))


async def estimate(request: Request) -> Response:
    found = await _with_order(request, lambda order, files: order.estimate(site_of(request), files))
    return JSONResponse(found.but(warnings=map(in_page_words, found.warnings)).to_json())


async def start(request: Request) -> Response:
    student, work = owner(request), PrepWork.new()

    def file(order: PrepOrder, files: list[Path]) -> PrepOrder:
        title = order.title(files)
        for path in files:
            work.keep(path.name, path.read_bytes())
        work.save(PrepRecord(kind=order.kind, title=title, student=student, begun=time.time(), order={}))
        return order

    try:
        await runner_of(request).start(work, await _with_order(request, file), student)
    except BaseException:
        work.delete()
        raise
    return JSONResponse({"go": f"/prep/work/{work.name}"})


ROUTES = [
    StudentRoute("/prep", index),
    StudentRoute("/prep/{kind}", form),
    StudentRoute("/prep/{kind}", start, methods=["POST"]),
    StudentRoute("/prep/{kind}/estimate", estimate, methods=["POST"]),
    StudentRoute("/prep/{kind}/files", upload, methods=["POST"]),
]
