import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater.core.cards import Card
from debater.core.highlighting import shortened, skipped_qualifiers
from debater.core.text import count_words, sentences


def marked(text, kind="highlight"):
    """A card whose words in [brackets] are marked."""
    spans = [(m.start() - 2 * n, m.end() - 2 * n - 2) for n, m in enumerate(re.finditer(r"\[.*?\]", text))]
    return Card(tag="Tag", cite="Cite", text=re.sub(r"[\[\]]", "", text), **{kind: spans})


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("[The dam will] not [hold].", 'negation "not"'),
        ("[The dam can]’t [hold].", 'negation "can’t"'),
        ("[The dam can]not.", 'negation "cannot"'),
        ("[Failure is] un[likely].", 'negation "unlikely"'),
        ("There is no real [risk of floods].", 'negation "no"'),
        ("[Some say that the dam will hold.] That is not true. It leaks.", 'denial "That is not true."'),
        ("Some say [the dam will hold], for now. But they’re wrong.", 'denial "But they’re wrong."'),
        ("[The dam] may [burst].", 'hedge "may"'),
        ("[Rain] could well [burst the dam].", 'hedge "could"'),
    ],
)
def test_a_skipped_negation_or_hedge_is_named(text, word):
    (warning,) = skipped_qualifiers(marked(text))
    assert word in warning


@pytest.mark.parametrize(
    "text",
    [
        "[The dam will not hold].",
        "The dam will not hold.",
        "[It leaks.] Some say that it will hold. That is not true.",
        "It is not old. [The dam will hold].",
        "[The dam is] not only [safe] but cheap.",
        "[The dam is] not old but [new].",
        "In May [the dam burst].",
        "Dam No. 5 [burst].",
    ],
)
def test_a_qualifier_that_is_read_or_governs_nothing_read_is_no_fault(text):
    assert skipped_qualifiers(marked(text)) == []


def test_a_card_that_fits_is_left_alone():
    card = marked("Ferries are slow. [Buses are quick].")
    assert shortened(card, "ferries", 3) is card


def test_the_best_sentences_are_kept_whole_and_in_order():
    card = marked("A bus is cheap. The sea is cold. Rural buses do not lose money. Gulls nest here.")
    short = shortened(card, "Rural buses are cheap and make money", 11)
    assert short.read == "A bus is cheap. Rural buses do not lose money."
    assert short.origin.our_highlight
    assert (short.id, short.text) == (card.id, card.text)


def test_shortening_keeps_to_what_the_team_marked_and_restores_a_negation():
    card = marked("[Buses do] not [pay] at all. Buses pay well. [The sea is cold and wide].", "underline")
    assert shortened(card, "buses pay", 5).read == "Buses do not pay"


def test_the_best_sentence_is_kept_when_none_that_matches_fits():
    card = marked("Yes. Rural buses earn more than they cost.")
    assert shortened(card, "rural buses", 2).read == "Rural buses earn more than they cost."


SENTENCE = st.lists(st.sampled_from(["bus", "not", "may", "sea", "can't", "fare"]), min_size=1, max_size=8)


@given(st.lists(SENTENCE, min_size=1, max_size=8), st.integers(0, 30))
def test_a_shortened_card_reads_whole_sentences_within_the_budget(parts, words):
    card = marked(" ".join(" ".join(part).capitalize() + "." for part in parts))
    short = shortened(card, "bus fare", words)
    assert set(sentences(short.read)) <= set(sentences(card.text))
    assert count_words(short.read) <= words or len(sentences(short.read)) == 1
    assert skipped_qualifiers(short) == []


def test_shortening_keeps_a_denial_with_what_it_denies():
    card = marked("Gulls nest on it all year. Some say that the dam will hold. That is not true.")
    assert (
        shortened(card, "The dam will hold", 8).read == "Some say that the dam will hold. That is not true."
    )
