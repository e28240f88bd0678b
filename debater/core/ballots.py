"""A judge's decision, and a panel's."""

from collections.abc import Iterable

from pydantic import Field

from debater.core.frozen import Frozen
from debater.core.sides import Side


class Finding(Frozen):
    """How the judge resolved one issue."""

    issue: str
    reason: str
    winner: Side | None = None
    moves: tuple[str, ...] = ()


class FlowNote(Frozen):
    """What the judge wrote down of one speech."""

    slot: str
    text: str
    moves: tuple[str, ...] = ()


class SpeakerPoints(Frozen):
    """One speaker's score, from 25 to 30, and the one thing to fix."""

    speaker: str
    points: float
    rank: int
    fix: str = ""


class Ballot(Frozen):
    """One judge's decision. With no winner the judge abstained, and the RFD says why."""

    judge: str
    paradigm: str = ""
    findings: tuple[Finding, ...] = ()
    rfd: str
    deciding: tuple[str, ...] = ()
    winner: Side | None
    loser_needed: str = ""
    points: tuple[SpeakerPoints, ...] = ()
    provisional: bool = False
    """The round was not finished."""
    caveats: tuple[str, ...] = ()
    """How far to trust it, such as that the judge is of the debaters' own model family."""
    settings: dict[str, str] = Field(default_factory=dict)
    """The paradigm as the judge read it: each setting's label and value."""
    notes: tuple[FlowNote, ...] = ()
    """The judge's own flow."""
    retry: bool = False
    """The judge abstained because its provider failed, so asking again may bring a vote."""


class Feedback(Frozen):
    """A judge's comments on one speech."""

    judge: str
    slot: str
    comments: str
    dropped: tuple[str, ...] = ()
    """The opponent's moves that the speech needed to answer and did not."""
    points: float
    fix: str
    caveats: tuple[str, ...] = ()


def majority(ballots: Iterable[Ballot]) -> Side | None:
    """The side with more votes, or None on an even split or with no votes."""
    votes = [ballot.winner for ballot in ballots]
    lead = votes.count(Side.AFF) - votes.count(Side.NEG)
    return None if lead == 0 else Side.AFF if lead > 0 else Side.NEG
