"""Where a student's points go on a chart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from debater.api.records import RecordLine

MOST_PLOTTED = 40
"""As many as a phone has room for."""
_LEAST_SPAN = 2
"""Points. On a shorter axis, a judge's noise would look like a leap."""


@dataclass(frozen=True)
class PlottedScore:
    """A score's place, in percent of the plot from its left and its top."""

    line: RecordLine
    x: float
    y: float


@dataclass(frozen=True)
class PointsChart:
    scores: list[PlottedScore]
    ticks: dict[int, float]
    """Each whole number of points on the axis, and its place from the top."""
    left_out: int


def points_chart(lines: Sequence[RecordLine], most: int = MOST_PLOTTED) -> PointsChart | None:
    """The latest scores, evenly spaced in the order that they were given; None if there are none."""
    scored = [(line, line.points) for line in lines if line.points is not None]
    if not (shown := scored[-most:]):
        return None
    points = [each for _, each in shown]
    high = min(30, max(math.ceil(max(points)), math.floor(min(points)) + _LEAST_SPAN))
    low = min(math.floor(min(points)), high - _LEAST_SPAN)

    def down(value: float) -> float:
        return round(100 * (high - value) / (high - low), 2)

    return PointsChart(
        [
            PlottedScore(line, round(100 * (at + 0.5) / len(shown), 2), down(each))
            for at, (line, each) in enumerate(shown)
        ],
        {tick: down(tick) for tick in range(low, high + 1)},
        len(scored) - len(shown),
    )
