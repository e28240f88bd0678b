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
