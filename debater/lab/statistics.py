"""Estimates with 95% intervals. SciPy takes a second to import, so each function does that itself."""

import math
import warnings
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from statistics import NormalDist, fmean, variance
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from debater.core.frozen import Frozen

Item = TypeVar("Item")
Vector = NDArray[np.float64]

_Z = NormalDist().inv_cdf(0.975)
_RESAMPLES = 2000
_PRIOR_SPREAD = 2.0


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
    from scipy.stats import binomtest

    # A split decision is half a success, which lies between two whole counts.
    counts = math.floor(successes), math.ceil(successes)
    ends = zip(*(binomtest(count, n).proportion_ci(method="wilson") for count in counts), strict=True)
    share, (low, high) = successes / n, (float(np.interp(successes, counts, end)) for end in ends)
    return Estimate(value=share, low=min(low, share), high=max(high, share), n=n)


def bootstrap(
    items: Sequence[Item], statistic: Callable[[Sequence[Item]], float | None], seed: int = 0
) -> Estimate | None:
    """A statistic with a seeded percentile interval. None where the statistic is undefined."""
    if not items or (value := statistic(items)) is None:
        return None

    def of_resamples(resamples: NDArray[np.intp], axis: int) -> Vector:
        rows = resamples.reshape(-1, len(items)).tolist()
        found = [statistic([items[place] for place in row]) for row in rows]
        return np.array(found, dtype=float).reshape(resamples.shape[:axis])

    return _resampled(value, np.arange(len(items)), of_resamples, seed)


def mean(values: Sequence[float]) -> Estimate | None:
    """The mean, with a bootstrap interval."""
    return _resampled(fmean(values), np.array(values, dtype=float), np.mean) if values else None


def _resampled(value: float, sample: NDArray[Any], statistic: Callable[..., Any], seed: int = 0) -> Estimate:
    from scipy import stats

    drawn = [value]
    if len(sample) > 1:
        # One resample with no statistic leaves SciPy with no interval, so ours is taken from the rest.
        with warnings.catch_warnings(action="ignore"):
            found = stats.bootstrap(
                [sample], statistic, n_resamples=_RESAMPLES, method="percentile", rng=seed
            )
        drawn += found.bootstrap_distribution.tolist()
    low, high = np.nanpercentile(drawn, [2.5, 97.5])
    return Estimate(value=value, low=min(low, value), high=max(high, value), n=len(sample))


def kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> Estimate | None:
    """Cohen's kappa between two raters' labels. None if both only ever give one and the same label."""
    found = bootstrap(pairs, _kappa)
    same = proportion(sum(first == second for first, second in pairs), len(pairs))
    if not found or not same or found.high - found.low > 1e-9:
        return found
    # Every resample is alike, as when a few votes all agree. Take the interval of the share that agree.
    by_chance = _by_chance(pairs)
    low, high = ((share - by_chance) / (1 - by_chance) for share in (same.low, same.high))
    return found.but(low=max(low, -1.0), high=high)


def _by_chance(pairs: Sequence[tuple[Hashable, Hashable]]) -> float:
    firsts, seconds = Counter(pair[0] for pair in pairs), Counter(pair[1] for pair in pairs)
    return sum(count * seconds[label] for label, count in firsts.items()) / len(pairs) ** 2


def _kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    by_chance = _by_chance(pairs)
    observed = sum(first == second for first, second in pairs) / len(pairs)
    return None if by_chance == 1 else (observed - by_chance) / (1 - by_chance)


def paired_difference(differences: Sequence[float]) -> Estimate | None:
    """The mean of paired differences between shares, each from -1 to 1.

    The interval is Agresti and Min's, which keeps its width when a few pairs all agree.
    """
    if not differences:
        return None
    value, size = fmean(differences), len(differences) + 2
    centre = math.fsum(differences) / size
    reach = _Z * math.sqrt(((math.fsum(each**2 for each in differences) + 1) / size - centre**2) / size)
    low, high = max(-1.0, centre - reach), min(1.0, centre + reach)
    return Estimate(value=value, low=min(low, value), high=max(high, value), n=len(differences))


def student_interval(value: float, samples: Sequence[Sequence[float]], n: int) -> Estimate | None:
    """`value` with Welch's interval, where its error is that of these samples' means added up."""
    if not samples or any(len(sample) < 2 for sample in samples):
        return None
    from scipy.special import stdtrit

    errors = [(variance(sample) / len(sample), len(sample) - 1) for sample in samples]
    total = sum(error for error, _ in errors)
    freedom = total**2 / sum(error**2 / degrees for error, degrees in errors) if total > 1e-12 else 1
    reach = stdtrit(int(freedom + 1e-9), 0.975) * math.sqrt(total)
    return Estimate(value=value, low=value - reach, high=value + reach, n=n)


def alpha(units: Sequence[Sequence[float]]) -> float | None:
    """Krippendorff's alpha for interval scores, given each item's scores. None if no score differs."""
    units = [unit for unit in units if len(unit) > 1]
    scores = [score for unit in units for score in unit]
    if len(set(scores)) < 2:
        return None
    return 1 - sum(len(unit) * variance(unit) for unit in units) / len(scores) / variance(scores)


class Game(NamedTuple):
    """One result. `score` is 1 if `first` won, 0 if `second` did, and a half for a draw."""

    first: str
    second: str
    score: float


class Strengths(NamedTuple):
    """Bradley-Terry ratings in log-odds, which average zero, and what going first is worth."""

    ratings: dict[str, Estimate]
    going_first: Estimate | None


def bradley_terry(games: Sequence[Game]) -> Strengths:
    """The most probable ratings, with intervals from the curvature there.

    A wide normal prior keeps the rating of an unbeaten player finite.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    played = Counter(name for game in games for name in game[:2])
    if not played:
        return Strengths({}, None)
    place = {name: count for count, name in enumerate(played)}
    meetings = Counter(game[:2] for game in games)
    rows = {pair: count for count, pair in enumerate(meetings)}
    design, won = np.zeros((len(rows), len(place) + 1)), np.zeros(len(rows))
    for game in games:
        design[rows[game[:2]], [place[game.first], place[game.second], -1]] = 1, -1, 1
        won[rows[game[:2]]] += game.score
    counts = np.array(list(meetings.values()))
    prior = np.eye(len(place) + 1) / _PRIOR_SPREAD**2

    def surprise(fit: Vector) -> tuple[float, Vector]:
        odds = design @ fit
        slope = design.T @ (counts * expit(odds) - won) + prior @ fit
        return counts @ np.logaddexp(0, odds) - won @ odds + fit @ prior @ fit / 2, slope

    def curvature(fit: Vector) -> Vector:
        chance = expit(design @ fit)
        return np.asarray((design.T * counts * chance * (1 - chance)) @ design + prior)

    fit = minimize(surprise, np.zeros(len(prior)), jac=True, hess=curvature, method="trust-exact", tol=1e-9).x
    centring = np.eye(len(fit))
    centring[:-1, :-1] -= 1 / len(place)
    reaches = _Z * np.sqrt(np.diag(centring @ np.linalg.inv(curvature(fit)) @ centring.T))
    *ratings, going_first = (
        Estimate(value=round(value, 6) + 0.0, low=value - reach, high=value + reach, n=n)
        for value, reach, n in zip(centring @ fit, reaches, [*played.values(), len(games)], strict=True)
    )
    return Strengths(dict(zip(played, ratings, strict=True)), going_first)
