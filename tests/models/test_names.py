import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater.core.errors import InputError, ProviderError
from debater.models import check_ready, default_debater, default_judge, parse_model
from debater.models.names import catalogue
from debater.models.prices import Tokens, usage_of

URL = "http://localhost:11434/v1"


@pytest.mark.parametrize(
    ("name", "provider", "known_as", "family", "small"),
    [
        (" OpenAI: gpt-6.2-sol ", "openai", "gpt-6.2-sol", "openai", False),
        ("local", "local", "HuggingFaceTB/SmolLM2-1.7B-Instruct", "smollm", True),
        ("local:models/Qwen3-8B.gguf", "local", "models/Qwen3-8B.gguf", "qwen", True),
        (f"compat:llama3.2:3b@{URL}", "compat", "llama3.2:3b", "meta", True),
        (f"compat:qwen3:30b-a3b@{URL}", "compat", "qwen3:30b-a3b", "qwen", False),
        (f"compat:anthropic/claude@2026@{URL}", "compat", "anthropic/claude@2026", "anthropic", False),
        (f"compat:acme/talker-13b@{URL}", "compat", "acme/talker-13b", "talker", False),
    ],
)
def test_a_name_gives_the_provider_family_and_profile(name, provider, known_as, family, small):
    model = parse_model(name)
    assert (model.provider, model.id, model.family, model.profile.small) == (
        provider,
        known_as,
        family,
        small,
    )
    assert parse_model(model.name) == model


@pytest.mark.parametrize(
    "name", ["", "gpt-6", "openai:", "gemini:x", "compat:x", "compat:x@http://h:port/v1"]
)
def test_a_bad_name_is_shown_the_right_form(name):
    with pytest.raises(InputError, match="compat:NAME@URL"):
        parse_model(name)


@pytest.mark.parametrize("address", ["http://me:hunter2@localhost/v1", f"{URL}?key=hunter2"])
def test_a_secret_cannot_ride_into_the_journal_in_an_address(address):
    with pytest.raises(InputError, match="DEBATER_COMPAT_API_KEY") as failure:
        parse_model(f"compat:x@{address}")
    assert "hunter2" not in str(failure.value)


@given(st.sampled_from(["", "local:", "local:~", "openai:", "compat:x@http://"]), st.text())
def test_any_name_is_a_model_or_a_clear_error(start, rest):
    with contextlib.suppress(InputError, ProviderError):
        check_ready(start + rest)


def test_a_missing_key_or_file_is_named(monkeypatch):
    with pytest.raises(ProviderError, match="Set GEMINI_API_KEY"):
        check_ready("google:any")
    with pytest.raises(InputError, match=r"missing\.gguf"):
        check_ready("local:models/missing.gguf")
    monkeypatch.setenv("GOOGLE_API_KEY", "“curly”")
    with pytest.raises(ProviderError, match="GOOGLE_API_KEY has"):
        check_ready("google:any")


def test_the_default_judge_is_of_another_family_where_keys_allow(monkeypatch):
    assert default_debater() == default_judge(["local"]) == "local"
    monkeypatch.setenv("OPENAI_API_KEY", "k")
    assert parse_model(default_judge([default_debater()])).family == "openai"
    monkeypatch.setenv("GEMINI_API_KEY", "k")
    assert parse_model(default_judge([default_debater()])).family == "google"


def test_a_round_on_ones_own_machine_is_not_sent_to_a_provider_unasked(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "k")
    assert default_judge(["local", f"compat:qwen3@{URL}"]) == f"compat:qwen3@{URL}"


def test_a_compat_models_context_can_be_set(monkeypatch):
    name = "compat:big@http://localhost/v1"
    monkeypatch.setenv("DEBATER_COMPAT_CONTEXT", "128000")
    assert parse_model(name).profile.context_tokens == 128_000
    monkeypatch.setenv("DEBATER_COMPAT_CONTEXT", "lots")
    with pytest.raises(InputError, match="number of tokens"):
        parse_model(name)


def test_openrouter_has_its_own_key_and_its_models_makers_families(monkeypatch):
    model = parse_model("OpenRouter:qwen/qwen3-32b:free")
    assert (model.id, model.family, model.profile.small) == ("qwen/qwen3-32b:free", "qwen", False)
    assert model.url == "https://openrouter.ai/api/v1"
    with pytest.raises(ProviderError, match="OPENROUTER_API_KEY"):
        check_ready(model)
    monkeypatch.setenv("OPENROUTER_API_KEY", "k")
    debater, judge = parse_model(default_debater()), parse_model(default_judge([default_debater()]))
    assert debater.provider == judge.provider == "openrouter" and debater.family != judge.family


def test_every_default_model_has_a_known_price():
    for provider, entry in catalogue()["providers"].items():
        for role in entry.keys() & {"debater", "judge", "paid_judge"}:
            assert usage_of(parse_model(f"{provider}:{entry[role]}"), Tokens(1000, 1000)).cost > 0
