"""A card: a tag, a cite and a verbatim passage."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Self

from pydantic import model_validator

from debater.core.folding import fold_unspaced
from debater.core.frozen import Frozen
from debater.core.sides import Side
from debater.core.text import one_line

Span = tuple[int, int]
"""The start and end of a stretch of a card's text, as in a slice."""


class Origin(Frozen):
    """Where a cut of a card came from."""

    source: str = ""
    side: Side | None = None
    event: str = ""
    season: int | None = None
    headings: tuple[str, ...] = ()
    """Pocket, hat and block, outermost first, without the empty ones."""
    group: str = ""
    """Cards with the same group are duplicates of one another."""
    reads: int = 1
    own: bool = False
    """From the user's own files, not the public corpus."""
    fiction: bool = False
    our_highlight: bool = False
    """Debater chose the words to read, not the team that cut the card."""


class Card(Frozen):
    """One cut of a body. The id comes from the body alone, so all its cuts share it."""

    id: str = ""
    tag: str
    cite: str
    author: str = ""
    """The surname or organisation to say aloud; empty if the cite names none."""
    year: int | None = None
    text: str
    underline: tuple[Span, ...] = ()
    emphasis: tuple[Span, ...] = ()
    highlight: tuple[Span, ...] = ()
    origin: Origin = Origin()

    @model_validator(mode="before")
    @classmethod
    def _name_after_body(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and not fields.get("id") and isinstance(fields.get("text"), str):
            return fields | {"id": card_id(fields["text"])}
        return fields

    @model_validator(mode="after")
    def _spans_fit_the_text(self) -> Self:
        for spans in (self.underline, self.emphasis, self.highlight):
            reached = 0
            for start, end in spans:
                if not reached <= start < end <= len(self.text):
                    raise ValueError(f"span {start}:{end} is out of order or outside the card's text")
                reached = end
        return self

    @cached_property
    def read_spans(self) -> tuple[Span, ...]:
        """What a speaker reads: the highlighting, else the underlining, else everything."""
        for spans in (self.highlight, merge_spans((*self.underline, *self.emphasis))):
            if any(self.text[start:end].strip() for start, end in spans):
                return spans
        return ((0, len(self.text)),) if self.text else ()

    @cached_property
    def read(self) -> str:
        """The body's words read aloud."""
        return words_in(self.text, self.read_spans)

    @property
    def spoken_cite(self) -> str:
        """The cite as said aloud, such as "Okafor 24"."""
        if self.year is None:
            return f"{self.author}, no date" if self.author else "Author and date not given"
        year = f"{self.year % 100:02d}" if self.year >= 2010 else str(self.year)
        return f"{self.author} {year}" if self.author else f"An unnamed author, {self.year}"


def card_id(text: str) -> str:
    """The id of a body. Spacing, case and punctuation do not change it."""
    return hashlib.sha256(fold_unspaced(text)).hexdigest()[:16]


def merge_spans(spans: Iterable[Span]) -> tuple[Span, ...]:
    """The same stretches in order, with those that touch joined and empty ones left out."""
    merged: list[Span] = []
    for start, end in sorted(span for span in spans if span[0] < span[1]):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return tuple(merged)


def words_in(text: str, spans: Iterable[Span]) -> str:
    """The marked words on one line. Pieces of one word, as in "nuc(lear weapon)s", join only within it."""
    pieces: list[str] = []
    reached = 0
    for start, end in spans:
        skipped = text[reached:start]
        pieces += [" " if skipped and not skipped.isalnum() else "", text[start:end]]
        reached = end
    return one_line("".join(pieces))


def covers(spans: Sequence[Span], offset: int) -> bool:
    """Whether one of the spans, which are in order, holds the character at this offset."""
    index = bisect_right(spans, offset, key=lambda span: span[0])
    return index > 0 and offset < spans[index - 1][1]
