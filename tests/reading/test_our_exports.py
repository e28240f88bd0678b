import json

import pytest

from debater import render
from debater.journal import Playbook
from debater.library.word import Analytic, read_document
from debater.reading.speeches import flow_by_signposts
from debater.reading.transcripts import read_transcript
from debater.web.judge_pages import _words_in
from tests.rounds import RESOLUTION, card, empty_round, then

NOTE = "Played by a model."
EMPTY = empty_round(note=NOTE)
CASE = then(
    EMPTY,
    {"position": "Trips", "text": "Trips get shorter.", "cards": [card(1)]},
    opens={"Trips": "advantage"},
)
ROUND = then(CASE, {"target": "1AC.1", "text": "Few people cross the river."})


@pytest.fixture
def folder(tmp_path):
    for speech in ROUND.speeches:
        (tmp_path / f"{speech.slot}.docx").write_bytes(render.round_document(ROUND, speech.slot))
    return tmp_path


def test_a_word_speech_shows_the_rounds_note(folder):
    entries = read_document(folder / "1NC.docx").entries
    assert NOTE in [each.text for each in entries if isinstance(each, Analytic) and each.is_note]


def test_a_seated_word_speech_says_none_of_its_notes(folder):
    speech = flow_by_signposts(EMPTY, folder / "1AC.docx", Playbook())
    assert [move.text for move in speech.moves] == ["Trips get shorter."]
    assert speech.text == CASE.speeches[0].text


def test_a_folder_of_word_speeches_gives_the_resolution_and_says_none_of_its_notes(folder):
    read = read_transcript(folder).round
    assert read.resolution == RESOLUTION
    assert [speech.text for speech in read.speeches] == [speech.text for speech in ROUND.speeches]


def test_a_word_file_opened_on_the_judges_page_has_its_cards_words(folder):
    assert CASE.cards[0].read in _words_in(folder / "1AC.docx")


def test_a_json_export_reads_back_with_its_note():
    assert read_transcript(json.dumps(render.to_json(ROUND))).round.settings.note == NOTE


def test_a_persons_own_words_come_back_from_word_as_they_were(tmp_path):
    typed = then(EMPTY, {"position": "Case", "text": "Build it."}, verbatim="Build it, for my aunt.")
    (path := tmp_path / "mine.docx").write_bytes(render.round_document(typed, "1AC"))
    assert flow_by_signposts(EMPTY, path, Playbook()).text == "Build it, for my aunt."
