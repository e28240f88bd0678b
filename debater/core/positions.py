"""Positions: the sheets of the flow, and the kinds they come in."""

from typing import Literal

from debater.core.frozen import Frozen
from debater.core.sides import Side

Evidence = Literal["needed", "optional", "none"]


class Part(Frozen):
    """One step of a position's shell, such as a disadvantage's link."""

    name: str
    shows: str
    card: Evidence = "needed"
    essential: bool = True
    """Without it the position is not read at all."""
    search: str = ""
    """Words that cards for this part tend to use."""
    opening: str = ""
    """How a small model's sentence for this part begins."""


class Answer(Frozen):
    """A standard way to answer a kind of position, such as "no link"."""

    name: str
    shows: str
    part: str = ""
    """The part that it attacks."""
    card: Evidence = "optional"
    offence: bool = False
    opening: str = ""
    """How a small model's sentence for this answer begins."""


class PositionKind(Frozen):
    """What a kind of position is made of and how it is answered."""

    name: str
    title: str
    aliases: tuple[str, ...] = ()
    off_case: bool = False
    procedural: bool = False
    """About the rules of the round, so decided before the substance."""
    advice: str = ""
    parts: tuple[Part, ...]
    answers: tuple[Answer, ...]


class Position(Frozen):
    """One sheet of the flow. Its name is unique in the round."""

    name: str
    kind: str
    side: Side
