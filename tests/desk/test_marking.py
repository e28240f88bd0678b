"""Reading a card whole, and pointing at the words to read."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater import Card
from debater.desk.marking import marked
from debater.desk.pages import whole

TEXT = (
    "Ferries are old. New hulls cost 3 to 13 times as much as repairs. "
    "Dredging will not reopen the harbour this year. Tolls could fund up to 40% of the work."
)
CARD = Card(tag="Ferries", cite="Okafor 24", text=TEXT, highlight=[(0, 16)])


@pytest.mark.parametrize(
    ("pointers", "read"),
    [
        (["2"], "New hulls cost 3 to 13 times as much as repairs."),
        (["1-2"], "Ferries are old. New hulls cost 3 to 13 times as much as repairs."),
        (["3: Dredging … the harbour"], "Dredging will not reopen the harbour"),
        (
            ["2: new hulls cost", "2: 13 times ... repairs"],
            "New hulls cost 3 to 13 times as much as repairs.",
        ),
        (["3: Dredging will", "3: reopen the harbour"], "Dredging will not reopen the harbour"),
        (["4: Tolls", "4: fund", "4: 40% of the work"], "Tolls could fund up to 40% of the work."),
        (["1: Ferries are unsinkable"], "Ferries are old."),
        (["99", "0", "the good bit"], "Ferries are old."),
    ],
)
def test_the_words_pointed_at_are_read_with_their_negations_hedges_and_ranges(pointers, read):
    card = marked(CARD, pointers)
    assert card.read == read
    assert card.origin.our_highlight is (read != CARD.read)


def test_highlighting_that_a_card_came_with_gets_the_other_end_of_its_range():
    start = TEXT.index("13 times")
    assert marked(CARD.but(highlight=[(start, start + 8)]), []).read == "3 to 13 times"


@given(
    st.lists(st.text() | st.from_regex(r"[0-9]{1,2}(-[0-9])?(: [a-z… ]{0,20})?", fullmatch=True), max_size=4)
)
def test_no_pointer_changes_a_cards_text(pointers):
    card = marked(CARD, pointers)
    assert (card.id, card.text, card.cite) == (CARD.id, TEXT, CARD.cite)
    assert card.read


def test_a_card_is_shown_with_its_unread_words_and_numbered_sentences():
    assert "(1) «Ferries are old.» (2) New hulls cost 3 to 13 times" in whole(CARD)
    assert "(4) Tolls could" in whole(CARD)


def test_a_very_long_card_is_shown_as_the_paragraphs_around_its_marked_words():
    paragraphs = [f"Dock {n} opened. " + "Cranes lift freight all day. " * 10 for n in range(200)]
    text = "\n".join(paragraphs)
    start = text.index("Dock 120 opened.")
    page = whole(Card(tag="Docks", cite="Lind 20", text=text, highlight=[(start, start + 16)]))
    assert "«Dock 120 opened.»" in page
    assert "Dock 119 opened." in page and "Dock 121 opened." in page
    assert "Dock 3 opened." not in page
    assert page.count("[…]") == 2
    assert len(page) < len(text) / 5


def test_a_cite_that_was_pasted_into_a_long_card_is_not_hidden():
    filler = "Cranes lift freight all day.\n" * 400
    text = f"{filler}Marsh 19 (Ada Marsh, pilot).\n{filler}The channel is silting up."
    page = whole(Card(tag="Silt", cite="Lind 20", text=text, highlight=[(len(text) - 26, len(text))]))
    assert "Marsh 19 (Ada Marsh, pilot)." in page and page.count("[…]") == 2


def test_a_footnotes_number_ends_a_sentence_and_is_not_read():
    card = Card(tag="", cite="", text="Fares rose 2.5 Percent in 2021.3 Riders left.14 They came back.")
    assert marked(card, ["2"]).read == "Riders left."
    assert marked(card, ["1-2"]).read == "Fares rose 2.5 Percent in 2021. Riders left."
