"""Each provider's real SDK, through AG2, against the loopback server."""

import socket
import subprocess
import sys
import time
import traceback
from typing import Literal

import pytest
from pydantic import BaseModel, Field

from debater.core.errors import InputError, PromptTooLong, ProviderError, Refused, ReplyError
from debater.models import Calls, Odds, Prompt, Sentence, default_debater, default_judge, run_sync, together
from debater.models.names import parse_model
from debater.models.prices import Tokens, usage_of
from tests.mock_providers import FAULTS, KEYS, MockProviders
from tests.models.asking import HOSTED, NAMES, PROMPT, SEAT, Tag, ask


class Answer(BaseModel):
    kind: Literal["answer"] = "answer"
    text: Sentence


class Concession(BaseModel):
    kind: Literal["concede"] = "concede"


class Plan(BaseModel):
    first: Answer = Field(description="What to say first.")
    rest: list[Answer | Concession] = Field(max_length=2)
    last: Answer | Concession = Field(discriminator="kind")
    seconds: int | None = Field(default=None, ge=5, le=60)
    odds: Odds


def test_a_prompt_arrives_unchanged_and_its_reply_is_typed(mock, model):
    assert ask(model) == Tag(tag="Buses work")
    [request] = mock.requests
    assert (request.system, request.user) == (PROMPT.system, PROMPT.user)


def test_a_schema_with_limits_and_unions_is_taken_by_every_provider(monkeypatch, model):
    with MockProviders() as mock:
        mock.use(monkeypatch)
        plan = ask(
            mock.compat() if model.startswith("compat") else model, prompt=Prompt("", "Go"), schema=Plan
        )
    assert len(mock.requests) == 1
    assert len(plan.rest) <= 2 and 0 <= plan.odds <= 1


def test_tokens_are_counted_alike_however_a_provider_reports_them(mock, model):
    calls = Calls()
    ask(model, calls, prompt=Prompt("s" * 400, "u" * 40))
    usage = calls.usage
    assert (usage.calls, usage.input_tokens, usage.cached_tokens, usage.output_tokens) == (1, 111, 100, 6)
    assert (usage.cost == 0) == (usage.unpriced == 1) == model.startswith("compat")


def test_every_passing_fault_is_survived(mock, model):
    mock.faults = [*FAULTS, "garbage", "fence"]
    recorded = []
    assert ask(model, Calls(recorded.append)).tag == "Buses work"
    assert len(mock.requests) == 8
    assert [call.accepted for call in recorded] == [False, False, False, True]


def test_many_calls_survive_one_in_five_failing(mock):
    mock.fault_rate = 0.2

    async def round_of_calls():
        async with Calls() as calls:
            models = [*NAMES.values(), mock.compat()] * 10
            return await together(*(calls.ask(model, PROMPT, Tag, SEAT) for model in models))

    assert len(run_sync(round_of_calls())) == 40 < len(mock.requests)


def test_a_provider_is_left_alone_for_as_long_as_it_asks(mock, model):
    mock.faults, mock.retry_after = ["throttle"], 0.2
    times = []
    ask(
        model,
        Calls(
            record=lambda _: times.append(time.monotonic()), notify=lambda _: times.append(time.monotonic())
        ),
    )
    assert times[1] - times[0] >= 0.19


def test_a_wait_of_an_hour_is_reported_not_sat_out(mock):
    mock.faults, mock.retry_after = ["throttle"], 3600
    with pytest.raises(ProviderError, match="3600 seconds"):
        ask(HOSTED)


def test_a_silent_provider_is_asked_again(mock, model, monkeypatch):
    ask(model)
    monkeypatch.setenv("DEBATER_TIMEOUT", "0.5")
    mock.faults = ["hang"]
    notes = []
    assert ask(model, Calls(notify=notes.append)).tag
    assert "no answer in 0.5 s" in notes[0]


def test_a_timeout_that_is_no_number_is_named(mock, monkeypatch):
    monkeypatch.setenv("DEBATER_TIMEOUT", "soon")
    with pytest.raises(InputError, match="DEBATER_TIMEOUT"):
        ask(HOSTED)


@pytest.mark.parametrize(
    ("fault", "error", "tries"),
    [("error", ProviderError, 8), ("cut_off", ReplyError, 3), ("refusal", Refused, 3)],
)
def test_a_fault_that_does_not_pass_ends_in_an_error(mock, fault, error, tries):
    mock.faults = [fault] * 20
    with pytest.raises(error, match=HOSTED):
        ask(HOSTED)
    assert len(mock.requests) == tries


@pytest.mark.parametrize(
    ("provider", "variable"),
    [("openai", "OPENAI_API_KEY"), ("anthropic", "ANTHROPIC_API_KEY"), ("google", "GEMINI_API_KEY")],
)
def test_a_wrong_key_fails_at_once_and_is_never_shown(mock, monkeypatch, provider, variable):
    secret = "wrong-" + "secret"
    monkeypatch.setenv(variable, secret)
    with pytest.raises(ProviderError, match=variable) as failure:
        ask(NAMES[provider])
    assert secret not in "".join(traceback.format_exception(failure.value))
    assert len(mock.requests) == 1


