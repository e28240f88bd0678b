"""Who is who in a classroom."""

import socket
import time
from dataclasses import replace
from unittest.mock import Mock

import httpx2
import pytest

from debater import web
from debater.api.roster import add_student, student_folder, student_names
from debater.api.students import delete_student
from debater.web import Site, server, signing_in
from tests.web.served import PASSCODE, TOKEN, classroom, guest, posted, student


@pytest.fixture
def coach():
    with classroom(Site(model="local")) as coach:
        yield coach


def who(client):
    """The name in the top bar, or None where the page asks for one."""
    page = client.get("/class", headers={"accept": "text/html"})
    if page.status_code == 401:
        return None
    return page.text.partition('class="page who"')[2].partition(">")[2].partition("<")[0]


def signing(client, name, passcode=PASSCODE, door="sign-in", **more):
    return client.post(f"/class/{door}", json={"name": name, "passcode": passcode, **more})


def test_the_classs_link_makes_nobody_the_coach(coach):
    visitor = guest(coach)
    assert (who(coach), who(visitor)) == ("Coach", None)
    assert visitor.get("/class", headers={"cookie": f"debater_coach={TOKEN}"}).status_code == 401
    assert visitor.post("/example", json={}).status_code == 401
    assert visitor.post("/class/joining", json={"closed": True}).status_code == 403


def test_a_link_keeps_the_rest_of_its_address(coach):
    onward = guest(coach).get(f"/rounds/x?drill=2AC&token={TOKEN}")
    assert onward.headers["location"] == "/rounds/x?drill=2AC"


def test_a_name_that_is_taken_cannot_be_taken_again_in_any_spelling(coach):
    assert who(student(coach, "Zoë O'Neil")) == "Zoë O&#39;Neil"
    for name in ("Zoë O'Neil", " zoe\u0308  o’neil ", "Zo\u200bë O'Neil"):
        refusal = signing(other := guest(coach), name, "my-own-code", "join")
        assert refusal.status_code == 400 and "has a passcode already" in refusal.text
        assert who(other) is None


def test_a_passcode_signs_a_second_device_in_and_signing_out_ends_only_that_one(coach):
    laptop, phone = student(coach, "Ada"), guest(coach)
    assert signing(phone, "ada", "not-her-code").status_code == 400 and who(phone) is None
    assert signing(phone, "ada").status_code == 200 and who(phone) == "Ada"
    copied = guest(coach)
    copied.cookies.update(phone.cookies)
    posted(phone, "/class/sign-out")
    assert (who(laptop), who(phone), who(copied)) == ("Ada", None, None)


def test_one_students_cookie_does_not_open_anothers_name(coach):
    ada, _ = student(coach, "Ada"), student(coach, "Ben")
    secret = ada.cookies["debater_student"].partition(".")[0]
    for cookie in (f"{secret}.Ben", ".Ben", "Ben", f"{secret}.", "%ff.%ff%00", f"{secret}...%2F"):
        headers = {"cookie": f"debater_token={TOKEN}; debater_student={cookie}"}
        assert ada.get("/class", headers=headers).status_code == 401


def test_a_shared_computer_forgets_at_closing_and_any_other_after_a_month(coach, monkeypatch):
    assert "Max-Age" not in signing(guest(coach), "Ada", door="join", shared=True).headers["set-cookie"]
    cookie = signing(own := guest(coach), "Ada").headers["set-cookie"]
    assert "Max-Age" in cookie and "HttpOnly" in cookie
    assert own.get("/class").headers["cache-control"] == "no-store"
    later, cookies = time.time() + 31 * 86400, dict(own.cookies)
    site = Site(token=TOKEN)
    assert signing_in.visitor_with(cookies, site).name == "Ada"
    monkeypatch.setattr(time, "time", lambda: later)
    assert signing_in.visitor_with(cookies, site).name == ""


def test_guessing_is_stopped_and_the_coach_lets_the_student_back_in(coach):
    impostor, ada = student(coach, "Ada"), guest(coach)
    for _ in range(signing_in.MOST_GUESSES):
        assert "do not match" in signing(ada, "Ada", "a-guess").text
    assert "too many tries" in signing(ada, "ADA").text
    passcode = posted(coach, "/class/passcode", name="Ada")["passcode"]
    assert who(impostor) is None and signing(impostor, "Ada", door="join").status_code == 400
    assert signing(impostor, "Ada").status_code == 400
    assert signing(ada, "Ada", passcode).status_code == 200 and who(ada) == "Ada"


def test_changing_a_passcode_needs_the_old_one_and_signs_other_devices_out(coach):
    laptop = student(coach, "Ada")
    signing(left_open := guest(coach), "Ada")
    assert signing(left_open, "Ada", "a-guess", "my-passcode", new="mine-now").status_code == 400
    posted(laptop, "/class/my-passcode", passcode=PASSCODE, new="another-one")
    assert (who(laptop), who(left_open)) == ("Ada", None)
    assert signing(left_open, "Ada").status_code == 400
    assert signing(left_open, "Ada", "another-one").status_code == 200


