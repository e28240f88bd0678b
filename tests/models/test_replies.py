"""Where servers put the answer, how they refuse, and what they say of its tokens."""

import json

import pytest

from debater.core.errors import PromptTooLong, Refused, ReplyError
from debater.models import Calls, Prompt
from tests.mock_providers import edited, refusal, reply_body
from tests.models.asking import HOSTED, NAMES, ask

DRAFT, FINAL = '{"tag": "draft"}', '{"tag": "final"}'


def message(**fields):
    return edited(lambda body: body["choices"][0].update(message=fields))


def usage(**fields):
    return edited(lambda body: body.update(usage=fields))


def whole(fault):
    """The same reply from a server that does not stream."""
    return lambda request: (200, json.dumps(fault(request)[1], indent=1), {})


@pytest.mark.parametrize("send", [lambda fault: fault, whole], ids=["streamed", "whole"])
@pytest.mark.parametrize(
    "fields",
    [
        {"content": f"Perhaps {DRAFT}, or not.\n</think>\n{FINAL}"},
        {"content": f'Hm. <thinking>{DRAFT} {{"tag": </thinking>{FINAL}'},
        {"content": f"[THINK]{DRAFT}[/THINK]{FINAL}"},
        {"content": f"<|channel|>analysis<|message|>{DRAFT}<|end|><|channel|>final<|message|>{FINAL}"},
        {"content": FINAL, "reasoning_content": DRAFT},
        {"content": "\n", "reasoning_content": FINAL},
        {"content": None, "reasoning": f"```json\n{FINAL}\n```"},
        {"reasoning_content": f"{DRAFT}</think>{FINAL}"},
        {"content": [{"type": "thinking", "thinking": [{"text": DRAFT}]}, {"type": "text", "text": FINAL}]},
        {"content": {"tag": "final"}},
        {"tool_calls": [{"function": {"name": "Tag", "arguments": FINAL}}]},
    ],
)
def test_the_answer_is_found_wherever_a_server_puts_it(mock, fields, send):
    mock.faults = [send(message(**fields))]
    assert ask(mock.compat()).tag == "final"


@pytest.mark.parametrize(
    "fault",
    [
        message(content=f"<think>I could say {DRAFT}"),
        message(content=f"{DRAFT}</think>"),
        message(content="", reasoning_content=f"I could say {DRAFT}"),
        message(content="", reasoning_content=f"{DRAFT} But no."),
        edited(lambda body: body["choices"][0].update(message={"reasoning": DRAFT}, finish_reason="length")),
    ],
)
def test_a_draft_inside_the_thinking_is_never_the_answer(mock, fault):
    mock.faults = [fault]
    assert ask(mock.compat()).tag == "Buses work"


@pytest.mark.parametrize(
    ("provider", "add_draft"),
    [
        ("anthropic", lambda body: body["content"].insert(0, {"type": "thinking", "thinking": DRAFT})),
        (
            "google",
            lambda body: body["candidates"][0]["content"]["parts"].insert(
                0, {"text": DRAFT, "thought": True}
            ),
        ),
        (
            "openai",
            lambda body: body["output"].append(
                {
                    "type": "message",
                    "phase": "commentary",
                    "content": [{"type": "output_text", "text": DRAFT}],
                }
            ),
        ),
    ],
)
def test_a_hosted_models_thoughts_are_not_its_answer(mock, provider, add_draft):
    mock.faults = [edited(add_draft, FINAL)]
    assert ask(NAMES[provider]).tag == "final"


def test_a_server_that_does_not_stream_is_understood(mock, model):
    mock.faults = [whole(lambda request: (200, reply_body(request, FINAL), {}))]
    assert ask(model).tag == "final"


def test_a_line_separator_inside_an_answer_does_not_break_its_stream(mock, model):
    mock.answer = lambda _: '{"tag": "one\u2028two\u0085é"}'
    assert ask(model).tag == "one\u2028two\u0085é"


