"""Documents that the first page seats as a round's speeches, as `--case` does."""

import asyncio
from pathlib import Path

from pydantic import Field
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from debater.core.errors import InputError
from debater.core.text import count_words, counted
from debater.reading.lines import has_words, lines_of_file, remarks_on
from debater.web.forms import Form, Short, uploaded
from debater.web.pages import site_of
from debater.web.team_files import SUFFIXES, keep_upload, kept_upload
from debater.web.visitors import StudentRoute

_MOST_SPEECHES = 50


class SeatedCases(Form):
    """The fields that name documents, and the speech that each is read as."""

    case_files: list[Short] = Field(default=[], max_length=_MOST_SPEECHES)
    """Each is what an upload was answered with."""
    case_slots: list[Short] = Field(default=[], max_length=_MOST_SPEECHES)

    def documents(self) -> dict[str, Path]:
        """The `cases` of a `Debate`."""
        if len(self.case_files) != len(self.case_slots):
            raise InputError("Each document needs a speech. Choose one for it, or remove it.")
        found: dict[str, Path] = {}
        for slot, chosen in zip(self.case_slots, self.case_files, strict=True):
            if not (path := kept_upload(chosen)):
                raise InputError("A page cannot name a file on the server. Upload the document.")
            if slot in found:
                raise InputError(f"The {slot} has two documents. Remove one, or choose another speech.")
            found[slot] = path
        return found


def _kept(path: Path) -> dict[str, object]:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path.name} is not a Word, text or Markdown file. Save it as .docx, and add that.")
    lines = [line for line in lines_of_file(path) if not line.is_note]
    if not has_words(lines):
        raise InputError(f"{path.name} has no words to read. Add the speech to it, and try again.")
    cards, words = sum(bool(line.card) for line in lines), sum(count_words(line.spoken) for line in lines)
    about = [f"{counted(cards, 'card')}, {counted(words, 'word')} read aloud.", *remarks_on(lines)]
    return {"file": keep_upload(path), "name": path.name, "about": " ".join(about)}


async def upload(request: Request) -> Response:
    async with uploaded(request, site_of(request)) as path:
        return JSONResponse(await asyncio.to_thread(_kept, path))


ROUTES = [StudentRoute("/cases", upload, methods=["POST"])]
