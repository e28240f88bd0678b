import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater.core.cards import Card, card_id
from debater.library import Library
from debater.library.doubts import doubt, is_note
from debater.library.gluing import split_card
from debater.library.rows import card_from_row
from tests.library.shelf import write_jsonl

TAG = "Mills foul the river"
CITE = '<strong>Testor 21</strong> [Ada Testor, professor, 3-4-2021, "Wheels," https://example.org/wheels]'
BODY = "Each spring <u><mark>the mill pond turns green</mark></u> and the trout leave it."
OTHER_TAG = "<strong>Weirs stop the salmon</strong>"
OTHER_CITE = '<strong>Varga 19</strong> (Ilse Varga, reporter, 5-6-2019, "Steps," https://example.org/steps)'
OTHER_BODY = "Counts show that <u><mark>no salmon passed</mark> the third weir</u> in two years."
FOOTNOTE = '4. Ilse Varga, "Steps for the Salmon," River Notes, May 2019, https://example.org/steps.'
LONG = " ".join([BODY] * 12)


def markup(*paragraphs, tag=TAG):
    return f"<h4>{tag}</h4>" + "".join(f"<p>{each}</p>" for each in paragraphs)


def glued_markup():
    return markup(CITE, BODY, OTHER_TAG, OTHER_CITE, OTHER_BODY)


def row(*paragraphs, **tag):
    return card_from_row({"markup": markup(*paragraphs, **tag), "bucketId": "7", "hat": "Rivers"}, "s")


def letters(cards):
    """All that the cards say, in order, with a shared tag counted once."""
    tags = [card.tag * (not at or card.tag != cards[at - 1].tag) for at, card in enumerate(cards)]
    return "".join(
        "".join(tag + card.cite + card.text for tag, card in zip(tags, cards, strict=True)).split()
    )


def test_a_glued_card_gets_its_own_tag_cite_and_marks():
    first, second = split_card(row(CITE, BODY, OTHER_TAG, OTHER_CITE, OTHER_BODY))
    assert first == row(CITE, BODY)
    assert (second.tag, second.spoken_cite, second.read) == (
        "Weirs stop the salmon",
        "Varga 19",
        "no salmon passed",
    )
    assert (second.text, second.underline) == (row(CITE, OTHER_BODY).text, row(CITE, OTHER_BODY).underline)
    assert (second.origin.headings, second.origin.group) == (("Rivers",), "")


def test_a_glued_card_with_no_tag_stands_under_the_one_before():
    assert [card.tag for card in split_card(row(CITE, BODY, OTHER_CITE, OTHER_BODY))] == [TAG, TAG]


def test_a_typed_heading_does_not_stay_in_the_authors_body():
    first, second = split_card(row(CITE, BODY, "On fish", OTHER_TAG, OTHER_CITE, OTHER_BODY))
    assert (first, second.tag) == (row(CITE, BODY), "On fish Weirs stop the salmon")


def test_a_tag_with_marked_words_is_still_the_tag():
    tag = "<strong><u>Weirs</u> stop the salmon.</strong> Counts <u>prove</u> it."
    first, second = split_card(row(CITE, BODY, tag, OTHER_CITE, OTHER_BODY))
    assert (first, second.tag) == (row(CITE, BODY), "Weirs stop the salmon. Counts prove it.")


def test_a_tag_in_the_cites_place_gives_way_to_the_true_cite():
    (card,) = split_card(row("and it is getting worse", OTHER_CITE, OTHER_BODY))
    assert (card.tag, card.spoken_cite) == (f"{TAG} and it is getting worse", "Varga 19")
    assert card.text.startswith("Counts")


@pytest.mark.parametrize(
    "paragraphs",
    [
        (BODY, FOOTNOTE, OTHER_BODY),
        (BODY, "<strong>References</strong>", OTHER_CITE, OTHER_CITE),
        (BODY, "<strong>The weirs</strong>", "RIVERTON, May 19 (Wire) - " + OTHER_BODY, BODY),
        (OTHER_CITE, OTHER_BODY),
    ],
)
def test_an_articles_own_references_and_datelines_start_no_card(paragraphs):
    card = row(CITE, *paragraphs)
    assert split_card(card) == [card]


