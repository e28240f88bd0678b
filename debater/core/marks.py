"""What an audit finds."""

from typing import Literal

from debater.core.frozen import Frozen
from debater.core.sides import Side

Check = Literal[
    "overtime",
    "undertime",
    "repeated card",
    "unanswered position",
    "dropped",
    "new argument",
    "double turn",
    "block overlap",
    "no collapse",
    "unkicked turn",
    "contradiction",
    "doubtful tag",
    "skipped qualifier",
    "bare extension",
    "no weighing",
    "broken shell",
    "misquotation",
    "long question",
]


class Mark(Frozen):
    """One fault, pinned to the moves that show it."""

    check: Check
    side: Side
    """The side at fault."""
    slot: str
    """The speech at fault."""
    moves: tuple[str, ...] = ()
    position: str = ""
    message: str
    by: str = ""
    """The model whose opinion this is; empty if code found it."""
    sentences: tuple[int, ...] = ()
    """The sentences of the card that a model points at, counted from 1."""
