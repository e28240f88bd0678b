"""The base of `Debate`'s parts, and the checks on what a person types into a round."""

from collections.abc import Iterable, Sequence

from debater.api.runner import Runner
from debater.core.errors import InputError
from debater.core.rounds import Round
from debater.core.text import count_words, one_line
from debater.core.turns import Waiting, waiting

MAX_REMARK_WORDS = 400
"""For a question, an answer, a plan or directions."""
_MAX_REMARK_CHARS = 20 * MAX_REMARK_WORDS
"""For a text with few spaces, which counts as few words."""

Names = Sequence[str] | str


class HeldRound:
    """A round and the loop that plays it."""

    _runner: Runner

    @property
    def round(self) -> Round:
        """The round as far as it has got."""
        return self._runner.round

    @property
    def waiting(self) -> Waiting | None:
        """What a person must do before the round can go on, if anything."""
        return waiting(self.round)


def listed(names: Iterable[str] | str | None) -> tuple[str, ...]:
    """One name, several or none, as a tuple."""
    return (names,) if isinstance(names, str) else tuple(names or ())


def remark(text: str) -> str:
    """A question, an answer, a plan or directions on one line. Raises if it is empty or too long."""
    if not (text := one_line(text)):
        raise InputError("That is empty. Write something.")
    if count_words(text) > MAX_REMARK_WORDS or len(text) > _MAX_REMARK_CHARS:
        raise InputError(f"That is over the limit of {MAX_REMARK_WORDS} words. Shorten it.")
    return text
