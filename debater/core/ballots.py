"""A judge's decision, and a panel's."""

import re
from collections.abc import Iterable

from pydantic import Field, field_validator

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


class CalledCard(Frozen):
    """A card that the judge called for, to settle a dispute over what it says."""

    move: str
    """The move that read it."""
    cite: str = ""
    dispute: str
    disputed_in: tuple[str, ...] = ()
    unread: str = ""
    """Why the judge did not get to read it whole. Empty if it did."""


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
    """The ids of moves. An exchange of cross-examination is named only in the RFD and the findings."""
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
    called: tuple[CalledCard, ...] = ()
    retry: bool = False
    """The judge abstained because its provider failed, so asking again may bring a vote."""

    @field_validator("deciding")
    @classmethod
    def _only_moves(cls, ids: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(id for id in ids if not re.search(r"\.CX\d+$", id))


class Feedback(Frozen):
    """A judge's comments on one speech."""

    judge: str
    slot: str
    comments: str
    dropped: tuple[str, ...] = ()
    """The opponent's moves that the speech needed to answer and did not."""
    points: float
    fix: str
    faults: tuple[str, ...] = ()
    """The habits that cost it most, by their names in `core.faults`."""
    caveats: tuple[str, ...] = ()


class CrossExFeedback(Frozen):
    """A judge's comments on one side of one cross-examination."""

    judge: str
    comments: str
    points: float | None = None
    """None from a judge that is too small to give any."""
    fix: str = ""
    faults: tuple[str, ...] = ()
    caveats: tuple[str, ...] = ()


def majority(ballots: Iterable[Ballot]) -> Side | None:
    """The side with more votes, or None on an even split or with no votes."""
    votes = [ballot.winner for ballot in ballots]
    lead = votes.count(Side.AFF) - votes.count(Side.NEG)
    return None if lead == 0 else Side.AFF if lead > 0 else Side.NEG
