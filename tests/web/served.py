"""A real server on a loopback port, with a mock provider behind it."""

import json
import socket
import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import httpx2

from debater.bench.scripted import scripted_answer
from debater.core.settings import Team
from debater.core.speeches import CrossExamination
from debater.journal import Journal
from debater.library import practice_packet
from debater.web import create_app
from debater.web.server import Server
from tests.render.sample import events_of, sample

TOKEN = "a-long-classroom-token"
PASSCODE = "two-ac-blocks"


def scripted(request):
    return scripted_answer(request.user, request.schema)


def _client_of(url):
    # Otherwise each client would load the certificate store, which plain HTTP on loopback has no use for.
    return httpx2.Client(base_url=url, timeout=60, trust_env=False, verify=False)


@contextmanager
def serving(site, port=0):
    """A client of a server that runs until the block ends."""
    with socket.create_server(("127.0.0.1", port)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = Server(create_app(site))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with _client_of(url) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join(30)


@contextmanager
def classroom(site, port=0):
    """The coach's client of a classroom that runs until the block ends."""
    site = replace(site, token=TOKEN)
    with serving(site, port) as coach, ExitStack() as coach.others:
        coach.get("/", params={"token": site.coach_token})
        yield coach


def guest(coach):
    """A client in the coach's classroom that has opened the class's link, and no more."""
    client = coach.others.enter_context(_client_of(coach.base_url))
    client.get("/", params={"token": TOKEN})
    return client


def student(coach, name):
    """A client of a student who has just joined the coach's classroom."""
    posted(client := guest(coach), "/class/join", name=name, passcode=PASSCODE)
    return client


def signed_in(page, client):
    """Make a browser's page this client's person."""
    page.context.clear_cookies()
    url = str(client.base_url)
    page.context.add_cookies([{"name": name, "value": it, "url": url} for name, it in client.cookies.items()])
    return page


def posted(client, url, **fields):
    response = client.post(url, json=fields)
    assert response.status_code == 200, response.text
    return response.json()


def started(client, **fields):
    """The address of a new practice round."""
    return posted(client, "/rounds", resolution=practice_packet().resolution, seed=1, **fields)["go"]


def page_with(client, url, words, seconds=90):
    """The page, once it says these words."""
    deadline = time.monotonic() + seconds
    while words not in (text := client.get(url).text):
        assert time.monotonic() < deadline, f"{words!r} never showed in {text[:6000]}"
        time.sleep(0.1)
    return text


@contextmanager
def updates(client, url):
    """What a page that is open on this round is sent."""
    path, _, query = url.partition("?")
    with client.stream("GET", f"{path}/events?{query}") as response:
        yield (json.loads(line[6:]) for line in response.iter_lines() if line.startswith("data: "))


def seeded(site, round, *events, name="saved", **settings):
    """The address of a round written straight into the site's folder, to go on with the site's model."""
    team = Team(model=site.debater)
    usual = {"aff": team, "neg": team, "judges": [site.debater], "practice": True}
    Journal.create(site.folder / name, round.settings.but(**usual | settings), (*events, *events_of(round)))
    return f"/rounds/{name}"


def before(slot):
    """The sample round as it stands when a speech is due, with every cross-examination over."""
    round = sample().before(slot)
    asked = [each for each in round.format.slots if each.cx and round.speech(each.name)]
    return round.but(
        cross_examinations=[
            CrossExamination(of=each.name, asker=each.cx.asker, answerer=each.cx.answerer) for each in asked
        ]
    )
