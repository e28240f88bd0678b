"""What is said in a round: speeches and cross-examinations."""

from pydantic import Field

from debater.core.cards import Card
from debater.core.defaults import DEFAULT_WPM
from debater.core.frozen import Frozen
from debater.core.moves import Move
from debater.core.positions import Position
from debater.core.sides import Side
from debater.core.text import count_words

PERSON = "person"
"""The `by` of anything that a person said or wrote."""
ASSISTANT = "assistant"
"""The `by` of a speech, and the `judge` of a ballot, that a user's own chat assistant gave."""


class Speech(Frozen):
    """One speech. Its prose and its length are computed from its moves."""

    slot: str
    side: Side
    speaker: str
    by: str = PERSON
    """The model that gave it, "person" or "assistant". Judges are never shown this."""
    wpm: int = Field(default=DEFAULT_WPM, gt=0)
    seconds_allowed: int
    roadmap: str = ""
    positions: tuple[Position, ...] = ()
    """The positions that it introduces."""
    moves: tuple[Move, ...] = ()
    verbatim: str | None = None
    """A person's exact words, where the moves are only a flow of them."""

    @property
    def text(self) -> str:
        """Every word spoken."""
        if self.verbatim is not None:
            return self.verbatim
        return "\n\n".join(filter(None, (self.roadmap, *(move.spoken for move in self.moves))))

    @property
    def seconds(self) -> float:
        return seconds_for(count_words(self.text), self.wpm)

    @property
    def cards(self) -> list[Card]:
        return [card for move in self.moves for card in move.cards]


class Exchange(Frozen):
    """A question and its answer."""

    question: str
    answer: str
    asker: str = ""
    """Set where it is not the cross-examination's own asker, as in a crossfire."""
    answerer: str = ""
    about: str | None = None
    """The move that the question aims at."""


class CrossExamination(Frozen):
    """The questions after a speech."""

    of: str
    asker: str
    answerer: str
    seconds_allowed: int = 180
    exchanges: tuple[Exchange, ...] = ()

    @property
    def by_id(self) -> dict[str, Exchange]:
        """The exchanges under ids such as "1AC.CX2"."""
        return {f"{self.of}.CX{count}": exchange for count, exchange in enumerate(self.exchanges, 1)}


def seconds_for(words: int, wpm: int) -> float:
    """How long so many words take to say."""
    return words * 60 / wpm


def words_within(seconds: float, wpm: int) -> int:
    """The most words that can be said in this time."""
    return int(seconds * wpm / 60)


def is_threaded(speech: Speech) -> bool:
    """Whether its moves say what they answer. A transcript that is only cut into passages does not."""
    return speech.verbatim is None or any(move.targets for move in speech.moves)
