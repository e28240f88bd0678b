import hashlib

from hypothesis import given
from hypothesis import strategies as st

from debater.core.cards import card_id
from debater.core.folding import fold
from debater.core.stems import stems
from debater.core.text import plain_words


def test_forms_of_one_word_match_and_words_that_only_begin_alike_do_not():
    assert stems("The regulations are failing") == stems("regulation fails")
    assert not stems("international") & stems("internet")


@given(st.text())
def test_folding_gives_the_plain_words(text):
    assert fold(text).decode().split() == plain_words(text)


@given(st.text())
def test_a_cards_id_is_the_digest_of_its_plain_words(text):
    assert card_id(text) == hashlib.sha256("".join(plain_words(text)).encode()).hexdigest()[:16]
