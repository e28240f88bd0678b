"""In a classroom, a seat and what is private to it follow the student, and never the address."""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from debater.api.roster import add_student
from debater.api.students import delete_student
from debater.core.events import Called, Noted, Rewound, Seat, Usage
from debater.journal import Journal, read_round
from debater.web import Site, access
from debater.web.visitors import Visitor
from tests.render.sample import sample
from tests.web.served import before, classroom, guest, posted, seeded, serving, student, updates

AFF, NEG = ("1AC", "2AC", "1AR", "2AR"), ("1NC", "2NC", "1NR", "2NR")
PREP = [Noted(seat=Seat(side=side, role="strategist"), text=f"{side} secret") for side in ("aff", "neg")]


@pytest.fixture
def site():
    return Site(model="local", answerer=lambda *_: pytest.fail("No model is asked here."))


@pytest.fixture
def coach(site):
    with classroom(site) as coach:
        yield coach


def between(site, aff="", neg="", at="2AC", **more):
    """A round of people on both sides, in which these students sit."""
    students = {slot: name for slots, name in ((AFF, aff), (NEG, neg)) for slot in slots if name}
    return seeded(site, before(at), *PREP, **{"humans": AFF + NEG, "students": students} | more)


def sent(client, url, query=""):
    """All that a page of the round can be sent: itself, its live update, its replay and its downloads."""
    with updates(client, f"{url}?{query}") as stream:
        live = json.dumps(next(stream))
    ends = ("", "/replay/99", "/round.json", "/round.md")
    return live + "".join(client.get(f"{url}{end}?{query}").text for end in ends)


def secrets_in(client, url, query=""):
    return set(re.findall(r"(\w+) secret", sent(client, url, query)))


def write(client, url, text, slot="2AC", query=""):
    return client.post(f"{url}/draft?{query}", json={"slot": slot, "text": text})


def take(client, url, *slots):
    return client.post(f"{url}/seats/take", json={"slots": slots})


def seated(site):
    return read_round(site.folder / "saved").settings.students


def test_the_opponents_address_shows_nothing_of_theirs_and_changes_nothing(site, coach):
    ada, ben, url = student(coach, "Ada"), student(coach, "Ben"), between(site, "Ada", "Ben")
    assert write(ada, url, "The draft secret").status_code == 200
    assert secrets_in(ben, url, "side=aff") == {"neg"}
    assert write(ben, url, "Ben was here", query="side=aff").status_code == 400
    assert ben.post(f"{url}/redo?side=aff", json={"slot": "1AC"}).status_code == 403
    assert secrets_in(ada, url, "side=neg") == {"aff", "draft"}
    assert "Change to the" not in ben.get(url).text


@pytest.mark.slow
def test_the_coach_reads_both_sides_and_the_draft_but_does_not_write_it(site, coach):
    ada, url = student(coach, "Ada"), between(site, "Ada", "Ben")
    write(ada, url, "The draft secret")
    assert secrets_in(coach, url) == {"aff", "neg"} and "draft secret" in coach.get(f"{url}/seats").text
    assert write(coach, url, "The coach was here", query="side=aff").status_code == 400


@pytest.mark.slow
def test_a_classmate_who_watches_sees_neither_sides_preparation(site, coach):
    url = between(site, "Ada", "Ben")
    assert not secrets_in(student(coach, "Cy"), url, "side=aff") | secrets_in(guest(coach), url, "side=aff")
    assert guest(coach).get(f"{url}/round.json").status_code == 200
    assert guest(coach).get(f"{url}/replay/0?drill=1NC").status_code == 401


def test_partners_share_a_side_but_each_gives_only_their_own_speeches(site, coach):
    ada, ben = student(coach, "Ada"), student(coach, "Ben")
    url = between(site, students={"1AC": "Ada", "1AR": "Ada", "2AC": "Ben", "2AR": "Ben"}, humans=AFF)
    assert write(ben, url, "The draft secret").status_code == 200
    assert write(ada, url, "Ada was here").status_code == 400
    assert secrets_in(ada, url) == {"aff"}


def test_in_cross_examination_only_the_speakers_student_has_the_turn(site, coach):
    ada, ben = student(coach, "Ada"), student(coach, "Ben")
    students = {"1NC": "Ada", "1NR": "Ada", "2NC": "Ben", "2NR": "Ben"}
    url = seeded(site, before("1NC").but(cross_examinations=[]), humans=AFF + NEG, students=students)
    assert ada.post(f"{url}/ask", json={"slot": "1AC", "text": "Who pays?"}).status_code == 400
    assert "Cross-examine the 1AC" in ben.get(url).text and "Cross-examine the 1AC" not in ada.get(url).text


