import asyncio
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from debater.core.errors import CapReached, InputError, ReplyError
from debater.core.events import Seat
from debater.models import Calls, Gate, Prompt, run_sync, together
from tests.models.asking import HOSTED, PROMPT, SEAT, Tag, ask


class Counting:
    """Answers "1", "2", "3" and so on."""

    def __init__(self, seconds=0.0):
        self.prompts, self.busy, self.most_busy = [], 0, 0
        self._seconds, self._lock = seconds, threading.Lock()

    async def __call__(self, model, prompt, schema, seat):
        with self._lock:
            self.prompts.append(prompt)
            number = len(self.prompts)
            self.busy += 1
            self.most_busy = max(self.most_busy, self.busy)
        await asyncio.sleep(self._seconds * (1 + number % 3))
        with self._lock:
            self.busy -= 1
        return json.dumps({"tag": str(number)})


def ask_many(calls, count):
    return run_sync(together(*(calls.ask(HOSTED, PROMPT, Tag, SEAT) for _ in range(count))))


def test_a_complaint_goes_back_to_the_model_and_both_replies_are_recorded():
    answerer, recorded = Counting(), []
    reply = ask(
        HOSTED, Calls(recorded.append, answerer=answerer), check=lambda r: "Too short." * (r.tag == "1")
    )
    assert reply.tag == "2"
    assert "Too short." in answerer.prompts[1].user
    assert [call.accepted for call in recorded] == [False, True]


def test_three_complaints_end_in_an_error_that_gives_the_last():
    calls = Calls(answerer=Counting())
    with pytest.raises(ReplyError, match="Not 3"):
        ask(HOSTED, calls, check=lambda reply: f"Not {reply.tag}.")
    assert calls.usage.calls == 3


def test_resuming_replays_accepted_replies_in_order_and_then_asks_afresh():
    recorded = []
    first = Calls(recorded.append, answerer=Counting())
    ask(HOSTED, first, check=lambda reply: "No." * (reply.tag == "1"))
    ask(HOSTED, first)
    second = Calls(remembered=recorded, answerer=Counting())
    assert [ask(HOSTED, second).tag for _ in range(2)] == ["2", "3"]
    assert second.usage == first.usage
    assert ask(HOSTED, second).tag == "1"


def test_another_model_seat_prompt_or_schema_is_another_question():
    class Longer(Tag):
        note: str = ""

    recorded, answerer = [], Counting()
    ask(HOSTED, Calls(recorded.append, answerer=Counting()))
    calls = Calls(remembered=recorded, answerer=answerer)
    ask("local", calls)
    ask(HOSTED, calls, seat=Seat(side=None, role="writer", chat="2"))
    ask(HOSTED, calls, prompt=Prompt("", PROMPT.user))
    ask(HOSTED, calls, schema=Longer)
    assert len(answerer.prompts) == 4


def test_a_step_that_fails_does_not_pay_twice_when_it_is_tried_again():
    calls = Calls(answerer=Counting())

    async def step(fails):
        async with calls:
            reply = await calls.ask(HOSTED, PROMPT, Tag, SEAT)
            if fails:
                raise InputError("Stopped.")
            return reply.tag

    with pytest.raises(InputError):
        run_sync(step(fails=True))
    assert [run_sync(step(fails=False)) for _ in range(2)] == ["1", "2"]


@pytest.mark.parametrize("model", [HOSTED, "openai:a-model-with-no-price"])
def test_the_cap_stops_the_next_call_and_still_does_after_resuming(model):
    recorded = []
    calls = Calls(recorded.append, cap=0.03, answerer=Counting())
    long = Prompt("", "word " * 8000)
    with pytest.raises(CapReached, match=r"\$0.03"):
        for _ in range(10):
            ask(model, calls, prompt=long)
    assert len(recorded) == 2
    resumed = Calls(remembered=recorded, cap=0.03, answerer=Counting())
    assert ask(model, resumed, prompt=long).tag == "1"
    with pytest.raises(CapReached):
        ask(model, resumed)


def test_calls_in_flight_when_the_cap_is_reached_are_recorded():
    answerer, recorded = Counting(0.01), []
    with pytest.raises(CapReached):
        ask_many(Calls(recorded.append, cap=1e-9, at_once=3, answerer=answerer), 9)
    assert len(recorded) == len(answerer.prompts) == 3


def test_the_embedded_model_is_free():
    calls = Calls(cap=0, answerer=Counting())
    ask("local", calls)
    assert (calls.usage.cost, calls.usage.unpriced) == (0, 0)


def test_eight_calls_run_at_once_on_one_event_loop_after_another():
    answerer = Counting(0.002)
    calls = Calls(answerer=answerer)
    assert len(ask_many(calls, 20) + ask_many(calls, 20)) == 40
    assert answerer.most_busy == 8


def test_a_gate_limits_rounds_in_different_threads_together():
    answerer, gate = Counting(0.005), Gate(at_once={"anthropic": 2})
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda _: ask_many(Calls(answerer=answerer, gate=gate), 6), range(3)))
    assert (answerer.most_busy, gate.usage.calls) == (2, 18)


def test_a_gates_cap_is_shared():
    gate = Gate(cap=1e-9)
    ask(HOSTED, Calls(answerer=Counting(), gate=gate))
    with pytest.raises(CapReached):
        ask(HOSTED, Calls(answerer=Counting(), gate=gate))


def test_a_gate_spaces_requests_out():
    start = time.monotonic()
    ask_many(Calls(answerer=Counting(), gate=Gate(per_minute=1200)), 5)
    assert time.monotonic() - start >= 0.19


@pytest.mark.parametrize("limits", [{"cap": float("nan")}, {"at_once": 0}, {"per_minute": {"gemini": 5}}])
def test_a_limit_that_cannot_work_is_refused(limits):
    with pytest.raises(InputError):
        Gate(**limits)


def test_cancelled_calls_give_their_places_back():
    calls = Calls(at_once=1, answerer=Counting(0.01))

    async def cancel_some():
        for seconds in (0, 0.001, 0.02, 0.03):
            with pytest.raises(TimeoutError):
                async with asyncio.timeout(seconds):
                    await together(
                        *(calls.ask(HOSTED, Prompt("", f"{seconds}"), Tag, SEAT) for _ in range(9))
                    )
        return await asyncio.wait_for(calls.ask(HOSTED, PROMPT, Tag, SEAT), 5)

    assert run_sync(cancel_some()).tag


def test_an_answerer_is_not_held_to_a_local_servers_one_call_at_a_time():
    answerer = Counting(0.002)
    calls = Calls(answerer=answerer)
    run_sync(together(*(calls.ask("compat:m@http://localhost:1/v1", PROMPT, Tag, SEAT) for _ in range(8))))
    assert answerer.most_busy == 8
