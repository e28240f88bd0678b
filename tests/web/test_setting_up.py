"""Set-up, estimates and a failed check, on the page."""

import html
import json

import pytest

from debater import estimate_round
from debater.api.clients import assistant_settings
from debater.models.names import key_of
from debater.web import Site
from tests import loopback
from tests.mock_providers import KEYS
from tests.web.served import classroom, page_with, posted, serving, started

KEY = KEYS["anthropic"]


@pytest.fixture
def new(mock, monkeypatch):
    """A client of a server on which nothing has been set up."""
    monkeypatch.setenv("ANTHROPIC_BASE_URL", mock.url)
    with serving(Site()) as client:
        yield client


def test_the_first_visit_takes_a_key_and_never_shows_it(new):
    assert "/setup/key" in new.get("/").text
    refused = new.post("/setup/key", json={"provider": "anthropic", "key": "a-wrong-secret"})
    assert refused.status_code == 400 and "a-wrong-secret" not in refused.text
    said = posted(new, "/setup/key", provider="anthropic", key=KEY)["say"]
    first, setup = new.get("/").text, new.get("/setup").text
    assert "/setup/key" not in first and "anthropic:" in first and "Forget" in setup
    assert key_of("anthropic") == KEY and KEY not in said + first + setup
    posted(new, "/setup/forget", provider="anthropic")
    assert key_of("anthropic") == ""


def test_the_first_visit_can_be_put_off_or_take_a_running_server(new, mock, monkeypatch):
    posted(new, "/setup/model", model="auto")
    assert "/setup/key" not in new.get("/").text
    with loopback.serving(lambda _: (200, {}, json.dumps({"data": [{"id": "big"}]}).encode())) as url:
        monkeypatch.setenv("DEBATER_SERVERS", url)
        assert f'value="compat:big@{url}"' in posted(new, "/setup/servers")["html"]
    posted(new, "/setup/model", model=mock.compat())
    assert mock.compat() in new.get("/").text
    assert "cannot name a file" in new.post("/setup/model", json={"model": "local:my/own.gguf"}).text


def test_set_up_gives_the_settings_for_a_chat_assistant(new):
    assert 'id="assistant"' in new.get("/").text
    shown = html.unescape(posted(new, "/setup/assistant")["html"])
    assert all(app.text in shown for app in assistant_settings())


def test_a_classroom_can_neither_see_nor_change_set_up(mock, monkeypatch, fresh_home):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", mock.url)
    with classroom(Site()) as client:
        assert "/setup" not in client.get("/").text
        fields = {"provider": "anthropic", "key": KEY, "model": "local"}
        replies = [
            client.post(f"/setup/{part}", json=fields)
            for part in ("key", "forget", "model", "servers", "assistant")
        ]
        assert {reply.status_code for reply in (*replies, client.get("/setup"))} == {403}
    assert not mock.requests and not (fresh_home / "setup.json").exists()


def test_the_page_gets_pythons_estimate_with_no_call_and_no_round(client, site, mock):
    asked = {"model": "anthropic:claude-sonnet-5-5", "humans": ["1AC"], "format": "college-policy", "cap": 1}
    assert posted(client, "/estimate", **asked).items() >= estimate_round(**asked).to_json().items()
    assert posted(client, "/judge/estimate", transcript="1AC\nYes.\n\n1NC\nNo.")["models"] == [mock.compat()]
    assert not mock.requests and not list(site.folder.glob("*"))


def test_a_judge_that_fails_its_check_is_replaced_on_the_page(client, mock):
    url = started(client, judges=[mock.compat("no-such")], stepwise=True)
    page_with(client, url, "Go on with these")
    posted(client, f"{url}/step", judges=[mock.compat()])
    page_with(client, url, "Replay")
