"""Set-up, from Python and the command line. The keyring here is a dictionary, and every server a mock."""

import io
import json
import os
import stat
import threading

import keyring
import pytest
from keyring.backend import KeyringBackend

from debater import Debate, InputError, ProviderError, Setup
from debater.bench.scripted import scripted_answer
from debater.models import check_ready, default_judge, keys
from debater.models.names import key_of, redact
from tests.loopback import serving
from tests.mock_providers import KEYS, MockProviders

KEY = KEYS["anthropic"]


class Drawer(KeyringBackend):
    priority = 0

    def __init__(self):
        self.held = {}

    def get_password(self, service, username):
        return self.held.get(username)

    def set_password(self, service, username, password):
        self.held[username] = password

    def delete_password(self, service, username):
        del self.held[username]


@pytest.fixture
def drawer():
    before = keyring.get_keyring()
    keyring.set_keyring(drawer := Drawer())
    yield drawer
    keyring.set_keyring(before)


@pytest.fixture
def mock(monkeypatch):
    """The providers, with no key in the environment."""
    with MockProviders(lambda request: scripted_answer(request.user, request.schema)) as mock:
        for name, value in mock.environment.items():
            if name.endswith("URL"):
                monkeypatch.setenv(name, value)
        yield mock


def everything_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file()).decode(errors="ignore")


def listing(*names):
    return lambda request: (200, {}, json.dumps({"data": [{"id": name} for name in names]}).encode())


def test_the_tests_reach_neither_the_real_keyring_nor_a_real_server():
    assert type(keyring.get_keyring()).__module__ == "keyring.backends.fail"
    assert os.environ["DEBATER_SERVERS"] == "off"


def test_a_key_goes_in_the_keyring_and_in_no_file(mock, drawer, fresh_home):
    assert "keyring" in Setup().add_key("anthropic", KEY)
    Setup().add_key("anthropic", KEY)
    assert list(drawer.held.values()) == [KEY] == [key_of("anthropic")]
    assert KEY not in everything_in(fresh_home)
    Setup().forget_key("anthropic")
    assert (drawer.held, key_of("anthropic"), Setup().debater) == ({}, "", "local")


def test_with_no_keyring_only_the_user_can_read_the_file(mock):
    assert str(keys.setup_file()) in Setup().add_key("anthropic", KEY)
    Setup().use("local")
    assert key_of("anthropic") == KEY
    assert os.name == "nt" or stat.S_IMODE(keys.setup_file().stat().st_mode) == 0o600


def test_a_keyring_that_keeps_nothing_does_not_lose_the_key(mock, drawer):
    drawer.set_password = lambda *_: None
    Setup().add_key("anthropic", KEY)
    assert key_of("anthropic") == KEY


def test_a_key_that_has_left_the_keyring_is_explained_and_can_be_forgotten(mock, drawer):
    Setup().add_key("anthropic", KEY)
    drawer.held.clear()
    keys._look_up.cache_clear()
    with pytest.raises(ProviderError, match="Unlock the keyring"):
        check_ready(Setup().debater)
    assert redact("No secret.") == "No secret."
    Setup().forget_key("anthropic")
    assert Setup().debater == "local"


def test_a_saved_key_plays_a_case_and_is_never_shown_again(mock, cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f'export ANTHROPIC_API_KEY="{KEY}"\n'))
    results = [cli("setup", "--key", "Anthropic"), cli("setup"), cli("setup", "--json"), cli("doctor")]
    assert [result.code for result in results] == [0] * 4
    debate = Debate(case_only=True)
    assert debate.run().speeches[0].by.startswith("anthropic:")
    shown = [
        *(result.out + result.err for result in results),
        repr(keys.saved()),
        everything_in(debate.folder),
    ]
    assert KEY not in "".join(shown)
    assert redact(f"It was {KEY}.") == "It was [key]."


def test_the_environment_wins_but_the_pasted_key_is_the_one_checked(mock, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "from-the-environment")
    assert "ANTHROPIC_API_KEY is set" in Setup().add_key("anthropic", KEY)
    assert key_of("anthropic") == "from-the-environment"
    assert KEY not in redact(KEY)


def test_a_wrong_key_is_not_shown_and_does_not_replace_a_good_one(mock):
    Setup().add_key("openai", KEYS["openai"])
    with pytest.raises(ProviderError, match="not saved") as failure:
        Setup().add_key("openai", "a-wrong-secret")
    assert "a-wrong-secret" not in str(failure.value)
    assert key_of("openai") == KEYS["openai"]


def test_a_key_on_trial_is_not_used_by_a_round_on_another_thread():
    seen = []
    with keys.on_trial("openai", "unproven"):
        other = threading.Thread(target=lambda: seen.append(key_of("openai")))
        other.start()
        other.join()
        assert key_of("openai") == "unproven"
    assert seen == [""] == [key_of("openai")]


