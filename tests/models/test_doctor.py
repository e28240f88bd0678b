import json

from debater.models import default_debater, default_judge


def problems(result):
    return {each["subject"]: each["detail"] for each in json.loads(result.out) if each["status"] == "problem"}


def test_a_new_user_has_no_problems_and_is_told_what_to_add(cli):
    result = cli("doctor")
    assert result.code == 0
    assert "Set ANTHROPIC_API_KEY" in result.out and "debater evidence add" in result.out


def test_every_key_is_tried_and_the_wrong_one_is_named(cli, mock, monkeypatch):
    mock.answer = lambda request: {"ready": True}
    monkeypatch.setenv("OPENAI_API_KEY", "a-wrong-secret")
    result = cli("doctor", "--json")
    [(subject, detail)] = problems(result).items()
    assert subject.startswith("openai:") and "Check OPENAI_API_KEY" in detail
    assert result.code == 1 and "a-wrong-secret" not in result.out + result.err
    assert {request.provider for request in mock.requests} == {"openai", "anthropic", "google"}


def test_offline_calls_nothing_and_still_finds_a_bad_name_or_library(cli, mock, tmp_path):
    (tmp_path / "cards.duckdb").write_text("Not a library.", encoding="utf-8")
    models = ["--model", mock.compat(), "--model", "gpt"]
    result = cli("doctor", "--offline", "--json", *models, "--library", tmp_path / "cards.duckdb")
    assert problems(result).keys() == {"gpt", "Library"}
    assert not mock.requests


def test_one_variable_sets_the_default_model_whatever_keys_are_set(cli, mock, monkeypatch):
    monkeypatch.setenv("DEBATER_MODEL", f" {mock.compat()} ")
    assert default_debater() == default_judge([]) == default_judge([default_debater()]) == mock.compat()
    monkeypatch.setenv("DEBATER_MODEL", "gpt")
    assert "Check DEBATER_MODEL" in problems(cli("doctor", "--offline", "--json"))["Defaults"]
