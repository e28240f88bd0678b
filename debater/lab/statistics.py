"""Estimates with 95% intervals."""

import math
import random
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from debater.core.frozen import Frozen

Item = TypeVar("Item")

_Z = 1.959964
_RESAMPLES = 2000


class Estimate(Frozen):
    """A figure, its 95% interval, and the number of independent cases behind it."""

    value: float
    low: float
    high: float
    n: int

    def as_percent(self) -> str:
        """Such as "80% (58 to 92), n=20"."""
        return f"{self.value:.0%} ({self.low * 100:.0f} to {self.high * 100:.0f}), n={self.n}"

    def __str__(self) -> str:
        return f"{self.value:.2f} ({self.low:.2f} to {self.high:.2f}), n={self.n}"


def proportion(successes: float, n: int) -> Estimate | None:
    """A share with Wilson's interval, which holds for small samples and at 0 and 1. None for no cases."""
    if not 0 <= successes <= n:
        raise ValueError(f"{successes} successes cannot come from {n} cases")
    if n == 0:
        return None
    share, weight = successes / n, _Z**2 / n
    centre = (share + weight / 2) / (1 + weight)
    reach = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    low, high = max(0.0, centre - reach), min(1.0, centre + reach)
    return Estimate(value=share, low=min(low, share), high=max(high, share), n=n)


def bootstrap(
    items: Sequence[Item], statistic: Callable[[Sequence[Item]], float | None], seed: int = 0
) -> Estimate | None:
    """A statistic with a seeded percentile interval. None where the statistic is undefined."""
    if not items or (value := statistic(items)) is None:
        return None
    rng = random.Random(seed)
    drawn = (statistic(rng.choices(items, k=len(items))) for _ in range(_RESAMPLES))
    values = sorted(each for each in drawn if each is not None) or [value]
    tail = len(values) // 40
    return Estimate(
        value=value, low=min(values[tail], value), high=max(values[-1 - tail], value), n=len(items)
    )


def mean(values: Sequence[float]) -> Estimate | None:
    """The mean, with a bootstrap interval."""
    return bootstrap(values, lambda sample: math.fsum(sample) / len(sample))


def kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> Estimate | None:
    """Cohen's kappa between two raters' labels. None if both only ever give one and the same label."""
    return bootstrap(pairs, _kappa)


def _kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    firsts, seconds = Counter(pair[0] for pair in pairs), Counter(pair[1] for pair in pairs)
    by_chance = sum(count * seconds[label] for label, count in firsts.items()) / len(pairs) ** 2
    observed = sum(first == second for first, second in pairs) / len(pairs)
    return None if by_chance == 1 else (observed - by_chance) / (1 - by_chance)
