"""Where a speech ran out of time."""

from dataclasses import dataclass

from debater.core.speeches import Speech, words_within
from debater.core.text import count_words
from debater.render.labels import UNTIMED_SECONDS

_OPENING_WORDS = 10


@dataclass(frozen=True)
class Overtime:
    """The end of a speech that came after its time."""

    words: int
    opening: str
    """The first of those words."""
    begins_in: str = ""
    """The move under way, if the moves hold the speech word for word."""
    late: tuple[str, ...] = ()
    """The moves that were not begun in time."""


def overtime_in(speech: Speech) -> Overtime | None:
    """What came after time at the speech's rate, or None if it kept to its time or had none."""
    if speech.seconds_allowed >= UNTIMED_SECONDS or speech.seconds < speech.seconds_allowed + 1:
        return None
    allowed = words_within(speech.seconds_allowed, speech.wpm)
    words = speech.text.split()
    count, opening = len(words) - allowed, " ".join(words[allowed : allowed + _OPENING_WORDS])
    reached = count_words(speech.roadmap)
    if reached + sum(move.words for move in speech.moves) != len(words):
        return Overtime(count, opening)
    begins_in, late = "", []
    for move in speech.moves:
        if reached >= allowed:
            late.append(move.id)
        reached += move.words
        begins_in = begins_in or (move.id if reached > allowed else "")
    return Overtime(count, opening, begins_in, tuple(late))