@pytest.mark.parametrize(
    ("provider", "pasted"),
    [
        ("openai", " "),
        ("openai", "two words"),
        ("openai", "k" * 2000),
        ("openai", "sk-ant-misplaced"),
        ("misplaced-secret", "key"),
    ],
)
def test_what_cannot_be_the_providers_key_is_sent_nowhere_and_not_repeated(mock, provider, pasted):
    with pytest.raises(InputError) as failure:
        Setup().add_key(provider, pasted)
    assert not mock.requests and Setup().is_new
    assert "misplaced" not in str(failure.value)


def test_a_paid_judge_is_the_default_only_for_a_key_that_it_answers(mock, monkeypatch):
    Setup().add_key("google", KEYS["google"])
    paid = Setup().judge
    assert paid != Setup().debater
    monkeypatch.setenv("GEMINI_API_KEY", "another-key")
    assert Setup().judge == Setup().debater
    monkeypatch.delenv("GEMINI_API_KEY")
    mock.faults = [None, (403, "Not on this plan.", {})]
    Setup().add_key("google", KEYS["google"])
    assert Setup().judge == Setup().debater == default_judge([]) != paid


def test_openrouter_is_sent_its_own_key_alone_and_is_priced(mock, monkeypatch):
    monkeypatch.setenv("OPENROUTER_BASE_URL", f"{mock.url}/v1")
    monkeypatch.setenv("DEBATER_COMPAT_API_KEY", "a-server-secret")
    monkeypatch.setenv("OPENAI_API_KEY", KEYS["openai"])
    Setup().add_key("openrouter", "a-router-secret")
    usage = Debate(model="openrouter:anthropic/claude-sonnet-5.5", case_only=True).run().usage
    assert {request.headers["authorization"] for request in mock.requests} == {"Bearer a-router-secret"}
    assert mock.requests[-1].model == "anthropic/claude-sonnet-5.5"
    assert usage.cost > 0 == usage.unpriced


def test_a_running_server_offers_its_chat_models_and_is_sent_no_key(monkeypatch, cli):
    monkeypatch.setenv("DEBATER_COMPAT_API_KEY", "a-server-secret")
    heard, answer = [], listing("qwen3:14b", "nomic-embed-text", "big:120b-cloud", "\x1b[2J<b>")
    with serving(lambda request: heard.append(str(request.headers)) or answer(request)) as url:
        monkeypatch.setenv("DEBATER_SERVERS", f"{url}/v1/")
        (server,) = Setup().servers()
        assert server.models == (f"compat:qwen3:14b@{url}/v1",)
        assert server.models[0] in cli("setup").out
    assert "a-server-secret" not in "".join(heard)
    assert Setup().servers() == []


@pytest.mark.parametrize(
    "reply",
    [
        (200, {}, b"<html>"),
        (200, {}, b'{"data": [7]}'),
        (200, {}, b"[" * 100_000),
        (200, {}, b'{"data": []}' + b" " * 2_000_000),
        (302, {"Location": "/elsewhere"}, b""),
        (401, {}, b'{"data": []}'),
    ],
    ids=["page", "numbers", "deep", "huge", "redirect", "locked"],
)
def test_another_program_on_the_port_is_not_a_server(reply):
    with serving(lambda request: reply) as url:
        assert Setup().servers([url]) == []


def test_a_chosen_model_is_tried_then_kept_until_the_environment_or_auto_overrules_it(mock, monkeypatch):
    with pytest.raises(ProviderError, match="no-such"):
        Setup().use(mock.compat("no-such"))
    assert Setup().is_new
    Setup().use(mock.compat())
    Setup().add_key("anthropic", KEY)
    assert Setup().debater == Setup().judge == mock.compat()
    monkeypatch.setenv("DEBATER_MODEL", "local")
    assert Setup().debater == "local"
    monkeypatch.delenv("DEBATER_MODEL")
    Setup().use("auto")
    assert Setup().debater.startswith("anthropic:")


def test_in_a_terminal_a_mistake_is_explained_and_asked_again(mock, cli, monkeypatch):
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    typed = iter([KEY, "1", "a-wrong-secret", "1", KEY, ""])
    monkeypatch.setattr("typer.prompt", lambda *_, **__: next(typed))
    result = cli("setup")
    assert "Choose a number" in result.err and "not saved" in result.err
    assert key_of("anthropic") == KEY and KEY not in result.out + result.err
    assert "$" in result.out.partition("A round with")[2]


def test_a_damaged_file_is_named_and_not_quoted(cli):
    keys.setup_file().write_text('{"keys": {"openai": "a-saved-secret"}}')
    for command in (["setup"], ["round"], ["doctor", "--offline"]):
        result = cli(*command)
        assert result.code == 1 and "setup.json is damaged" in result.out + result.err
        assert "a-saved-secret" not in result.out + result.err
