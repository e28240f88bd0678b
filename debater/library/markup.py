"""Underlining, emphasis and highlighting from OpenDebateEvidence's markup."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from debater.core.cards import Span, merge_spans

_TAG = re.compile(r"<(/?(?:u|strong|mark|p|h[1-4]|b|em|i|br|span))(?: (?:class|style)=[^<>]{0,200}| ?/)?>")
_ENTITY = re.compile(r"&#?\w{2,8};")
_OPENS = {"u": 0, "strong": 1, "b": 1, "mark": 2}
_CLOSES = {f"/{name}": kind for name, kind in _OPENS.items()}
_LOOK_AHEAD = 5000
_ANCHOR = 200
_BREAKS = frozenset(["/p", "/h1", "/h2", "/h3", "/h4", "br"])


class Marked(NamedTuple):
    """A text and the marks on it."""

    text: str
    underline: tuple[Span, ...] = ()
    emphasis: tuple[Span, ...] = ()
    highlight: tuple[Span, ...] = ()


def read_markup(markup: str) -> Marked:
    """The text, a line for each paragraph, and its marks. Tags are switches, because they rarely nest."""
    parts = _TAG.split(markup)
    pieces = parts[::2]
    if "&" in markup:
        pieces = [_unescape(piece) if "&" in piece else piece for piece in pieces]
    edges: tuple[list[int], ...] = ([], [], [])
    reached = 0
    for index, tag in enumerate(parts[1::2]):
        reached += len(pieces[index])
        if tag in _OPENS:
            ends = edges[_OPENS[tag]]
            if not len(ends) & 1:
                if ends and ends[-1] == reached:
                    ends.pop()
                else:
                    ends.append(reached)
        elif tag in _CLOSES:
            ends = edges[_CLOSES[tag]]
            if len(ends) & 1:
                if ends[-1] == reached:
                    ends.pop()
                else:
                    ends.append(reached)
        elif tag in _BREAKS:
            pieces[index] += "\n"
            reached += 1
    text = "".join(pieces)
    for ends in edges:
        if len(ends) & 1 and ends[-1] < len(text):
            ends.append(len(text))
    return Marked(text, *(tuple(zip(ends[::2], ends[1::2], strict=False)) for ends in edges))


def between(marked: Marked, start: int, end: int) -> Marked:
    """A stretch of the text, with the marks that fall on it."""

    def clipped(spans: tuple[Span, ...]) -> tuple[Span, ...]:
        return tuple(
            [
                (left - start if left > start else 0, (right if right < end else end) - start)
                for left, right in spans
                if right > start and left < end
            ]
        )

    return Marked(marked.text[start:end], *map(clipped, marked[1:])) if start < end else Marked("")


def laid_over(marked: Marked, body: str) -> Marked | None:
    """The body with its marks, or None if the marked text does not hold it. White space may differ."""
    start = marked.text.rfind(body)
    if start >= 0:
        return between(marked, start, start + len(body))
    here = [place for place, character in enumerate(marked.text) if not character.isspace()]
    there = [place for place, character in enumerate(body) if not character.isspace()]
    start = "".join(marked.text.split()).rfind("".join(body.split()))
    if start < 0:
        return None
    moved = dict(zip(here[start:], there, strict=False))

    def carried(spans: tuple[Span, ...]) -> Iterator[Span]:
        for left, right in spans:
            if inside := [moved[place] for place in range(left, right) if place in moved]:
                yield inside[0], inside[-1] + 1

    return Marked(body, *(merge_spans(carried(spans)) for spans in marked[1:]))


def spans_of(excerpt: str, body: str) -> tuple[Span, ...]:
    """Where an excerpt's words stand in the body, in order, in any case. Empty unless all are there."""
    spans = _spans_of(excerpt, body)
    if not spans and excerpt and len(lower := body.lower()) == len(body):
        return _spans_of(excerpt.lower(), lower)
    return spans


def _spans_of(excerpt: str, body: str) -> tuple[Span, ...]:
    words = excerpt.split()
    # The latest place that each word can have, so that taking a long phrase never strands the words after it.
    latest = [len(body)]
    for word in reversed(words):
        latest.append(body.rfind(word, 0, latest[-1]))
        if latest[-1] < 0:
            return ()
    latest.reverse()
    spans: list[Span] = []
    index = reached = 0
    while index < len(words):
        start, word = body.find(words[index], reached), words[index]
        # Looking only a little way ahead for a better place keeps the time linear.
        horizon = start + _LOOK_AHEAD
        whole = re.compile(rf"(?<!\w){re.escape(word)}") if start and body[start - 1].isalnum() else None
        if whole and (found := whole.search(body, reached, min(horizon, latest[index + 1]))):
            start = found.start()
        reached, index = start + len(word), index + 1
        while index < len(words):
            more, limit = f" {words[index]}", latest[index + 1]
            if not body.startswith(more, reached, limit):
                if reached - start > _ANCHOR:
                    break
                later = body.find(body[start:reached] + more, start, min(horizon, limit))
                if later < 0:
                    break
                start, reached = later, later + reached - start
            reached, index = reached + len(more), index + 1
        spans.append((start, reached))
    return merge_spans(spans)


def _unescape(text: str) -> str:
    # `html.unescape` alone would turn the "&copy" of an address into a sign.
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
