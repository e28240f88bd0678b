"""Whatever is in a transcript or captions, it is read or refused with a reason."""

import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from debater.core.errors import InputError
from debater.reading.lines import MAX_CHARACTERS, MAX_LINES, lines_of_text
from debater.reading.transcripts import read_transcript

TEXT = "1AC\nPlan: The town should build José a bridge.\n\n1NC\nIt costs too much.\n"
CAPTIONS = "1\n00:00:01,000 --> 00:00:04,000\n1AC: Plan: The town should build José a bridge.\n"
PIECES = st.one_of(
    st.sampled_from(
        [
            *("1AC", "2NC: ", "1NR", "PRO:", "CON: ", "Pro summary", "CX", "Q: why?", "A: ", "RFD", "Ada: "),
            *("# ", "## Off", "## Adv 2", "#### ", "AT: DA", "Plan: ", "Extend 1AC.9", "On T.", "*", "---"),
            *("Testor 24: ", "Testor 24 [a]", "the judge should vote aff on the impact of the plan. " * 5),
            *(
                "WEBVTT",
                "00:01.000 --> 00:09.000",
                "99:59:59,1 --> 0:00",
                "<v Ada>",
                "[12:30]",
                '{"speeches":',
            ),
            *("## 1AC (affirmative)\n\n*a · b*", "> **Testor 24:** x", "> *", "**a** *(1AC.1)*", "## Flow"),
        ]
    ),
    st.text(max_size=4),
)


@settings(max_examples=100)
@given(st.lists(st.tuples(PIECES, st.sampled_from(["", " ", "\n", "\n", "\n\n"])), max_size=20))
def test_any_text_is_read_or_refused(pieces):
    with suppress(InputError):
        assert read_transcript("".join(piece + gap for piece, gap in pieces)).round.speeches


@pytest.mark.parametrize("clean", [TEXT, CAPTIONS])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("Plan:", "\x1b[32mPlan:\x1b[0m"),
        lambda text: text.replace("a bridge", "a\xa0bri\u200bdge"),
    ],
)
def test_what_cannot_be_seen_changes_nothing(clean, saved):
    assert read_transcript(saved(clean)).round == read_transcript(clean).round


def test_captions_of_silence_have_no_speeches():
    with pytest.raises(InputError, match="no speeches"):
        read_transcript("00:01.000 --> 00:09.000\n[Music]")


def test_a_long_run_of_filler_is_shortened_and_no_word_is_lost():
    assert [line.text for line in lines_of_text(f"Wait{'.' * 9999} no")] == [f"Wait{'.' * 59} no"]


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("a\n", MAX_LINES + 1),
        ("a", MAX_CHARACTERS + 1),
        (CAPTIONS, MAX_LINES + 1),
        ("PRO: Yes.\nCON: No.\n", 251),
    ],
)
def test_more_than_a_round_is_refused(text, times):
    with pytest.raises(InputError, match="over the limit"):
        read_transcript(text * times)
