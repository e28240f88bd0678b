"""One round in the few figures that a tournament keeps of it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Literal

from pydantic import Field

from debater.api.files_report import unmet
from debater.checks.audit import Audit, report
from debater.core.ballots import majority
from debater.core.events import Called, Usage
from debater.core.frozen import Frozen
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.core.speeches import PERSON
from debater.journal import JOURNAL_FILE, Playbook, read_from
from debater.journal.reading import round_of
from debater.lab.tournament.draw import Pairing
from debater.models.prices import charge

Status = Literal["decided", "split", "failed", "unfinished"]


class Vote(Frozen):
    """One judge's ballot. With no winner the judge abstained."""

    judge: str
    winner: Side | None
    retry: bool = False
    """Its provider failed, so the next run asks again."""


class Showing(Frozen):
    """How one side did, apart from the result. Seated documents are left out of the audit."""

    model: str
    usage: Usage = Usage()
    cards: int | None = None
    time_used: float | None = None
    coverage: float | None = None
    marks: dict[str, int] = Field(default_factory=dict)
    blocks: int = 0
    """How many of its files' blocks it read."""
    not_run: tuple[str, ...] = ()
    """The required positions that it did not run."""


class Outcome(Frozen):
    """A round's result. `aff` and `neg` are entrants' names, and `winner` is a side."""

    id: str
    resolution: str
    aff: str
    neg: str
    repeat: int
    status: Status = "unfinished"
    winner: Side | None = None
    winning_entrant: str | None = None
    error: str = ""
    ballots: tuple[Vote, ...] = ()
    sides: dict[Side, Showing]
    seed: int
    prompts: str = ""
    speeches: int = 0
    usage: Usage = Usage()
    charged: float = 0.0
    """The dollars counted against the cap."""
    journal_bytes: int = 0
    """How much of the journal this sums up."""

    @classmethod
    def unplayed(cls, pairing: Pairing) -> "Outcome":
        sides = {side: Showing(model=team.model) for side, team in pairing.teams.items()}
        return cls(**pairing.model_dump(exclude={"teams", "cases", "files", "files_only"}), sides=sides)

    @property
    def counts(self) -> bool:
        """Whether it has a result."""
        return self.status in ("decided", "split")

    def entrant(self, side: Side) -> str:
        return self.aff if side is Side.AFF else self.neg

    def score(self, side: Side) -> float:
        """1 for a win, 0 for a loss and a half for a split panel."""
        return 0.5 if self.winner is None else float(self.winner is side)

    def is_settled(self, judges: Sequence[str]) -> bool:
        """Whether it has a result, and nothing is left to ask of this panel."""
        return self.counts and [vote.judge for vote in self.ballots if not vote.retry] == list(judges)


def outcome_of(pairing: Pairing, folder: Path, book: Playbook) -> Outcome:
    """What the journal in a round's folder shows."""
    outcome = Outcome.unplayed(pairing)
    if not (folder / JOURNAL_FILE).exists():
        return outcome
    events, size = read_from(folder)
    round, calls = round_of(events, folder), [event for event in events if isinstance(event, Called)]
    chairs = range(len(round.settings.judges))
    ballots = [round.panel[chair] for chair in chairs if chair in round.panel]
    # A ballot's place in the list is its chair, so an empty chair is kept as one still to be asked.
    votes = [
        Vote(judge=cast.judge, winner=cast.winner, retry=cast.retry)
        if (cast := round.panel.get(chair))
        else Vote(judge=round.settings.judges[chair], winner=None, retry=True)
        for chair in chairs
        if ballots
    ]
    audit = report(round, book) if round.next_slot is None else None
    written = {speech.slot for speech in round.speeches if speech.by != PERSON}
    outcome = outcome.but(
        ballots=votes,
        sides={
            side: _audited(showing, side, audit, written).but(
                usage=sum((call.usage for call in calls if call.seat.side is side), Usage()),
                blocks=len({move.block for move in round.flow.moves_by(side) if move.block}),
                not_run=_not_run(round, side, book),
            )
            for side, showing in outcome.sides.items()
        },
        prompts=round.settings.prompts,
        speeches=len(round.speeches),
        usage=round.usage,
        charged=sum(charge(call.usage) for call in calls),
        journal_bytes=size,
    )
    if len(ballots) < len(chairs):
        return outcome
    if not any(ballot.winner for ballot in ballots):
        return outcome.but(status="failed", error=f"No judge voted. {ballots[0].rfd}")
    winner = majority(ballots)
    return outcome.but(
        status="decided" if winner else "split",
        winner=winner,
        winning_entrant=outcome.entrant(winner) if winner else None,
        error=next((f"{ballot.judge}: {ballot.rfd}" for ballot in ballots if ballot.retry), ""),
    )


def _not_run(round: Round, side: Side, book: Playbook) -> list[str]:
    slots = [each.slot for each in round.speeches if each.side is side and round.settings.team(side).require]
    return [name for slot in slots for name in unmet(round, slot, book.position_kinds())]


def _audited(showing: Showing, side: Side, audit: Audit | None, written: set[str]) -> Showing:
    if not audit or not (own := [s for s in audit.speeches if s.side is side and s.slot in written]):
        return showing
    covered = [speech.coverage for speech in own if speech.coverage is not None]
    return showing.but(
        cards=sum(speech.cards for speech in own),
        time_used=fmean(speech.time_used for speech in own),
        coverage=fmean(covered) if covered else None,
        marks=Counter(mark.check for mark in audit.marks if mark.side is side and mark.slot in written),
    )
