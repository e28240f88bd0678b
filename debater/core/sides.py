"""The two sides of a debate."""

from enum import StrEnum


class Side(StrEnum):
    """Affirmative or negative. Pro and con count as these."""

    AFF = "aff"
    NEG = "neg"

    @property
    def opponent(self) -> "Side":
        return Side.NEG if self is Side.AFF else Side.AFF

    @property
    def full_name(self) -> str:
        return "affirmative" if self is Side.AFF else "negative"