def test_a_seat_is_taken_once_by_a_post_and_nobody_takes_both_sides(site, coach):
    ada, ben, url = student(coach, "Ada"), student(coach, "Ben"), between(site)
    assert "Take the whole aff" in ada.get(f"{url}?side=aff").text
    assert not secrets_in(ada, url, "side=aff") and not seated(site)
    assert "both sides" in take(ada, url, "2AC", "1NC").text and not seated(site)
    assert take(ada, url, "2AC").status_code == 200 == take(ada, url, "2AC").status_code
    assert "not open" in take(ben, url, "2AR").text and "both sides" in take(ada, url, "1NC").text
    assert seated(site) == {"2AC": "Ada", "2AR": "Ada"} and secrets_in(ada, url) == {"aff"}


@pytest.mark.slow
def test_of_students_who_reach_for_one_seat_at_once_one_gets_it(site, coach):
    names, url = ("Ada", "Ben", "Cy"), between(site)
    clients = [student(coach, name) for name in names]
    with ThreadPoolExecutor() as pool:
        codes = list(pool.map(lambda client: take(client, url, *AFF).status_code, clients))
    assert sorted(codes) == [200, 400, 400] and set(seated(site).values()) == {names[codes.index(200)]}


def test_a_seat_in_a_round_from_the_first_release_is_open(site, coach):
    folder = shutil.copytree(Path(__file__).parents[1] / "fixtures" / "round-v1", site.folder / "saved")
    Journal(folder).append(Rewound(slot="2AR"))
    ada, given = student(coach, "Ada"), read_round(folder).speeches
    assert write(ada, "/rounds/saved", "Vote aff.", "2AR").status_code == 400
    assert take(ada, "/rounds/saved", "2AR").status_code == 200
    assert write(ada, "/rounds/saved", "Vote aff.", "2AR").status_code == 200
    assert seated(site) == {"2AR": "Ada"} and read_round(folder).speeches == given


def test_no_seat_is_taken_from_an_agent_an_assistant_or_a_round_that_has_ended(site, coach):
    ada = student(coach, "Ada")
    assert take(ada, between(site, humans=AFF), "1NC").status_code == 400
    assert take(ada, between(site, assistant=NEG, name="assisted"), "1NC").status_code == 400
    assert "has ended" in take(ada, seeded(site, sample(), humans=AFF, name="over"), "1AC").text


@pytest.mark.slow
def test_the_coach_frees_gives_and_keeps_seats(site, coach):
    ada, ben, url = student(coach, "Ada"), student(coach, "Ben"), between(site, "Ada")
    refusal = coach.post(f"{url}/seats", json={"seats": ["1NC"], "holders": ["student:Ada"]})
    assert "both sides" in refusal.text
    posted(coach, f"{url}/seats", seats=["1AC", "2AC", "1NC"], holders=["open", "student:ben", "coach"])
    assert seated(site) == {"2AC": "Ben", "2AR": "Ben"} and not secrets_in(ada, url)
    assert write(ada, url, "Late").status_code == 400 and write(ben, url, "Mine").status_code == 200
    assert take(ada, url, "1NC").status_code == 400 and take(ada, url, "2NC").status_code == 200


@pytest.mark.slow
def test_a_stale_page_of_the_coachs_unseats_nobody(site, coach):
    url = between(site)
    take(student(coach, "Ada"), url, "1AC")
    posted(coach, f"{url}/seats", seats=["1AC", "1NC"], holders=["open", "coach"], were=["open", "open"])
    assert seated(site) == {"1AC": "Ada", "1AR": "Ada"}


@pytest.mark.slow
def test_a_student_gives_a_partner_a_seat_but_never_their_last(site, coach):
    ada, url = student(coach, "Ada"), between(site, "Ada", add_student("Ben"))
    add_student("Cy")
    for slots, name in ((AFF, "Cy"), (["2AC", "2AR"], "Ben"), (["2AC"], "Nobody"), (["1NC"], "Cy")):
        assert ada.post(f"{url}/seats/partner", json={"slots": slots, "student": name}).status_code == 400
    posted(ada, f"{url}/seats/partner", slots=["2AC", "2AR"], student="cy")
    assert [seated(site)[slot] for slot in AFF] == ["Ada", "Cy", "Ada", "Cy"]


@pytest.mark.slow
def test_a_student_who_was_named_for_both_sides_is_shown_neither(site, coach):
    ada, url = student(coach, "Ada"), between(site, "Ada", "Ada")
    assert not secrets_in(ada, url, "side=aff") and "seated on both sides" in ada.get(url).text


