"""One piece of work under /prep: its progress, its result, and the next step from it."""

import asyncio
from pathlib import Path
from typing import Any, TypeVar

from markupsafe import Markup
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from debater.api.prep_work import PrepRecord, PrepWork
from debater.checks.audit import audit
from debater.core.errors import InputError
from debater.core.events import Noted
from debater.core.frozen import Frozen
from debater.core.scouting import ScoutingReport
from debater.core.sides import Side
from debater.core.topics import TopicMap
from debater.journal import read_from, read_round
from debater.render import scouting
from debater.render.page import asset
from debater.web.card_pages import own_library
from debater.web.downloads import download
from debater.web.forms import Dollars, Form, Short, read_form
from debater.web.jobs import in_page_words
from debater.web.pages import page, piece, site_of
from debater.web.prep_orders import ORDERS, CaseOrder, CheckedCut, CutOrder, ResearchOrder, ScoutOrder
from debater.web.prep_pages import owner, when, work_called
from debater.web.prep_running import runner_of
from debater.web.visitors import StudentRoute, coach_only

Saved = TypeVar("Saved", bound=Frozen)


class _Retry(Form):
    model: Short = ""
    cap: Dollars | None = None


def _work(request: Request) -> PrepWork:
    return work_called(request, request.path_params["name"])


def _has_result(work: PrepWork, record: PrepRecord) -> bool:
    """A scouting that is tried again keeps the part that it had."""
    return record.state == "done" or work.result.is_file()


def _finished(request: Request) -> tuple[PrepWork, PrepRecord]:
    work = _work(request)
    if not _has_result(work, record := work.record()):
        raise InputError("This has no result yet. Let it finish first.")
    return work, record


def _saved(work: PrepWork, kind: type[Saved]) -> Saved:
    try:
        return kind.model_validate_json(work.result.read_bytes())
    except (OSError, ValidationError):
        raise InputError("This result is damaged, or from a newer Debater. Upgrade, or delete it.") from None


def _result(request: Request, work: PrepWork, record: PrepRecord) -> dict[str, Any]:
    """What the page shows of finished work."""
    if record.kind == CaseOrder.kind:
        round, events = read_round(work.round), read_from(work.round)[0]
        warnings = [event.text for event in events if isinstance(event, Noted) and event.warning]
        return {"round": round, "marks": audit(round, site_of(request).book), "warnings": warnings}
    if record.kind == ScoutOrder.kind:
        report = _saved(work, ScoutingReport)
        return {
            "report": report,
            "parts": Markup(scouting.scouting_parts(report)),
            "setting": scouting.setting(report),
            "warnings": scouting.notices(report),
        }
    library = own_library(request)
    if record.kind == ResearchOrder.kind:
        topic = _saved(work, TopicMap)
        is_there = any(each.name == topic.source for each in library.sources())
        return {"topic": topic, "in_library": is_there, "sides": list(Side), "warnings": topic.warnings}
    cut = _saved(work, CheckedCut)
    filed = next((each for each in library.cuts(cut.card.id) if each.read == cut.card.read), None)
    return {"card": cut.card, "filed": filed, "warnings": cut.warnings}


def show(request: Request) -> Response:
    work = _work(request)
    record = work.record()
    is_shown = record.state != "running" and _has_result(work, record)
    return page(
        request,
        "prep_work",
        work=work,
        record=record,
        begun=when(record.begun),
        lines=work.progress(),
        stopping=runner_of(request).is_stopping(work),
        result=_result(request, work, record) if is_shown else None,
        for_page=in_page_words,
    )


def progress(request: Request) -> Response:
    work = _work(request)
    record, stopping = work.record(), runner_of(request).is_stopping(work)
    return JSONResponse(
        {
            "running": record.state == "running",
            "status": piece("prep_parts", "status", record, stopping),
            "lines": work.progress(),
        }
    )


async def stop(request: Request) -> Response:
    await runner_of(request).stop(work := await asyncio.to_thread(_work, request))
    return JSONResponse({"go": f"/prep/work/{work.name}"})


async def again(request: Request) -> Response:
    work, changes = await asyncio.to_thread(_work, request), await read_form(request, _Retry)
    record, runner = work.record(), runner_of(request)
    if record.state == "done":
        raise InputError("This is finished. Reload the page to see it.")
    order = ORDERS[record.kind].model_validate(record.order | changes.model_dump(exclude_defaults=True))
    if doing := order.for_coach():
        coach_only(request, doing)
    await runner.settled(work)
    await runner.start(work, order, owner(request))
    return JSONResponse({"go": f"/prep/work/{work.name}"})


