"""The two sides of a debate."""

from enum import StrEnum

from debater.core.errors import InputError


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


_SIDES = {
    **dict.fromkeys(["a", "aff", "affirmative", "pro"], Side.AFF),
    **dict.fromkeys(["n", "neg", "negative", "con"], Side.NEG),
}


def side_named(name: str) -> Side | None:
    """The side for a word such as "A", "neg" or "Pro"."""
    return _SIDES.get(name.strip().lower())


def side_called(name: Side | str) -> Side:
    """The same, or an InputError that names the choices."""
    if (side := side_named(str(name))) is None:
        raise InputError(f'There is no side called "{name}". Choose aff or neg.')
    return side
