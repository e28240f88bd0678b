"""Every route of the app, tried by those whom it is not for. A new one is tried without being named."""

import re

import pytest
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from debater.web import Site, access, server, watching
from debater.web.visitors import GuestRoute, StudentRoute, Visitor
from tests.web.served import classroom, guest, student
from tests.web.test_seats import between, write

FILLERS = {"name": "saved", "kind": "json", "step:int": "99"}
FORM = {
    "slot": "2AC",
    "slots": ["2AC"],
    "text": "Not mine",
    "student": "Ben",
    "side": "aff",
    "query": "secret",
}
QUERY = {"side": "aff", "student": "Ada", "name": "speech.txt"}


@pytest.fixture
def site():
    return Site(model="local", answerer=lambda *_: "{}")


def tried(client, wanted, **query):
    """Each wanted route's status and reply. Of an event stream, that is its first update."""
    replies = {}
    for route in filter(wanted, server.package_routes()):
        path = re.sub(r"{(.*?)}", lambda part: FILLERS.get(part[1], "x"), route.path)
        for method in route.methods - {"HEAD"}:
            with client.stream(method, path, params=QUERY | query, json=FORM) as reply:
                is_endless = reply.headers.get("content-type", "").startswith("text/event-stream")
                text = next(reply.iter_lines()) if is_endless else reply.read().decode(errors="replace")
            replies[f"{method} {route.path}"] = reply.status_code, text
    assert replies
    return replies


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def is_of_a_round(route):
    return route.path.startswith("/rounds/{name}")


def test_a_route_that_does_not_say_whom_it_is_for_is_the_coachs(site, monkeypatch):
    forgotten = Route("/forgotten", lambda _: PlainTextResponse("Everyone's records"))
    monkeypatch.setattr(watching, "ROUTES", [*watching.ROUTES, forgotten])
    with classroom(site) as coach:
        assert coach.get("/forgotten").status_code == 200
        replies = tried(student(coach, "Ben"), lambda route: not isinstance(route, StudentRoute))
        assert {"GET /forgotten", "POST /rounds/{name}/redo", "POST /library"} <= replies.keys()
        assert {status for status, _ in replies.values()} == {403}
        replies = tried(guest(coach), lambda route: not isinstance(route, GuestRoute))
        assert {status for status, _ in replies.values()} == {401, 403}


def test_no_route_opens_a_classmates_own_round(site):
    with classroom(site) as coach:
        ben, _ = student(coach, "Ben"), between(site, "Ada", humans=("2AC",))
        access.note_starter(Visitor("Ada", is_coach=False), site.folder / "saved")
        for query in ({}, {"drill": "1NC"}):
            replies = tried(ben, is_of_a_round, **query)
            assert {route: reply for route, reply in replies.items() if reply[0] != 403} == {}


@pytest.mark.parametrize(
    "name", ["Ben", pytest.param("Cy", marks=pytest.mark.slow)], ids=["opponent", "spectator"]
)
def test_no_route_shows_or_changes_what_is_a_students_own(site, name):
    with classroom(site) as coach:
        ada, other, url = student(coach, "Ada"), student(coach, name), between(site, "Ada", "Ben")
        assert write(ada, url, "The draft secret").status_code == 200
        kept = (
            files_in(site.folder / "saved" / "drafts"),
            (site.folder / "saved" / "journal.jsonl").read_bytes(),
        )
        replies = tried(other, is_of_a_round)
        assert "neg secret" in replies["GET /rounds/{name}/events"][1] or name == "Cy"
        assert [route for route, (_, text) in replies.items() if re.search("(aff|draft) secret", text)] == []
        assert [route for route, (status, _) in replies.items() if status >= 500] == []
        assert kept == (
            files_in(site.folder / "saved" / "drafts"),
            (site.folder / "saved" / "journal.jsonl").read_bytes(),
        )
        assert [path.name for path in site.folder.iterdir()] == ["saved"]
