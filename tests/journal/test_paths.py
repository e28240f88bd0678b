import sys
from pathlib import Path

import pytest

from debater.journal import read_text, write_whole
from debater.journal.paths import for_shell, is_file


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "me"))
    monkeypatch.chdir(tmp_path)


def test_a_tilde_folder_is_the_home_folder(tmp_path):
    assert write_whole("~/notes.txt", "Perm.") == tmp_path / "me" / "notes.txt"
    assert is_file("~/notes.txt") and read_text("~/notes.txt") == "Perm."


def test_words_lock_file_among_those_named_is_skipped(cli):
    Path("~$case.docx").write_bytes(b"lock")
    Path("cards.csv").write_text(
        "tag,cite,text\nTolls fall,Testor 25,Tolls fell by half.\n", encoding="utf-8"
    )
    done = cli("evidence", "add", "~$case.docx", "cards.csv")
    assert done.code == 0
    assert "1 new" in done.out and "Skipped ~$case.docx" in done.out


@pytest.mark.parametrize("text", ["x" * 5000, "a\0b", "~nobody here votes on theory", "", "."])
def test_any_text_can_be_asked_whether_it_is_a_file(text):
    assert not is_file(text)


@pytest.mark.parametrize(("system", "word"), [("darwin", "'My Rounds'"), ("win32", '"My Rounds"')])
def test_a_path_in_a_command_is_quoted_for_the_systems_shell(monkeypatch, system, word):
    monkeypatch.setattr(sys, "platform", system)
    assert for_shell("My Rounds") == word
