"""What the standard strategy asks of one sheet, and the cards found for it."""

from dataclasses import dataclass

from debater.core.cards import Card
from debater.core.positions import Position


@dataclass(frozen=True)
class Assignment:
    position: Position
    new: bool = False
    thesis: str = ""
    kick: bool = False
    searches: tuple[str, ...] = ()
    """On a sheet that exists, one for each card that it may read."""
    leads: tuple[Card, ...] = ()
    """Cards set aside for this sheet."""
    plan: str = ""

    @property
    def name(self) -> str:
        return self.position.name


Offers = dict[str, list[Card]]
"""What the search for each part of a shell offered, by the part's name."""
