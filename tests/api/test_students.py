"""The roster, a student's record, assignments, and deleting a student."""

import csv
import io
import json
import shutil
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater import Debate, Drill, InputError, ProviderError, read_round
from debater.api.assignments import assign, unassign
from debater.api.prep_work import PrepRecord, PrepWork
from debater.api.progress import progress
from debater.api.roster import add_student, add_students, student_folder, student_key, student_names
from debater.api.students import delete_student
from debater.core.ballots import SpeakerPoints
from debater.core.events import BallotCast, Changed
from debater.core.faults import FAULTS, AnsweringFault, AskingFault, SpeechFault
from debater.core.marks import Check
from debater.journal import Journal, home
from debater.journal.cover import keep_name
from debater.journal.drafts import seat_path
from tests.playing import SMALL, STRONG, practice
from tests.render.sample import ballot
from tests.squad import SPEECH, TRANSCRIPT, Judging, files_with, kept_round


def drilled(folder, student, slot="1AR", **said):
    return Drill(folder, slot, student=student, answerer=Judging(**said)).attempt(SPEECH)


def test_case_spacing_and_unicode_form_make_no_second_student():
    spellings = ["Zoë  O'Neil", " ZOË o’neil", unicodedata.normalize("NFD", "zoë\u00a0o'neil\u200b")]
    assert {add_student(name) for name in spellings} == {"Zoë O'Neil"}
    add_students(["Ann Alee", "Anna Lee", "Zoe O'Neil"])
    assert student_names() == ["Ann Alee", "Anna Lee", "Zoe O'Neil", "Zoë O'Neil"]


@given(st.text(max_size=40))
def test_any_name_has_a_key_that_is_safe_on_disk_and_the_same_in_every_form(name):
    key = student_key(name)
    assert key.isascii() and key.isalnum()
    assert student_key(f" {unicodedata.normalize('NFD', name)}\n") == key


@pytest.mark.parametrize("name", ["  ", "../..", "x" * 61])
def test_a_list_with_a_name_that_cannot_be_one_adds_nobody(name):
    with pytest.raises(InputError, match="name"):
        add_students(["Ana", name])
    assert student_names() == []


def test_every_check_and_habit_has_a_coachs_words():
    assert set(FAULTS) == {
        name for names in (Check, SpeechFault, AskingFault, AnsweringFault) for name in get_args(names)
    }


def test_students_sit_only_in_peoples_seats():
    seats = practice(humans="neg", students={"1N": "Ana", "2NR": "ANA"}).round.settings.students
    assert (seats, student_names()) == (dict.fromkeys(("1NC", "1NR", "2NR"), "Ana"), ["Ana"])
    for options in ({"students": "Ben"}, {"humans": "1AR", "students": {"2AR": "Ben"}}):
        with pytest.raises(InputError, match="Ben"):
            practice(**options)
    assert student_names() == ["Ana"]


def test_two_students_and_nobody_each_have_their_own_attempts_and_no_model_hears_a_name():
    folder = kept_round(humans=["1NR"], students={"1NR": "Quillon"})
    judge = Judging()
    for student in ("Quillon", "Xanthe", "xanthe", None):
        Drill(folder, "1AR", student=student, answerer=judge).attempt(SPEECH)
    numbers = {
        who: [each.number for each in Drill(folder, "1AR", student=who).attempts]
        for who in ("Quillon", "Xanthe", "")
    }
    assert numbers == {"Quillon": [1], "Xanthe": [1, 2], "": [1]}
    assert [line.student for line in progress().attempts] == ["Quillon", "Xanthe", "Xanthe", ""]
    assert SPEECH in judge.told() and "Quillon" not in judge.told() and "Xanthe" not in judge.told()
    assert files_with("Quillon", student_folder("Xanthe")) == []


@pytest.mark.slow
def test_attempts_at_once_each_get_a_number():
    folder = kept_round()
    with ThreadPoolExecutor(3) as pool:
        made = list(pool.map(lambda _: drilled(folder, "Ana").number, range(3)))
    assert sorted(made) == [1, 2, 3]


def test_an_attempt_of_an_earlier_release_is_nobodys():
    folder = kept_round()
    path = Path(drilled(folder, None).folder, "attempt.json")
    stored = json.loads(path.read_text("utf-8"))
    del stored["feedback"]["faults"]
    old = {name: stored[name] for name in ("number", "speech", "feedback", "marks")}
    path.write_text(json.dumps(old | {"version": 1, "folder": "/moved/since"}), "utf-8")
    (attempt,) = Drill(folder, "1AR").attempts
    assert (attempt.student, attempt.folder, attempt.speech.text) == ("", str(path.parent), SPEECH)
    assert [(line.student, line.title) for line in progress().attempts] == [("", "Resolved: plain")]
    assert Drill(folder, "1AR", student="Ana").attempts == []