@pytest.mark.parametrize("provider", [*NAMES, "compat"])
def test_a_wrong_model_name_fails_at_once(mock, provider):
    with pytest.raises(ProviderError, match=r"no-such-model.* not found"):
        ask(mock.compat("no-such-model") if provider == "compat" else f"{provider}:no-such-model")
    assert len(mock.requests) == 1


def test_an_empty_account_is_not_taken_for_a_rate_limit(mock):
    mock.faults = ["no_credit"]
    with pytest.raises(ProviderError, match="out of credit"):
        ask(NAMES["openai"])


def test_a_prompt_that_is_too_long_has_an_error_of_its_own(mock, model):
    mock.faults = ["too_long"]
    with pytest.raises(PromptTooLong):
        ask(model)


@pytest.mark.parametrize(
    ("fault", "error", "words"),
    [
        ((429, "Request too large on tokens per min: Limit 30000", {}), PromptTooLong, "too long"),
        ((500, "The request exceeds the available context size.", {}), PromptTooLong, "too long"),
        ((400, "You have reached your specified API usage limits.", {}), ProviderError, "out of credit"),
        ((503, "Down.", {"x-should-retry": "false"}), ProviderError, "not to be tried again"),
        ((429, "Wait.", {"retry-after-ms": "600000"}), ProviderError, "600 seconds"),
    ],
)
def test_what_waiting_cannot_mend_stops_at_once(mock, model, fault, error, words):
    mock.faults = [fault]
    with pytest.raises(error, match=words):
        ask(model)
    assert len(mock.requests) == 1


def test_tokens_written_to_openais_cache_are_charged_to_their_own_call(mock):
    recorded = []
    calls = Calls(recorded.append)
    prompts = [Prompt("", "u" * length, (length,)) for length in (39_996, 396)]
    run_sync(together(*(calls.ask(NAMES["openai"], prompt, Tag, SEAT) for prompt in prompts)))
    openai = parse_model(NAMES["openai"])
    assert {call.usage.cost for call in recorded} == {
        usage_of(openai, Tokens(10_000, 6, into_cache=9_999)).cost,
        usage_of(openai, Tokens(100, 6)).cost,
    }


def test_a_server_that_is_not_running_is_named(mock):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{reserved.getsockname()[1]}/v1"
        with pytest.raises(ProviderError, match=f"{address} could not be reached"):
            ask(f"compat:any@{address}")


@pytest.mark.parametrize("own_key", ["", "my-own-server-key"])
def test_a_compat_server_gets_its_own_key_and_nothing_of_a_providers(mock, monkeypatch, own_key):
    monkeypatch.setenv("DEBATER_COMPAT_API_KEY", own_key)
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: private")
    ask(mock.compat())
    sent = mock.requests[0].headers
    assert sent.get("authorization", "") == (own_key and f"Bearer {own_key}")
    assert not any(secret in str(sent) for secret in [*KEYS.values(), "private"])


def test_openai_is_told_not_to_store_the_round(mock):
    ask(NAMES["openai"])
    assert mock.requests[0].body["store"] is False


def test_broken_unicode_in_a_card_does_not_stop_a_call(mock):
    assert ask(HOSTED, prompt=Prompt("", "half a pair: \ud83d")).tag


@pytest.mark.parametrize("provider", NAMES)
def test_every_default_model_has_a_price(mock, monkeypatch, provider):
    for variable, value in mock.environment.items():
        if value in KEYS.values() and value != KEYS[provider]:
            monkeypatch.delenv(variable)
    calls = Calls()
    ask(default_debater(), calls)
    ask(default_judge([default_debater()]), calls)
    assert {request.provider for request in mock.requests} == {provider}
    assert calls.usage.unpriced == 0


@pytest.mark.slow
def test_an_sdk_is_loaded_only_when_it_is_used():
    script = """
import sys, debater.models, debater.chats
assert not {"ag2", "numpy"} & set(sys.modules)
debater.models.framework.load_ag2()
import debater.models.providers, debater.chats.channel
assert not {"openai", "anthropic", "google.genai"} & set(sys.modules)
import ag2.config
for name in ag2.config.__all__:
    if name.startswith(("OpenAI", "Anthropic", "Gemini", "Vertex", "Container")):
        assert getattr(ag2.config, name).__module__.startswith("ag2.config."), name
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_openrouter_is_held_to_providers_that_honour_the_request(mock, monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", "mock-router-key")
    monkeypatch.setenv("OPENROUTER_BASE_URL", f"{mock.url}/v1")
    mock.faults = [(404, "No endpoints found that can handle the requested parameters.", {})]
    ask("openrouter:anthropic/claude-sonnet-5.5")
    ask(mock.compat())
    first, second, other = mock.requests
    assert first.headers["authorization"] == "Bearer mock-router-key"
    assert first.body["provider"] == second.body["provider"] == {"require_parameters": True}
    assert "reasoning" in first.body and "reasoning" not in second.body and second.schema
    assert not other.body.keys() & {"provider", "reasoning"} and "authorization" not in other.headers
