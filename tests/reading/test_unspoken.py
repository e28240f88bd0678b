import pytest

from debater.api.files import seating_warning
from debater.core.errors import InputError
from debater.core.events import Noted
from debater.journal import Playbook
from debater.reading.speeches import flow_by_signposts
from debater.reading.transcripts import read_transcript
from tests.playing import practice
from tests.reading.test_layout import CARD, word_file
from tests.rounds import empty_round

CITE = "Liu 22 (Wen Liu, Field Notes, 2022)"


def spoken(source):
    """The 1AC as it is judged, which is also how it is seated; and the notes."""
    read = read_transcript(source)
    seated = flow_by_signposts(empty_round(), source, Playbook())
    assert seated.text.count("tter") == read.round.speeches[0].text.count("tter")
    return read.round.speeches[0].text, " ".join(read.notes)


@pytest.mark.parametrize(
    ("card", "why"),
    [
        (("Otters die", CITE, ""), "no highlighting"),
        (("[For reference] Otters die", CITE, "otters go"), "reference"),
    ],
)
def test_a_card_that_was_not_read_is_left_out_and_named(tmp_path, card, why):
    text, notes = spoken(word_file(tmp_path / "a.docx", (1, "1AC"), CARD, card))
    assert "repay the loan" in text and "tter" not in text
    assert "Liu 22" in notes and why in notes


def test_a_debaters_comment_on_a_card_pasted_for_reference_is_read(tmp_path):
    pasted = ("Their card goes our way", f"<<FOR REFERENCE>> {CITE}", "otters go")
    text, _ = spoken(word_file(tmp_path / "a.docx", (1, "1AC"), CARD, pasted))
    assert text.endswith("Their card goes our way")


@pytest.mark.parametrize("is_uploaded", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_whoever_seats_a_document_is_told_of_its_unread_cards(tmp_path, is_uploaded):
    later = ("Jobs", "Ames 21 (Cy Ames, Town Journal, 2021)", "")
    path = word_file(tmp_path / "a.docx", (1, "1AC"), CARD, ("Otters die", CITE, ""), (1, "2AC"), CARD, later)
    if is_uploaded:
        events = []
        practice(out=tmp_path / "round", humans=["1AC"], on_event=events.append).draft(path)
        told = " ".join(event.text for event in events if isinstance(event, Noted) and event.warning)
    else:
        told = seating_warning(empty_round(), "1AC", path, Playbook())
    assert "Liu 22" in told and "Ames 21" not in told


def test_the_shared_marked_card_is_read_as_far_as_its_mark(shared):
    (card,) = read_transcript(shared / "faults/word/marked-1AC.docx").round.cards
    assert len(card.read.split()) == 4 and "Marked" not in card.text


def test_a_document_with_no_highlighting_is_read_whole(tmp_path):
    assert "otters nest" in spoken(word_file(tmp_path / "a.docx", (1, "1AC"), ("Otters die", CITE, "")))[0]


def test_an_editors_signs_are_not_spoken_and_stay_in_the_cards_text(tmp_path):
    words = "tolls ¶ fall [chart omitted] short"
    (card,) = read_transcript(word_file(tmp_path / "a.docx", (1, "1AC"), (*CARD[:2], words))).round.cards
    assert card.read == "tolls fall short" and words in card.text


def test_a_word_speech_stops_at_its_mark(tmp_path):
    marked = (*CARD[:2], "tolls fall short ~ Marked 14:32 ~ and otters go")
    assert spoken(word_file(tmp_path / "a.docx", (1, "1AC"), marked))[0].endswith("tolls fall short")


@pytest.mark.parametrize(
    "rest",
    [
        " ~ Marked 14:32 ~ and otters go.",
        " <<MARKED>> and the otters that nest\nUnder the bank will go, otters all.",
        "\n~ Marked 14:32 ~\nand otters go.",
        "\n\n~ Marked 14:32 ~\n\nand otters go.",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_typed_speech_stops_at_its_mark_and_goes_on_after_the_card(rest, gap):
    text, notes = spoken(f"1AC\nLind 23: Tolls fall short{rest}{gap}Next, jobs.")
    assert " ".join(text.split()) == "Lind 23: Tolls fall short Next, jobs."
    assert "marked on line" in notes


def test_an_assumed_encoding_is_a_guess(tmp_path):
    (path := tmp_path / "a.txt").write_bytes("1AC\nThe café’s trade doubles.\n1NC\nNo.".encode("cp1252"))
    assert "Windows-1252" in read_transcript(path).guesses[0]


def test_one_stray_byte_is_refused_with_its_line(tmp_path):
    (path := tmp_path / "a.txt").write_bytes("1AC\nThe town’s “old” ferry.\n1NC\nCaf".encode() + b"\xe9.")
    with pytest.raises(InputError, match="line 4 is not UTF-8"):
        read_transcript(path)


def test_rich_text_under_another_name_is_refused(tmp_path):
    (path := tmp_path / "a.txt").write_text("{\\rtf1\\ansi\n1AC\nYes.\n1NC\nNo.}", encoding="utf-8")
    with pytest.raises(InputError, match="as Word"):
        read_transcript(path)
