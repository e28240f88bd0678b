"""What pages send: small JSON forms and uploaded files, each within a limit."""

import json
import re
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints
from starlette.exceptions import HTTPException
from starlette.requests import Request

from debater.core.errors import InputError
from debater.core.settings import Effort
from debater.core.text import count_words
from debater.journal import home
from debater.journal.files import validated
from debater.journal.paths import is_file
from debater.judging import paradigm_names
from debater.models import default_judge
from debater.reading.foreign import refuse_source
from debater.web.site import Site

MOST_FORM_BYTES = 2_000_000
MOST_JUDGES = 9
PASTED = "pasted"
"""The choice of paradigm that stands for the words in `pasted_paradigm`."""

Short = Annotated[str, StringConstraints(max_length=2_000)]
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Form(BaseModel):
    """The fields of one form. Any others are ignored."""

    model_config = ConfigDict(str_strip_whitespace=True)


class OfSpeech(Form):
    """Names the speech that a page meant, since the round may have moved on."""

    slot: Short


class Judging(Form):
    """The fields that choose a panel, and how hard every model thinks."""

    judges: list[Short] = Field(default=[], max_length=MOST_JUDGES)
    """A blank first is the usual judge, and any other blank is an empty chair."""
    paradigm: Short = ""
    pasted_paradigm: str = ""
    effort: Effort = "medium"

    def panel(self, site: Site, debaters: Sequence[str] = ()) -> list[str]:
        """The judges in their chairs. The usual one is the server's, or else is chosen for the debaters."""
        usual = list(site.judges) or [default_judge(debaters or [site.debater])]
        if not self.judges:
            return usual
        first, *others = self.judges
        return [site.allowed(first) if first else usual[0], *(site.allowed(name) for name in others if name)]

    def chosen_paradigm(self, site: Site) -> str:
        """A paradigm's name or its text, and never anything that could be taken for a file."""
        if self.paradigm == PASTED and not self.pasted_paradigm:
            raise InputError("Paste the judge's paradigm, or choose one from the list.")
        if self.pasted_paradigm and self.paradigm in {"", PASTED}:
            refuse_source(self.pasted_paradigm)
            if count_words(self.pasted_paradigm) < 5 or is_file(self.pasted_paradigm):
                raise InputError("That is too short to be a paradigm. Paste the judge's own words.")
            return self.pasted_paradigm
        if self.paradigm and self.paradigm not in paradigm_names(site.book):
            raise InputError("There is no such paradigm. Choose one from the list, or paste one.")
        return self.paradigm


Filled = TypeVar("Filled", bound=Form)


async def _chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    refusal = HTTPException(413, f"That is over the limit of {limit / 1e6:g} MB. Send something smaller.")
    declared = request.headers.get("content-length", "")
    if declared.isdigit() and int(declared) > limit:
        raise refusal
    size = 0
    async for chunk in request.stream():
        if (size := size + len(chunk)) > limit:
            raise refusal
        yield chunk


async def read_form(request: Request, kind: type[Filled]) -> Filled:
    """A request's JSON as a form."""
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise HTTPException(415, "Send the form as application/json. The page needs JavaScript for this.")
    body = b"".join([chunk async for chunk in _chunks(request, MOST_FORM_BYTES)])
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        raise InputError("The form is not valid JSON. Reload the page and try again.") from None
    return validated(kind, fields, "The form")


@asynccontextmanager
async def uploaded(request: Request, site: Site) -> AsyncIterator[Path]:
    """The request's body as a file in the data folder, under a safe form of its `name`, for a while."""
    name = re.split(r"[/\\]", request.query_params.get("name", ""))[-1]
    name = re.sub(r"[^\w .,()&+'-]", "_", name)
    # A long name can say whose document it is, and file systems count a name's length in bytes.
    name = name.encode()[-120:].decode(errors="ignore").strip(". ") or "upload"
    # On Windows "Con.docx" is a device, not a file.
    name = re.sub(r"(?i)^(con|prn|aux|nul|com\d|lpt\d)(?= *(?:\.|$))", r"\1_", name)
    folder = home() / "uploads"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as scratch:
        path = Path(scratch, name)
        with path.open("wb") as file:
            async for chunk in _chunks(request, site.most_bytes):
                file.write(chunk)
        try:
            yield path
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
