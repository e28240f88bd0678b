import json
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater.core.cards import Card, words_in
from debater.core.errors import InputError
from debater.core.text import count_words
from debater.library import Library
from debater.library.cutting import Article, cut, faults, highlight
from debater.library.word import read_cards
from debater.models import Calls, parse_model
from tests.mock_providers import MockProviders

PARAGRAPHS = (
    "The council met on Monday. Its members were late.",
    "The bridge cut the journey by 30 percent, though it may not last, and trade has grown. Gulls nest here.",
    "Ferries stop in every storm.",
)
ARTICLE = Article(paragraphs=PARAGRAPHS, authors=["Ada Testor"], date="2024-03-04", title="On Bridges")
CLAIM = "The bridge helps trade"
LARGE = parse_model("openai:large")


def answering(reply, prompts=None):
    async def answerer(model, prompt, schema, seat):
        if prompts is not None:
            prompts.append(prompt)
        return json.dumps(reply)

    return Calls(answerer=answerer)


def choice(*pieces, **fields):
    reply = {"reason": "It says so.", "verdict": "supports", "underline": [], "tag": "The bridge saves time"}
    return reply | {"highlight": pieces} | fields


def test_a_card_is_whole_paragraphs_with_the_chosen_pieces_marked():
    card = cut(ARTICLE, CLAIM, LARGE, calls=answering(choice(3, 4, 7, underline=[1, 6])))
    assert card.text == "\n".join(PARAGRAPHS[1:])
    assert card.read == "The bridge cut the journey by 30 percent, though it may not last, " + PARAGRAPHS[2]
    assert words_in(card.text, card.underline) == " ".join(PARAGRAPHS[1:])
    assert card.cite == "Testor 24 [Ada Testor, 2024-03-04, “On Bridges”]"
    assert card.origin.our_highlight and card.origin.own
    assert faults(card) == []


@given(st.lists(st.integers(-3, 12), min_size=1), st.lists(st.integers(-3, 12)), st.integers(1, 40))
def test_no_reply_can_change_the_text_or_cross_a_gap(pieces, underline, words):
    calls = answering(choice(*pieces, underline=underline))
    card = cut(ARTICLE.but(gaps={2}), CLAIM, LARGE, words=words, calls=calls)
    assert card.text in (*PARAGRAPHS, "\n".join(PARAGRAPHS[:2]))
    assert count_words(card.read) <= words or card.read.count(".") <= 1


def test_skipped_qualifiers_made_up_numbers_and_a_missing_author_are_faults():
    calls = answering(choice(3, 5, tag="The bridge cuts 30 percent and saves 900 lives"))
    found = faults(cut(ARTICLE.but(authors=()), CLAIM, LARGE, calls=calls))
    wanted = ['hedge "may"', 'negation "not"', "number 900", "gives no author"]
    assert all(words in fault for words, fault in zip(wanted, found, strict=True))


def test_no_card_is_cut_from_a_source_that_does_not_support_the_claim():
    with pytest.raises(InputError, match="found nothing"):
        cut(ARTICLE, CLAIM, LARGE, calls=answering(choice(verdict="nothing supports the claim")))
    with pytest.raises(InputError, match="none of the claim's words"):
        cut(ARTICLE, "Lunar mining", "local", calls=answering({}))


def test_a_long_source_shows_the_model_its_best_paragraphs_only():
    prompts, filler = (
        [],
        ("Nothing happened in the village on that day, or on any of the days after.",) * 3000,
    )
    cut(Article(paragraphs=filler + PARAGRAPHS), CLAIM, LARGE, calls=answering(choice(1), prompts))
    assert "trade has grown" in prompts[0].user and len(prompts[0].user) < 45_000


def test_a_date_that_is_only_the_files_is_a_fault():
    card = cut(ARTICLE.but(date="file dated 2026-01-02"), CLAIM, LARGE, calls=answering(choice(7)))
    assert faults(card) == ["The date is the day that the PDF was made. If the text is older, give its date."]


