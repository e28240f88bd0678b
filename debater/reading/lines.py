"""Text, Markdown, Word files and captions as one thing: a list of lines."""

import re
import unicodedata
from collections.abc import Sequence, Sized
from dataclasses import dataclass, replace
from pathlib import Path

from debater.core.cards import Card
from debater.core.errors import InputError
from debater.core.text import one_line, printable
from debater.journal import read_text

MAX_CHARACTERS = 2_000_000
MAX_LINES = 50_000
TAG = 4
"""The heading level of a tag."""

_HASHES = re.compile(r"(#{1,6})\s+(.*)")
_RULE = re.compile(r"([-=_*~] ?){3,}")
_STAMP = re.compile(r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?[\])]?(?=\s|$)")
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")
_FILLER = re.compile(r"[\t -/:-@\[-`{-~–—…]{61,}")
"""A long run of spaces or punctuation, which says nothing and is slow to search."""
_BREAK = re.compile("\r\n|[\r\n\x0b\x0c\x85\u2028\u2029]")
_UNREADABLE = {".pdf", ".doc", ".rtf", ".odt", ".pages", ".html", ".htm", ".zip", ".xlsx", ".pptx"}


@dataclass(frozen=True)
class TextLine:
    """A heading, a card, or a line of prose."""

    text: str
    level: int = 0
    """1 to 3 for a heading, 4 for a tag, 0 for prose."""
    card: Card | None = None
    runs_on: bool = False
    """No blank line comes before it, so it may be the rest of a sentence."""
    pause: float = 0.0
    """The seconds of silence before it. A rule across the page counts as a long one."""
    slot: str = ""
    """The speech whose document it was found in."""
    heard: str = ""
    """The words as they were typed or transcribed, where `text` and `card` are a tidier form."""
    silent: bool = False
    """A heading or a note that was not read aloud."""

    @property
    def is_heading(self) -> bool:
        return 0 < self.level < TAG

    @property
    def is_note(self) -> bool:
        """Whether it only informs the reader, as the resolution on our own speech documents does."""
        return self.silent and not (self.level or self.heard)

    @property
    def spoken(self) -> str:
        """The words read aloud."""
        if self.heard or not self.card:
            return self.heard or self.text
        return f"{self.text}\n{self.card.spoken_cite}: {self.card.read}".lstrip()


def as_seen(text: str) -> str:
    """The text without invisible marks, and with each accent on its letter."""
    seen = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("\xa0", " ")
    return _FILLER.sub(lambda run: run[0][:30] + run[0][-30:], seen)


def lines_of_text(text: str) -> list[TextLine]:
    """The lines of plain text or Markdown."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The text is over the limit of {MAX_CHARACTERS:,} characters. Give one round.")
    lines: list[TextLine] = []
    runs_on, pause = False, 0.0
    for raw in _BREAK.split(as_seen(text)):
        words = printable(raw).strip()
        if stamp := _STAMP.match(words):
            if stamp.end() == len(words):
                continue
            if words[0] in "[(" or stamp[0].count(":") == 2:
                words = words[stamp.end() :].lstrip()
        if not words or _RULE.fullmatch(words):
            runs_on, pause = False, 60.0 if words else pause
            continue
        heading = _HASHES.fullmatch(words)
        level = min(len(heading[1]), TAG) if heading else 0
        words = heading[2].rstrip(" #") if heading else words
        lines.append(TextLine(words, level, runs_on=runs_on and not level, pause=pause))
        runs_on, pause = not level, 0.0
        check_length(lines)
    return lines


def check_length(lines: Sized) -> None:
    """Raise an InputError if there are more lines than any round has."""
    if len(lines) > MAX_LINES:
        raise InputError(f"The text is over the limit of {MAX_LINES:,} lines. Give one round.")


def lines_of_file(path: Path) -> list[TextLine]:
    """The lines of a Word, text or Markdown file."""
    if path.suffix.lower() in _UNREADABLE:
        raise InputError(f"Debater does not read {path.suffix} files. Save {path.name} as .docx or .txt.")
    if path.suffix.lower() in {".docx", ".docm"}:
        return _lines_of_word(path)
    return lines_of_text(read_text(path))


def _lines_of_word(path: Path) -> list[TextLine]:
    from debater.library.word import Analytic, Heading, read_document

    lines: list[TextLine] = []
    entries = read_document(path, path.name).entries
    check_length(entries)
    is_ours = any(isinstance(entry, Analytic) and entry.is_note for entry in entries)
    for entry in entries:
        if isinstance(entry, Card):
            shares_tag = lines and lines[-1].card and lines[-1].card.tag == entry.tag
            lines.append(TextLine("" if shares_tag else entry.tag, TAG, card=entry))
        elif isinstance(entry, Heading):
            lines.append(TextLine(entry.text, entry.level, silent=is_ours))
        elif entry.is_note:
            if not has_words(lines) and entry.text.casefold().startswith("resol"):
                lines.insert(0, TextLine(entry.text, silent=True))
        elif entry.is_tag:
            lines.append(TextLine(one_line(entry.text), TAG))
        else:
            lines += [replace(line, runs_on=False) for line in lines_of_text(entry.text)]
    return [line for line in lines if line.text or line.card]


def has_words(lines: Sequence[TextLine]) -> bool:
    """Whether anything is said under the headings."""
    return any(not (line.is_heading or line.is_note) for line in lines)