@pytest.mark.slow
def test_an_open_page_loses_a_side_with_its_seat_and_gets_nothing_after_signing_out(site, coach):
    ada, url = student(coach, "Ada"), between(site, "Ada")
    with updates(ada, url) as stream:
        assert "aff secret" in str(next(stream)["lines"])
        posted(coach, f"{url}/seats", seats=["1AC", "2AC"], holders=["open", "open"])
        assert "secret" not in str(next(each for each in stream if each["restart"]))
        posted(ada, "/class/sign-out")
        Journal(site.folder / "saved").append(
            Noted(seat=Seat(side=None, role="judge"), text="After she left")
        )
        assert "After she left" not in str(list(stream))


@pytest.mark.slow
def test_a_draft_that_was_flowed_stays_its_students_after_the_round(site, coach):
    read = Called(
        seat=Seat(side=None, role="flower", slot="2AC"),
        model="m",
        key="k",
        reply="draft secret",
        usage=Usage(),
    )
    url = seeded(site, sample(), *PREP, read, humans=AFF, students=dict.fromkeys(AFF, "Ada"))
    assert secrets_in(student(coach, "Ben"), url) == {"aff", "neg"}
    assert secrets_in(student(coach, "Ada"), url) == {"aff", "neg", "draft"} == secrets_in(coach, url)


@pytest.mark.slow
def test_a_students_own_round_is_closed_to_classmates_until_the_coach_shows_it(site, coach):
    ada, ben, url = student(coach, "Ada"), student(coach, "Ben"), seeded(site, sample())
    access.note_starter(Visitor("Ada", is_coach=False), site.folder / "saved")
    assert url in ada.get("/").text and url not in ben.get("/").text
    assert [each.get(url).status_code for each in (ada, coach, ben)] == [200, 200, 403]
    posted(coach, f"{url}/audience", audience="class")
    assert url in ben.get("/").text and ben.post(f"{url}/pause", json={}).status_code == 403
    assert ada.post(f"{url}/pause", json={}).status_code == 200
    posted(coach, f"{url}/audience", audience="own")
    delete_student("Ada")
    assert student(coach, "Ada").get(url).status_code == 403


@pytest.mark.slow
def test_a_students_round_is_open_to_the_class_only_while_it_wants_an_opponent(site, coach):
    ada, ben, cy = (student(coach, name) for name in ("Ada", "Ben", "Cy"))
    url = between(site)
    access.note_starter(Visitor("Ada", is_coach=False), site.folder / "saved")
    assert take(ben, url, *AFF).status_code == 403
    take(ada, url, *AFF)
    assert cy.get(url).status_code == 200 == take(ben, url, *NEG).status_code
    assert [each.get(url).status_code for each in (ada, ben, cy)] == [200, 200, 403]
    delete_student("Ben")
    assert cy.get(url).status_code == 403


def test_a_student_cannot_copy_a_round_to_see_what_it_hides(site, coach):
    ada, url = student(coach, "Ada"), between(site, "Ada", humans=AFF)
    assert ada.post(f"{url}/fork", json={"slot": "1NC"}).status_code == 403
    assert [path.name for path in site.folder.iterdir()] == ["saved"]


@pytest.mark.slow
def test_a_round_that_the_coach_assigns_opens_for_that_student_alone(site, coach):
    ben, cy, url = student(coach, "Ben"), student(coach, "Cy"), seeded(site, sample())
    access.note_starter(Visitor("Ada", is_coach=False), site.folder / "saved")
    posted(coach, "/assignments", round="saved", slot="1AR", students=["Ben"])
    assert [each.get(f"{url}?drill=1AR").status_code for each in (ben, cy)] == [200, 403]


def test_a_student_cannot_choose_the_judge_of_a_round_against_a_classmate(site, coach):
    ada, url = student(coach, "Ada"), between(site, "Ada", "Ben", judges=["openai:the-coachs-choice"])
    access.note_starter(Visitor("Ada", is_coach=False), site.folder / "saved")
    for action in ("resume", "mend"):
        assert ada.post(f"{url}/{action}", json={"judges": ["local"]}).status_code == 403
    assert read_round(site.folder / "saved").settings.judges == ("openai:the-coachs-choice",)


def test_an_assistants_side_is_hidden_as_an_agents_is(site):
    url = between(site, assistant=AFF)
    with serving(site) as client:
        assert secrets_in(client, url, "side=aff") == {"neg"}
        assert write(client, url, "Not mine", query="side=aff").status_code == 400


def test_outside_a_classroom_two_people_share_one_screen_whatever_their_names(site):
    url = between(site, "Ada", "Ben")
    with serving(site) as client:
        assert "Which side are you on?" in client.get(url).text
        assert "Change to the aff" in client.get(f"{url}?side=neg").text
        assert write(client, url, "The draft secret", query="side=aff").status_code == 200
        assert secrets_in(client, url, "side=neg") == {"neg"}
