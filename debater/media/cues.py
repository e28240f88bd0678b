"""Timed text."""

from typing import NamedTuple


class Cue(NamedTuple):
    """Some words, and the seconds at which they start and end."""

    start: float
    end: float
    text: str
