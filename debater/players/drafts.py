"""A speech in the making: what each sheet was told to do, and what it has written."""

from dataclasses import dataclass, field, replace
from enum import IntEnum

from debater.core.cards import Card
from debater.core.moves import Move
from debater.core.positions import Position


class Priority(IntEnum):
    """The clock cuts spare lines first."""

    MUST = 0
    SHOULD = 1
    SPARE = 2


@dataclass(frozen=True)
class Assignment:
    """The strategist's orders for one sheet."""

    position: Position
    new: bool = False
    orders: str = ""
    words: int = 100
    kick: bool = False
    searches: tuple[str, ...] = ()
    """On a sheet that exists, one for each card that it may read."""
    leads: tuple[Card, ...] = ()
    """Cards set aside for this sheet."""
    plan: str = ""


@dataclass(frozen=True)
class Line:
    """A move that has no id yet."""

    move: Move
    priority: Priority = Priority.SHOULD
    essential: bool = False
    """A part without which the position cannot be read."""

    @property
    def card(self) -> Card | None:
        return self.move.cards[0] if self.move.cards else None

    def but(self, **changes: object) -> "Line":
        return replace(self, move=self.move.but(**changes))


@dataclass
class Draft:
    """The state of one position chat."""

    assignment: Assignment
    searches: list[str] = field(default_factory=list)
    """Those that the next search turn will run."""
    found: dict[str, list[Card]] = field(default_factory=dict)
    """What each search offered."""
    candidates: list[Card] = field(default_factory=list)
    elsewhere: list[Card] = field(default_factory=list)
    """Cards that other sheets of this speech have."""
    lines: list[Line] = field(default_factory=list)
    accepted: set[tuple[str, str]] = field(default_factory=set)
    """The card id and tag of each card that has passed review."""
    rejected: list[Card] = field(default_factory=list)
    objections: list[str] = field(default_factory=list)
    """The reviewer's, to cards that must be replaced."""
    struck: list[str] = field(default_factory=list)
    """The sentences that the reviewer deleted from a last speech."""
    notes: list[str] = field(default_factory=list)
    """The coach's."""

    @property
    def name(self) -> str:
        return self.assignment.position.name

    @property
    def words(self) -> int:
        return sum(line.move.words for line in self.lines)

    def is_accepted(self, line: Line) -> bool:
        return line.card is None or (line.card.id, line.move.text) in self.accepted
