import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from debater import Card, InputError
from debater.core.cards import merge_spans
from debater.core.decoding import decode
from debater.core.duplicates import same_evidence
from debater.core.text import sentence_spans
from tests.rounds import card


def test_the_words_read_are_the_highlighting_else_the_underlining_else_all():
    plain = Card(tag="t", cite="c", text="Old nuclear weapons rust.")
    underlined = plain.but(underline=((4, 19),))
    assert plain.read == "Old nuclear weapons rust."
    assert underlined.read == "nuclear weapons"
    assert underlined.but(highlight=((4, 7), (20, 24))).read == "nuc rust"


def test_a_span_outside_the_text_is_refused():
    with pytest.raises(ValidationError, match="outside"):
        Card(tag="t", cite="c", text="short", highlight=((0, 9),))


@pytest.mark.parametrize(
    ("author", "year", "said"),
    [("Okafor", 2024, "Okafor 24"), ("Okafor", 1998, "Okafor 1998"), ("Okafor", None, "Okafor, no date")],
)
def test_a_spoken_cite_is_a_surname_and_a_year(author, year, said):
    assert card(1, author=author, year=year).spoken_cite == said


def test_a_longer_cut_of_the_same_passage_is_the_same_evidence():
    longer = Card(tag="t", cite="c", text=f"{card(2).text} {card(1).text.upper()}")
    assert same_evidence(card(1), longer)
    assert not same_evidence(card(1), card(3))


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30))))
def test_merged_spans_cover_the_same_places(spans):
    def places(some):
        return [place for start, end in some for place in range(start, end)]

    assert places(merge_spans(spans)) == sorted(set(places(spans)))


@given(st.text(alphabet='aB .!?\n"3', max_size=60))
def test_sentences_cover_the_text(text):
    assert "".join(text[start:end] for start, end in sentence_spans(text)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(encoding, ending):
    text = "They’re wrong — “café” prices rose.\nVote neg.\n"
    assert decode(text.replace("\n", ending).encode(encoding)) == text


def test_a_binary_file_is_not_text():
    with pytest.raises(InputError, match="not a text file"):
        decode(bytes(range(256)))