def test_a_class_can_be_kept_to_its_roster(coach):
    posted(coach, "/class/roster", name="Ada")
    posted(coach, "/class/joining", closed=True)
    assert "not on the coach's roster" in signing(guest(coach), "Mallory", door="join").text
    assert who(student(coach, "ada")) == "Ada" and student_names() == ["Ada"]
    posted(coach, "/class/joining", closed=False)
    assert who(student(coach, "Ben")) == "Ben"


@pytest.mark.parametrize(("name", "passcode"), [("", PASSCODE), ("x" * 61, PASSCODE), ("Ada", "short")])
def test_a_refused_student_is_not_put_on_the_roster(coach, name, passcode):
    assert signing(guest(coach), name, passcode, "join").status_code == 400
    assert student_names() == []


def test_a_damaged_sign_in_holds_the_name_until_the_coach_mends_it(coach):
    ada = student(coach, "Ada")
    (student_folder("Ada") / "sign-in.json").write_text("{", encoding="utf-8")
    assert who(ada) is None and signing(guest(coach), "Ada", door="join").status_code == 400
    assert signing(ada, "Ada", posted(coach, "/class/passcode", name="Ada")["passcode"]).status_code == 200


def test_a_deleted_student_is_signed_out_even_if_the_name_returns(coach):
    ada = student(coach, "Ada")
    delete_student("Ada")
    add_student("Ada")
    assert who(ada) is None and signing(ada, "Ada").status_code == 400


def test_the_coach_who_signs_out_can_be_a_student(coach):
    posted(coach, "/class/sign-out")
    assert who(coach) is None
    assert signing(coach, "Ada", door="join").status_code == 200 and who(coach) == "Ada"


def test_a_sign_in_outlasts_a_restart_and_no_secret_is_stored(fresh_home):
    site = Site(model="local")
    with classroom(site) as coach:
        cookies = dict(student(coach, "Ada").cookies)
        given = posted(coach, "/class/passcode", name=add_student("Ben"))["passcode"]
        assert site.coach_token not in coach.get("/class").text + repr(site)
    with classroom(replace(site, coach_token="another-coach-token")) as coach:
        (ada := guest(coach)).cookies.update(cookies)
        assert who(ada) == "Ada"
    stored = "".join(path.read_text("utf-8") for path in fresh_home.rglob("*.json"))
    secrets = (PASSCODE, given, TOKEN, site.coach_token, cookies["debater_student"].partition(".")[0])
    assert "Ada" in stored and not any(secret in stored for secret in secrets)


def test_outside_a_classroom_nobody_signs_in(client):
    assert signing(client, "Ada", door="join").status_code == 404 == client.get("/class").status_code
    assert "Sign out" not in client.get("/judge").text and student_names() == []


@pytest.fixture
def unserved(monkeypatch):
    """`serve` goes as far as announcing its links, on loopback, and stops."""
    monkeypatch.setattr(server, "_listen", lambda *_: socket.create_server(("127.0.0.1", 0)))
    monkeypatch.setattr(server, "threading", Mock())  # It would import the providers meanwhile.
    monkeypatch.setattr(server.Server, "run", lambda *_: None)


def test_a_program_that_shares_every_address_but_the_first_gives_away_no_coachs_link(unserved):
    site, links = Site(token=TOKEN), []
    web.serve(site, 0, links.extend)
    assert [httpx2.URL(link).params["token"] for link in links] == [site.coach_token, TOKEN]


def test_the_command_prints_both_links_and_keeps_the_tokens_that_it_is_given(unserved, cli, monkeypatch):
    monkeypatch.setenv("DEBATER_COACH_TOKEN", "the-coachs-own-token")
    lines = cli("serve", "--no-open", "--classroom", "--token", TOKEN).out.splitlines()
    assert lines[1].startswith("Share with the class") and lines[1].endswith(f"={TOKEN}")
    assert lines[2].startswith("The coach's link") and lines[2].endswith("=the-coachs-own-token")


def test_a_program_with_only_the_classs_token_starts_a_round_unless_the_class_is_closed(coach):
    program = guest(coach)
    url = posted(program, "/rounds", humans=["1AC"])["go"]
    assert program.get(f"{url}/round.json").json()["speeches"] == [] and student_names() == []
    assert "Take the 1A" in student(coach, "Ada").get(url).text
    assert program.post("/rounds", json={"cap": 1000}).status_code == 400
    posted(coach, "/class/joining", closed=True)
    assert program.post("/rounds", json={}).status_code == 401
