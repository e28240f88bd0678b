"""The mark that a debater leaves in a card where they stopped reading it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from debater.core import word
from debater.library.word.paragraphs import Paragraph

STOP_MARK = re.compile(
    r"[~§] ?Marked(?: at)? \d\d?:\d\d(?::\d\d)?(?: ?[AP]M)? ?[~§]"
    r"|[<\[(*~]{1,5} ?(?:(?:CARD )?MARKED(?: HERE)?|(?i:card marked(?: here)?|marked here"
    r"|mark (?:the )?card(?: here)?)) ?[>\])*~]{1,5}"
)
"""Verbatim's "~ Marked 14:32 ~", and what is typed in its place, such as "<<MARKED>>"."""
_LARGE = 13


def without_stop_marks(paragraphs: Iterable[Paragraph]) -> Iterator[Paragraph]:
    """The paragraphs less their marks. The first words after each mark have the look `after_stop`."""
    stopped = False
    for paragraph in paragraphs:
        marks = _marks(paragraph)
        if not (marks or stopped):
            yield paragraph
            continue
        runs = []
        edges = [0, *(edge for mark in marks for edge in mark), len(paragraph.text)]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            stopped = stopped or start > 0
            for text, look in paragraph.cut(start, end).runs:
                runs.append((text, look._replace(after_stop=stopped)))
                stopped = stopped and not text.strip()
        left = replace(paragraph, runs=tuple(runs))
        if left.words or not marks:
            yield left


def _marks(paragraph: Paragraph) -> list[tuple[int, int]]:
    text = paragraph.text
    if "mark" not in text.lower():
        return []
    # Debater prints a body exactly as it was stored, so there only a mark in large type is the reader's.
    is_ours = word.BODY_STYLE.lower() in paragraph.style.names
    marks = []
    for found in STOP_MARK.finditer(text):
        start, end = found.span()
        if not is_ours or paragraph.cut(start, end).size >= _LARGE:
            is_spaced = text[start - 1 : start] in ("", " ") and text[end : end + 1] == " "
            marks.append((start, end + is_spaced))
    return marks
