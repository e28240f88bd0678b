"""The smallest real models, which are downloaded."""

import asyncio
from typing import Literal

import pytest
from pydantic import BaseModel

from debater.core.errors import PromptTooLong, ProviderError
from debater.models import (
    Calls,
    Odds,
    Phrase,
    Prompt,
    load_encoder,
    load_entailment,
    run_sync,
    sentence_starting,
)
from tests.models.asking import SEAT, ask

pytestmark = pytest.mark.slow

TINY = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
FRANCE = Prompt(
    "You answer questions on geography, briefly and truthfully.", "What is the capital of France?"
)


class Capital(BaseModel):
    answer: sentence_starting("The capital of France is")
    city: Literal["London", "Paris", "Rome"]
    country: Phrase
    odds: Odds


@pytest.fixture(scope="module", autouse=True)
def unloaded():
    yield
    from debater.models.local.embedded import unload

    unload()


def test_the_converted_model_still_knows_things_and_reuses_a_prompts_start():
    calls = Calls(seed=1)
    reply = ask(TINY, calls, prompt=FRANCE, schema=Capital)
    assert reply.answer.startswith("The capital of France is Paris") and reply.answer.endswith(".")
    assert reply.city == "Paris"
    assert 0 < reply.odds < 1 and reply.odds != 0.5
    ask(TINY, calls, prompt=Prompt(FRANCE.system, "Which city governs France?"), schema=Capital)
    assert calls.usage.cached_tokens >= 10
    assert (calls.usage.calls, calls.usage.cost) == (2, 0)


def test_a_prompt_past_the_context_is_a_clear_error():
    with pytest.raises(PromptTooLong, match="does not fit the 4,096"):
        ask(TINY, prompt=Prompt("", "word " * 5000))


def test_cancelling_stops_the_model_and_the_next_call_works():
    from debater.models.local import embedded

    ask(TINY, prompt=FRANCE, schema=Capital)
    process = embedded._workers[TINY]._process
    with pytest.raises(TimeoutError):
        run_sync(asyncio.wait_for(Calls().ask(TINY, Prompt("", "word " * 3500), Capital, SEAT), 0.3))
    assert process.poll() is not None
    assert ask(TINY, prompt=FRANCE, schema=Capital).answer


def test_a_file_that_is_no_model_is_named(tmp_path):
    (tmp_path / "notes.gguf").write_text("Not a model.", encoding="utf-8")
    with pytest.raises(ProviderError, match=r"notes\.gguf is a whole GGUF"):
        ask(f"local:{tmp_path / 'notes.gguf'}")


def test_the_encoder_puts_like_with_like(monkeypatch):
    monkeypatch.delenv("DEBATER_ENCODERS")
    rows = load_encoder().encode(
        ["Nuclear power is safe", "Reactors rarely have accidents", "I like cake " * 999]
    )
    same, alike, unlike = rows @ rows[0]
    assert same == pytest.approx(1, abs=1e-4) and alike > unlike + 0.3
    assert load_encoder().encode([]).shape == (0, 384)


def test_entailment_tells_a_claim_from_its_reverse(monkeypatch):
    monkeypatch.delenv("DEBATER_ENCODERS")
    premise = "The new buses cut travel times for villagers by half."
    true, reverse = load_entailment().score(
        [(premise, "The buses reduced travel times."), (premise, "The buses increased travel times.")]
    )
    assert true.entailment > 0.5 and reverse.contradiction > 0.5
