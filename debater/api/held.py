"""What the parts of `Debate` share."""

from collections.abc import Iterable, Sequence

from debater.api.runner import Runner
from debater.core.errors import InputError
from debater.core.rounds import Round
from debater.core.sides import side_called as side_called
from debater.core.text import count_words, one_line
from debater.core.turns import Waiting, waiting

MAX_REMARK_WORDS = 400
"""For a question, an answer, a plan or directions."""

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
    return (names,) if isinstance(names, str) else tuple(names or ())


def remark(text: str) -> str:
    if not (text := one_line(text)):
        raise InputError("That is empty. Write something.")
    if count_words(text) > MAX_REMARK_WORDS or len(text) > 20 * MAX_REMARK_WORDS:
        raise InputError(f"That is over the limit of {MAX_REMARK_WORDS} words. Shorten it.")
    return text
