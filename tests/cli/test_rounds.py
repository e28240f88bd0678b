"""`debater round`, `case`, `resume`, `steer`, `drill` and `audit`."""

import io
import json
import subprocess
import sys

import pytest

from debater import Debate, read_round
from debater.bench.scripted import scripted_answer
from tests.mock_providers import MockProviders
from tests.render.sample import sample, saved
from tests.rounds import RESOLUTION

SPEECH = "On the disadvantage. There is no link, because fares pay for the plan.\n\nExtend our advantage."


@pytest.fixture
def model():
    with MockProviders(lambda request: scripted_answer(request.user, request.schema)) as mock:
        yield mock.compat()


@pytest.mark.slow
def test_a_round_prints_json_alone_in_the_public_shape(cli, model, tmp_path):
    result = cli("round", "--model", model, "--judge", model, "--out", tmp_path / "r", "--wpm", 160, "--json")
    round = json.loads(result.out)
    assert " ".join(speech["slot"] for speech in round["speeches"]) == "1AC 1NC 2AC 2NC 1NR 1AR 2NR 2AR"
    assert [cx["of"] for cx in round["cross_examinations"]] == ["1AC", "1NC", "2AC", "2NC"]
    moves = {move["id"]: move for speech in round["speeches"] for move in speech["moves"]}
    assert {move["target"] for move in moves.values()} <= {None, *moves}
    assert {card for move in moves.values() for card in move["cards"]} == set(round["cards"])
    assert set(round["ballots"][0]["deciding"]) <= set(moves)
    assert all(s["wpm"] == 160 and s["seconds"] <= s["seconds_allowed"] for s in round["speeches"])
    assert "fiction" in result.err.lower()
    assert "fiction" in (tmp_path / "r" / "round.html").read_text(encoding="utf-8").lower()
    again = cli("round", "--model", model, "--out", tmp_path / "r")
    assert (again.code, "already holds a round" in again.err) == (1, True)


def test_a_case_is_shown_and_stops_after_the_1ac(cli, model, tmp_path):
    result = cli("case", "--model", model, "--out", tmp_path / "r")
    assert "The plan:" in result.out
    assert [speech.slot for speech in read_round(tmp_path / "r").speeches] == ["1AC"]


def test_a_capped_round_says_how_to_go_on(cli, model, tmp_path):
    result = cli("round", "--model", model, "--judge", model, "--out", tmp_path / "r", "--cap", 0.01)
    assert result.code == 1
    assert f"debater resume {tmp_path / 'r'}" in result.err


def test_with_no_terminal_a_persons_turn_waits_and_says_how_to_take_it(cli, model, played, tmp_path):
    folder = Debate.resume(played).fork("2AR", humans="2AR").folder
    assert "--speech FILE" in cli("resume", folder).err
    (tmp_path / "2ar.txt").write_text(SPEECH, encoding="utf-16")
    assert (
        cli("resume", folder, "--speech", tmp_path / "2ar.txt", "--model", model, "--judge", model).code == 0
    )
    assert read_round(folder).speeches[-1].text == SPEECH
    assert read_round(folder).ballots[0].winner


def test_at_a_terminal_a_person_types_a_speech_and_corrects_its_flow(cli, model, played, monkeypatch):
    folder = Debate.resume(played).fork("2AR", humans="2AR").folder
    typed = io.StringIO(f"{SPEECH}\n.\n9 answers 2NR.1\n1 concedes 2nr.2\n\n")
    typed.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", typed)
    result = cli("resume", folder, "--model", model, "--judge", model)
    first = read_round(folder).speeches[-1].moves[0]
    assert "names no line" in result.err
    assert (first.act, first.target) == ("concede", "2NR.2")


def test_steering_changes_a_saved_round(cli, played):
    assert cli("steer", played, "--side", "neg", "--tell", "Go for T.", "--redo", "2nr").code == 0
    round = read_round(played)
    assert (round.next_slot.name, round.directions[0].instructions) == ("2NR", "Go for T.")


def test_a_drill_compares_attempts(cli, model, played, tmp_path):
    Debate.resume(played, model=model, judges=model)
    (tmp_path / "1ar.md").write_text(SPEECH, encoding="utf-8")
    assert "Dropped" in cli("drill", played, "1AR", tmp_path / "1ar.md").out
    attempts = json.loads(cli("drill", played, "1AR", tmp_path / "1ar.md", "--json").out)["attempts"]
    assert [attempt["number"] for attempt in attempts] == [1, 2]


def test_the_audit_needs_no_model(cli, played):
    audit = json.loads(cli("audit", played, "--json").out)
    assert len(audit["speeches"]) == 8
    assert sum(audit["counts"].values()) == len(audit["marks"])
    assert "Sheets covered" in cli("audit", played, "--flow").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["round", RESOLUTION], "debater evidence add"),
        (["round", "--case", "1AC"], 'needs a name, "=" and a value'),
        (["round", "--model", "openai:gpt-6.2-sol"], "OPENAI_API_KEY"),
        (["resume", "nowhere"], "is not a round"),
        (["audit", "nowhere"], "nowhere"),
        (["steer", "nowhere"], "Say what to change"),
    ],
)
def test_bad_input_names_its_cause_and_exits_non_zero(cli, arguments, cause):
    result = cli(*arguments)
    assert (result.code, result.out) == (1, "")
    assert cause in result.err


def test_help_imports_nothing_heavy():
    program = "import sys; from debater.cli.app import build; build(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "debater.cli.rounds" in loaded
    assert not {"ag2", "duckdb", "numpy", "pydantic", "starlette", "openai", "pyarrow"} & set(loaded)


def test_an_audit_says_how_the_round_was_made(cli, tmp_path):
    round = sample()
    folder = saved(round.but(settings=round.settings.but(note="Played by a model.")), tmp_path / "noted")
    assert "Played by a model." in cli("audit", folder).out


def test_the_example_is_a_whole_labelled_round_that_can_be_drilled_with_the_users_model(
    cli, model, monkeypatch, tmp_path, fresh_home
):
    shown = " ".join(cli("example").out.lower().split())
    assert all(label in shown for label in ("model-played", "fiction", "2ar", "i vote"))
    folder = fresh_home / "rounds" / "example"
    assert json.loads(cli("audit", folder, "--json").out)["counts"]["undertime"] == 0
    monkeypatch.setenv("DEBATER_MODEL", model)
    cli("example")
    (tmp_path / "1ar.txt").write_text(SPEECH)
    (attempt,) = json.loads(cli("drill", folder, "1AR", tmp_path / "1ar.txt", "--json").out)["attempts"]
    assert attempt["feedback"]["judge"] == model
