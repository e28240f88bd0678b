"""Parting cards that were glued into one body, by the rules that lay out a Word file."""

from collections.abc import Iterable
from itertools import chain, pairwise

from debater.core.cards import Card, card_id
from debater.core.text import one_line
from debater.library.markup import Marked, between
from debater.library.word import clues
from debater.library.word.document import card_of
from debater.library.word.layout import Cutting, seams, with_whole_cite
from debater.library.word.paragraphs import Paragraph
from debater.library.word.styles import RunLook, Style

MOST_LINES = 5000
"""A body with more paragraphs is left whole, since the time to lay it out would stall an import."""
_NO_STYLE = Style(frozenset(), 0, {})
_LOOKS = [RunLook(bool(n & 1), bool(n & 2), marker=bool(n & 4), emphasis_style=bool(n & 1)) for n in range(8)]
"""For each set of marks: 1 for emphasis, 2 for underlining and 4 for highlighting."""


def split_card(card: Card) -> list[Card]:
    """The cards in a card's body, each with its own tag, cite and marks. `[card]` if it holds no other.

    Every word goes into one card's tag, cite or body, in order. Each new body has a new id. Where the card's
    cite is only more of its tag and the true cite opens the body, the result is one card, put right.
    """
    texts = card.text.split("\n")
    if (
        card.origin.fiction
        or not 1 < len(texts) <= MOST_LINES
        or not any(map(clues.may_hold_cite, texts[:-1]))
    ):
        return [card]
    placed = _lines(card)
    lines = [line for _, line in placed]
    is_cited = clues.reads_as_cite(card.cite)
    found = seams(lines, is_cited)
    if not found:
        return [card]
    cards, lead = [], [card.tag, card.cite]
    if found[0].tag:
        cards, lead = [_shortened(card, placed[found[0].tag][0])], []
    for seam, end in zip(found, [*(seam.tag for seam in found[1:]), len(lines)], strict=True):
        origin = card.origin.but(group="") if cards else card.origin
        # As in a Word file, a cite with no tag of its own stands under the tag before it.
        tag = _joined([*lead, *(line.text for line in lines[seam.tag : seam.cite])])
        cutting = with_whole_cite(Cutting(lines[seam.cite : seam.body], lines[seam.body : end]))
        cards.append(card_of(tag or (cards or [card])[-1].tag, cutting, origin, {}).but(origin=origin))
        lead = []
    return cards


def _joined(texts: Iterable[str]) -> str:
    return one_line(" ".join(texts))


def _shortened(card: Card, end: int) -> Card:
    marked = Marked(card.text, card.underline, card.emphasis, card.highlight)
    own = between(marked, 0, len(card.text[:end].rstrip()))
    return card.but(id=card_id(own.text), **own._asdict())


def _lines(card: Card) -> list[tuple[int, Paragraph]]:
    """The body's lines as a Word file would give them, each with the offset of its start."""
    switches = dict.fromkeys((0, len(card.text)), 0)
    for bit, spans in ((1, card.emphasis), (2, card.underline), (4, card.highlight)):
        for edge in chain.from_iterable(spans):
            switches[edge] = switches.get(edge, 0) ^ bit
    runs, marks = [], 0
    for start, end in pairwise(sorted(switches)):
        marks ^= switches[start]
        runs.append((card.text[start:end], _LOOKS[marks]))
    placed, start = [], 0
    for line in Paragraph(tuple(runs), _NO_STYLE).lines():
        for piece in clues.pieces(line) if clues.may_hold_cite(line.text) else [line]:
            if piece.words:
                placed.append((start, piece))
            start += len(piece.text)
        start += 1
    return placed
