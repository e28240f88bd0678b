"""Streams: their silences, their size, and how many a server is sent at once."""

import itertools
import json
import threading
import time

import anthropic
import openai
import pytest
from google import genai

from debater.core.errors import ProviderError, ReplyError
from debater.models import Calls, Gate, connections, parse_model, run_sync, together
from debater.models.gate import nearby_server
from tests.mock_providers import KEYS, reply_body
from tests.mock_streams import streamed
from tests.models.asking import PROMPT, SEAT, Tag, ask

ANSWER = '{"tag": "late"}'


def after(pieces):
    """A fault: these pieces, and then a whole reply."""
    return lambda request: (
        200,
        itertools.chain(pieces(), streamed(request, reply_body(request, ANSWER))),
        {},
    )


def keep_alive(count):
    for _ in range(count):
        time.sleep(0.1)
        yield ": working\n\n"


def ask_many(model, calls, count=4):
    return run_sync(together(*(calls.ask(model, PROMPT, Tag, SEAT) for _ in range(count))))


def test_the_mocks_streams_are_what_each_sdk_reads(mock):
    said, turn = '{"tag": "Buses work"}', [{"role": "user", "content": [{"type": "text", "text": "Go"}]}]
    with anthropic.Anthropic() as client, client.messages.stream(model="m", max_tokens=9, messages=turn) as s:
        assert s.get_final_text() == said
    with openai.OpenAI() as client:
        with client.responses.stream(model="m", input=turn) as s:
            assert s.get_final_response().output_text == said
        with client.chat.completions.stream(model="m", messages=turn) as s:
            assert s.get_final_completion().choices[0].message.content == said
    with genai.Client(api_key=KEYS["google"]) as client:
        chunks = client.models.generate_content_stream(model="m", contents="Go", config={"seed": 1})
        assert "".join(chunk.text or "" for chunk in chunks) == said


def test_a_server_that_keeps_talking_may_take_longer_than_the_timeout(mock, model, monkeypatch):
    ask(model)
    monkeypatch.setenv("DEBATER_TIMEOUT", "1")
    mock.faults = [after(lambda: keep_alive(13))]
    assert ask(model).tag == "late"


def test_a_server_that_never_finishes_is_given_up(mock, monkeypatch):
    ask(mock.compat())
    monkeypatch.setenv("DEBATER_TIMEOUT", "1")
    monkeypatch.setattr(connections, "MOST_SECONDS", 0)
    mock.faults = [after(lambda: keep_alive(999))] * 2
    with pytest.raises(ProviderError, match="had not finished"):
        ask(mock.compat())


def test_time_in_a_busy_servers_queue_is_not_a_time_out(mock, monkeypatch):
    ask(mock.compat())
    monkeypatch.setenv("DEBATER_TIMEOUT", "1")
    engine, told = threading.Lock(), []

    def one_at_a_time():
        with engine:
            yield from keep_alive(5)

    mock.faults = [after(one_at_a_time)] * 4
    assert ask_many(mock.compat(), Calls(at_once=4, notify=told.append)) == [Tag(tag="late")] * 4
    assert not told


def test_a_stream_that_stops_short_is_asked_for_again(mock, model):
    def stop_short(request):
        pieces = list(streamed(request, reply_body(request, ANSWER)))
        return 200, iter(pieces[: {"compat": -3, "anthropic": -2}.get(request.provider, -1)]), {}

    mock.faults = [stop_short]
    assert ask(model).tag == "Buses work"


CHUNK = "again " * 2000
ENDLESS = {
    "openai": {"type": "response.output_text.delta", "delta": CHUNK},
    "anthropic": {"type": "content_block_delta", "delta": {"thinking": CHUNK}},
    "google": {"candidates": [{"content": {"parts": [{"text": CHUNK}]}}]},
    "compat": {"choices": [{"delta": {"content": CHUNK}}]},
}


def test_an_endless_reply_is_stopped_counted_and_not_kept_whole(mock, model):
    def endless(request):
        return 200, itertools.repeat(f"data: {json.dumps(ENDLESS[request.provider])}\n\n"), {}

    mock.faults, recorded = [endless] * 9, []
    with pytest.raises(ReplyError, match="cut off"):
        ask(model, Calls(recorded.append))
    assert len(recorded) == 3
    assert all(50_000 <= call.usage.output_tokens < 60_000 and len(call.reply) <= 20_000 for call in recorded)


@pytest.mark.parametrize(("status", "error"), [(200, ReplyError), (400, ProviderError)])
def test_an_endless_body_with_no_events_is_stopped(mock, model, monkeypatch, status, error):
    monkeypatch.setattr(connections, "MOST_BYTES", 500_000)
    mock.faults = [lambda _: (status, itertools.repeat(CHUNK), {})] * 3
    with pytest.raises(error):
        ask(model)


@pytest.mark.parametrize(
    ("options", "most"), [({}, 1), ({"at_once": 2}, 2), ({"gate": Gate(at_once={"compat": 2})}, 2)]
)
def test_a_local_server_gets_one_call_at_a_time_unless_a_limit_is_chosen(mock, options, most):
    mock.delay = 0.2
    ask_many(mock.compat(), Calls(**options), 3)
    assert mock.most_at_once == most


@pytest.mark.parametrize(
    ("host", "is_nearby"),
    [
        ("localhost:11434", True),
        ("[::1]:8080", True),
        ("192.168.1.20", True),
        ("lab-pc.local", True),
        ("gpu-box:8000", True),
        ("models.example.com", False),
    ],
)
def test_a_server_is_local_by_its_address(host, is_nearby):
    assert bool(nearby_server(parse_model(f"compat:m@http://{host}/v1"))) == is_nearby
