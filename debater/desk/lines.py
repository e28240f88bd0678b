"""A speech in the making: lines on sheets, before they have ids."""

from dataclasses import dataclass, replace
from enum import IntEnum

from debater.core.cards import Card
from debater.core.moves import Move
from debater.core.positions import Position


class Priority(IntEnum):
    """The clock cuts spare lines first."""

    FILED = -1
    """A block's line that time has been kept for."""
    MUST = 0
    SHOULD = 1
    SPARE = 2


@dataclass(frozen=True)
class Line:
    """A move that has no id yet."""

    move: Move
    priority: Priority = Priority.SHOULD
    number: int = 0
    """What its writer calls it, or its place in its block."""
    essential: bool = False
    """A part without which the position cannot be read."""

    @property
    def card(self) -> Card | None:
        return self.move.cards[0] if self.move.cards else None

    def but(self, **changes: object) -> "Line":
        return replace(self, move=self.move.but(**changes))


Sheets = dict[Position, list[Line]]
"""A speech's lines, in the order that they will be spoken."""


def words_on(lines: list[Line]) -> int:
    return sum(line.move.words for line in lines)


def is_filed(lines: list[Line]) -> bool:
    """Whether any of the lines is a block's."""
    return any(line.move.block for line in lines)
