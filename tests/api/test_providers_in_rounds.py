"""Whole rounds through the providers' real SDKs, against a loopback mock."""

import os
import random
import subprocess
import sys
import time

import pytest

from debater import Debate, ProviderError, read_round
from debater.bench.scripted import scripted_answer
from debater.journal import JOURNAL_FILE
from tests.mock_providers import KEYS, MockProviders


def scripted(request):
    return scripted_answer(request.user, request.schema)


@pytest.mark.slow
def test_each_seat_may_have_its_own_provider_and_no_key_is_saved(monkeypatch):
    with MockProviders(scripted) as mock:
        mock.use(monkeypatch)
        debate = Debate(
            aff_model="openai:gpt-6.2-sol", neg_model="anthropic:claude-sonnet-5-5", format="lincoln-douglas"
        )
        round = debate.run()
    assert [speech.by.partition(":")[0] for speech in round.speeches[:2]] == ["openai", "anthropic"]
    assert round.ballots[0].judge.startswith("google:")
    assert round.ballots[0].winner
    assert round.usage.calls == len(mock.requests)
    assert round.usage.cost > 0
    saved = b"".join(path.read_bytes() for path in debate.folder.iterdir())
    assert not [key for key in KEYS.values() if key.encode() in saved]


def test_a_wrong_key_fails_at_the_first_call_and_names_it(monkeypatch):
    with MockProviders(scripted) as mock:
        mock.use(monkeypatch)
        monkeypatch.setenv("OPENAI_API_KEY", "not-the-right-key")
        with pytest.raises(ProviderError, match="OPENAI_API_KEY"):
            Debate(model="openai:gpt-6.2-sol").run()
    assert len(mock.requests) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "model", ["openai:gpt-6.2-sol", "anthropic:claude-sonnet-5-5", "google:gemini-3.8-flash"]
)
def test_a_round_survives_one_call_in_five_going_wrong(model, monkeypatch):
    with MockProviders(scripted, fault_rate=0.2) as mock:
        mock.use(monkeypatch)
        round = Debate(model=model, cap=None).run()
    assert sum(bool(request.fault) for request in mock.requests) >= 20
    assert len(round.speeches) == 8
    assert round.ballots[0].winner


@pytest.mark.slow
def test_a_round_killed_at_random_points_repeats_only_the_calls_in_flight(played, tmp_path):
    folder, rng, kills = tmp_path / "round", random.Random(0), 0
    with MockProviders(scripted, delay=0.02) as mock:
        command = ["round", "--model", mock.compat(), "--judge", mock.compat(), "--out", folder]
        while True:
            stop_at = len(mock.requests) + rng.randint(15, 45)
            process = subprocess.Popen(
                [sys.executable, "-m", "debater", *command], env=os.environ, stdout=subprocess.DEVNULL
            )
            while process.poll() is None and len(mock.requests) < stop_at:
                time.sleep(0.005)
            if process.poll() is not None:
                break
            process.kill()
            process.wait()
            kills += 1
            command = ["resume", folder]
    round, whole = read_round(folder / JOURNAL_FILE), read_round(played)
    assert (process.returncode, len(round.ballots)) == (0, 1)
    assert kills >= 3
    assert [speech.text for speech in round.speeches] == [speech.text for speech in whole.speeches]
    assert len(mock.requests) <= whole.usage.calls + 8 * kills
