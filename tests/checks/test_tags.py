import pytest

from debater.checks.tags import doubts
from tests.rounds import card


@pytest.mark.parametrize(
    ("tag", "read", "shares"),
    [
        ("Russian ships stay home", "Russia cannot sail.", True),
        ("The economy holds", "Economic signs are good.", True),
        ("International law holds", "The internet is fast.", False),
        ("It will not happen", "The ferry will not sink.", False),
    ],
)
def test_a_tag_shares_a_word_with_its_card_only_by_meaning(tag, read, shares):
    assert (doubts(tag, card(1, read=read), stance=False) == []) is shares


@pytest.mark.parametrize(("country", "passes"), [("France", True), ("Japan", False)])
def test_a_nationality_is_named_by_its_country(country, passes):
    read = f"Reactors in {country} follow the load."
    assert (doubts("Many French reactors follow load", card(1, read=read), stance=False) == []) is passes


@pytest.mark.parametrize(
    ("name", "in_card", "passes"),
    [
        ("British", "the United Kingdom", True),
        ("British", "the U.K.", True),
        ("British", "Ukraine", False),
        ("Fed", "FedNow", True),
        ("Fed", "the Federal Reserve", True),
        ("Fed", "the Treasury", False),
        ("Dutch", "the Netherlands", True),
    ],
)
def test_a_card_may_have_a_name_in_another_form(name, in_card, passes):
    read = f"Payments through {in_card} clear at once."
    assert (doubts(f"All the {name} payments clear", card(1, read=read), stance=False) == []) is passes


@pytest.mark.parametrize(("tag", "passes"), [("2AC 16 misses the tolls", True), ("It has 16 tolls", False)])
def test_a_lines_number_is_no_statistic(tag, passes):
    assert (doubts(tag, card(1, read="The tolls are low."), stance=False) == []) is passes
