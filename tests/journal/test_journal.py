import errno
import json
import os
import subprocess
import sys

import pytest

from debater import InputError, read_round
from debater.core.events import Noted, Seat
from debater.journal import JOURNAL_FILE, Journal, Playbook, fork, read_events
from tests.rounds import empty_round


def note(text):
    return Noted(seat=Seat(side=None, role="clerk"), text=text)


def notes(folder):
    return [event.text for event in read_events(folder)[1:]]


@pytest.fixture
def journal(tmp_path):
    journal = Journal.create(tmp_path / "round", empty_round().settings)
    journal.append(note("one\u2028line"))
    return journal


def test_a_line_torn_at_any_byte_is_dropped_and_written_over(journal):
    before = journal.path.read_bytes()
    journal.append(note("café"))
    whole = journal.path.read_bytes()
    for end in range(len(before), len(whole), 3):
        journal.path.write_bytes(whole[:end])
        Journal(journal.folder).append(note("next"))
        assert notes(journal.folder) == ["one\u2028line", "next"]


def test_other_damage_is_reported_with_its_line(journal):
    journal.append(note("two"))
    journal.path.write_bytes(journal.path.read_bytes().replace(b'"noted"', b'"nutted"', 1))
    with pytest.raises(InputError, match=r"Line 2 .* is damaged"):
        read_round(journal.folder)


def test_a_journal_saved_by_a_windows_editor_still_opens(journal):
    journal.path.write_bytes(b"\xef\xbb\xbf" + journal.path.read_bytes().replace(b"\n", b"\r\n"))
    assert notes(journal.folder) == ["one\u2028line"]


def test_a_journal_from_a_newer_release_says_to_upgrade(journal):
    journal.path.write_text(
        json.dumps({"event": "started", "version": 99, "novelty": 1}) + "\n", encoding="utf-8"
    )
    with pytest.raises(InputError, match=r"version 99.*Upgrade"):
        read_round(journal.folder)


def test_a_deeply_nested_line_is_damage_not_a_crash(journal):
    journal.path.write_bytes(b"[" * 200_000 + b"\n")
    with pytest.raises(InputError, match="damaged"):
        read_round(journal.folder)


def test_a_full_disk_leaves_the_journal_as_it_was(journal, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = journal.path.read_bytes()
    with monkeypatch.context() as patch, pytest.raises(InputError, match="free the disk"):
        patch.setattr(os, "fsync", full)
        journal.append(note("lost"))
    assert journal.path.read_bytes() == before
    journal.append(note("kept"))
    assert notes(journal.folder)[1:] == ["kept"]


def test_two_processes_cannot_both_write(journal):
    program = "import sys; from debater.journal import Journal\nwith Journal(sys.argv[1]).writing(): pass"
    with journal.writing():
        other = subprocess.run(
            [sys.executable, "-c", program, journal.folder], capture_output=True, text=True
        )
    assert "Another process is running the round" in other.stderr


def test_a_used_folder_is_never_overwritten(journal, tmp_path):
    with pytest.raises(InputError, match="already holds a round"):
        Journal.create(journal.folder, empty_round().settings)
    with pytest.raises(InputError, match="not an empty folder"):
        Journal.create(tmp_path, empty_round().settings)


def test_a_fork_stops_before_its_speech_and_leaves_the_original(played, tmp_path):
    before = (played / JOURNAL_FILE).read_bytes()
    round = fork(played, tmp_path / "fork", "1ar").round
    assert round.speeches == read_round(played).speeches[:5]
    assert (len(round.cross_examinations), round.ballots, round.usage.calls) == (4, [], 0)
    assert (played / JOURNAL_FILE).read_bytes() == before


def test_a_users_playbook_replaces_ours_file_by_file(tmp_path):
    formats = tmp_path / "workflows" / "formats"
    formats.mkdir(parents=True)
    ours = Playbook().text("workflows/formats/hs-policy.toml")
    (formats / "hs-policy.toml").write_text(ours.replace("wpm = 230", "wpm = 199"), encoding="utf-16")
    (formats / "broken.toml").write_text(ours.replace("wpm = 230", "speed = 1"), encoding="utf-8")
    book = Playbook(tmp_path)
    assert (book.format("HS-Policy").wpm, book.format("college-policy")) == (
        199,
        Playbook().format("college-policy"),
    )
    assert book.digest() != Playbook().digest()
    with pytest.raises(InputError, match="speed: there is no such setting"):
        book.format("broken")