PARAGRAPHS = [
    BODY,
    OTHER_TAG,
    OTHER_CITE,
    OTHER_BODY,
    FOOTNOTE,
    "",
    " ",
    "On fish",
    f"{OTHER_TAG} {OTHER_CITE}",
]


@given(st.sampled_from([CITE, "more of the tag"]), st.lists(st.sampled_from(PARAGRAPHS), max_size=9))
def test_splitting_loses_and_changes_no_word(cite, paragraphs):
    # Each tag is made distinct, so that one which repeats the last was inherited.
    numbered = [
        each.replace("Weirs", "Weirs" + "!" * at).replace("On", "On" + "n" * at)
        for at, each in enumerate(paragraphs)
    ]
    card = row(cite, *numbered, BODY)
    cards = split_card(card)
    assert letters(cards) == letters([card])
    assert all(each.id == card_id(each.text) and each.text.strip() for each in cards)


@pytest.mark.parametrize(
    ("body", "sign"),
    [
        (f"{BODY} {OTHER_TAG} {OTHER_CITE} {OTHER_BODY}", '"Varga 19"'),
        (f"{LONG} {FOOTNOTE} {LONG}", "another source's details"),
        (f"{BODY} § Marked 9:41 § {BODY}", "debater's mark"),
    ],
)
def test_a_body_that_cannot_be_parted_is_flagged(body, sign):
    card = row(CITE, body)
    assert split_card(card) == [card] and sign in doubt(card)


@pytest.mark.parametrize(
    "body",
    [
        LONG,
        f'RIVERTON, May 19 (Wire) - A professor called it "A Disgrace to the County" in 2019. {BODY}',
        f"Under Article 5 (Waters), as Varga (2019) and others (Lind 2004, 12) wrote at the institute {BODY}",
        f"{LONG} {FOOTNOTE}",
    ],
)
def test_an_authors_own_references_raise_no_doubt(body):
    assert doubt(row(CITE, body)) == ""


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"cite": "First, the mills already close in winter.", "text": "Second, nobody fishes there."}, True),
        ({"cite": "2NC", "text": "Extend the weirs argument."}, True),
        ({"tag": "Notes", "cite": "Updated 2021", "text": "Read the short shell first."}, True),
        ({"cite": "", "text": "This file answers the aff. Save the last card for the 2NR."}, True),
        ({"cite": "", "text": "The mill pond turns green each spring."}, False),
        ({"cite": "River Notes", "text": "The mill pond turns green each spring."}, False),
        ({"cite": "as they read it", "text": "The pond turns green.", "underline": [(4, 8)]}, False),
        ({"cite": "Testor 21", "author": "Testor", "year": 2021, "text": "The aff and the 2NR."}, False),
    ],
)
def test_a_note_is_a_debaters_writing_and_not_merely_uncited(fields, expected):
    assert is_note(Card(**{"tag": TAG} | fields)) is expected


def test_practice_cards_are_whole_and_above_doubt():
    for card in Library.practice().cards():
        assert (split_card(card), doubt(card), is_note(card)) == ([card], "", False)


def test_an_import_splits_and_counts_and_its_export_reads_back_unchanged(library, tmp_path):
    rows = [
        {"markup": glued_markup()},
        {"markup": markup(CITE, f"{BODY} {OTHER_CITE} {OTHER_BODY}")},
        {"markup": markup("First, nobody fishes there.", "Second, it is winter.")},
    ]
    report = library.add(write_jsonl(tmp_path / "rows.jsonl", rows))
    assert (report.found, report.split_rows, report.doubtful, report.debaters_notes) == (4, 1, 1, 1)
    assert "Split 1 row of glued cards into 2 cards." in str(report)
    library.add_cards([row(CITE, LONG, OTHER_TAG, OTHER_CITE, OTHER_BODY)], "old")
    copy = Library(tmp_path / "copy.duckdb")
    copy.add(write_jsonl(tmp_path / "export.jsonl", library.export()))
    assert json.dumps(list(copy.export())) == json.dumps(list(library.export()))
    copy.close()
