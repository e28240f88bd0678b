"""Parting cards that were glued into one body, by the rules that lay out a Word file."""

from itertools import pairwise

from debater.core.cards import Card, card_id, covers
from debater.core.text import one_line
from debater.library.markup import Marked, between
from debater.library.word.document import card_of
from debater.library.word.layout import Cutting, seams
from debater.library.word.paragraphs import Paragraph
from debater.library.word.styles import RunLook, Style

_NO_STYLE = Style(frozenset(), 0, {})


def split_card(card: Card) -> list[Card]:
    """The cards in a card's body, each with its own tag, cite and marks. `[card]` if it holds no other.

    Every word goes into one card's tag, cite or body, in order. Each new body has a new id.
    """
    if "\n" not in card.text or card.origin.fiction:
        return [card]
    placed = list(_lines(card))
    lines = [line for _, line in placed]
    found = [seam for seam in seams(lines) if seam.tag]
    if not found:
        return [card]
    start, last = placed[found[0].tag - 1]
    own = between(Marked(card.text, card.underline, card.emphasis, card.highlight), 0, start + len(last.text))
    cards = [card.but(id=card_id(own.text), **own._asdict())]
    origin = card.origin.but(group="")
    for seam, end in zip(found, [*(seam.tag for seam in found[1:]), len(lines)], strict=True):
        tag = one_line(" ".join(line.text for line in lines[seam.tag : seam.cite])) or cards[-1].tag
        cards.append(card_of(tag, Cutting(lines[seam.cite : seam.body], lines[seam.body : end]), origin, {}))
    return cards


def _lines(card: Card) -> list[tuple[int, Paragraph]]:
    marks = (card.emphasis, card.underline, card.highlight)
    edges = sorted({0, len(card.text), *(edge for spans in marks for span in spans for edge in span)})
    runs = []
    for start, end in pairwise(edges):
        bold, underline, marker = (covers(spans, start) for spans in marks)
        runs.append((card.text[start:end], RunLook(bold, underline, marker=marker, emphasis_style=bold)))
    placed, start = [], 0
    for line in Paragraph(tuple(runs), _NO_STYLE).lines():
        if line.words:
            placed.append((start, line))
        start += len(line.text) + 1
    return placed
