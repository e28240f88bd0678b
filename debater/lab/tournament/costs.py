"""What the rounds still to play are likely to cost."""

from collections.abc import Sequence
from functools import cache

from debater.core.events import Usage
from debater.core.frozen import Frozen
from debater.core.text import counted
from debater.lab.tournament.draw import Draw, Pairing
from debater.lab.tournament.outcomes import Outcome
from debater.models import parse_model
from debater.models.prices import Tokens, charge, usage_of

# From the full-size round of `debater bench round`, with as much again written for reasoning and retries.
_CALLS_PER_MINUTE_SPOKEN = 2.7
_DEBATERS_CALL = Tokens(read=5_700, written=700)
_BALLOT_TOKENS_PER_MINUTE = 500
_BALLOT_WRITTEN = 4_000


class Forecast(Frozen):
    """The work that is left, and its likely cost in US dollars."""

    rounds: int
    to_play: int
    cost: float
    spent: float
    cap: float
    unpriced: tuple[str, ...]
    """Models with no known price, which count at an assumed one."""

    def __str__(self) -> str:
        parts = [f"{counted(self.rounds, 'round')}, {self.to_play:,} to play."]
        if self.to_play:
            spent = f", of which ${self.spent:,.2f} is spent" if self.spent else ""
            parts.append(f"Estimated cost: about ${self.cost:,.2f}. The cap is ${self.cap:,.2f}{spent}.")
            if self.cost and self.spent + self.cost > self.cap:
                parts.append("The cap may stop it early.")
            if self.unpriced:
                parts.append(f"A price is assumed for {', '.join(self.unpriced)}.")
        return " ".join(parts)


def cost_left(draw: Draw, pairing: Pairing, outcome: Outcome) -> float:
    """The likely cost of a round's remaining speeches and ballots."""
    slots = draw.format.slots
    speeches = sum(
        slot.seconds
        / 60
        * _CALLS_PER_MINUTE_SPOKEN
        * charge(_call(pairing.teams[slot.side].model, _DEBATERS_CALL))
        for slot in (() if draw.plan.rejudge else slots[outcome.speeches :])
        if slot.name not in pairing.cases
    )
    ballot = Tokens(sum(slot.seconds for slot in slots) // 60 * _BALLOT_TOKENS_PER_MINUTE, _BALLOT_WRITTEN)
    cast = {chair for chair, vote in enumerate(outcome.ballots) if vote.winner}
    owed = [judge for chair, judge in enumerate(draw.plan.judges) if chair not in cast]
    return speeches + sum(charge(_call(judge, ballot)) for judge in owed)


def correction(draw: Draw, played: Sequence[tuple[Pairing, Outcome]]) -> float:
    """What finished rounds really cost, as a multiple of their estimate. 1 before there are any."""
    finished = [(pairing, outcome) for pairing, outcome in played if outcome.counts]
    expected = sum(cost_left(draw, pairing, Outcome.unplayed(pairing)) for pairing, _ in finished)
    return sum(outcome.charged for _, outcome in finished) / expected if expected else 1.0


def unpriced(draw: Draw) -> tuple[str, ...]:
    return tuple(model for model in draw.models if _call(model, _DEBATERS_CALL).unpriced)


@cache
def _call(model: str, tokens: Tokens) -> Usage:
    return usage_of(parse_model(model), tokens)
