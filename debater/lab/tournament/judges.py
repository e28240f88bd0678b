"""What the results say of the judges."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from statistics import fmean

from debater.core.frozen import Frozen
from debater.core.sides import Side
from debater.lab.statistics import Estimate, kappa, paired_difference, proportion
from debater.lab.tournament.outcomes import Outcome
from debater.lab.tournament.standings import seats_of
from debater.models import parse_model


class JudgeRecord(Frozen):
    """One chair of the panel, over the rounds that have a result."""

    judge: str
    """Its model, with a number if the model has more than one chair."""
    family: str
    votes: int
    abstained: int
    aff_rate: Estimate | None
    win_rates: dict[str, Estimate | None]
    """Each entrant's, by this judge's ballots alone."""
    against_first: dict[str, Estimate | None]
    """How far each of those lies from the first judge's, in the rounds where both voted."""
    own_family_rate: Estimate | None
    """How often it voted for its own model family, when just one side was of it."""
    lean: Estimate | None
    """That share less the other judges' share for the same side in the same rounds."""


class Agreement(Frozen):
    """Two judges, over the rounds in which both voted."""

    first: str
    second: str
    same: Estimate | None
    kappa: Estimate | None


def chair_names(judges: Sequence[str]) -> list[str]:
    return [
        f"{judge} ({judges[: chair + 1].count(judge)})" if judges.count(judge) > 1 else judge
        for chair, judge in enumerate(judges)
    ]


def judge_records(
    judges: Sequence[str], entrants: Sequence[str], outcomes: Sequence[Outcome]
) -> list[JudgeRecord]:
    outcomes = [outcome for outcome in outcomes if outcome.counts]
    seats = {name: seats_of(name, outcomes) for name in entrants}
    records = []
    for chair, name in enumerate(chair_names(judges)):
        votes = [vote for outcome in outcomes if (vote := _vote(outcome, chair))]
        own, leads = _own_family(judges, chair, outcomes)
        records.append(
            JudgeRecord(
                judge=name,
                family=_family(judges[chair]),
                votes=len(votes),
                abstained=len(outcomes) - len(votes),
                aff_rate=_share([vote is Side.AFF for vote in votes]),
                win_rates={
                    entrant: _share([vote is side for each, side in its if (vote := _vote(each, chair))])
                    for entrant, its in seats.items()
                },
                against_first={
                    entrant: paired_difference(
                        [
                            (vote is side) - (first is side)
                            for each, side in its
                            if chair and (vote := _vote(each, chair)) and (first := _vote(each, 0))
                        ]
                    )
                    for entrant, its in seats.items()
                },
                own_family_rate=_share(own),
                lean=paired_difference(leads),
            )
        )
    return records


def agreements(judges: Sequence[str], outcomes: Sequence[Outcome]) -> list[Agreement]:
    found = []
    for (one, first), (other, second) in combinations(enumerate(chair_names(judges)), 2):
        votes = [(_vote(outcome, one), _vote(outcome, other)) for outcome in outcomes if outcome.counts]
        both = [pair for pair in votes if all(pair)]
        same = _share([ours is theirs for ours, theirs in both])
        found.append(Agreement(first=first, second=second, same=same, kappa=kappa(both)))
    return found


def _own_family(
    judges: Sequence[str], chair: int, outcomes: Sequence[Outcome]
) -> tuple[list[bool], list[float]]:
    """Whether each vote went to the judge's own family, and by how much that led the other judges."""
    family, own, leads = _family(judges[chair]), [], []
    for outcome in outcomes:
        families = {side: _family(showing.model) for side, showing in outcome.sides.items()}
        kin = [side for side in Side if families[side] == family]
        if len(kin) != 1 or not (vote := _vote(outcome, chair)):
            continue
        own.append(vote is kin[0])
        others = [(_family(j), cast) for c, j in enumerate(judges) if (cast := _vote(outcome, c))]
        # A judge of the opponent's family has a lean of its own, so it serves only if no other can.
        neutral = [cast for their, cast in others if their not in families.values()]
        if peers := neutral or [cast for their, cast in others if their != family]:
            leads.append(own[-1] - fmean(cast is kin[0] for cast in peers))
    return own, leads


def _vote(outcome: Outcome, chair: int) -> Side | None:
    return outcome.ballots[chair].winner if chair < len(outcome.ballots) else None


def _share(events: Sequence[bool]) -> Estimate | None:
    return proportion(sum(events), len(events))


@cache
def _family(model: str) -> str:
    return parse_model(model).family
