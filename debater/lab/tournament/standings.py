"""What the results say of the entrants."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import fmean

from debater.core.events import Usage
from debater.core.frozen import Frozen
from debater.core.sides import Side
from debater.lab.statistics import Estimate, Game, Strengths, bradley_terry, proportion
from debater.lab.tournament.outcomes import Outcome
from debater.lab.tournament.plan import Entrant


class Standing(Frozen):
    """One entrant. A split panel counts as half a win, and a failed round not at all."""

    name: str
    model: str
    wins: int
    losses: int
    splits: int
    failed: int
    rating: Estimate | None
    """Bradley-Terry, in log-odds: one point more wins 73% of rounds."""
    win_rate: Estimate | None
    as_aff: Estimate | None
    as_neg: Estimate | None
    cards: float | None
    """This and the audit figures below are means over its rounds."""
    time_used: float | None
    coverage: float | None
    marks: dict[str, float]
    usage: Usage


class Meeting(Frozen):
    """Two entrants head to head, with the first one's win rate."""

    first: str
    second: str
    win_rate: Estimate


def strengths(outcomes: Sequence[Outcome]) -> Strengths:
    return bradley_terry([Game(each.aff, each.neg, each.score(Side.AFF)) for each in outcomes if each.counts])


def win_rate(seats: Iterable[tuple[Outcome, Side]]) -> Estimate | None:
    """The share won of the rounds that have a result, each taken from one side."""
    scores = [outcome.score(side) for outcome, side in seats if outcome.counts]
    return proportion(sum(scores), len(scores))


def seats_of(name: str, outcomes: Iterable[Outcome]) -> list[tuple[Outcome, Side]]:
    """An entrant's rounds, each with its side."""
    return [
        (each, Side.AFF if each.aff == name else Side.NEG)
        for each in outcomes
        if name in (each.aff, each.neg)
    ]


def standing(name: str, entrant: Entrant, outcomes: Sequence[Outcome], rating: Estimate | None) -> Standing:
    seats = seats_of(name, outcomes)
    scores = Counter(outcome.score(side) for outcome, side in seats if outcome.counts)
    shown = [outcome.sides[side] for outcome, side in seats if outcome.counts]
    marks = sum((Counter(showing.marks) for showing in shown), Counter[str]())
    return Standing(
        name=name,
        model=entrant.model,
        wins=scores[1.0],
        losses=scores[0.0],
        splits=scores[0.5],
        failed=sum(outcome.status == "failed" for outcome, _ in seats),
        rating=rating,
        win_rate=win_rate(seats),
        as_aff=win_rate(seat for seat in seats if seat[1] is Side.AFF),
        as_neg=win_rate(seat for seat in seats if seat[1] is Side.NEG),
        cards=_mean(showing.cards for showing in shown),
        time_used=_mean(showing.time_used for showing in shown),
        coverage=_mean(showing.coverage for showing in shown),
        marks={check: count / len(shown) for check, count in sorted(marks.items())},
        usage=sum((outcome.sides[side].usage for outcome, side in seats), Usage()),
    )


def meetings(names: Sequence[str], outcomes: Sequence[Outcome]) -> list[Meeting]:
    seats = {name: seats_of(name, outcomes) for name in names}
    return [
        Meeting(first=first, second=second, win_rate=rate)
        for first, second in combinations(names, 2)
        if (rate := win_rate(seat for seat in seats[first] if seat[0].entrant(seat[1].opponent) == second))
    ]


def is_connected(met: Sequence[Meeting]) -> bool:
    """Whether a chain of results joins every entrant that has one to every other."""
    groups: list[set[str]] = []
    for meeting in met:
        pair = {meeting.first, meeting.second}
        groups = [*(each for each in groups if not each & pair), pair.union(*(g for g in groups if g & pair))]
    return len(groups) < 2


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
