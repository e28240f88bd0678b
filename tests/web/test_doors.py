"""What the forms that start a round or a ballot make of their fields."""

import asyncio
from dataclasses import replace

import pytest
from lxml import html

from debater.core.errors import InputError
from debater.journal import read_round
from debater.library import practice_packet
from debater.web import Site
from debater.web.forms import Judging
from debater.web.judging_room import judge_transcript
from debater.web.room import Room
from tests.reading.test_foreign import ROUND, RTF
from tests.web.served import classroom, page_with, posted, serving, started, student

A, B, C = (f"compat:{name}@http://127.0.0.1:1/v1" for name in "abc")
PARADIGM = "I vote on conceded theory before anything else, and I like speed."


def folder_of(site, url):
    return site.folder / url.rpartition("/")[2]


@pytest.mark.parametrize(
    ("servers", "filled", "seated"),
    [
        ([], ["", B, C], [A, B, C]),
        ([], ["", "", C], [A, C]),
        ([], ["", A, A], [A, A, A]),
        ([], [B, "", ""], [B]),
        ([B], ["", C, ""], [B, C]),
        ([B, C], ["", "", ""], [B]),
        ([B, C], [], [B, C]),
    ],
)
def test_a_blank_first_judge_is_the_usual_one_and_any_other_blank_is_nobody(servers, filled, seated):
    assert Judging(judges=filled).panel(Site(model=A, judges=servers)) == seated


def test_a_servers_panel_is_written_in_the_form_so_that_sending_it_seats_them_all(site):
    site = replace(site, judges=[A, B, C, A])
    with serving(site) as client:
        fields = html.fromstring(client.get("/judge").text).xpath("//input[@name='judges[]']")
    assert Judging(judges=[each.get("value", "") for each in fields]).panel(site) == [A, B, C, A]


def test_a_paradigm_that_is_chosen_beats_one_that_is_pasted():
    for chosen, used in (("lay", "lay"), ("pasted", PARADIGM), ("", PARADIGM)):
        assert Judging(paradigm=chosen, pasted_paradigm=PARADIGM).chosen_paradigm(Site()) == used
    for pasted, words in (("", "Paste the judge's"), (RTF, "as Word")):
        with pytest.raises(InputError, match=words):
            Judging(paradigm="pasted", pasted_paradigm=pasted).chosen_paradigm(Site())


@pytest.mark.slow
def test_a_students_round_is_in_their_own_name_and_the_coach_may_name_anyone(site):
    with classroom(site) as coach:
        ada, ben = student(coach, "Ada"), student(coach, "Ben")
        assert "Ben" not in ada.get("/").text and "Ben" in coach.get("/").text
        form = {"resolution": practice_packet().resolution, "humans": ["1AC"], "students": {"1A": "Ben"}}
        assert ada.post("/rounds", json=form).status_code == 403
        own = started(ada, humans=["1AC"])
        given = started(coach, humans=["1AC", "1NC"], students={"1A": "ben", "2N": "Cy"})
        seats = [read_round(folder_of(site, url)).settings.students for url in (own, given)]
        assert seats == [{"1AC": "Ada"}, {"1AC": "Ben"}]
        judged = posted(ada, "/judge", transcript=ROUND, skip_flow=True)["go"]
        for url in (own, judged):
            assert url in ada.get("/").text and url in coach.get("/").text and url not in ben.get("/").text


@pytest.mark.slow
def test_a_flow_that_failed_is_made_again_when_the_judge_is_asked_again(client, site, mock):
    mock.fault_for = lambda request: "no_credit"
    folder = folder_of(site, url := posted(client, "/judge", transcript=ROUND)["go"])
    page_with(client, url, "abstains")
    assert "failed" in read_round(folder).settings.note
    mock.fault_for = lambda request: None
    asyncio.run(judge_transcript(Room(folder), site))
    round = read_round(folder)
    assert round.winner and not round.settings.note
    assert not any("flow" in caveat for caveat in round.ballots[0].caveats)
