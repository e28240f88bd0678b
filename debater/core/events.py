"""The lines of a round's journal."""

from typing import Annotated, Literal

from pydantic import Field

from debater.core.ballots import Ballot
from debater.core.blocks import Block
from debater.core.frozen import Frozen, Totals
from debater.core.notes import CardNote, Cut
from debater.core.settings import Settings
from debater.core.sides import Side
from debater.core.speeches import CrossExamination, Speech

JOURNAL_VERSION = 4
"""Version 2 added the events `working`, `posted`, `card` and `cut`; 3, files and the cards that a judge
called for; and 4, each move's shorthand and the event `lifted`. Each reads as it is."""
REPLAYS_FROM = 4
"""The first version whose rounds were asked the questions that a round is asked now."""


class Seat(Frozen):
    """Who is working. A seat with a side is that side's private preparation."""

    side: Side | None
    role: str
    slot: str = ""
    chat: str = ""


class Usage(Totals):
    """What model calls have cost."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cost: float = 0.0
    """In US dollars."""
    unpriced: int = 0
    """Calls to a model with no known price."""


class _Stamped(Frozen):
    at: float = 0.0
    """When the journal took it, in seconds since 1970."""


class Started(_Stamped):
    """The first line of every journal."""

    event: Literal["started"] = "started"
    version: int = JOURNAL_VERSION
    settings: Settings


class Changed(_Stamped):
    """The settings from here on, as when a round resumes with a higher cap."""

    event: Literal["changed"] = "changed"
    settings: Settings


class Called(_Stamped):
    """A model call. An accepted one is replayed, not repeated, when the same request comes again."""

    event: Literal["called"] = "called"
    key: str
    seat: Seat
    model: str
    reply: str
    usage: Usage
    prompt_chars: int = 0
    accepted: bool = True


class Searched(_Stamped):
    """A search, and the cards that it offered."""

    event: Literal["searched"] = "searched"
    seat: Seat
    query: str
    offered: tuple[str, ...]
    labels: tuple[str, ...] = ()
    """Each offered card's short cite and tag, for people who watch."""


class Rejected(_Stamped):
    """A card that a side's reviewer turned down. That side does not read it."""

    event: Literal["rejected"] = "rejected"
    seat: Seat
    card: str
    label: str
    reason: str


class Noted(_Stamped):
    """A line for people who watch, such as a reviewer's objection."""

    event: Literal["noted"] = "noted"
    seat: Seat
    text: str
    warning: bool = False


class Working(_Stamped):
    """A member of a chat has begun a turn."""

    event: Literal["working"] = "working"
    seat: Seat
    turn: int
    stage: str
    """What the turn is for, such as "choosing a strategy". It gives away nothing of the side's plans."""


class Posted(_Stamped):
    """A message in a chat's channel."""

    event: Literal["posted"] = "posted"
    seat: Seat
    turn: int
    text: str
    by_model: bool = False
    """The reply that it was made from is in the call before it."""


class CardNoted(_Stamped):
    """A side has read whole a card that was read in the round."""

    event: Literal["card"] = "card"
    seat: Seat
    label: str
    note: CardNote


class CardReadied(_Stamped):
    """A side has made a card ready. It stays on the side's desk until it is read."""

    event: Literal["cut"] = "cut"
    seat: Seat
    cut: Cut


class BlockTaken(_Stamped):
    """A block that a side read from, whole, with any lines that it had no time for."""

    event: Literal["block"] = "block"
    seat: Seat
    block: Block


Preparation = Searched | Rejected | Noted | Working | Posted | CardNoted | CardReadied | BlockTaken
"""What a side does on the way to a speech. A round that resumes goes through it again."""


class Directed(_Stamped):
    """A person's directions to a side, for its speeches from here on."""

    event: Literal["directed"] = "directed"
    side: Side
    instructions: str = ""
    plan: str = ""
    veto: tuple[str, ...] = ()
    """Names or kinds of positions not to run or extend."""
    barred_cards: tuple[str, ...] = ()


DirectionKind = Literal["instructions", "veto", "plan", "card"]


class Lifted(_Stamped):
    """One of a side's directions no longer holds."""

    event: Literal["lifted"] = "lifted"
    side: Side
    kind: DirectionKind
    text: str


class SpeechGiven(_Stamped):
    event: Literal["speech"] = "speech"
    speech: Speech


class Questioned(_Stamped):
    """A cross-examination so far. A later one of the same speech replaces it."""

    event: Literal["questioned"] = "questioned"
    cross_examination: CrossExamination
    finished: bool = True
    pending: str = ""
    """A question that has been put and not yet answered."""


class BallotCast(_Stamped):
    event: Literal["ballot"] = "ballot"
    ballot: Ballot
    chair: int = 0
    """The judge's place on the panel. A later ballot from the same chair replaces it."""


class Rewound(_Stamped):
    """The round goes back to just before a speech. What came after is kept but does not count."""

    event: Literal["rewound"] = "rewound"
    slot: str


Event = Annotated[
    Started
    | Changed
    | Called
    | Searched
    | Rejected
    | Noted
    | Working
    | Posted
    | CardNoted
    | CardReadied
    | BlockTaken
    | Directed
    | Lifted
    | SpeechGiven
    | Questioned
    | BallotCast
    | Rewound,
    Field(discriminator="event"),
]