async def delete(request: Request) -> Response:
    work = await asyncio.to_thread(_work, request)
    if work.is_running:
        await runner_of(request).stop(work)
    await asyncio.to_thread(work.delete)
    return JSONResponse({"go": "/prep"})


def _scouted_name(report: ScoutingReport) -> str:
    # After "vs", a side or a speech in a file's name is known to be the opponent's.
    stem = Path(report.case.name).stem
    return f"{stem}-blocks.docx" if report.ours else f"vs-{stem}.docx"


def for_word(request: Request) -> Response:
    from debater.render.word import cards_document
    from debater.render.word.scouting import scouting_document
    from debater.render.word.topics import topic_document

    work, record = _finished(request)
    if record.kind == CaseOrder.kind:
        return download(work.document.read_bytes(), f"{read_round(work.round).speeches[0].slot}.docx")
    if record.kind == ScoutOrder.kind:
        report = _saved(work, ScoutingReport)
        return download(scouting_document(report), _scouted_name(report))
    if record.kind == CutOrder.kind:
        return download(cards_document("", [_saved(work, CheckedCut).card]), "card.docx")
    side = next((each for each in Side if each == request.query_params.get("side")), None)
    format = site_of(request).book.format(record.order["format"])
    return download(topic_document(_saved(work, TopicMap), format, side), f"{(side or 'topic').title()}.docx")


def scouted_case(request: Request) -> Response:
    """The file that was scouted, as it was uploaded."""
    work, record = _finished(request)
    if record.kind != ScoutOrder.kind:
        raise HTTPException(404, "This work has no case of its own.")
    saved_as = {"Content-Disposition": "attachment"}
    return Response(work.files[0].read_bytes(), media_type="application/octet-stream", headers=saved_as)


def for_round(request: Request) -> Response:
    """What the first page's form takes from this work: its fields, documents to seat, and a side's files."""
    work, record = _finished(request)
    url, cases, files = f"/prep/work/{work.name}", [], []
    if record.kind == CaseOrder.kind:
        round = read_round(work.round)
        slot, resolution, format = round.speeches[0].slot, round.resolution, round.format.name
        cases = [{"url": f"{url}/word", "name": f"{slot}.docx", "slot": slot}]
        say = f"The {slot} will be read as it was written."
    elif record.kind == ScoutOrder.kind:
        report = _saved(work, ScoutingReport)
        slot, resolution, format = report.case.speech.slot, report.case.resolution, report.case.format.name
        cases = [{"url": f"{url}/case", "name": work.files[0].name, "slot": slot}]
        say = f"The case will be read as the {slot}."
        if report.blocks:
            files = [{"url": f"{url}/word", "name": _scouted_name(report), "side": report.side.value}]
            say += f" The {report.side} has the blocks."
    elif record.kind == ResearchOrder.kind:
        resolution, format = record.order["resolution"], record.order["format"]
        say = "Both sides will find the researched cards in the library."
    else:
        raise HTTPException(404, "A round cannot start from one card. Add it to the library.")
    fields = {"resolution": resolution, "format": format, "wpm": record.order.get("wpm") or ""}
    say += " Choose your speeches, and start." if resolution else " Type the resolution, and start."
    return JSONResponse({"fields": fields, "cases": cases, "files": files, "say": say})


def add_to_library(request: Request) -> Response:
    coach_only(request, "add to the library")
    work, record = _finished(request)
    if record.kind != CutOrder.kind:
        raise HTTPException(404, "This work has no card to add.")
    card = _saved(work, CheckedCut).card
    report = own_library(request).add_cards([card], card.origin.source)
    if report.skipped:
        raise InputError("\n".join(report.skipped_lines()))
    say = "Added it to the library." if report.new_cuts else "It is already in the library."
    return JSONResponse({"reload": True, "say": say})


ROUTES = [
    StudentRoute("/shared/scouting.css", lambda _: Response(asset("scouting.css"), media_type="text/css")),
    StudentRoute("/prep/work/{name}", show),
    StudentRoute("/prep/work/{name}/progress", progress),
    StudentRoute("/prep/work/{name}/word", for_word),
    StudentRoute("/prep/work/{name}/case", scouted_case),
    StudentRoute("/prep/work/{name}/round", for_round),
    StudentRoute("/prep/work/{name}/stop", stop, methods=["POST"]),
    StudentRoute("/prep/work/{name}/again", again, methods=["POST"]),
    StudentRoute("/prep/work/{name}/delete", delete, methods=["POST"]),
    Route("/prep/work/{name}/add", add_to_library, methods=["POST"]),
]
