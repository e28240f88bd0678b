"""A ballot on a pasted transcript. It is saved as a round, so a reload or a restart loses nothing."""

import asyncio
from pathlib import Path

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from debater.api.estimates import CostEstimate
from debater.api.estimating import estimate_ballot
from debater.core.events import Noted, Seat
from debater.core.rounds import as_events
from debater.core.settings import Settings, Team
from debater.journal import Journal, read_text
from debater.judging import load_paradigm, paradigm_names
from debater.models import check_ready, default_judge
from debater.reading.lines import lines_of_file
from debater.reading.transcripts import read_transcript
from debater.web.forms import MOST_FORM_BYTES, Judging, Short, read_form, uploaded
from debater.web.pages import page, rooms_of, site_of
from debater.web.room import TRANSCRIPT_FILE
from debater.web.site import Site
from debater.web.starting import open_round


class Pasted(Judging):
    transcript: str = ""
    resolution: Short = ""
    format: Short = ""


def show(request: Request) -> Response:
    site = site_of(request)
    return page(
        request, "judge", formats=[*site.book.formats().values()], paradigms=paradigm_names(site.book)
    )


def _save(form: Pasted, site: Site, folder: Path) -> None:
    judges = form.panel(site) or [default_judge([site.debater])]
    for judge in judges:
        check_ready(judge)
    read = read_transcript(form.transcript, form.resolution, form.format or None, playbook=site.book)
    round = read.round
    # Pasted JSON must not choose a model, a library or a folder, so its own settings are left behind.
    settings = Settings(
        resolution=round.resolution,
        format=round.format,
        wpm=round.settings.wpm,
        practice=round.is_fiction,
        aff=Team(model=judges[0]),
        neg=Team(model=judges[0]),
        judges=tuple(judges),
        paradigm=load_paradigm(form.chosen_paradigm(site), site.book),
        cap=site.cap,
        effort=form.effort,
        playbook=str(site.book.folder or ""),
    )
    notes = [Noted(seat=Seat(side=None, role="clerk"), text=note) for note in read.notes]
    Journal.create(folder, settings, (*notes, *as_events(round)), {TRANSCRIPT_FILE: form.transcript})


async def judge(request: Request) -> Response:
    form = await read_form(request, Pasted)
    folder = rooms_of(request).new_folder()
    await asyncio.to_thread(_save, form, site_of(request), folder)
    return await open_round(request, folder.name)


async def estimate(request: Request) -> Response:
    site, form = site_of(request), await read_form(request, Pasted)
    if not form.transcript:
        return JSONResponse({"summary": "", "warnings": []})
    judges = form.panel(site) or [default_judge([site.debater])]

    def found() -> CostEstimate:
        # Read here, as text, since Python's own door would take a short line for the name of a file.
        read = read_transcript(form.transcript, form.resolution, form.format or None, playbook=site.book)
        return estimate_ballot(read.round, judges, cap=site.cap)

    return JSONResponse((await asyncio.to_thread(found)).to_json())


def _words_in(path: Path) -> str:
    if path.suffix.lower() not in {".docx", ".docm"}:
        return read_text(path, MOST_FORM_BYTES)
    return "\n".join(line.spoken for line in lines_of_file(path))


async def open_file(request: Request) -> Response:
    async with uploaded(request, site_of(request)) as path:
        return JSONResponse({"text": await asyncio.to_thread(_words_in, path)})


ROUTES = [
    Route("/judge", show),
    Route("/judge", judge, methods=["POST"]),
    Route("/judge/estimate", estimate, methods=["POST"]),
    Route("/judge/file", open_file, methods=["POST"]),
]
