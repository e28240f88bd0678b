"""Re-highlighting: a debater points at the words to read, and never retypes them."""

import re
from collections.abc import Sequence

from debater.core.cards import Card, Span, covers, merge_spans
from debater.core.highlighting import with_highlight, with_qualifiers
from debater.core.text import NOTE_MARK, sentence_spans

_POINTER = re.compile(r"\W*(\d{1,5})(?:\s*[-–]\s*(\d{1,5}))?\)?\s*(?::(.*))?", re.DOTALL)
_NOTE_MARK = re.compile(rf"{NOTE_MARK}(?=\s+(?:[\"“]?[A-Z]|$)|$)")
_FIGURE = r"[$€£]?\d[\d,.]*%?"
_BOUNDED = re.compile(
    rf"\b(?:up to|as (?:much|many|high|little|few|low) as|at most|nearly|almost|less than) {_FIGURE}"
    rf"|(?<![\d,.]){_FIGURE}(?: (?:percent|[mbt]r?illion))?(?: to | and |\s?[-–]\s?){_FIGURE}",
    re.IGNORECASE,
)
"""A figure with its bound, or a range. Reading one end alone would say more than the author did."""


def marked(card: Card, pointers: Sequence[str]) -> Card:
    """The card with these words to read, and any negation, hedge or end of a range that they would skip.

    A pointer is a sentence's number ("4"), a run of them ("4-6"), or words in one ("4: from here … to here").
    With no usable pointer the card keeps the words that it has. A change is marked as our highlighting.
    """
    sentences = sentence_spans(card.text)
    pointed = [span for pointer in pointers for span in _spans(card.text, sentences, pointer)]
    spans = merge_spans(piece for span in pointed for piece in _unmarked(card.text, span)) or card.read_spans
    figures = [
        found.span()
        for found in _BOUNDED.finditer(card.text)
        if any(covers(spans, found.start() + digit.start()) for digit in re.finditer(r"\d+", found[0]))
    ]
    honest = with_highlight(card, with_qualifiers(card.text, [*spans, *figures]))
    return card if honest.read == card.read else honest


def _unmarked(text: str, span: Span) -> list[Span]:
    """The stretch, less the footnote numbers that follow its sentences."""
    marks = [edge for found in _NOTE_MARK.finditer(text, *span) for edge in found.span()]
    edges = [span[0], *marks, span[1]]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _spans(text: str, sentences: list[Span], pointer: str) -> list[Span]:
    found = _POINTER.fullmatch(pointer.strip())
    chosen = sentences[max(int(found[1]) - 1, 0) : int(found[2] or found[1])] if found else []
    if not found or not chosen:
        return []
    start, end = chosen[0][0], chosen[-1][1]
    edges: list[int] = []
    reached = start
    for phrase in re.split(r"…|\.\.\.", found[3] or ""):
        if words := re.findall(r"\w+", phrase):
            pattern = re.compile(r"[$€£]?\b" + r"\W+".join(words) + r"\b%?[.,;:!?]?", re.IGNORECASE)
            if not (at := pattern.search(text, reached, end)):
                return [(start, end)]
            edges += at.span()
            reached = at.end()
    return [(edges[0], edges[-1]) if edges else (start, end)]
