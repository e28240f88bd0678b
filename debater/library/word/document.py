"""A Word file as headings, cards and analytics."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from debater.core import word
from debater.core.cards import Card, Origin, Span, merge_spans, words_in
from debater.core.frozen import Frozen
from debater.core.text import one_line
from debater.library.cites import author_and_year
from debater.library.word.archive import opened
from debater.library.word.clues import cite_at_end
from debater.library.word.layout import Cutting, LooseLine, lay_out
from debater.library.word.paragraphs import Paragraph, read_paragraphs
from debater.library.word.sides import side_shown
from debater.library.word.stops import without_stop_marks
from debater.library.word.styles import TAG_LEVEL, RunLook

_RECUT = re.compile(r"\b[12][AN][CR] ")
"""As in "Ada 1AC Okafor 24": the speech that first read the card."""


@dataclass(frozen=True)
class Heading:
    """A pocket (level 1), hat (2) or block (3)."""

    level: int
    text: str


@dataclass(frozen=True)
class Analytic:
    """A paragraph outside any card."""

    text: str
    headings: tuple[str, ...] = ()
    is_tag: bool = False
    """It is set as a tag, but has no card."""
    is_note: bool = False
    """Debater printed it and nobody says it, like a speech's time or the fiction notice."""


Entry = Heading | Card | Analytic


@dataclass(frozen=True)
class Document:
    """All the words of a file, in order."""

    name: str
    entries: tuple[Entry, ...]

    @property
    def cards(self) -> list[Card]:
        return [entry for entry in self.entries if isinstance(entry, Card)]


def read_document(source: str | Path | bytes, name: str = "", *, whole: bool = False) -> Document:
    """A .docx file, from its path or its bytes. `name` is the cards' source, by default the file's name.

    It is read as a speech, so a marked card's reading stops at the mark. With `whole` it goes on to the end.
    """
    name = name or ("" if isinstance(source, bytes) else Path(source).name)
    with opened(source, name or "The file") as archive:
        properties = archive.properties()
        parts = list(lay_out(without_stop_marks(read_paragraphs(archive))))
    return Document(name, tuple(_entries(parts, name, properties, whole)))


def read_cards(source: str | Path | bytes, name: str = "") -> list[Card]:
    """The cards of a .docx file, in order, each with all its highlighting."""
    return read_document(source, name, whole=True).cards


class _Printed(Frozen):
    """What a cite that Debater printed is made of."""

    start: int
    end: int
    author: str
    year: int | None


def _entries(
    parts: Sequence[LooseLine | Cutting], name: str, properties: dict[str, str], whole: bool
) -> Iterator[Entry]:
    above: dict[int, str] = {}
    origin = Origin(source=name, side=side_shown(name, ()), own=True)
    tag = ""
    for part, following in zip(parts, [*parts[1:], None], strict=False):
        if isinstance(part, Cutting):
            card = card_of(tag, part, origin, properties)
            yield card if whole else _as_spoken(card, part)
        elif 0 < part.level < TAG_LEVEL:
            tag = one_line(part.text)
            above = {level: text for level, text in above.items() if level < part.level} | {part.level: tag}
            headings = tuple(above.values())
            origin = origin.but(headings=headings, side=side_shown(name, headings))
            yield Heading(part.level, tag)
        elif part.level and isinstance(following, Cutting):
            tag = part.text if following.exact else one_line(part.text)
        else:
            # Only a card straight after another shares its tag.
            tag = ""
            yield Analytic(part.text, origin.headings, bool(part.level), part.is_note)


def card_of(tag: str, cutting: Cutting, origin: Origin, properties: dict[str, str]) -> Card:
    """The card that a tag and the paragraphs of a cite and a body make."""
    body = _body(cutting)
    cite = " ".join(line.text if cutting.exact else one_line(line.words) for line in cutting.cite)
    origin = origin.but(fiction=word.says_fiction(cite), our_highlight=word.OUR_HIGHLIGHT_MARK in cite)
    if printed := _printed(properties.get(word.cite_property(cite))):
        cite, author, year = cite[printed.start : printed.end], printed.author, printed.year
    else:
        cite = cite or cite_at_end(tag)
        short = _short_cite(cutting.cite) or cite_at_end(tag)
        author, year = author_and_year(_RECUT.sub("", short), _RECUT.sub("", cite))
    has_colour = any(line.share(lambda look: look.coloured) for line in body)
    return Card(
        tag=tag,
        cite=cite,
        author=author,
        year=year,
        text="\n".join(line.text for line in body),
        underline=_spans(body, lambda look: look.underline, cutting.exact),
        emphasis=_spans(body, lambda look: look.emphasis, cutting.exact),
        highlight=_spans(body, lambda look: look.coloured if has_colour else look.highlight, cutting.exact),
        origin=origin,
    )


def _as_spoken(card: Card, cutting: Cutting) -> Card | Analytic:
    """The card read as far as its mark. Only its tag, if the mark comes before any word to read."""
    stops = _spans(_body(cutting), lambda look: look.after_stop, exact=False)
    if not stops:
        return card
    read = merge_spans((start, min(end, stops[0][0])) for start, end in card.read_spans)
    if not words_in(card.text, read):
        return Analytic(card.tag, card.origin.headings, is_tag=True)
    return card.but(highlight=read)


def _body(cutting: Cutting) -> list[Paragraph]:
    return cutting.body if cutting.exact else [_trimmed(line) for line in cutting.body]


def _printed(described: str | None) -> _Printed | None:
    try:
        return _Printed.model_validate_json(described) if described else None
    except ValidationError:
        return None


def _trimmed(line: Paragraph) -> Paragraph:
    return line.cut(len(line.text) - len(line.text.lstrip()), len(line.text.rstrip()))


def _short_cite(cite: Sequence[Paragraph]) -> str:
    """The words near the start of the cite that are set apart to be said aloud."""
    for line in cite[:1]:
        spans = line.spans(lambda look: look.cite_style or look.bold)
        said = one_line(" ".join(line.text[start:end] for start, end in spans if start < 150))
        if len(said) <= 80:
            return said
    return ""


def _spans(body: Sequence[Paragraph], has: Callable[[RunLook], bool], exact: bool) -> tuple[Span, ...]:
    spans: list[Span] = []
    offset = 0
    for line in body:
        spans += [(offset + start, offset + end) for start, end in line.spans(has)]
        offset += len(line.text) + 1
        if exact and has(line.mark) and line is not body[-1]:
            spans.append((offset - 1, offset))
    return merge_spans(spans)
