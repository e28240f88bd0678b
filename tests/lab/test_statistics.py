import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater.lab.statistics import kappa, mean, proportion


@pytest.mark.parametrize(
    ("successes", "n", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (0, 20, 0, 0.1611), (1, 29, 0.0061, 0.1718)],
)
def test_a_proportion_has_the_published_wilson_interval(successes, n, low, high):
    # The worked examples of Newcombe (1998), "Two-sided confidence intervals for the single proportion".
    found = proportion(successes, n)
    assert (found.low, found.high) == pytest.approx((low, high), abs=1e-4)


@given(st.integers(1, 500), st.floats(0, 1))
def test_an_interval_holds_its_share(n, share):
    found = proportion(share * n, n)
    assert 0 <= found.low <= found.value <= found.high <= 1


def test_no_cases_give_no_estimate():
    assert proportion(0, 0) is mean([]) is kappa([]) is None


def test_kappa_discounts_agreement_by_chance():
    pairs = [("y", "y")] * 20 + [("y", "n")] * 5 + [("n", "y")] * 10 + [("n", "n")] * 15
    found = kappa(pairs)
    assert found.value == pytest.approx(0.4)
    assert 0.1 < found.low < 0.2 < 0.6 < found.high < 0.7


def test_a_rater_who_never_varies_has_no_skill():
    assert kappa([("aff", "aff"), ("aff", "aff"), ("aff", "neg")]).value == 0
    assert kappa([("aff", "aff")] * 3) is None


def test_the_interval_of_a_mean_is_near_two_standard_errors_and_repeats():
    found = mean([0, 1] * 50)
    assert (found.low, found.value, found.high) == pytest.approx((0.4, 0.5, 0.6), abs=0.015)
    assert found == mean([0, 1] * 50)
