"""What each provider is asked to cache."""

import json
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater.models import Calls, Prompt
from debater.models.caching import Openings
from tests.models.asking import HOSTED, NAMES, ask

SYSTEM = "You debate. " * 200
RECORD = [f"Speech {number}. {'Words. ' * 30}\n\n" for number in range(30)]
MARKS = ("cache_control", "prompt_cache_breakpoint")


def prompt(parts, task="Now write."):
    return Prompt(SYSTEM, "".join(parts) + task, tuple(accumulate(map(len, parts))))


def blocks(request):
    return (request.body.get("messages") or request.body["input"])[-1]["content"]


def cached(request):
    """Each opening of the task that ends at a breakpoint."""
    texts = accumulate(block["text"] for block in blocks(request))
    return [text for text, block in zip(texts, blocks(request), strict=True) if block.keys() & set(MARKS)]


@pytest.fixture(params=["anthropic", "openai"])
def marking(request, mock):
    return NAMES[request.param]


def test_caching_does_not_change_the_text_that_a_model_sees(mock, model):
    sent = prompt([*RECORD, "\n\n", " "])
    ask(model, prompt=sent)
    [request] = mock.requests
    assert (request.system, request.user) == (sent.system, sent.user)


def test_the_shared_opening_is_cached_and_the_task_is_not_even_on_a_retry(mock, marking):
    mock.faults = ["small_talk"]
    ask(marking, prompt=prompt(RECORD))
    assert [cached(request)[-1] for request in mock.requests] == ["".join(RECORD)] * 2


def test_a_prompt_that_is_sent_once_is_not_cached(mock, marking):
    ask(marking, prompt=Prompt(SYSTEM, "".join(RECORD)))
    body = mock.requests[0].body
    assert not any(mark in json.dumps(body) for mark in MARKS)
    assert marking == HOSTED or body["prompt_cache_options"] == {"mode": "explicit"}


def test_a_system_prompt_is_cached_once_it_is_seen_to_recur(mock, marking):
    calls = Calls()
    for task in ("One", "Two"):
        ask(marking, calls, prompt=Prompt(SYSTEM, task))
    second = mock.requests[1]
    assert any(mark in json.dumps(second.body) for mark in MARKS)
    assert (second.system, second.user, cached(second)) == (SYSTEM, "Two", [])


def test_an_opening_too_short_to_cache_is_not_marked(mock, marking):
    ask(marking, prompt=Prompt("Brief.", "Shared. Task.", (8,)))
    assert not cached(mock.requests[0])


@pytest.mark.parametrize("added", [1, 19, 20, 25, 60])
def test_anthropic_can_look_back_to_what_the_last_call_cached(mock, added):
    calls = Calls()
    ask(HOSTED, calls, prompt=prompt(RECORD))
    ask(HOSTED, calls, prompt=prompt([*RECORD, *(f"Turn {number}.\n" for number in range(added))]))
    marked = [index for index, block in enumerate(blocks(mock.requests[1])) if "cache_control" in block]
    assert any(0 <= index - (len(RECORD) - 1) < 20 for index in marked)


def test_chats_that_part_ways_cache_the_record_that_they_share(mock):
    calls = Calls()
    for chat in "AB":
        ask(HOSTED, calls, prompt=prompt([*RECORD, *(f"{chat} says {turn}.\n" for turn in range(5))]))
    assert "".join(RECORD) in cached(mock.requests[1])


def test_openai_gets_one_cache_key_for_calls_that_begin_alike(mock):
    for sent in (prompt(RECORD[:3]), prompt(RECORD * 4), Prompt("Other. " * 300, "Go on", (2,))):
        ask(NAMES["openai"], prompt=sent)
    first, second, other = (request.body["prompt_cache_key"] for request in mock.requests)
    assert first == second != other
    assert len(cached(mock.requests[1])) == 80


def test_an_older_openai_model_is_sent_no_breakpoints(mock):
    ask("openai:gpt-5.5", prompt=prompt(RECORD))
    assert not cached(mock.requests[0]) and "prompt_cache_options" not in mock.requests[0].body


def test_a_compat_server_gets_plain_strings(mock):
    ask(mock.compat(), prompt=prompt(RECORD))
    assert [message["content"] for message in mock.requests[0].body["messages"]] == [
        SYSTEM,
        prompt(RECORD).user,
    ]


@given(st.text("a \n", max_size=12), st.lists(st.integers(-3, 15)))
def test_any_lengths_cut_a_task_into_pieces_that_join_and_are_not_blank(tail, lengths):
    pieces = Openings().plan(Prompt(SYSTEM, task := f" a{tail}", tuple(lengths)), "").pieces
    assert "".join(pieces) == task and all(piece.strip() for piece in pieces if piece)
