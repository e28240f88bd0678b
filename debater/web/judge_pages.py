"""A ballot on a transcript or a file. It is saved as a round, so a reload or a restart loses nothing."""

import asyncio
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from pydantic import Field, Json
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from debater.api.estimating import estimate_ballot
from debater.api.judge import NOT_ASKED
from debater.api.setup import transcript_settings
from debater.api.splitting import pointed, would_ask
from debater.core.errors import InputError
from debater.core.events import Called, Noted
from debater.core.rounds import as_events
from debater.core.settings import Team
from debater.journal import Journal
from debater.journal.cover import keep_name
from debater.judging import load_paradigm, paradigm_names
from debater.models import Calls, check_ready, parse_model
from debater.reading.documents import SUFFIXES
from debater.reading.flowing import needs_flowing, rough_note
from debater.reading.foreign import refuse_disguised
from debater.reading.lines import WORD_FILES, check_readable, lines_of_file, text_of
from debater.reading.plain import PLAIN
from debater.reading.transcripts import CAPTIONS, ReadRound, read_any
from debater.web.forms import Form, Judging, Short, read_form, uploaded
from debater.web.judging_room import CLERK, TO_FLOW_FILE
from debater.web.pages import page, piece, rooms_of, site_of
from debater.web.room import TRANSCRIPT_FILE
from debater.web.site import Site
from debater.web.starting import open_round
from debater.web.team_files import keep_upload, kept_upload
from debater.web.visitors import StudentRoute

OPENED = sorted({*SUFFIXES, *CAPTIONS, ".json"})
MOST_CORRECTIONS = 60


class SplitChange(Form):
    """One change to the split, as `ReadRound.corrected` takes it."""

    begins: list[tuple[Short, Short]] = Field(default=[], max_length=2)
    drop: list[Short] = Field(default=[], max_length=1)
    join: list[Short] = Field(default=[], max_length=1)
    sides: list[tuple[Short, Short]] = Field(default=[], max_length=2)


class Pasted(Judging):
    transcript: str = ""
    file: Short = ""
    """What an upload was answered with. It is read in place of the transcript."""
    resolution: Short = ""
    format: Short = ""
    corrections: list[Json[SplitChange]] = Field(default=[], max_length=MOST_CORRECTIONS)
    skip_flow: bool = False


def show(request: Request) -> Response:
    site = site_of(request)
    formats = [*site.book.formats().values()]
    return page(request, "judge", formats=formats, paradigms=paradigm_names(site.book), opened=OPENED)


def _by_code(form: Pasted, site: Site) -> ReadRound:
    # Words are given as a str and a file as a Path, so nothing that is typed can name a file of the server's.
    path = kept_upload(form.file)
    if form.file and not path:
        raise InputError("That is not a file that was opened here. Open it again.")
    try:
        return read_any(path or form.transcript, form.resolution, form.format or None, playbook=site.book)
    except InputError as error:
        raise InputError(str(error).replace(str(path), path.name) if path else str(error)) from None


async def _read(form: Pasted, site: Site, *, pay: bool) -> ReadRound:
    """The round with the form's corrections. They were made to a split that must not change under them."""

    def calls_for(record: Callable[[Called], object]) -> Calls:
        return Calls(
            record,
            cap=site.cap,
            gate=site.gate,
            answerer=site.answerer,
            effort=form.effort,
            playbook=site.book,
        )

    read = await asyncio.to_thread(_by_code, form, site)
    model = parse_model(form.panel(site)[0])
    read = await pointed(read, model, site.book, calls_for if pay and not form.corrections else None)
    for change in form.corrections:
        read = await asyncio.to_thread(read.corrected, **change.model_dump())
    return read


