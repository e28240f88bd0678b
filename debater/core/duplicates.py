"""Whether two cards are the same evidence."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from debater.core.cards import Card
from debater.core.text import plain_words

_RUN = 6
SHARED = 0.5
"""Texts with this much `overlap` are the same words."""


def same_evidence(one: Card, other: Card) -> bool:
    """Whether they share an id, a duplicate group, or half of the shorter one's body or read words."""
    if one.id == other.id or (one.origin.group and one.origin.group == other.origin.group):
        return True
    return overlap(one.text, other.text) >= SHARED or overlap(one.read, other.read) >= SHARED


def is_among(card: Card, cards: Iterable[Card]) -> bool:
    """Whether the card, or a duplicate of it, is one of `cards`."""
    return any(same_evidence(card, other) for other in cards)


def distinct(cards: Iterable[Card]) -> Iterator[Card]:
    """The cards in order, without those that are the same evidence as an earlier one."""
    kept: list[Card] = []
    seen: set[int | str] = set()
    for card in cards:
        signs: set[int | str] = {
            card.id,
            card.origin.group or card.id,
            *runs_in(card.text),
            *runs_in(card.read),
        }
        # A card that shares nothing with any earlier one needs no comparing, and most share nothing.
        if seen.isdisjoint(signs) or not is_among(card, kept):
            kept.append(card)
            seen |= signs
            yield card


def overlap(one: str, other: str) -> float:
    """The share of the shorter text's runs of six words that the other text has too."""
    first, second = runs_in(one), runs_in(other)
    return len(first & second) / min(len(first), len(second)) if first and second else 0.0


@lru_cache(maxsize=1024)
def runs_in(text: str) -> frozenset[int]:
    """A hash of each run of six words."""
    words = plain_words(text)
    return frozenset(map(hash, zip(*(words[skip:] for skip in range(_RUN)), strict=False)))