def test_a_damaged_attempt_is_named_and_the_rest_are_read():
    folder = kept_round()
    first, _ = drilled(folder, "Ana"), drilled(folder, "Ana")
    Path(first.folder, "attempt.json").write_text("{", "utf-8")
    record = progress("Ana")
    assert [line.number for line in record.attempts] == [2] and first.folder in record.unread[0]


def test_an_attempt_says_when_its_flow_is_a_guess_and_a_failed_one_leaves_nothing():
    folder, judge, failing = kept_round(), Judging(), {"flower"}

    async def answerer(model, prompt, schema, seat):
        if seat.role in failing:
            raise ProviderError("It is down.")
        return await judge(model, prompt, schema, seat)

    drill = Drill(folder, "1AR", student="Ana", answerer=answerer)
    assert "is a guess" in drill.attempt(SPEECH).notes[0]
    failing.add("judge")
    with pytest.raises(ProviderError):
        drill.attempt(SPEECH)
    assert [path.name for path in drill.folder.iterdir()] == ["1"]


def test_a_fault_recurs_with_the_attempts_behind_it_and_points_show_the_change():
    folder = kept_round()
    drilled(folder, "Ana", points=27.0, dropped=["1NR.1"], faults=["no signposts", "no signposts"])
    drilled(folder, "Ana", points=27.4, faults=["no signposts", "mumbling", "no clash"])
    drilled(folder, "Ana", points=28.5)
    record = progress("ana")
    faults, ids = {fault.name: fault for fault in record.faults}, [line.id for line in record.attempts]
    signposts = faults["no signposts"]
    assert (signposts.seen_in, signposts.chances, signposts.clear_since) == (tuple(ids[:2]), 3, 1)
    assert ids[0] in faults["dropped"].seen_in and len(faults["undertime"].seen_in) == 3
    assert signposts in record.recurring and faults["no clash"] not in record.recurring
    assert (record.points, record.recent_points, record.change) == ([27.0, 27.4, 28.5], 27.6, 1.5)
    assert [each.students for each in progress().faults if each.name == "no signposts"] == [("Ana",)]


def test_a_round_counts_only_what_the_student_said_in_it(tmp_path):
    taken = Debate.resume(kept_round(), answerer=Judging()).fork(
        "2AR", tmp_path / "elsewhere", humans="aff", students="Ana"
    )
    assert [(line.slots, line.result) for line in progress("Ana").rounds] == [((), "unfinished")]
    taken.give(SPEECH)
    scores = [SpeakerPoints(speaker=who, points=points, rank=1) for who, points in (("2A", 28.8), ("1A", 26))]
    Journal(taken.folder).append(BallotCast(ballot=ballot("aff", points=scores)))
    (line,) = progress("Ana").rounds
    assert (line.slots, line.result, line.points) == (("2AR",), "won", 28.8)
    assert "undertime" in line.faults and "2AC" in line.caveats[-1]


def test_an_assignment_is_done_by_a_later_attempt_at_that_drill_alone():
    folder = kept_round()
    drilled(folder, "Ana")
    given = assign(folder, "1ar", ["Ana", "Ben", "ben"], note="Weigh.", due="2001-02-03")
    assert [(each.student, each.source) for each in given] == [("Ana", str(folder)), ("Ben", str(folder))]
    drilled(folder, "Ana", "2AR")
    drilled(folder, "Ben")
    assert [each.state for each in progress().assignments[0]] == ["was due 3 Feb", "done"]
    shutil.rmtree(folder)
    assert [each.state for each in progress().assignments[0]] == ["its round is gone", "done"]
    assert unassign(given[0].id, "ben") == ["Ben"]
    assert [len(progress(name).assignments) for name in ("Ana", "Ben")] == [1, 0]
    assert len(progress("Ben").attempts) == 1


def test_an_assigned_document_is_copied_without_the_speech_and_outlives_its_file(tmp_path, fresh_home):
    path, judge = tmp_path / "finals.txt", Judging()
    path.write_text(TRANSCRIPT, "utf-8")
    task, _ = assign(path, "2AC", ["Ana", "Ben"], judge=SMALL, answerer=judge)
    Drill(path, "2AC", student="Ben", judge=STRONG, answerer=judge).attempt("Fog grounds them.")
    assert assign(path, "2AC", "Cy", judge=SMALL, answerer=judge)[0].source == task.source
    path.unlink()
    assert (Path(task.source).parent, task.title) == (fresh_home / "rounds", "finals, as far as the 1NC")
    assert files_with("cannot fly", Path(task.source)) == []
    Drill(task.source, "2AC", student="Ana", judge=STRONG, answerer=judge).attempt("Fog grounds them.")
    assert [each.done for each in progress().assignments[1]] == [True, True]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"due": "Friday"}, "not a date"),
        ({"kind": "ask"}, "No cross-examination"),
        ({"students": []}, "Nobody"),
    ],
)
def test_an_assignment_that_cannot_be_done_is_refused_and_adds_nobody(options, words):
    with pytest.raises(InputError, match=words):
        assign(kept_round(), "1AR", **{"students": "Ana"} | options)
    assert student_names() == []


