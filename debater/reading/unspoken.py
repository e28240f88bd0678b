"""What stands in a speech document and is not said: marked and unhighlighted cards, and editors' signs."""

import re
from collections.abc import Iterator

from debater.core.cards import Card, Span, words_in

_SIGN = re.compile(
    r"¶(?! ?\d)|<<[^<>\n]{1,80}>>"
    r"|[\[(<]{1,2}[^\[\]()<>\n]{0,40}\b(?:omitted|(?:edited|modified) for [\w ]{1,40})[\])>]{1,2}",
    re.I,
)
"""A pilcrow where paragraphs were run together, and notes such as "[table omitted]"."""
_FOR_REFERENCE = re.compile(
    r"(?:^|[\[(<*–—-])\W*(?:(?:card |inserted |pasted )?for reference(?: only)?|(?:not|didn['’]t) read)"
    r"\s*(?:$|[\])>*:–—-])",
    re.I,
)


def as_read(card: Card, *, others_highlighted: bool) -> tuple[Card | str, str]:
    """What was read aloud of a speech document's card, which may be only its tag or nothing; and why."""
    if _FOR_REFERENCE.search(card.cite):
        return card.tag, f'The card under "{card.tag[:40]}" is there for reference, so only its tag is read.'
    if _FOR_REFERENCE.search(card.tag):
        return "", f"{card.spoken_cite} is taken as not read: it is there only for reference."
    if others_highlighted and not card.highlight:
        return "", f"{card.spoken_cite} is taken as not read: it has no highlighting, and other cards do."
    return _without_signs(card), ""


def _without_signs(card: Card) -> Card:
    """The card with no editor's sign among its words to read. Its text is unchanged."""
    signs = [found.span() for found in _SIGN.finditer(card.text)]
    read = tuple(piece for span in card.read_spans for piece in _around(span, signs))
    return card.but(highlight=read) if read != card.read_spans and words_in(card.text, read) else card


def up_to_mark(line: str) -> tuple[str, bool]:
    """A typed line as it was said, and whether the speaker marked a card there and stopped."""
    mark = None
    if re.search(r"marked|mark (?:the )?card", line, re.I):
        from debater.library.word.stops import STOP_MARK

        mark = STOP_MARK.search(line)
    said, signs = _SIGN.subn(" ", line[: mark.start()] if mark else line)
    return (" ".join(said.split()) if signs else said.strip()), mark is not None


def _around(span: Span, gaps: list[Span]) -> Iterator[Span]:
    start, end = span
    for low, high in gaps:
        if low < end and high > start:
            yield from [(start, low)] * (start < low)
            start = high
    yield from [(start, end)] * (start < end)
