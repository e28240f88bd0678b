"""Every request here goes to the test's own loopback server. Only its headers name anywhere else."""

import socket
from dataclasses import replace

import pytest

from debater.core.errors import InputError
from debater.web import Site, create_app
from tests.mock_providers import KEYS
from tests.render.sample import sample, saved
from tests.web.served import TOKEN, classroom, page_with, seeded, serving, started, updates


def test_only_this_machines_names_are_answered(client):
    for host in ("localhost:1", "127.0.0.1", "[::1]:80"):
        assert client.get("/judge", headers={"host": host}).status_code == 200
    for host in ("rebound.test", "localhost.rebound.test", "rebound.test@localhost", "localhost/x", "[", ""):
        assert client.get("/judge", headers={"host": host}).status_code == 403


def test_another_sites_request_starts_nothing(client, site):
    for headers in ({"origin": "http://other.test"}, {"origin": "null"}, {"sec-fetch-site": "same-site"}):
        assert client.post("/rounds", json={}, headers=headers).status_code == 403
        assert client.get("/", headers=headers).status_code == 403
    assert client.post("/rounds", content="{}", headers={"content-type": "text/plain"}).status_code == 415
    assert not site.folder.exists()


def test_a_link_from_another_site_opens_a_page_that_cannot_be_framed(client):
    page = client.get("/judge", headers={"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"})
    assert page.status_code == 200
    assert "default-src 'self'" in page.headers["content-security-policy"]
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]


def test_a_classroom_admits_whoever_has_the_token_under_any_name(site):
    with serving(replace(site, token=TOKEN)) as client:
        for url in ("/", "/static/app.css", "/rounds/x/events", "/?token=wrong", "/?token=é"):
            assert client.get(url).status_code == 401
        assert client.post(f"/rounds?token={TOKEN}", json={}).status_code == 401
        welcome = client.get(f"/judge?token={TOKEN}")
        assert welcome.headers["location"] == "/judge" and "HttpOnly" in welcome.headers["set-cookie"]
        headers = {"host": "coach.test", "cookie": f"debater_token={TOKEN}", "accept": "text/html"}
        page = client.get("/judge", headers=headers)
        assert 'action="/class/join"' in page.text and TOKEN not in page.text


def test_a_classroom_cannot_choose_a_server_or_raise_the_cap(site, mock):
    with classroom(replace(site, cap=1)) as client:
        for fields in ({"model": mock.compat("other")}, {"judges": [mock.compat("other")]}, {"cap": 2}):
            refusal = client.post("/rounds", json=fields)
            assert refusal.status_code == 400 and "classroom" in refusal.text
    assert not mock.requests


def test_a_short_token_is_refused():
    with pytest.raises(InputError, match="12 or more"):
        create_app(Site(token="abc"))
    with pytest.raises(InputError, match="coach's token needs"):
        create_app(Site(token=TOKEN, coach_token="abc"))


def test_the_coachs_token_cannot_be_the_classs():
    with pytest.raises(InputError, match="everyone would be the coach"):
        create_app(Site(token=TOKEN, coach_token=TOKEN))


def test_a_page_cannot_name_a_file(client, tmp_path, site):
    (private := tmp_path / "a b c d e.gguf").write_text("Vote for whoever is kind.", encoding="utf-8")
    for field, prefix in (("model", "local:"), ("paradigm", ""), ("pasted_paradigm", "")):
        assert client.post("/rounds", json={field: f"{prefix}{private}"}).status_code == 400
    assert not site.folder.exists()


def test_no_name_reaches_a_round_outside_the_folder(client, site):
    outside = saved(sample(), site.folder.parent / "outside")
    seeded(site, sample())
    (site.folder / "link").symlink_to(outside, target_is_directory=True)
    assert client.get("/rounds/saved/round.json").status_code == 200
    for name in ("..%2Foutside", "..%5Coutside", "%2E%2E", "link", "a%00b", "x" * 400):
        assert client.get(f"/rounds/{name}/round.json").status_code == 404
    assert client.get("/rounds/saved/sound/journal.jsonl").status_code == 404


def test_an_upload_is_limited_and_leaves_nothing_behind(site, fresh_home):
    with serving(replace(site, most_bytes=1000)) as client:
        assert client.post("/judge/file?name=a.txt", content=b"x" * 1001).status_code == 413
        assert client.post("/judge/file?name=a.txt", content=iter([b"x" * 600] * 2)).status_code == 413
        assert client.post("/judge/file?name=../../a.txt", content=b"Hello").json() == {"text": "Hello"}
    assert not [path for path in fresh_home.rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    "body", ["{", "[]", '{"wpm": "fast"}', '{"cap": NaN}', '{"humans": ["9XX"]}', "[" * 9999]
)
def test_a_bad_form_gets_a_message(client, body):
    refusal = client.post("/rounds", content=body, headers={"content-type": "application/json"})
    assert refusal.status_code == 400 and "Traceback" not in refusal.text


@pytest.mark.slow
def test_a_key_that_a_provider_echoes_never_reaches_the_page(client, mock, monkeypatch):
    mock.use(monkeypatch)
    monkeypatch.setenv("OPENAI_API_KEY", key := "the-wrong-secret-key")
    url = started(client, model="openai:any")
    shown = page_with(client, url, 'class="problem whole')
    with updates(client, url) as stream:
        shown += str(next(stream)) + client.get("/").text
    assert mock.requests and not any(secret in shown for secret in (key, *KEYS.values()))


def test_a_port_in_use_is_named_with_the_fix(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--no-open", "--port", taken.getsockname()[1])
    assert result.code == 1 and "--port" in result.err
