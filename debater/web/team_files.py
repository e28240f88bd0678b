"""A side's files on the first page: uploads that wait for their round, and sources in the library."""

import asyncio
import hashlib
import re
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pydantic import Field
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from debater.api.setup import slots_of
from debater.core.blocks import Files
from debater.core.errors import InputError
from debater.core.sides import Side
from debater.journal import home, write_whole
from debater.journal.paths import is_file
from debater.library import Library
from debater.reading.files import MAX_FILES, read_files
from debater.web.forms import Form, Short, read_form, uploaded
from debater.web.pages import piece, site_of
from debater.web.site import Site
from debater.web.visitors import StudentRoute

SUFFIXES = (".docx", ".docm", ".txt", ".md")
KEPT_SECONDS = 24 * 3600
KEPT_BYTES = 1_000_000_000
"""An upload is needed only until its round starts, since the round keeps its own copy."""

_UPLOAD = re.compile(r"upload:([0-9a-f]{32})/([^./\\:\x00][^/\\:\x00]*)")
_SOURCE = "source:"


class Seats(Form):
    """The fields that say who debates in what format, and from which files."""

    format: Short = "hs-policy"
    wpm: int | None = None
    humans: list[Short] = Field(default=[], max_length=50)
    aff_files: list[Short] = Field(default=[], max_length=MAX_FILES)
    neg_files: list[Short] = Field(default=[], max_length=MAX_FILES)
    """Each is what an upload was answered with, or "source:" and a name in the library."""
    files_only: list[Side] = Field(default=[], max_length=len(Side))

    def files(self, side: Side, site: Site) -> Files | None:
        """What is found in the files chosen for a side."""
        chosen = tuple(
            _located(each, site) for each in (self.aff_files if side is Side.AFF else self.neg_files)
        )
        # The estimate asks again at every change of the form. An upload never changes, but the library can.
        read = _read_once if all(isinstance(each, Path) for each in chosen) else _read
        return read(chosen, side, self.format, self.wpm, site.library, site.playbook) if chosen else None


@dataclass(frozen=True)
class _InLibrary:
    """A source whose name is never tried as a path: a page may not open the server's files."""

    name: str

    def __str__(self) -> str:
        return self.name

    def __fspath__(self) -> str:
        return str(_folder() / "no such file")


def _folder() -> Path:
    return home() / "uploads" / "files"


def kept_upload(chosen: str) -> Path | None:
    """The file that `keep_upload` answered with this, or None if it is no such answer."""
    if not (upload := _UPLOAD.fullmatch(chosen)):
        return None
    if not is_file(path := _folder() / upload[1] / upload[2]):
        raise InputError(f"The server no longer has {upload[2]}. Remove it here, and add it again.")
    return path


def _located(chosen: str, site: Site) -> Path | _InLibrary:
    if path := kept_upload(chosen):
        return path
    name = chosen.removeprefix(_SOURCE)
    if name == chosen or name not in {source.name for source in Library(site.library).sources()}:
        raise InputError(f'The library has no source "{name}". Remove it here, and choose one from the list.')
    return _InLibrary(name)


def _read(
    chosen: Sequence[Path | _InLibrary],
    side: Side,
    format: str,
    wpm: int | None,
    library: Path | None,
    playbook: Path | None,
) -> Files:
    try:
        return read_files(chosen, side, format=format, wpm=wpm, library=library, playbook=playbook)
    except InputError as error:
        message = str(error)
        for path in (each for each in chosen if isinstance(each, Path)):
            message = message.replace(str(path), path.name)
        raise InputError(message) from None


_read_once = lru_cache(maxsize=4)(_read)


def _keep(path: Path) -> str:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path.name} is not a Word, text or Markdown file. Save it as .docx, and add that.")
    return keep_upload(path)


def keep_upload(path: Path) -> str:
    """Keep a file for a day, and return what a form names it by."""
    content = path.read_bytes()
    mark = hashlib.sha256(path.name.encode() + b"/" + content).hexdigest()[:32]
    write_whole(_folder() / mark / path.name, content)
    _clear_out()
    return f"upload:{mark}/{path.name}"


def _clear_out() -> None:
    """Remove the uploads that are too old, and the oldest of any that there is no room for."""
    found = []
    for path in _folder().glob("*/[!.]*"):
        with suppress(OSError):
            found.append((path.stat(), path))
    size = 0
    for stat, path in sorted(found, key=lambda each: -each[0].st_mtime):
        if (size := size + stat.st_size) > KEPT_BYTES or stat.st_mtime < time.time() - KEPT_SECONDS:
            shutil.rmtree(path.parent, ignore_errors=True)


async def upload(request: Request) -> Response:
    async with uploaded(request, site_of(request)) as path:
        return JSONResponse({"file": await asyncio.to_thread(_keep, path), "name": path.name})


def _found(form: Seats, side: Side, site: Site) -> str:
    try:
        files, format = form.files(side, site), site.book.format(form.format)
        humans = slots_of(format, form.humans)
    except InputError as error:
        return piece("files", "fault", str(error))
    is_private = any(format.slot(slot).side is not side for slot in humans)
    is_idle = all(slot.name in humans for slot in format.slots if slot.side is side)
    return piece("files", "found", files, is_private, is_idle) if files else ""


async def preview(request: Request) -> Response:
    form, site = await read_form(request, Seats), site_of(request)
    return JSONResponse({side: await asyncio.to_thread(_found, form, side, site) for side in Side})


ROUTES = [
    StudentRoute("/files", upload, methods=["POST"]),
    StudentRoute("/files/found", preview, methods=["POST"]),
]