@pytest.mark.parametrize(
    ("provider", "fault", "category", "tries"),
    [
        ("anthropic", refusal("bio"), "bio", 2),
        ("anthropic", refusal(None), "unspecified", 3),
        ("openai", (400, "Flagged under cyber_policy.", {}), "cyber_policy", 2),
        ("openai", "refusal", "unspecified", 3),
        (
            "openai",
            edited(lambda body: body.update(status="failed", error={"code": "bio_policy", "message": "No."})),
            "bio_policy",
            2,
        ),
        (
            "google",
            edited(lambda body: body.update(candidates=[], promptFeedback={"blockReason": "BLOCKLIST"})),
            "blocklist",
            2,
        ),
        (
            "google",
            edited(
                lambda body: body["candidates"][0].update(
                    finishReason="SAFETY",
                    safetyRatings=[{"category": "HARM_CATEGORY_HATE_SPEECH", "blocked": True}],
                )
            ),
            "hate_speech",
            3,
        ),
        ("compat", "refusal", "content_filter", 3),
        ("compat", (403, "This model requires moderation, and flagged the input.", {}), "moderation", 2),
    ],
)
def test_a_refusal_names_its_category_and_is_not_bought_many_times(mock, provider, fault, category, tries):
    mock.faults, recorded, told = [fault] * 9, [], []
    with pytest.raises(Refused, match=category) as refused:
        ask(NAMES.get(provider, mock.compat()), Calls(recorded.append, notify=told.append))
    assert (refused.value.category, len(mock.requests), len(recorded)) == (category, tries, tries)
    assert category in told[0]


def test_a_refusal_gives_the_providers_explanation(mock):
    mock.faults = [refusal("cyber")] * 2
    with pytest.raises(Refused, match="This topic is restricted"):
        ask(HOSTED)


@pytest.mark.parametrize(
    ("reported", "counts"),
    [
        ({}, (100, 5)),
        ({"prompt_tokens": -7, "completion_tokens": -1}, (100, 5)),
        ({"prompt_tokens": "many", "completion_tokens": [3]}, (100, 5)),
        ({"prompt_tokens": float("nan"), "completion_tokens": 10**400}, (100, 5)),
        ({"prompt_tokens": 90}, (90, 5)),
        ({"prompt_tokens": None, "completion_tokens": 9}, (100, 9)),
        (
            {"prompt_tokens": 90, "completion_tokens": 9, "prompt_tokens_details": {"cached_tokens": 99}},
            (90, 9),
        ),
    ],
)
def test_odd_usage_is_estimated_and_said_to_be(mock, reported, counts):
    mock.faults, told = [usage(**reported)], []
    ask(mock.compat(), calls := Calls(notify=told.append), prompt=Prompt("", "u" * 400))
    assert (calls.usage.input_tokens, calls.usage.output_tokens, calls.usage.cached_tokens) == (*counts, 0)
    assert len(mock.requests) == 1 and "estimated" in told[0]


@pytest.mark.parametrize("odd", [-5, "lots", None])
def test_odd_usage_from_any_provider_costs_neither_the_reply_nor_less_than_nothing(mock, model, odd):
    def spoil(body):
        figures = body.get("usage") or body["usageMetadata"]
        figures.update(dict.fromkeys(figures, odd))

    mock.faults = [edited(spoil)]
    ask(model, calls := Calls(), prompt=Prompt("", "u" * 400))
    assert (calls.usage.input_tokens, calls.usage.output_tokens, len(mock.requests)) == (100, 5, 1)


LONG = Prompt("", "The ferry, we say, is late. " * 700)
"""4,200 words and 1,400 marks."""


@pytest.mark.parametrize("read", [2050, 3000, 4096])
def test_a_prompt_that_the_server_cut_is_an_error_that_says_how_to_raise_the_context(mock, read):
    mock.faults, recorded = [usage(prompt_tokens=read, completion_tokens=5)], []
    with pytest.raises(PromptTooLong, match=f"read only {read:,} .*OLLAMA_CONTEXT_LENGTH=32000"):
        ask(mock.compat(), Calls(recorded.append), prompt=LONG)
    assert [call.accepted for call in recorded] == [False]


@pytest.mark.parametrize("read", [1, 100, 4300, 5600, 8192])
def test_a_thrifty_or_careless_count_is_not_taken_for_a_cut_prompt(mock, read):
    mock.faults = [usage(prompt_tokens=read, completion_tokens=5)]
    assert ask(mock.compat(), prompt=LONG).tag


def test_a_model_that_only_thinks_is_said_to(mock):
    mock.faults = [message(content="", reasoning_content="Let me see.")] * 8
    with pytest.raises(ReplyError, match="all thinking"):
        ask(mock.compat())
