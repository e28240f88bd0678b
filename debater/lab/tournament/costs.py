"""What the rounds still to play are likely to cost."""

from collections.abc import Sequence
from functools import lru_cache

from debater.api.estimates import estimate, is_priced
from debater.core.frozen import Frozen
from debater.core.settings import Settings
from debater.core.sides import Side
from debater.core.text import counted
from debater.lab.tournament.draw import Draw, Pairing
from debater.lab.tournament.outcomes import Outcome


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
    """The likely cost of a round's remaining speeches and ballots: the middle of its estimate."""
    cast = {chair for chair, vote in enumerate(outcome.ballots) if vote.winner}
    settings = Settings(
        resolution="",
        format=draw.format,
        wpm=draw.plan.wpm or draw.format.wpm,
        aff=pairing.teams[Side.AFF],
        neg=pairing.teams[Side.NEG],
        judges=tuple(judge for chair, judge in enumerate(draw.plan.judges) if chair not in cast),
        cases=pairing.cases,
    )
    given = len(draw.format.slots) if draw.plan.rejudge else outcome.speeches
    return _middle(settings.model_dump_json(), given)


@lru_cache(maxsize=4096)
def _middle(settings: str, given: int) -> float:
    """A tournament has thousands of rounds, of a few kinds."""
    return sum(estimate(Settings.model_validate_json(settings), given).charged) / 2


def correction(draw: Draw, played: Sequence[tuple[Pairing, Outcome]]) -> float:
    """What finished rounds really cost, as a multiple of their estimate. 1 before there are any."""
    finished = [(pairing, outcome) for pairing, outcome in played if outcome.counts]
    expected = sum(cost_left(draw, pairing, Outcome.unplayed(pairing)) for pairing, _ in finished)
    return sum(outcome.charged for _, outcome in finished) / expected if expected else 1.0


def unpriced(draw: Draw) -> tuple[str, ...]:
    return tuple(model for model in draw.models if not is_priced(model))
