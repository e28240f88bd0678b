"""Errors in every shape, quotas, and requests that a server will take only in a plainer form."""

import json
import time
from datetime import datetime
from typing import Literal

import pytest
from pydantic import BaseModel

from debater.core.errors import ProviderError
from debater.models import Calls, Prompt
from tests.mock_providers import KEYS
from tests.models.asking import HOSTED, NAMES, ask

WORDS = "The engine is resting"


def sent(status, body, headers=None):
    return lambda _: (status, body, headers or {})


def events(*lines):
    return lambda _: (200, iter(lines), {})


@pytest.mark.parametrize(
    "fault",
    [
        sent(200, {"error": {"message": WORDS, "code": 502}}),
        sent(200, {"error": WORDS}),
        sent(200, json.dumps([{"error": {"message": WORDS}}], indent=2)),
        sent(200, json.dumps({"object": "error", "message": WORDS})),
        sent(200, {"error": {"message": "Provider returned error", "code": 400, "metadata": {"raw": WORDS}}}),
        sent(200, f"<html><h1>{WORDS}</h1></html>"),
        sent(422, json.dumps({"detail": WORDS})),
        sent(429, {"error": {"message": WORDS}}),
        sent(502, f"<html><h1>{WORDS}</h1></html>"),
        events(": waiting\n\n", f"data: {json.dumps({'choices': [{'error': {'message': WORDS}}]})}\n\n"),
        events("event: error\n", f"data: {json.dumps({'type': 'error', 'message': WORDS})}\n\n"),
        events("data: {}\n\n", f"error: {json.dumps({'code': 400, 'message': WORDS})}\n\n"),
        events("data: {}\n\n", json.dumps({"error": {"message": WORDS}}, indent=2)),
    ],
)
def test_a_lasting_error_reaches_the_user_in_the_servers_words_whatever_its_status(mock, fault):
    mock.faults, recorded = [fault] * 9, []
    with pytest.raises(ProviderError, match=WORDS):
        ask(mock.compat(), Calls(recorded.append))
    assert not recorded


def test_a_passing_error_with_status_200_is_tried_again(mock, model):
    error = {"type": "error", "error": {"type": "overloaded_error", "message": WORDS}}
    mock.faults, told = [events(f"event: error\ndata: {json.dumps(error)}\n\n")] * 4, []
    assert ask(model, Calls(notify=told.append)).tag
    assert len(told) == 4 and WORDS in told[0]


def test_a_servers_words_show_no_key_and_no_control_character(mock):
    mock.faults = [sent(200, {"error": {"code": 400, "message": f"\x1b[2J {KEYS['anthropic']} " * 999}})]
    with pytest.raises(ProviderError) as error:
        ask(HOSTED)
    assert str(error.value).isprintable() and len(str(error.value)) < 600
    assert "mock-anthropic" not in str(error.value)


GEMINI_DAY = {
    "code": 429,
    "message": "Quota exceeded.",
    "details": [{"violations": [{"quotaId": "RequestsPerDayPerModel"}]}, {"retryDelay": "0.01s"}],
}


@pytest.mark.parametrize(
    ("provider", "fault", "when"),
    [
        ("google", sent(429, {"error": GEMINI_DAY}), "after midnight Pacific"),
        ("google", (429, "Quota exceeded, limit: 0, model: argon", {}), "Waiting will not help"),
        (
            "openai",
            (429, "Out of requests per day (RPD). Please try again in 1h2m3s.", {}),
            r"after \d\d:\d\d",
        ),
        ("compat", sent(200, {"error": {"code": 429, "message": "No daily calls remain"}}), "tomorrow"),
    ],
)
def test_a_daily_quota_stops_at_once_says_when_to_resume_and_suggests_solo(mock, provider, fault, when):
    mock.faults = [fault]
    with pytest.raises(ProviderError, match=f"{when}.*solo"):
        ask(NAMES.get(provider, mock.compat()))
    assert len(mock.requests) == 1


def test_a_quotas_renewal_is_given_in_the_users_own_time(mock):
    reset = (time.time() // 60 + 300) * 60 + 10
    inside = {"headers": {"X-RateLimit-Reset": str(int(reset * 1000))}}
    mock.faults = [sent(200, {"error": {"code": 429, "message": "free-models-per-day", "metadata": inside}})]
    with pytest.raises(ProviderError, match=f"after {datetime.fromtimestamp(reset + 60):%H:%M}"):
        ask(mock.compat())


def test_a_quota_per_minute_is_waited_out(mock):
    mock.faults = [(429, "RequestsPerMinute, limit: 05. Please try again in 5ms.", {})]
    assert ask(NAMES["google"]).tag


class Pick(BaseModel):
    tag: Literal["Buses work", "Trams work"]


GRAMMAR = (400, "The compiled grammar is too large.", {})


def test_a_grammar_error_is_met_with_a_plainer_schema_and_then_with_none(mock, model):
    mock.faults, told = [GRAMMAR, GRAMMAR], []
    calls = Calls(notify=told.append)
    assert [ask(model, calls, schema=Pick).tag for _ in range(2)] == ["Buses work"] * 2
    full, bare, none, later = mock.requests
    assert "enum" in str(full.schema) and bare.schema["properties"] == {"tag": {"type": "string"}}
    assert not none.schema and not later.schema
    assert all("Trams work" in request.user for request in (bare, none))
    assert len(told) == 1 and "grammar is too large" in told[0]


def test_one_rejected_schema_does_not_cost_another_its_grammar(mock):
    mock.faults, calls = [GRAMMAR, GRAMMAR], Calls()
    ask(HOSTED, calls, schema=Pick)
    ask(HOSTED, calls)
    assert mock.requests[-1].schema


def test_a_request_that_is_rejected_in_every_form_is_an_error(mock):
    mock.faults = [GRAMMAR] * 9
    with pytest.raises(ProviderError, match="grammar is too large"):
        ask(HOSTED, schema=Pick)
    assert len(mock.requests) == 3


@pytest.mark.parametrize(
    ("provider", "words", "part"),
    [
        ("anthropic", "This model does not support the effort parameter.", '"effort"'),
        ("openai", "Unsupported parameter: 'reasoning.effort'.", '"effort"'),
        ("google", "Thinking level is not supported for this model.", "thinkingConfig"),
        ("openai", "Unknown parameter: 'prompt_cache_options'.", "prompt_cache"),
        ("openai", "Your organization must be verified to stream this model.", '"stream": true'),
        ("google", "Streaming is off for this project.", '"stream": true'),
        ("compat", "Extra inputs are not permitted: stream_options", "stream_options"),
    ],
)
def test_an_option_that_a_server_rejects_is_left_out_from_then_on(mock, provider, words, part):
    mock.faults, calls = [(400, words, {})], Calls()
    for _ in range(2):
        assert ask(NAMES.get(provider, mock.compat()), calls, prompt=Prompt("s" * 2000, "Go", (1,))).tag
    assert [part in json.dumps(request.body) for request in mock.requests] == [True, False, False]
    assert mock.requests[-1].schema and calls.usage.calls == 2
