"""A counterargument, with the parts and drafts that led to it."""

import zlib
from typing import Any, Literal

from pydantic import Field

from debater.core.cards import Card
from debater.core.events import Usage
from debater.core.frozen import Frozen

PARTS = ("claim", "reasoning", "concession", "argument")


class Parts(Frozen):
    """The parts that a user supplies. The empty ones are written."""

    claim: str = ""
    reasoning: str = ""
    concession: str = ""
    argument: str = ""
    """A first draft, which is evaluated and refined like any other."""
    cards: tuple[Card, ...] = ()
    """The cards that a supplied reasoning rests on."""


class Candidate(Frozen):
    """A claim that could lead the answer."""

    text: str
    votes: int = 0


class CounterReview(Frozen):
    """What a critic, evaluator or judge made of a draft, with the faults that code found."""

    by: Literal["critic", "evaluator", "judge"]
    accepted: bool
    wrong_side: bool = False
    comments: str = ""
    missed: tuple[str, ...] = ()
    contradictions: tuple[str, ...] = ()
    faults: tuple[str, ...] = ()

    @property
    def points(self) -> list[str]:
        """All that the next draft should put right."""
        missed = (f"Missed: {each}" for each in self.missed)
        contradictions = (f"Contradiction: {each}" for each in self.contradictions)
        return list(filter(None, (*self.faults, self.comments, *missed, *contradictions)))


class CounterDraft(Frozen):
    """One version of the reasoning or the argument, and each review of it."""

    text: str
    feedback: tuple[CounterReview, ...] = ()

    @property
    def wrong_side(self) -> bool:
        return any(review.wrong_side for review in self.feedback)


class Counter(Frozen):
    """The answer to one argument."""

    version: Literal[1] = 1
    proposition: str
    """The argument that it answers."""
    context: str = ""
    """What was read with that argument, such as its card."""
    claim: str
    reasoning: str
    concession: str
    argument: str
    cards: tuple[Card, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    """Most votes first."""
    reasoning_drafts: tuple[CounterDraft, ...] = ()
    drafts: tuple[CounterDraft, ...] = ()
    satisfied: bool | None = None
    """Whether the judge accepted the argument. None if no judge was asked."""
    warnings: tuple[str, ...] = ()
    model: str = ""
    usage: Usage = Usage()
    checksums: dict[str, int] = Field(default_factory=dict)
    """Each part's, as it was written, by which a later edit is noticed."""

    def sealed(self) -> "Counter":
        """A copy in which no part counts as edited."""
        return self.but(checksums={part: _checksum(getattr(self, part)) for part in PARTS})

    def kept(self, **edits: str) -> Parts:
        """What to run again from: the edited parts, and those before the first of them.

        A part is edited if it is in `edits` or has changed since it was written. An empty one is rewritten.
        """
        parts: dict[str, Any] = {}
        stale = False
        for part in PARTS:
            text = edits.get(part, getattr(self, part))
            edited = part in edits or _checksum(text) != self.checksums.get(part)
            if edited or not stale:
                parts[part] = text
            stale = stale or edited
        return Parts(**parts, cards=self.cards if parts.get("reasoning") else ())


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
