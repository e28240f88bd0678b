"""A move in a few words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater.core.moves import PLAN, Move
from debater.core.shorthand import MOST_WRITTEN, shorthand_of
from debater.core.text import plain_words
from tests.rounds import card

PADDING = "across every one of the seven northern valleys and the towns along the coast road"


def move(text, **fields):
    return Move(id="2AC.1", act="argue", position="Tolls", text=text, **fields)


@pytest.mark.parametrize(
    ("text", "brief"),
    [
        ("Two, no link. The plan is offset. Nothing is borrowed.", "No link: plan is offset"),
        ("3. Non-unique---the budget is already broken", "Non-unique: budget is already broken"),
        (
            "Tolls repay the loan within a decade, because traffic keeps rising.",
            "Tolls repay loan within decade",
        ),
        ("The ferry is unsafe in winter: it lost power twice.", "Ferry is unsafe in winter"),
        ("Although the town is poor, the county pays for bridges.", "County pays for bridges"),
        ("They say the school will close. But the grant covers it.", "Grant covers it"),
        ("Extend the rescue impact. Fog grounds helicopters.", "Ext. rescue impact: Fog grounds helicopters"),
        ("Delays rose 40 percent in the United States.", "Delays rose 40% in US"),
        ("A few drivers save a little time.", "A few drivers save a little time"),
        ('He calls it "a gamble, and a bad one" today.', 'He calls it "a gamble, and a bad one" today'),
    ],
)
def test_derived_shorthand_is_the_main_clause_after_its_label(text, brief):
    assert shorthand_of(move(text)) == brief


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (
            "The bridge pays for itself in twelve years, but only if traffic doubles.",
            "only if traffic doubles",
        ),
        ("The school stays open for another decade, and keeps its staff, unless tolls fall.", "unless"),
        ("The bridge bankrupts the whole town. That is false. The county pays.", "false"),
        ("The bridge bankrupts the whole town? No. The county pays.", "No"),
        ("Some say that the bridge ruins the harbour, and they are wrong.", "wrong"),
        ("Tolls rose sharply in the valley last year, and they show no harm to anyone.", "no harm"),
        ("They say the bridge will close the school; the grant covers it.", "Grant covers it"),
        ("If the county refuses to pay its share, as it did before, the school closes.", "school closes"),
        ("The town's only clinic, which serves three valleys, will not survive the tolls.", "not survive"),
        (f"The belief that a bridge would bring new trade {PADDING} is a myth.", "myth"),
        (f"A bridge that carries the heaviest trucks {PADDING} cannot be built.", "cannot be built"),
        (f"A bridge that carries the heaviest trucks {PADDING} might collapse.", "might collapse"),
        (
            "The county cannot pay for the new bridge or the old harbour wall by raising tolls.",
            "raising tolls",
        ),
    ],
)
def test_derived_shorthand_keeps_what_reverses_or_narrows_the_clause(text, kept):
    assert kept in shorthand_of(move(text))


def test_a_clause_with_no_place_to_end_says_that_it_is_broken_off():
    assert shorthand_of(
        move(f"New trade comes to the market {PADDING} for all of next spring and summer.")
    ).endswith("…")


def test_a_plan_is_flowed_by_its_means_unless_that_would_lose_a_negation():
    plan = "The town should {}improve transport by building a bridge."
    assert shorthand_of(move(plan.format(""), part=PLAN)) == "Building bridge"
    assert "not" in shorthand_of(move(plan.format("not "), part=PLAN))


def test_a_card_with_no_tag_is_flowed_by_the_words_read():
    assert (
        shorthand_of(move("", cards=[card(1, read="Fog grounds helicopters.")])) == "Fog grounds helicopters"
    )


def test_written_shorthand_is_shown_unless_it_is_not_short():
    assert (
        shorthand_of(move("Tolls repay the loan.", shorthand="N/L:\nthe tolls pay")) == "N/L: the tolls pay"
    )
    wordy = "Tolls cover all of it; " + "traffic keeps rising " * MOST_WRITTEN
    assert shorthand_of(move("Tolls repay the loan.", shorthand=wordy)) == "Tolls cover all of it"


def test_shorthand_is_not_spoken_and_does_not_outlive_its_text():
    plain, noted = move("Tolls repay the loan."), move("Tolls repay the loan.", shorthand="Tolls pay")
    assert (noted.spoken, noted.words) == (plain.spoken, plain.words)
    assert noted.but(target="1NC.1", text=noted.text).shorthand == "Tolls pay"
    assert shorthand_of(noted.but(text="Tolls never repay it.")) == "Tolls never repay it"


def test_a_move_with_no_shorthand_is_stored_as_before_there_was_any():
    noted = move("Tolls repay the loan.", shorthand="Tolls pay")
    assert Move.model_validate_json(noted.model_dump_json()) == noted
    assert "shorthand" not in noted.but(shorthand="").model_dump_json()


WORDS = 'tolls rise not never the a and but if because which by raising one, no. they say ; : — ( ) " ? 1. …'


@given(st.lists(st.sampled_from(WORDS.split()), max_size=80).map(" ".join))
def test_derived_shorthand_has_only_the_moves_own_words_in_their_order(text):
    own = iter(plain_words(text))
    assert all(word in own for word in plain_words(shorthand_of(move(text))))


@given(st.text(max_size=200), st.integers(1, 200))
def test_any_text_gives_one_line_of_bounded_length(text, times):
    brief = shorthand_of(move(text * times))
    assert "\n" not in brief
    assert len(brief) <= 2100