def test_cells_stay_text_in_a_spreadsheet():
    drilled(kept_round(), "=SUM(1)", fix="@all, weigh")
    (row,) = csv.DictReader(io.StringIO(progress().to_csv()))
    assert (row["student"], row["fix"], row["points"]) == ("'=SUM(1)", "'@all, weigh", "28.0")
    (row,) = csv.DictReader(io.StringIO(progress().to_csv(by_student=True)))
    assert (row["student"], row["attempts"]) == ("'=SUM(1)", "1")


def test_deleting_a_student_leaves_no_file_with_the_name_and_every_round_whole(tmp_path):
    seats = {"1NR": "Quillon", "1AR": "Ben"}
    folder = kept_round(humans=list(seats), students=seats)
    outside = Debate.resume(folder).fork("1AR", tmp_path / "outside").folder
    watching = Journal(folder)
    watching.append(Changed(settings=watching.round.settings.but(cap=1)))
    for slot in seats:
        seat_path(folder, slot).parent.mkdir(exist_ok=True)
        seat_path(folder, slot).write_text("{}", "utf-8")
    assign(folder, "1AR", ["Quillon", "Ben"])
    for name in ("Quillon", "Ben"):
        drilled(folder, name)
    deleted = delete_student("QUILLON")
    assert deleted.removed[:4] == ("1 attempt", "1 draft", "1 assignment", "the name from 2 rounds")
    assert files_with("Quillon") + files_with("Quillon", tmp_path) == []
    assert [seat_path(folder, slot).exists() for slot in seats] == [False, True]
    assert read_round(outside).settings.students == {"1AR": "Ben"}
    assert read_round(folder).speeches == watching.round.speeches
    assert (student_names(), len(progress("Ben").attempts)) == (["Ben"], 1)
    # Someone who had the journal open can still add to it.
    watching.append(BallotCast(ballot=ballot("neg")))
    assert read_round(folder).winner == "neg"


@pytest.mark.slow
def test_deleting_says_where_the_name_stays_and_waits_for_a_running_round(tmp_path):
    folder = kept_round(humans=["1NR"], students={"1NR": "Ana"})
    moved = Debate.resume(folder).fork("1AR", tmp_path / "first").folder
    moved.rename(tmp_path / "second")
    keep_name(folder, "Ana against the machine")
    with Journal(folder).writing(), pytest.raises(InputError, match="Nothing was removed"):
        delete_student("Ana")
    assert len(progress("Ana").rounds) == 1
    kept = " ".join(delete_student("Ana").kept)
    assert 'still has "Ana" in its name' in kept and f"no longer at {moved}" in kept


def test_a_student_who_is_deleted_during_an_attempt_does_not_come_back():
    judge = Judging()

    async def answerer(model, prompt, schema, seat):
        if seat.role == "judge":
            delete_student("Quillon")
        return await judge(model, prompt, schema, seat)

    with pytest.raises(InputError, match="deleted"):
        Drill(kept_round(), "1AR", student="Quillon", answerer=answerer).attempt(SPEECH)
    assert files_with("Quillon") == [] and not student_folder("Quillon").exists()


@pytest.mark.slow
def test_a_record_is_whole_after_the_data_folder_is_moved(fresh_home, tmp_path, monkeypatch):
    folder = kept_round(humans=["1NR"], students={"1NR": "Ana"})
    Debate.resume(folder).fork("1AR")
    assign(folder, "1AR", "Ana")
    drilled(folder, "Ana")
    monkeypatch.setenv("DEBATER_HOME", str(moved := shutil.move(fresh_home, tmp_path / "moved")))
    record = progress("Ana")
    assert {record.assignments[0].source, record.attempts[0].source} == {str(Path(moved, "rounds", "saved"))}
    assert [line.slots for line in record.rounds] == [("1NR",), ()]


def test_a_chat_assistants_round_is_drilled_with_the_users_own_models(monkeypatch):
    monkeypatch.setenv("DEBATER_MODEL", STRONG)
    folder = kept_round(model="local", judges=[], humans=["1NR", "1AR"], assistant=["1NR"])
    assert drilled(folder, "Ana").feedback.judge == STRONG


def test_deleting_a_student_finds_their_prep_however_the_name_was_typed():
    work = PrepWork.new()
    work.save(PrepRecord(kind="cut", title="A card", student="Ana O’Neil", begun=0, order={}, state="done"))
    add_student("Ana O'Neil")
    assert "1 piece of prep" in delete_student("Ana O'Neil").removed
    assert not work.folder.exists()


def test_deleting_a_student_says_that_uploads_stay():
    (home() / "uploads" / "files" / "0a1b").mkdir(parents=True)
    assert any(str(home() / "uploads") in note for note in delete_student(add_student("Ana")).kept)
