"""Ranking speakers."""

from collections.abc import Sequence

from debater.core.ballots import SpeakerPoints
from debater.core.rounds import Round
from debater.core.sides import Side


def ranked(scores: Sequence[SpeakerPoints], round: Round, winner: Side) -> tuple[SpeakerPoints, ...]:
    """The scores in the same order, each with its own rank. On equal points the winning side ranks higher."""
    sides = {speech.speaker: speech.side for speech in round.speeches}
    best_first = sorted(scores, key=lambda score: (-score.points, sides[score.speaker] is not winner))
    return tuple(score.but(rank=best_first.index(score) + 1) for score in scores)
