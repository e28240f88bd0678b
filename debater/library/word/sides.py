"""The side that a file's name and headings show."""

import re
from collections.abc import Sequence

from debater.core.sides import Side

_SPEECH = re.compile(r"(?<![a-z0-9])(?:[12]([an])[cr]|^([an])c(?=\s*(?:$|[-–—:])))(?![a-z0-9])")
_SIDE = re.compile(r"(?<![a-z])(?:(aff|affirmative|pro)|neg|negative|con)(?![a-z])")
_SIDE_HEADING = re.compile(
    r"\b(?:aff|neg)\b|^\W*(?:pro|con|affirmative|negative)\W*(?:$|case|block|constructive|rebuttal)"
)
_ANSWERS = re.compile(r"(?<![a-z0-9])(?:at|a2|a/2|a/t|answers? to|vs?|versus|against)(?![a-z0-9])")


def side_shown(file: str, headings: Sequence[str]) -> Side | None:
    """The side of a speech named in the headings, else of the file's name, else of a heading's words."""
    name = re.split(r"[/\\]", file)[-1].lower()
    titles = [heading.lower() for heading in headings]
    found = [
        *map(_of_speech, titles),
        _of_speech(name),
        _of_word(name),
        *(_of_word(title) for title in titles if _SIDE_HEADING.search(title)),
    ]
    return next(filter(None, found), None)


def _of_speech(text: str) -> Side | None:
    return _only(text, {each.start(): "a" in each.groups() for each in _SPEECH.finditer(text)})


def _of_word(text: str) -> Side | None:
    return _only(text, {each.start(): bool(each.group(1)) for each in _SIDE.finditer(text)})


def _only(text: str, is_aff: dict[int, bool]) -> Side | None:
    """The one side named. In "AT: 1NC" or "A2 Aff" the name is the opponent's, and does not count."""
    named = {aff for at, aff in is_aff.items() if not _ANSWERS.search(text, max(0, at - 12), at)}
    return None if len(named) != 1 else Side.AFF if named.pop() else Side.NEG
