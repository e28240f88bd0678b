"""Telling a model's answer from the thinking that some servers send along with it."""

import json
import re

_NAMES = r"(?:seed:)?(?:think|thinking|thought|reasoning)"
_MARKS = re.compile(
    rf"(?P<close></{_NAMES}>|\[/THINK\]|◁/think▷|<\|channel\|>final|<channel\|>|<\|END_THINKING\|>)"
    rf"|(?P<open><{_NAMES}>|\[THINK\]|◁think▷|<\|channel\|?>(?:analysis|thought)|<\|START_THINKING\|>)"
    r'|\{\s*"',
    re.IGNORECASE,
)
# Each failure to decode takes time in proportion to the text.
_MOST_BROKEN_OBJECTS = 100
_DECODER = json.JSONDecoder(strict=False)


def after_thoughts(text: str) -> str:
    """What follows the last of the thinking, or nothing if the thinking never ends.

    Many templates open the thinking in the prompt, so a closing mark counts by itself.
    A mark inside a JSON object is only a quotation.
    """
    start, position, broken = 0, 0, 0
    opened: int | None = None
    while mark := _MARKS.search(text, position):
        position = mark.end()
        if mark["close"]:
            start, opened = position, None
        elif mark["open"]:
            opened = mark.start() if opened is None else opened
        elif opened is None and broken < _MOST_BROKEN_OBJECTS:
            try:
                position = _DECODER.raw_decode(text, mark.start())[1]
            except (ValueError, RecursionError):
                broken += 1
    return text[start:opened]


def answer_among(thoughts: str) -> str:
    """The answer in a reply that a server has filed whole as thinking, or "" if it holds only drafts."""
    rest = after_thoughts(thoughts).strip().removeprefix("```json").strip("`").strip()
    try:
        value, end = _DECODER.raw_decode(rest)
    except (ValueError, RecursionError):
        return ""
    return rest if isinstance(value, dict) and end == len(rest) else ""