def test_a_small_model_only_writes_the_tag():
    card = cut(
        ARTICLE, CLAIM, "local", words=19, calls=answering({"tag": "The passage says that trade has grown."})
    )
    assert (card.tag, card.text) == ("Trade has grown.", PARAGRAPHS[1])
    assert card.read == PARAGRAPHS[1].removesuffix(" Gulls nest here.")


def test_with_the_encoder_a_small_models_card_is_chosen_by_meaning(monkeypatch):
    encoder = SimpleNamespace(
        encode=lambda texts: np.array([["storm" in t or "weather" in t] for t in texts]) * 1.0
    )
    monkeypatch.setattr("debater.library.cutting.simple.load_encoder", lambda: encoder)
    card = cut(ARTICLE, "A bridge beats bad weather", "local", calls=answering({"tag": "Ferries stop."}))
    assert card.text == PARAGRAPHS[2]


@pytest.mark.parametrize(
    ("reply", "read"),
    [
        ({"read": [5, 3, 1]}, "The council met on Monday. Ferries stop in every storm."),
        ("Hi", "Gulls nest here."),
    ],
)
def test_a_long_card_is_highlighted_by_the_model_or_else_by_the_ranker(reply, read):
    long = Card(tag="Gulls", cite="Cite", text="\n".join(PARAGRAPHS))
    short = highlight(long, LARGE, words=10, calls=answering(reply))
    assert (short.read, short.id, short.origin.our_highlight) == (read, long.id, True)


@pytest.mark.slow
def test_the_command_adds_the_card_writes_it_and_warns(cli, tmp_path):
    source, out = tmp_path / "bridges.txt", tmp_path / "card.docx"
    source.write_text("\n\n".join(PARAGRAPHS), encoding="utf-8")
    with MockProviders(lambda request: choice(3, 5)) as mock:
        arguments = ("evidence", "cut", source, "--claim", CLAIM, "--model", mock.compat(), "--out", out)
        result = cli(*arguments, "--author", "Bo Other", "--date", "May 2021", "--json")
        assert "exists already" in cli(*arguments).err
    assert json.loads(result.out)["cite"] == "Other 21 [Bo Other, May 2021]"
    assert 'Warning: The highlighting skips the negation "not"' in result.err
    (card,) = Library().search("bridge")
    assert (card.origin.source, card.read) == ("bridges.txt", read_cards(out)[0].read)


@pytest.mark.parametrize(
    ("given", "pointed", "cite"),
    [
        ({}, ("ada  testor", "march 4 2024"), "Testor 24 [Ada Testor, Harbourmaster, March 4, 2024]"),
        ({}, ("Ada Lovelace", "March 4, 2025"), "Author and date not given"),
        ({"authors": ["Per Lind"]}, ("Ada Testor", "March 4, 2024"), "Lind 24 [Per Lind, March 4, 2024]"),
    ],
)
def test_a_cite_is_filled_from_printed_words_alone_and_never_over_the_users(given, pointed, cite):
    article = Article(
        paragraphs=PARAGRAPHS, surroundings=["Harbourmaster Ada Testor", "March 4, 2024"], **given
    )
    words = {"authors": [pointed[0]], "standing": "Harbourmaster", "date": pointed[1], "title": ""}
    assert cut(article, CLAIM, LARGE, calls=answering(choice(3, cite=words))).cite == cite


def test_a_pages_note_marks_stay_in_the_body_and_are_not_read(tmp_path):
    said = "Trade across the new bridge doubled in 2021.{} It grew again the next year, and the town with it."
    mark = '<a href="#fn3"><sup>3</sup></a>'
    (tmp_path / "page.html").write_text(
        f"<html><body><article><p>{said.format(mark)}</p></article></body></html>"
    )
    card = cut(tmp_path / "page.html", CLAIM, LARGE, calls=answering(choice(1, 2, 3)))
    assert (card.text, card.read) == (said.format("3"), said.format(""))
