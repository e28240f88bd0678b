"""Correcting anything about a card but its body."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from debater.core.cards import Card, Span, merge_spans
from debater.core.errors import InputError
from debater.core.folding import fold_unspaced
from debater.core.sides import side_named
from debater.core.text import one_line
from debater.core.word import says_fiction
from debater.library.cites import author_and_year, check_years
from debater.library.corrections import CardCorrection, Change, Field, letters_before, value_of

MAX_CHARACTERS = 10_000
"""Of a tag, a cite or a heading."""
MAX_HEADINGS = 3
NO_SIDE = ("", "none", "unknown")

_GAP = re.compile(r"…|\.\.\.")


@dataclass(frozen=True)
class CardEdit:
    """What a user asks to change. None leaves a field as it is."""

    tag: str | None = None
    cite: str | None = None
    author: str | None = None
    year: int | None = None
    side: str | None = None
    headings: str | Sequence[str] | None = None
    highlight: str | Sequence[str | Span] | None = None

    def correction(self, cuts: Sequence[Card], is_everywhere: bool) -> CardCorrection:
        """The changes that this makes to some cuts of one body, of which the first is the one shown."""
        changes = []
        for field, to in self._wanted(cuts[0]):
            # A heading means nothing outside its own file.
            spreads = is_everywhere and field != "headings"
            reached = [cut for cut in cuts if spreads or cut.origin.source == cuts[0].origin.source]
            sources = sorted({cut.origin.source for cut in reached})
            was = sorted({value_of(cut, field) for cut in reached}) if spreads else []
            change = Change(field=field, to=to, sources=tuple(sources), was=tuple(was))
            if any(change.applied(cut) != cut for cut in reached):
                changes.append(change)
        return CardCorrection(changes=tuple(changes))

    def _wanted(self, card: Card) -> Iterator[tuple[Field, Card]]:
        if self == CardEdit():
            raise InputError("There is nothing to change. Give a tag, cite, side, heading or highlighting.")
        if self.tag is not None:
            yield "tag", card.but(tag=_line(self.tag, "tag"))
        if (self.cite, self.author, self.year) != (None, None, None):
            yield "cite", self._cited(card)
        if self.side is not None:
            if not side_named(self.side) and self.side.strip().lower() not in NO_SIDE:
                raise InputError(f'There is no side called "{self.side}". Choose aff, neg or none.')
            yield "side", card.but(origin=card.origin.but(side=side_named(self.side)))
        if self.headings is not None:
            given = [self.headings] if isinstance(self.headings, str) else self.headings
            headings = tuple(_line(heading, "heading") for heading in given if one_line(heading))
            if len(headings) > MAX_HEADINGS:
                raise InputError("A card has up to three headings: pocket, hat and block. Give fewer.")
            yield "headings", card.but(origin=card.origin.but(headings=headings))
        if self.highlight is not None:
            yield "highlight", card.but(highlight=selected(card.text, self.highlight))

    def _cited(self, card: Card) -> Card:
        if self.cite is not None and one_line(self.cite) != one_line(card.cite):
            cite = _line(self.cite, "cite")
            if says_fiction(cite):
                raise InputError("That cite is the practice packet's, which is fiction. Give the real one.")
            author, year = author_and_year("", cite, card.origin.season)
            card = card.but(cite=cite, author=author, year=year)
        check_years(self.year)
        if (self.year or 0) > 9999:
            raise InputError(f"{self.year} is not a year. Write four digits, as in 2022.")
        author = card.author if self.author is None else _line(self.author, "author")
        return card.but(author=author, year=self.year or card.year)


def selected(text: str, pieces: str | Sequence[str | Span]) -> tuple[Span, ...]:
    """The stretches of a body that some quotations or offsets pick out.

    A quotation is looked for after the one before it, in whole words, whatever its case and punctuation.
    "first words … last words" takes everything between, unless the body itself reads so.
    """
    letters, offsets = fold_unspaced(text), letters_before(text)

    def find(words: str, reached: int) -> Span | None:
        wanted = fold_unspaced(words)
        at = letters.find(wanted, offsets[reached]) if wanted else -1
        while at >= 0:
            start, end = bisect_right(offsets, at) - 1, bisect_left(offsets, at + len(wanted))
            if not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum():
                return start, end
            at = letters.find(wanted, at + 1)
        return None

    def stretch(quoted: str, reached: int) -> Span | None:
        if whole := find(quoted, reached):
            return whole
        edges: list[int] = []
        for words in filter(fold_unspaced, _GAP.split(quoted)):
            if not (found := find(words, edges[-1] if edges else reached)):
                return None
            edges += found
        return (edges[0], edges[-1]) if edges else None

    spans: list[Span] = []
    for piece in [pieces] if isinstance(pieces, str) else pieces:
        if not isinstance(piece, str):
            if not 0 <= piece[0] < piece[1] <= len(text):
                raise InputError(
                    f"{piece[0]} to {piece[1]} is not within the body's {len(text):,} characters."
                )
            spans.append((piece[0], piece[1]))
        elif piece.strip():
            if not (span := stretch(piece, spans[-1][1] if spans else 0) or stretch(piece, 0)):
                raise InputError(
                    f'The body does not have the words "{one_line(piece)[:80]}". Quote them as they stand.'
                )
            spans.append(_with_signs(text, span))
    return merge_spans(spans)


def _with_signs(text: str, span: Span) -> Span:
    """A stretch of words with the marks that cling to it, so that "$5" and "5%" keep their meaning."""
    start, end = span
    if (
        start
        and text[start - 1] in "-−"
        and text[start].isdigit()
        and not text[start - 2 : start - 1].strip()
    ):
        start -= 1
    while start and text[start - 1] in "$€£":
        start -= 1
    return start, end + (text[end : end + 1] == "%")


def _line(text: str, what: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"That {what} is over the limit of {MAX_CHARACTERS:,} characters. Shorten it.")
    if not (line := one_line(text)):
        raise InputError(f"The {what} is empty. Give one, or leave it as it is.")
    return line