def _save(form: Pasted, read: ReadRound, site: Site, folder: Path) -> None:
    round, judges = read.round, form.panel(site)
    settings = transcript_settings(round, site.book).but(
        aff=Team(model=judges[0]),
        neg=Team(model=judges[0]),
        judges=tuple(judges),
        paradigm=load_paradigm(form.chosen_paradigm(site), site.book),
        cap=site.cap,
        effort=form.effort,
    )
    files = {TRANSCRIPT_FILE: "\n".join(text for _, text in read.lines) if form.file else form.transcript}
    rough = []
    if needs_flowing(round) and form.skip_flow:
        rough.append(rough_note([speech.slot for speech in round.speeches], NOT_ASKED))
    elif needs_flowing(round):
        files[TO_FLOW_FILE] = ""
    notes = [
        Noted(seat=CLERK, text=note, warning=note in (*read.guesses, *rough))
        for note in (*read.notes, *rough)
    ]
    paid = read.source.calls if read.source else ()
    Journal.create(folder, settings, (*paid, *notes, *as_events(round)), files)
    if not round.resolution:
        # The list of rounds would have only the folder's name to show.
        keep_name(folder, PurePosixPath(form.file).stem or "A pasted transcript")


async def _ready(request: Request) -> tuple[Pasted, Site]:
    site, form = site_of(request), await read_form(request, Pasted)
    load_paradigm(form.chosen_paradigm(site), site.book)
    for name in form.panel(site):
        check_ready(name)
    return form, site


async def judge(request: Request) -> Response:
    form, site = await _ready(request)
    read = await _read(form, site, pay=True)
    folder = rooms_of(request).new_folder()
    await asyncio.to_thread(_save, form, read, site, folder)
    return await open_round(request, folder.name)


async def split(request: Request) -> Response:
    """The split to check. A model is paid to improve on code's guess only with `?ask`."""
    pay = "ask" in request.query_params
    form, site = await _ready(request) if pay else (await read_form(request, Pasted), site_of(request))
    read = await _read(form, site, pay=pay)
    format = read.round.format
    names = ["Pro", "Con"] if format.name == PLAIN else [slot.name for slot in format.slots]
    is_open = not (pay or form.corrections) and would_ask(read, parse_model(form.panel(site)[0]))
    return JSONResponse(read.to_json() | {"html": piece("split", "table", read, names, is_open)})


async def estimate(request: Request) -> Response:
    site, form = site_of(request), await read_form(request, Pasted)
    if not (form.transcript or form.file):
        return JSONResponse({"summary": "", "warnings": []})
    read = await _read(form, site, pay=False)
    found = await asyncio.to_thread(
        estimate_ballot,
        read,
        form.panel(site),
        cap=site.cap,
        effort=form.effort,
        flow=not form.skip_flow,
    )
    return JSONResponse(found.to_json() | {"judges": form.panel(site)})


def _keep(path: Path) -> str:
    check_readable(path)
    refuse_disguised(path)
    if path.suffix.lower() not in OPENED:
        raise InputError(f"{path.name} is not Word, text or captions. Save it as Word (.docx) or as text.")
    return keep_upload(path)


async def upload(request: Request) -> Response:
    async with uploaded(request, site_of(request)) as path:
        return JSONResponse({"file": await asyncio.to_thread(_keep, path), "name": path.name})


def _words_in(path: Path) -> str:
    if path.suffix.lower() not in WORD_FILES:
        return text_of(path)[0]
    return "\n".join(line.spoken for line in lines_of_file(path))


async def words(request: Request) -> Response:
    """A file's words alone, for programs. They lose a Word file's cards, so the page sends the file."""
    async with uploaded(request, site_of(request)) as path:
        return JSONResponse({"text": await asyncio.to_thread(_words_in, path)})


ROUTES = [
    StudentRoute("/judge", show),
    StudentRoute("/judge", judge, methods=["POST"]),
    StudentRoute("/judge/split", split, methods=["POST"]),
    StudentRoute("/judge/estimate", estimate, methods=["POST"]),
    StudentRoute("/judge/upload", upload, methods=["POST"]),
    StudentRoute("/judge/file", words, methods=["POST"]),
]
