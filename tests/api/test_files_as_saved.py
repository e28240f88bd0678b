import unicodedata

import pytest

from debater import InputError, Persuasion, play_beliefs
from debater.arguments.counter.cases import arguments_in

BELIEFS = '[proponent]\nbeliefs = ["café"]\nassertion = "Careful"\n[opponent]\nbeliefs = []\n'


def as_macos_saves(text):
    return unicodedata.normalize("NFD", text)


def test_a_list_pasted_from_a_web_page_keeps_its_arguments_apart(tmp_path):
    text = as_macos_saves("- The bridge shortens the trip.\n-\xa0The café trade will grow.\n")
    (path := tmp_path / "case.md").write_text(text, encoding="utf-8")
    assert list(arguments_in(path)) == ["The bridge shortens the trip.", "The café trade will grow."]


def test_a_move_names_a_premise_however_its_accents_are_stored():
    game = Persuasion("safe")
    game.say("why P1", "argue O1 since the café says so; it is new")
    assert game.say(as_macos_saves("why P2 the café says so")).moves[-1].statement == "the café says so"


def test_beliefs_read_in_any_letter_case_and_however_accents_are_stored(tmp_path):
    (path := tmp_path / "beliefs.toml").write_text(as_macos_saves(BELIEFS), encoding="utf-8")
    assert play_beliefs("café", path).winner == "proponent"


def test_an_invisible_fault_in_any_toml_file_is_named(tmp_path):
    (path := tmp_path / "beliefs.toml").write_text(BELIEFS.replace("= ", "=\xa0"), encoding="utf-8")
    with pytest.raises(InputError, match="non-breaking spaces"):
        play_beliefs("café", path)
