import json

from hypothesis import given
from hypothesis import strategies as st

from debater.core.cards import Card, card_id, words_in
from debater.library.markup import laid_over, read_markup, spans_of
from debater.library.rows import card_from_row

PIECES = [
    "<u>",
    "</u>",
    "<mark>",
    "</mark>",
    "<strong>",
    "</strong>",
    "<p>",
    "</p>",
    "<",
    "&amp;",
    "a",
    "é",
    " ",
]
MARKUP = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


def test_tags_are_switches_whatever_their_nesting():
    marked = read_markup("a <u><strong><mark>b</u> c</strong> d</mark> e<u>f")
    assert marked == ("a b c d ef", ((2, 3), (9, 10)), ((2, 5),), ((2, 7),))


def test_text_that_only_looks_like_markup_is_kept():
    text = read_markup("p<0.05 <http://a.example/?x=1&copy=2> R&amp;D").text
    assert text == "p<0.05 <http://a.example/?x=1&copy=2> R&D"


def test_marks_follow_a_body_whose_spacing_differs():
    body = laid_over(
        read_markup("<h4>Tag</h4><p>one <mark>two</p><p>three</mark> four</p>"), "one  two three four"
    )
    assert words_in(body.text, body.highlight) == "two three"


def test_markup_of_another_text_never_changes_the_body():
    card = card_from_row({"fulltext": "one two", "markup": "<mark>three</mark>", "spoken": "two"}, "s")
    assert (card.text, card.read) == ("one two", "two")


def test_an_excerpt_is_placed_in_whole_words_and_phrases():
    body = "A scar on the war. The car fleet and the car market grew."
    assert [body[a:b] for a, b in spans_of("car market grew", body)] == ["car market grew"]
    assert spans_of("car", body) == ((23, 26),)
    assert spans_of("car tram", body) == ()


def test_a_very_long_excerpt_is_placed():
    body = " ".join(f"w{number}" for number in range(100_000))
    assert spans_of(body, body) == ((0, len(body)),)


@given(st.lists(st.tuples(st.sampled_from(["a", "an", "and", "band", "b."]), st.booleans()), max_size=30))
def test_any_excerpt_of_a_body_is_found_again(words):
    body, excerpt = " ".join(word for word, _ in words), " ".join(word for word, kept in words if kept)
    found = "".join(body[start:end] for start, end in spans_of(excerpt, body))
    assert found.replace(" ", "") == excerpt.replace(" ", "")


@given(MARKUP, MARKUP)
def test_any_markup_gives_a_valid_card(markup, other):
    Card(tag="", cite="", **read_markup(markup)._asdict())
    for row in ({"markup": markup}, {"markup": markup, "fulltext": read_markup(other).text, "spoken": other}):
        card = card_from_row(row, "s")
        assert card is None or card.id == card_id(card.text)


def test_published_markup_keeps_its_highlighting(shared):
    lines = (shared / "opendebate" / "published-markup.jsonl").read_bytes().splitlines()
    cards = [card_from_row(json.loads(line), "s") for line in lines]
    assert len(cards) == 14
    assert all(card.tag and card.highlight and "<mark>" not in card.text for card in cards)
