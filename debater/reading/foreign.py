"""Documents that Debater does not read, known by what they hold, so that their source is never judged."""

import contextlib
import re
from pathlib import Path

from debater.core.errors import InputError

_OPENING_BYTES = 2048
_SOURCES = {
    # Someone may type a speech's name above what they paste, so these count at the start of any line.
    "RTF": re.compile(r"^[ \t\ufeff]*\{\\rtf", re.MULTILINE),
    "PDF": re.compile(r"^[ \t\ufeff]*%PDF-", re.MULTILINE),
    "a web page": re.compile(r"\A[\s\ufeff]*<(?:!doctype html|html[\s>])", re.IGNORECASE),
    "XML": re.compile(r"\A[\s\ufeff]*<\?xml\s"),
}


def refuse_source(text: str, name: str = "") -> None:
    """Raise an InputError if the text is the source of an RTF, PDF, HTML or XML document.

    `name` is its file's, unless it was pasted.
    """
    for kind, mark in _SOURCES.items():
        if mark.search(text):
            what = f"{name} is really {kind}" if name else f"That is the source code of {kind}"
            advice = "Open it, then save it as Word (.docx) or copy its words."
            raise InputError(f"{what}, which Debater does not read. {advice}")


def refuse_disguised(path: Path) -> None:
    """The same for a file, whatever its name says. One that cannot be opened is left to its reader."""
    with contextlib.suppress(OSError), path.open("rb") as file:
        refuse_source(file.read(_OPENING_BYTES).decode(errors="ignore"), path.name)
