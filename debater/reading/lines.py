"""Text, Markdown, Word files and captions as one thing: a list of lines."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass, field, replace
from pathlib import Path

from debater.core.cards import Card
from debater.core.errors import InputError
from debater.core.text import one_line, printable
from debater.journal.files import read_decoded
from debater.journal.paths import WORD_SUFFIXES
from debater.reading.foreign import refuse_disguised, refuse_source
from debater.reading.unspoken import as_read, up_to_mark

MAX_CHARACTERS = 2_000_000
MAX_LINES = 50_000
TAG = 4
"""The heading level of a tag."""
WORD_FILES = set(WORD_SUFFIXES)

_HASHES = re.compile(r"(#{1,6})\s+(.*)")
_RULE = re.compile(r"([-=_*~] ?){3,}")
_STAMP = re.compile(r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?[\])]?(?=\s|$)")
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")
_FILLER = re.compile(r"[\t -/:-@\[-`{-~–—…]{61,}")
"""A long run of spaces or punctuation, which says nothing and is slow to search."""
_BREAK = re.compile("\r\n|[\r\n\x0b\x0c\x85\u2028\u2029]")
_WRAPPED = 130
"""No editor wraps text at more characters than this."""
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
    number: int = field(default=0, compare=False)
    """Its line in a text file, from 1. Lines from anywhere else are counted in order."""
    remarks: tuple[str, ...] = field(default=(), compare=False)
    """What to tell the user of words beside it that were left out, such as the end of a marked card."""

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
    refuse_source(text)
    lines: list[TextLine] = []
    runs_on, pause = False, 0.0
    for number, words, remark in _said(text):
        if remark and not words and lines:
            lines[-1] = replace(lines[-1], remarks=(*lines[-1].remarks, remark))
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
        line = TextLine(words, level, runs_on=runs_on and not level, pause=pause, number=number)
        lines.append(replace(line, remarks=(remark,)) if remark else line)
        runs_on, pause = not (level or remark), 0.0
        check_length(lines)
    return lines


def _said(text: str) -> Iterator[tuple[int, str, str]]:
    """Each line's number, its words less what follows a mark in a card, and a remark on any mark."""
    unread = ""
    for number, raw in enumerate(_BREAK.split(as_seen(text)), 1):
        row = printable(raw).strip()
        if unread and _goes_on(unread, row):
            unread = row or unread
            continue
        words, is_marked = up_to_mark(row)
        unread = row if is_marked else ""
        remark = f"A card is marked on line {number}, so the rest of that paragraph is taken as not read."
        yield number, words, remark if is_marked else ""


def _goes_on(last: str, row: str) -> bool:
    """Whether a row is more of a marked paragraph: wrapped, or broken in two by the mark."""
    if row[:1].islower():
        return True
    if last[-1] in "~§>]*":
        return not row
    return bool(row) and _WRAPPED // 4 < len(last) <= _WRAPPED and last[-1] not in '.!?"”'


def numbered(lines: Iterable[TextLine], first: int = 1) -> list[TextLine]:
    """The lines counted in order, for a source that has no line numbers of its own."""
    return [replace(line, number=number) for number, line in enumerate(lines, first)]


def remarks_on(lines: Iterable[TextLine]) -> list[str]:
    """What was left out of these lines, or assumed in reading them."""
    return list(dict.fromkeys(remark for line in lines for remark in line.remarks))


def check_length(lines: Sized) -> None:
    """Raise an InputError if there are more lines than any round has."""
    if len(lines) > MAX_LINES:
        raise InputError(f"The text is over the limit of {MAX_LINES:,} lines. Give one round.")


def check_readable(path: Path) -> None:
    """Raise an InputError for a kind of file, such as PDF, that has to be saved as another first."""
    if path.suffix.lower() in _UNREADABLE:
        raise InputError(
            f"Debater does not read {path.suffix} files. Save {path.name} as Word (.docx) or as text."
        )


def text_of(path: Path) -> tuple[str, str]:
    """A text file's words, and what to tell the user if its encoding was a guess."""
    check_readable(path)
    refuse_disguised(path)
    text, guess = read_decoded(path)
    refuse_source(text, path.name)
    return text, guess and f"{path.name}: {guess}."


def lines_of_file(path: Path) -> list[TextLine]:
    """The lines of a Word, text or Markdown file that were read aloud, with remarks on any that were not."""
    if path.suffix.lower() in WORD_FILES:
        return _lines_of_word(path)
    text, guess = text_of(path)
    return _remarked(lines_of_text(text), [guess] if guess else [])


def _remarked(lines: list[TextLine], remarks: Sequence[str]) -> list[TextLine]:
    if lines and remarks:
        lines[-1] = replace(lines[-1], remarks=(*lines[-1].remarks, *remarks))
    return lines


def _lines_of_word(path: Path) -> list[TextLine]:
    from debater.library.word import Analytic, Heading, read_document

    refuse_disguised(path)
    lines: list[TextLine] = []
    document = read_document(path, path.name)
    check_length(document.entries)
    is_ours = any(isinstance(entry, Analytic) and entry.is_note for entry in document.entries)
    highlighted = any(card.highlight for card in document.cards)
    unread: list[str] = []
    for entry in document.entries:
        if isinstance(entry, Card):
            # Debater's own documents print only what was read, and print it exactly.
            read, why = (entry, "") if is_ours else as_read(entry, others_highlighted=highlighted)
            unread += [why] * bool(why)
            tag = "" if lines and lines[-1].card and lines[-1].card.tag == entry.tag else entry.tag
            if isinstance(read, Card):
                lines.append(TextLine(tag, TAG, card=read))
            elif read and tag:
                lines.append(TextLine(tag, TAG))
        elif isinstance(entry, Heading):
            lines += [TextLine(entry.text, entry.level, silent=is_ours)] * bool(entry.text)
        elif entry.is_note:
            if not has_words(lines) and entry.text.casefold().startswith("resol"):
                lines.insert(0, TextLine(entry.text, silent=True))
        elif entry.is_tag:
            lines += [TextLine(one_line(entry.text), TAG)] * bool(entry.text.strip())
        else:
            said = lines_of_text(entry.text)
            lines += [replace(line, runs_on=False, remarks=()) for line in said if line.text]
        if lines and unread:
            lines, unread = _remarked(lines, unread), []
    return numbered(lines)


def has_words(lines: Sequence[TextLine]) -> bool:
    """Whether anything is said under the headings."""
    return any(not (line.is_heading or line.is_note) for line in lines)
