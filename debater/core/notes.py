"""What a debater writes down after reading a card whole."""

from debater.core.cards import Card
from debater.core.frozen import Frozen


class CardNote(Frozen):
    """One side's private reading of a card, its own or the opponent's. It lasts the round."""

    card: str
    """The card's id."""
    proves: str = ""
    standing: str = ""
    """Who its author is, and how far to trust them."""
    gives_away: str = ""
    """What its unread words admit."""


class Cut(Frozen):
    """A card that is ready for a speech: the words to read are chosen, and the tag is written."""

    card: Card
    tag: str
    note: CardNote
