import asyncio
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater.core.errors import CapReached, InputError, Refused, ReplyError
from debater.core.events import Seat
from debater.models import Calls, Prompt, parse_model
from debater.models.findings import web_addresses
from debater.models.prices import Tokens, charge, usage_of
from debater.models.web_search import check_can_search, find_addresses, search_price
from tests.mock_providers import searched
from tests.mock_searches import QUOTATION
from tests.models.asking import NAMES

A, B, C = (f"https://{name}.test/bridges" for name in "abc")
CLAUDE = parse_model(NAMES["anthropic"])


@pytest.fixture(params=[*NAMES, "openrouter"])
def searcher(request, mock, monkeypatch):
    monkeypatch.setenv("OPENROUTER_BASE_URL", f"{mock.url}/v1")
    monkeypatch.setenv("OPENROUTER_API_KEY", "mock-openrouter-key")
    return parse_model(NAMES.get(request.param, "openrouter:maker/unpriced"))


def find(model, calls=None, task="Find sources on bridges."):
    seat = Seat(side=None, role="finder")
    return asyncio.run(find_addresses(calls or Calls(), model, Prompt("You research.", task), seat, 3))


def test_a_search_gives_only_its_web_addresses_in_order_and_once_each(searcher, mock):
    mock.faults = [searched([B, "file:///notes.txt", A], [f"{B}#top", "javascript:go()"], cited=[A, C])]
    journal = []
    assert find(searcher, Calls(journal.append)) == [B, A, C]
    assert QUOTATION not in journal[0].reply
    assert "unfound" not in journal[0].reply


def test_the_provider_is_told_the_most_searches(searcher, mock):
    find(searcher)
    request = mock.requests[0]
    tool = request.body["tools"][0]
    limit = tool.get("parameters", tool).get("max_uses") or request.body.get("max_tool_calls")
    assert "3" in request.user
    assert limit == (None if searcher.provider == "google" else 3)


def test_searches_are_paid_for_and_count_towards_the_cap(searcher, mock):
    mock.faults = [searched([A], [B])]
    calls = Calls(cap=2 * search_price(searcher))
    find(searcher, calls)
    used = calls.usage
    tokens = usage_of(searcher, Tokens(used.input_tokens, used.output_tokens, used.cached_tokens))
    assert used.cost - tokens.cost == pytest.approx(2 * search_price(searcher))
    assert charge(used) - charge(tokens) == pytest.approx(2 * search_price(searcher))
    with pytest.raises(CapReached):
        find(searcher, calls, "Find more.")
    assert len(mock.requests) == 1


def test_a_resumed_run_pays_for_no_search_twice(searcher, mock):
    mock.addresses, journal = [A, B], []
    find(searcher, first := Calls(journal.append))
    assert find(searcher, resumed := Calls(remembered=journal)) == [A, B]
    assert (len(mock.requests), resumed.usage) == (1, first.usage)


def test_no_results_is_an_answer_but_not_searching_is_asked_again(searcher, mock):
    mock.faults = [searched(), "throttle", searched([])]
    assert find(searcher) == []
    assert len(mock.requests) == 3


def test_a_search_that_fails_inside_a_good_reply_is_tried_again(searcher, mock):
    mock.faults, journal = [searched("unavailable"), searched([A], "max_uses_exceeded")], []
    assert find(searcher, Calls(journal.append)) == [A]
    assert [call.accepted for call in journal] == [False, True]
    assert 0 < charge(journal[0].usage) < search_price(searcher) < charge(journal[1].usage)


def test_a_search_that_keeps_failing_says_why(mock):
    mock.fault_for = lambda request: searched("too_many_requests")
    with pytest.raises(ReplyError, match=r"search failed .too_many_requests"):
        find(CLAUDE)
    assert len(mock.requests) == 3


@pytest.mark.parametrize("stop", ["pause_turn", "max_tokens"])
def test_a_turn_that_stops_early_gives_what_it_has_found_or_is_asked_again(mock, stop):
    def early(body):
        body["stop_reason"] = stop

    mock.faults = [searched([], edit=early), searched([A], edit=early)]
    assert find(CLAUDE) == [A]
    assert len(mock.requests) == 2


def test_the_searches_of_a_refused_reply_are_paid_for(mock):
    mock.fault_for = lambda request: searched([A], edit=lambda body: body.update(stop_reason="refusal"))
    with pytest.raises(Refused):
        find(CLAUDE, calls := Calls())
    assert calls.usage.cost > len(mock.requests) * search_price(CLAUDE)


def test_a_reply_that_is_not_streamed_gives_the_same_addresses(searcher, mock):
    mock.faults = [(400, "This model does not support streaming.", {}), searched([A], cited=[B])]
    assert find(searcher) == [A, B]
    assert not mock.requests[-1].body.get("stream")


def test_the_mocks_searches_have_the_shapes_of_the_sdks(searcher, mock):
    from anthropic.types import Message
    from google.genai.types import GroundingMetadata
    from openai.types.chat import ChatCompletion
    from openai.types.responses import ResponseOutputItem
    from pydantic import TypeAdapter

    find(searcher)
    _, body, _ = searched([A], "unavailable", [], cited=[B])(replace(mock.requests[0], fault=None))
    if searcher.provider == "anthropic":
        typed = Message.model_validate(body).content[1].content[0].url
    elif searcher.provider == "openai":
        typed = TypeAdapter(list[ResponseOutputItem]).validate_python(body["output"])[0].action.sources[0].url
    elif searcher.provider == "google":
        grounding = GroundingMetadata.model_validate(body["candidates"][0]["groundingMetadata"])
        typed = grounding.grounding_chunks[0].web.uri
    else:
        typed = ChatCompletion.model_validate(body).choices[0].message.annotations[0].url_citation.url
    assert typed == A


def test_a_model_with_no_search_is_refused_before_any_call(mock):
    for name in ("local", mock.compat()):
        with pytest.raises(InputError, match=r"cannot search the web.*--from"):
            find(parse_model(name))
    assert not mock.requests
    through = parse_model("compat:maker/model@https://openrouter.ai/api/v1")
    check_can_search(through)
    assert search_price(through) == search_price(parse_model("openrouter:maker/model")) > 0


@given(st.lists(st.lists(st.sampled_from([A, "http://", "[", "?", "&", "utm_a=1", "#", " ", "\n", "b"]))))
def test_whatever_is_cited_only_bare_web_addresses_are_kept(pieces):
    kept = web_addresses(map("".join, pieces))
    assert all(address.startswith("http") and len(address.split()) == 1 for address in kept)
    assert len(set(kept)) == len(kept)
