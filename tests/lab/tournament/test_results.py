"""The statistics, on simulated results whose truth is known."""

import math
from random import Random
from statistics import fmean

import pytest

from debater.core.sides import Side
from debater.lab.statistics import Game, alpha, bradley_terry, kappa, paired_difference, student_interval
from debater.lab.tournament.draw import make_draw
from debater.lab.tournament.outcomes import Outcome, Vote
from debater.lab.tournament.plan import read_plan
from debater.lab.tournament.results import tally

STRENGTHS = {"a": 1.0, "b": 0.25, "c": -0.25, "d": -1.0}
AFF_ADVANTAGE = 0.4


def chance(aff, neg):
    return 1 / (1 + math.exp(STRENGTHS[neg] - STRENGTHS[aff] - AFF_ADVANTAGE))


def season(rng, repeats):
    pairs = [(aff, neg) for aff in STRENGTHS for neg in STRENGTHS if aff != neg] * repeats
    return [Game(aff, neg, float(rng.random() < chance(aff, neg))) for aff, neg in pairs]


def test_ratings_and_side_bias_converge_on_the_truth():
    ratings, aff = bradley_terry(season(Random(1), 2000))
    assert {name: each.value for name, each in ratings.items()} == pytest.approx(STRENGTHS, abs=0.05)
    assert aff.value == pytest.approx(AFF_ADVANTAGE, abs=0.05)


@pytest.mark.parametrize("repeats", [1, 2, 8, 32])
def test_rating_intervals_hold_the_truth_about_19_times_in_20(repeats):
    rng = Random(repeats)
    fits = [bradley_terry(season(rng, repeats)) for _ in range(400)]
    held = fmean(
        each.low <= STRENGTHS[name] <= each.high for fit in fits for name, each in fit.ratings.items()
    )
    side = fmean(fit.going_first.low <= AFF_ADVANTAGE <= fit.going_first.high for fit in fits)
    print(f"{12 * repeats} rounds: ratings {held:.1%}, side {side:.1%}")
    assert 0.93 <= held <= 0.99 and 0.92 <= side <= 0.995


def test_an_unbeaten_entrant_has_a_finite_rating_and_a_draw_is_even():
    sweep = bradley_terry([Game("a", "b", 1.0), Game("b", "a", 0.0)] * 5000).ratings
    assert 2 < sweep["a"].value == -sweep["b"].value < 10
    assert bradley_terry([Game("a", "b", 0.5), Game("b", "a", 0.5)]).ratings["a"].value == 0
    assert bradley_terry([]) == ({}, None)


def test_small_samples_keep_wide_intervals():
    agreed = kappa([("aff", "aff"), ("neg", "neg")] * 2)
    assert agreed.value == 1 and agreed.low < 0.1
    same = paired_difference([0, 0, 0, 0])
    assert same.value == 0 and same.low < -0.3 and same.high > 0.3
    for size, percentile in ((2, 12.706), (6, 2.571), (10, 2.262), (32, 2.040)):
        sample = [-1, 1] * (size // 2)
        assert student_interval(0, [sample], size).high == pytest.approx(
            percentile / (size - 1) ** 0.5, abs=1e-3
        )


def test_alpha_is_one_for_agreement_and_zero_for_noise():
    rng = Random(0)
    assert alpha([[1, 1], [4, 4, 4], [2]]) == 1 and alpha([[3, 3], [3, 3]]) is None
    assert alpha([[1, 2], [3, 3], [5, 4]]) == pytest.approx(1 - (4 / 6) / (120 / 30))
    assert abs(alpha([[rng.randint(1, 5) for _ in range(4)] for _ in range(1000)])) < 0.03


def simulated(judges, repeats, votes_in):
    entrants = {"claude": "anthropic:claude", "gpt": "openai:gpt"}
    draw = make_draw(read_plan({"entrants": entrants, "judges": judges, "repeats": repeats}))
    outcomes = []
    for pairing in draw.pairings:
        outcome, votes = Outcome.unplayed(pairing), votes_in(pairing)
        lead = votes.count(Side.AFF) - votes.count(Side.NEG)
        outcomes.append(
            outcome.but(
                status="failed" if not any(votes) else "decided" if lead else "split",
                winner=Side.AFF if lead > 0 else Side.NEG if lead else None,
                ballots=[Vote(judge=judge, winner=vote) for judge, vote in zip(judges, votes, strict=True)],
            )
        )
    return tally(draw, outcomes)


def test_a_judges_lean_is_told_apart_from_its_familys_strength():
    """Claude deserves 70% of rounds. Its own judge hands it half of the rest, so leans by 15 points."""
    rng = Random(0)

    def votes_in(pairing):
        claude = Side.AFF if pairing.aff == "claude" else Side.NEG
        fair = claude if rng.random() < 0.7 else claude.opponent
        return [fair, claude if rng.random() < 0.5 else fair, fair]

    results = simulated(["google:gemini", "anthropic:claude", "openai:gpt"], 300, votes_in)
    gemini, claude, gpt = results.judges
    assert claude.lean.low < 0.15 < claude.lean.high and claude.lean.low > 0.1
    assert gpt.lean.value == 0 and gemini.lean is None
    assert claude.against_first["claude"].value == claude.lean.value
    assert results.entrants[0].name == "claude"
    assert results.entrants[0].win_rate.low < 0.7 < results.entrants[0].win_rate.high
    assert results.aff_win_rate.low < 0.5 < results.aff_win_rate.high
    assert results.agreement[0].kappa.low < 0.7 < results.agreement[0].kappa.high
    assert results.agreement[1].kappa.value == 1
    assert "own family" in results._repr_html_()


def test_a_split_is_half_a_win_and_a_failure_is_nothing():
    votes = iter([[Side.AFF, None], [Side.AFF, Side.NEG], [None, None], [None, None]])
    results = simulated(["local", "local"], 2, lambda _: next(votes))
    best = results.entrants[0]
    assert (best.name, best.wins, best.splits, best.losses, best.failed) == ("claude", 1, 1, 0, 2)
    assert (best.win_rate.value, best.win_rate.n, best.as_aff.value, best.as_neg.value) == (0.75, 2, 1, 0.5)
    assert [(each.judge, each.abstained) for each in results.judges] == [("local (1)", 0), ("local (2)", 1)]
    assert results.agreement[0].same.n == 1
