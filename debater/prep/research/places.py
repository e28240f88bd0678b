"""Where a card can be filed: under a side, a position and a part, as the headings of a Word file."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from debater.core.cards import Card
from debater.core.positions import Kinds, kind_called, kind_of
from debater.core.sides import Side
from debater.core.topics import Prospect

UNFILED = "Unfiled"


class Place(NamedTuple):
    """A part of a position, or one way of answering it."""

    position: Prospect
    step: str
    shows: str
    is_answer: bool

    @property
    def side(self) -> Side:
        return self.position.side.opponent if self.is_answer else self.position.side

    @property
    def headings(self) -> tuple[str, str, str]:
        return self.side.title(), f"{'AT: ' * self.is_answer}{self.position.name}", self.step.capitalize()

    def file(self, card: Card) -> Card:
        return card.but(origin=card.origin.but(side=self.side, headings=self.headings))

    def holds(self, card: Card) -> bool:
        """A card that was corrected to the other side no longer counts here, whatever its headings."""
        return card.origin.headings == self.headings and card.origin.side is not self.side.opponent


def places(positions: Sequence[Prospect], kinds: Kinds) -> list[Place]:
    """Every place that takes a card, position by position."""
    found = []
    for position in positions:
        kind = kind_of(position, kinds)
        found += [Place(position, part.name, part.shows, False) for part in kind.parts if part.card != "none"]
        found += [
            Place(position, each.name, each.shows, True) for each in kind.answers if each.card != "none"
        ]
    return found


def filed_positions(
    cards: Sequence[Card], opens: Mapping[Side, Sequence[str]], kinds: Kinds
) -> list[Prospect]:
    """The positions that the cards' headings name, each of the kind that has a place for most of them."""
    names = (card.origin.headings[1] for card in cards if len(card.origin.headings) == 3)
    found = []
    for name in dict.fromkeys(each.removeprefix("AT: ") for each in names):
        fits = {}
        for position in (Prospect(name=name, kind=kind, side=side) for side in Side for kind in opens[side]):
            if held := sum(place.holds(card) for place in places([position], kinds) for card in cards):
                fits[position] = held, any(kind_called(word, kinds) == position.kind for word in name.split())
        found += [max(fits, key=fits.__getitem__)] if fits else []
    return found


def unfiled(card: Card) -> Card:
    """The card under the heading for those that fit no position."""
    side = card.origin.side
    return card.but(origin=card.origin.but(headings=(side.title() if side else "Either side", UNFILED)))


def is_unfiled(card: Card) -> bool:
    return card.origin.headings[-1:] == (UNFILED,)


def in_order(cards: Sequence[Card], known: Sequence[Place]) -> list[Card]:
    """By side: its positions, its answers, then the rest. Cards under one heading keep their order."""
    ranks: dict[tuple[str, ...], tuple[int, int]] = {
        place.headings: (place.is_answer, at) for at, place in enumerate(known)
    }
    sides = [*Side, None]
    return sorted(
        cards,
        key=lambda card: (
            sides.index(card.origin.side),
            ranks.get(card.origin.headings, (2, is_unfiled(card))),
            card.origin.headings,
        ),
    )
