"""A saved round's status, name and deletion, from Python and the command line."""

import json
import shutil

import pytest

from debater import CapReached, Debate, Drill, InputError, ProviderError, Team, assign, read_round
from debater.api.saved_rounds import delete_round, list_rounds, rename_round
from debater.bench.scripted import scripted_answer
from debater.core.events import BallotCast, Changed
from debater.journal import Journal, home
from debater.models import Gate
from tests.mock_providers import MockProviders
from tests.playing import STRONG, practice
from tests.render.sample import ballot
from tests.squad import kept_round


@pytest.fixture
def mock():
    with MockProviders(lambda request: scripted_answer(request.user, request.schema)) as mock:
        yield mock


@pytest.fixture
def saved(played):
    return shutil.copytree(played, home() / "rounds" / "saved")


def status():
    (line,) = list_rounds()
    return line.status


def failing(error):
    async def answer(*_):
        raise error

    return answer


def test_the_list_says_why_a_round_stopped_until_it_is_mended():
    debate = practice(failing(ProviderError(f"{STRONG} was not found.")))
    with pytest.raises(ProviderError):
        debate.run()
    assert (status().words, status().why) == (
        "Stopped before the 1AC: a model failed",
        "compat:scripted was not found.",
    )
    debate.reseat(aff=STRONG.replace("scripted", "other"))
    assert (status().words, status().why) == ("Paused before the 1AC", "")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cap", "total", "words"), [(0, None, "its spending"), (0, 0, "total"), (5, 0, "total")]
)
def test_a_rounds_own_cap_is_told_from_a_shared_one(cap, total, words):
    with pytest.raises(CapReached):
        practice(cap=cap, gate=Gate(total)).step()
    assert words in status().words


def test_a_round_that_another_writer_holds_is_running_and_cannot_be_deleted():
    folder = practice().folder
    with Journal(folder).writing():
        assert status().words == "Running in another program: preparing the 1AC"
        assert rename_round(folder, "Still going") == "Still going"
        with pytest.raises(InputError, match="Another program is running"):
            delete_round(folder)
    assert status().words == "Paused before the 1AC"


@pytest.mark.slow
def test_an_assistants_turn_is_not_the_users(cli):
    journal = Journal(practice(humans=["aff", "neg"]).folder)
    journal.append(Changed(settings=journal.round.settings.but(assistant=["1AC", "2AC", "1AR", "2AR"])))
    assert status().words.startswith("Waiting for your assistant to give the 1AC")
    assert "your assistant gives the 1AC, 2AC" in list_rounds()[0].about()
    assert "Waiting for your assistant" in cli("resume", journal.folder).err


@pytest.mark.slow
def test_a_judge_who_abstained_is_asked_again_only_on_request_or_when_replaced(saved):
    Debate.resume(saved, judges=STRONG.replace("scripted", "new"))
    Journal(saved).append(BallotCast(ballot=ballot(None)))
    debate = Debate.resume(saved, answerer=failing(ProviderError("Its key was refused.")))
    assert not debate.run().ballots[0].retry
    debate.ask_again()
    debate.run()
    assert status().words == "No decision yet: the judge could not be reached" and "key" in status().why
    Journal(saved).append(BallotCast(ballot=ballot(None)))
    other = STRONG.replace("scripted", "other")
    assert Debate.resume(saved, judges=other).ballots[0].retry


def test_a_judge_who_has_voted_keeps_the_chair_when_another_is_replaced(saved):
    debate = Debate.resume(saved, judges=[STRONG, STRONG])
    Journal(saved).append(BallotCast(ballot=ballot(None), chair=1))
    with pytest.raises(InputError, match="whole panel"):
        debate.reseat(judges="local")


@pytest.mark.slow
def test_a_mistyped_role_is_replaced_on_resuming_and_the_pause_is_remembered(mock, cli):
    good, bad = mock.compat(), mock.compat("no-such")
    folder = Debate(model=good, judges=good, neg=Team(roles={"coach": bad})).folder
    assert cli("resume", folder, "--pause").code == 1
    assert "no-such was not found" in cli("rounds").out
    assert "pauses after each speech" in cli("resume", folder, "--role", f"coach={good}").err
    round = read_round(folder)
    assert (len(round.speeches), round.settings.neg.roles, round.settings.aff.roles) == (
        1,
        {"coach": good},
        {},
    )


def test_a_name_changes_neither_the_folder_nor_the_journal(saved, cli):
    before = (saved / "journal.jsonl").read_bytes()
    assert cli("rename", "saved", " ../Zoë's\n2AC \x1b[31mday ").code == 0
    (line,) = json.loads(cli("rounds", "--json").out)["rounds"]
    assert (line["name"], line["folder"]) == ("../Zoë's 2AC day", str(saved.resolve()))
    with pytest.raises(InputError, match="120 characters"):
        rename_round(saved, "x" * 121)
    assert rename_round(line["name"], "") == list_rounds()[0].title == ""
    assert (saved / "journal.jsonl").read_bytes() == before


def test_the_command_deletes_only_when_told_to(saved, cli):
    assert "--yes" in cli("delete", "saved").err and saved.exists()
    assert cli("delete", "saved", "--yes").code == 0
    assert not saved.exists() and list_rounds() == []


def test_deleting_never_reaches_outside_the_rounds_folder(saved, played):
    rounds = saved.parent
    (rounds / "link").symlink_to(played)
    (rounds / "twin").symlink_to(saved)
    (saved / "elsewhere").symlink_to(played)
    shutil.copy(saved / "journal.jsonl", rounds)
    for name in (played, "link", rounds / "link", "twin", rounds, saved / "..", saved / "elsewhere", ""):
        with pytest.raises(InputError):
            delete_round(name)
    delete_round("saved")
    assert (played / "journal.jsonl").is_file() and not saved.exists()


def test_a_damaged_round_is_listed_and_can_be_deleted(saved):
    (saved / "journal.jsonl").write_text("Not a journal.\n", encoding="utf-8")
    assert status().words == "Cannot be read"
    delete_round(saved)
    assert list_rounds() == []


def test_a_round_is_found_by_a_name_that_is_too_long_for_a_path():
    folder, name = practice().folder, "決勝" * 50
    rename_round(folder, name)
    delete_round(name)
    assert list_rounds() == []
    with pytest.raises(InputError):
        delete_round(name)


def test_a_round_is_drilled_and_assigned_by_the_name_that_it_was_given():
    rename_round(folder := kept_round(), "Tuesday's final")
    assert Drill("Tuesday's final", "1AR").folder == Drill(folder, "1AR").folder
    assert assign("Tuesday's final", "1AR", "Ana")[0].source == str(folder.resolve())
    with pytest.raises(InputError, match="Wednesday"):
        Drill("Wednesday", "1AR")
