"""A judge's decision, and a panel's."""

from collections.abc import Iterable

from debater.core.frozen import Frozen
from debater.core.sides import Side


class Finding(Frozen):
    """How the judge resolved one issue."""

    issue: str
    reason: str
    winner: Side | None = None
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


def majority(ballots: Iterable[Ballot]) -> Side | None:
    """The side with more votes, or None on an even split or with no votes."""
    votes = [ballot.winner for ballot in ballots]
    lead = votes.count(Side.AFF) - votes.count(Side.NEG)
    return None if lead == 0 else Side.AFF if lead > 0 else Side.NEG
