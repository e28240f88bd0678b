"""The smallest real model behind a real llama.cpp server, reached through `compat`."""

from pathlib import Path

import pytest

from debater import Debate, read_round
from debater.core.errors import PromptTooLong, ProviderError
from debater.core.events import Called
from debater.core.rounds import as_events
from debater.core.rules import broken_rules
from debater.journal import Journal, read_events
from debater.models import Prompt, parse_model
from debater.models.local.downloads import model_file
from tests.llama_server import llama_server
from tests.models.asking import ask

pytestmark = pytest.mark.slow

KEY = "a-key-for-this-test"
CONTEXT_TOKENS = 4096


@pytest.fixture(scope="module")
def address():
    file = model_file(parse_model("local:HuggingFaceTB/SmolLM2-135M-Instruct"), print)
    with llama_server(file, KEY, CONTEXT_TOKENS) as address:
        yield address


@pytest.fixture
def model(address, monkeypatch):
    monkeypatch.setenv("DEBATER_COMPAT_API_KEY", KEY)
    return f"compat:smollm2-135m@{address}"


def test_a_real_server_gives_a_legal_speech(model):
    debate = Debate(model=model, judges=model, seed=1)
    before, speech = debate.round, debate.step()
    assert (speech.slot, speech.by, broken_rules(before, speech)) == ("1AC", model, [])
    assert speech.cards and 0 < speech.seconds <= speech.seconds_allowed
    calls = [event for event in read_events(debate.folder) if isinstance(event, Called)]
    assert any(call.accepted and call.usage.output_tokens for call in calls)
    assert KEY not in (debate.folder / "journal.jsonl").read_text(encoding="utf-8")


def test_a_real_server_casts_a_ballot(model, tmp_path):
    round = read_round(Path(__file__).parents[1] / "fixtures" / "round-v1")
    unjudged = Journal.create(tmp_path / "round", round.settings.but(judges=[model]), as_events(round))
    judged = Debate.resume(unjudged.folder).run()
    (ballot,) = judged.ballots
    assert ballot.judge == model and ballot.winner, ballot.rfd
    assert judged.usage.calls > 0 and set(ballot.deciding) <= round.flow.moves.keys()


def test_a_real_servers_refusals_name_their_fix(model, monkeypatch):
    with pytest.raises(PromptTooLong):
        ask(model, prompt=Prompt("", "word " * 2 * CONTEXT_TOKENS))
    monkeypatch.setenv("DEBATER_COMPAT_API_KEY", "another-key-altogether")
    with pytest.raises(ProviderError, match="DEBATER_COMPAT_API_KEY"):
        ask(model)
