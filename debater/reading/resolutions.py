"""The resolution that a transcript states."""

import re
from collections.abc import Sequence

from debater.core.text import count_words, one_line
from debater.reading.lines import TextLine

_NAME = r"(?:the |debate |today['’]s )?(?:resolution|motion|topic|proposition)"
_NAMED = re.compile(rf"{_NAME}(?: is)?\s*(?:[:：]|\s[-–—]+\s|[–—\t]|$)\s*(?P<words>.*)", re.I)
_RESOLVED = re.compile(r"(?:be it )?resolved(?: ?[:：,–—-]| that\b)|this house\b|(?-i:TH(?:BT|W))\b", re.I)
_SAID = re.compile(
    rf"\b(?:(?=resolved ?:)|{_NAME}(?: \w+)? is[,:]? (?=resolved(?: ?[:,]| th(?:e|at)\b)))"
    r"(?P<words>resolved\b[^\n]{10,400}?(?:\.(?=\s|$)(?<!\b[A-Z]\.)|$))",
    re.I,
)
"""Within a line. A transcriber hears no colon, so "the topic is, resolved, ..." will also do."""
_FIELD = re.compile(r"[\w ]{1,20}:")
_ONLY_A_TITLE = re.compile(r"\b(?:round \d|transcript|tournament|\w*finals?|invitational)\b|^debate$", re.I)
_UNFINISHED = re.compile(r"(?:[,:]|\b(?:the|an?|of|to|in|on|for|and|or|its|should|that|with|by))$")
_LONGEST = 80
"""In words."""
_FULL_ROW = 55
"""A row this long may have been wrapped."""


def stated_in(preamble: Sequence[TextLine]) -> str:
    """The resolution among the lines before any speech, or ""."""
    found = (words for at in range(len(preamble[:40])) if (words := _stated_at(preamble, at)[0]))
    return max(found, key=lambda words: bool(_RESOLVED.match(words)), default="")


def title_of(preamble: Sequence[TextLine]) -> str:
    """The only line before the speeches, if it could be what they are about."""
    title = _bare(preamble[0].text) if len(preamble) == 1 and not preamble[0].card else ""
    return title if 1 < count_words(title) <= _LONGEST and not _ONLY_A_TITLE.search(title) else ""


def said_in(speech: Sequence[TextLine]) -> str:
    """The resolution that a speech begins by reading out, or ""."""
    lines = speech[:8]
    for at, line in enumerate(lines):
        text = _bare(" ".join(each.text for each in lines[at : _end(lines, at, by_length=False)]))
        if said := _said(text):
            return said
        if (named := _NAMED.fullmatch(text)) and count_words(line.text) <= _LONGEST and named["words"]:
            return named["words"]
    return ""


def heading_lines(lines: Sequence[TextLine]) -> int:
    """How many lines at the top of an unlabelled speech are only a title and the resolution."""
    for at, line in enumerate(lines[:4]):
        words, end = _stated_at(lines, at, by_length=False)
        if words and end < len(lines) and not re.search(r"[a-z]{2}[.?!] [A-Z].{40}", words):
            return end
        if not line.is_heading:
            break
    return 0


def _stated_at(lines: Sequence[TextLine], at: int, by_length: bool = True) -> tuple[str, int]:
    """The resolution that begins on a line, and the index of the line after it."""
    end = _end(lines, at, by_length)
    text = _bare(" ".join(line.text for line in lines[at:end]))
    named = _NAMED.fullmatch(text)
    if lines[at].card or not (named or _RESOLVED.match(text)):
        return _said(text) if by_length else "", end
    words = named["words"] if named else text
    if (not words or _RESOLVED.fullmatch(words)) and end < len(lines):
        last = _end(lines, end, by_length)
        words, end = _bare(" ".join([words, *(line.text for line in lines[end:last])])), last
    if count_words(words) > _LONGEST:
        return _said(text) if by_length else "", end
    return words, end


def _said(text: str) -> str:
    """The resolution within a line, as it would be written."""
    said = _SAID.search(text)
    return re.sub(r"^resolved,", "Resolved:", said["words"], flags=re.I) if said else ""


def _end(lines: Sequence[TextLine], at: int, by_length: bool) -> int:
    """The index after the last row of a wrapped line."""
    end = at + 1
    while end < min(len(lines), at + 12) and lines[end].runs_on and not _FIELD.match(_bare(lines[end].text)):
        last, row = lines[end - 1].text, lines[end].text
        is_full = by_length and len(last) >= _FULL_ROW and last[-1] not in ".?!*"
        is_heading = re.fullmatch(_NAME, _bare(last), re.I)
        if is_heading or not (row[:1].islower() or _UNFINISHED.search(last) or is_full):
            break
        end += 1
    return end


def _bare(text: str) -> str:
    return one_line(re.sub(r"\*\*|__", "", text).strip(" *_>#•-").removesuffix("\\"))
