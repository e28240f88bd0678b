"""A round as a file, and its speeches as sound."""

import asyncio
import json
import re
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response

from debater import media, render
from debater.core.rounds import Round
from debater.journal import Playbook, read_text
from debater.web.auditing import KeptTags, marks_of
from debater.web.forms import OfSpeech, read_form
from debater.web.view import View
from debater.web.visitors import GuestRoute, StudentRoute

_TYPES = {
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "html": "text/html",
    "md": "text/markdown",
    "json": "application/json",
}


def download(content: str | bytes, name: str) -> Response:
    """A file that the browser saves."""
    name = re.sub(r"[^A-Za-z0-9.-]", "_", name)
    saved_as = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type=_TYPES[name.rpartition(".")[2]], headers=saved_as)


def _exported(round: Round, tags: KeptTags | None, kind: str, slot: str | None) -> str | bytes:
    if kind == "docx":
        return render.round_document(round, slot)
    if kind == "json":
        return json.dumps(render.to_json(round), ensure_ascii=False, indent=2)
    kinds = Playbook(round.settings.playbook or None).position_kinds()
    marks = [mark for speech in round.speeches for mark in marks_of(round, speech, kinds, tags)]
    return (render.to_html if kind == "html" else render.to_markdown)(round, marks)


async def export(request: Request) -> Response:
    view, kind = await View.of(request), request.path_params["kind"]
    if kind not in _TYPES:
        raise HTTPException(404, f"A round comes as {', '.join(_TYPES)}. Choose one of those.")
    slot = request.query_params.get("slot") if kind == "docx" else None
    content = await asyncio.to_thread(_exported, view.round, view.room.audit.tags, kind, slot)
    return download(content, f"{slot or view.room.name}.{kind}")


async def _recording(view: View, name: str) -> media.Recording | None:
    recordings = await asyncio.to_thread(media.recordings, view.room.folder)
    return next((made for made in recordings if made.name == name), None)


async def speak(request: Request) -> Response:
    view, form = await View.of(request), await read_form(request, OfSpeech)
    made = await _recording(view, form.slot)
    if made is None:
        async with request.app.state.voice:
            made = (await asyncio.to_thread(media.speak, view.room.folder, form.slot))[0]
    sound = f"{view.url}/sound/{quote(made.name)}?made={made.audio.stat().st_mtime_ns}"
    return JSONResponse({"audio": sound, "timing": json.loads(read_text(made.timing))})


async def sound(request: Request) -> Response:
    view = await View.of(request)
    if made := await _recording(view, request.path_params["part"]):
        return FileResponse(made.audio)
    raise HTTPException(404, "There is no such recording. Press Listen on the speech to make it.")


ROUTES = [
    GuestRoute("/rounds/{name}/round.{kind}", export),
    StudentRoute("/rounds/{name}/speak", speak, methods=["POST"]),
    GuestRoute("/rounds/{name}/sound/{part}", sound),
]
