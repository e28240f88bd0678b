import io
import json
import zipfile

import pytest
from lxml import html

from debater.api import example
from debater.core.events import Called, Noted, Questioned, Rewound, Searched, Seat, SpeechGiven, Usage
from debater.journal import Journal, read_round
from debater.render import round_document
from debater.web.agent_lines import line_of
from tests.render.sample import sample, saved
from tests.rounds import card, empty_round, then
from tests.web.served import before, posted, seeded, serving, updates

PREP = [
    Searched(seat=Seat(side=side, role="search"), query=f"{side} secret", offered=())
    for side in ("aff", "neg")
]


def first_update(client, url):
    with updates(client, url) as stream:
        return json.dumps(next(stream))


def test_a_viewer_is_sent_what_another_process_adds_and_nothing_twice(client, site):
    url = seeded(site, before("1NC"))
    with updates(client, url) as stream:
        assert "Trips get shorter" in str(next(stream))
        Journal(site.folder / "saved").append(SpeechGiven(speech=sample().speeches[1]))
        update = next(each for each in stream if "speeches" in each["regions"])
    sent = [item for _, item in update["regions"]["speeches"] if item]
    assert len(sent) == 1 and 'data-slot="1NC"' in sent[0]


def test_a_seated_person_sees_the_opponents_preparation_only_after_the_ballot(client, site):
    seated = seeded(site, before("1AR"), *PREP, humans=["1AR"])
    for url in (seated, f"{seated}?side=neg"):
        shown = first_update(client, url) + client.get(url).text
        assert "aff secret" in shown and "neg secret" not in shown
    for path in ("replay/3", "round.json", "round.html", "round.md"):
        assert "neg secret" not in client.get(f"{seated}/{path}").text
    assert "neg secret" in first_update(client, seeded(site, sample(), *PREP, name="over", humans=["1AR"]))
    assert "neg secret" in first_update(client, seeded(site, before("1AR"), *PREP, name="watched"))


def test_with_people_on_both_sides_each_sees_only_their_own_work(client, site):
    url = seeded(site, before("1AR"), *PREP, humans=["1AR", "2NR"])
    posted(client, f"{url}/draft?side=aff", slot="1AR", text="aff secret draft")
    assert "secret" not in first_update(client, url)
    assert "aff secret" not in first_update(client, f"{url}?side=neg")
    assert "aff secret draft" in first_update(client, f"{url}?side=aff")
    assert client.post(f"{url}/draft?side=neg", json={"slot": "1AR", "text": "x"}).status_code == 400


def replied(seat, reply):
    return Called(seat=seat, key="k", model="test:model", reply=json.dumps(reply), usage=Usage())


def test_the_flowing_of_a_draft_is_private_to_its_side(client, site):
    flowing = replied(Seat(side=None, role="flower", slot="1AR"), {"tag": "my secret answer"})
    url = seeded(site, before("1AR"), flowing, humans=["1AR", "2NR"])
    assert "secret answer" in first_update(client, f"{url}?side=aff")
    assert "secret answer" not in first_update(client, f"{url}?side=neg")


def test_the_prep_room_shows_a_replys_words_and_not_its_bookkeeping():
    reply = {
        "card_1": {"reason": "It says so.", "verdict": "accept", "better_tag": ""},
        "lines": [{"card": "B", "answers": [1, 2], "priority": "must", "text": "No link."}],
    }
    line = line_of(replied(Seat(side="aff", role="writer"), reply), sample().format)
    assert line.fields == [("card 1", "accept · It says so."), ("line 1", "No link.")]


@pytest.mark.slow
def test_corrections_change_the_flow_of_a_speech_and_not_its_words(client, site):
    url = seeded(site, before("1AR"), humans=["1AR"])
    posted(client, f"{url}/flow", slot="1AR", text="Tolls fall.")
    flow = {"position": ["toll da PLAIN"], "act": ["argue"], "also": ["1nc.1"], "attack": ["link turn"]}
    posted(client, f"{url}/give", slot="1AR", target=["2NC.1"], **flow)
    given = read_round(site.folder / "saved").speech("1AR")
    assert given.text == "Tolls fall."
    assert (given.moves[0].position, given.moves[0].targets) == ("Toll DA plain", ("2NC.1", "1NC.1"))


def test_the_example_opens_as_a_labelled_copy_with_the_sites_models(client, site, tmp_path, monkeypatch):
    round = sample()
    round = round.but(settings=round.settings.but(note="Played by a model.", practice=True, cap=None))
    monkeypatch.setattr(example, "EXAMPLE", saved(round, tmp_path / "shipped"))
    assert "Open the example" in client.get("/").text
    url = posted(client, "/example")["go"]
    for page in ("/", url, f"{url}?drill=1AR"):
        assert "Played by a model." in client.get(page).text
    assert "Open the example" not in client.get("/").text
    own = read_round(site.folder / "example").settings
    assert (own.aff.model, own.judges, own.cap) == (site.debater, (site.debater,), site.cap)
    assert read_round(tmp_path / "shipped").settings == round.settings


def test_the_audits_marks_reach_the_flow_and_leave_with_their_speech(client, site):
    url = seeded(site, sample())
    with updates(client, url) as stream:
        next(each for each in stream if "bare extension" in str(each["regions"].get("flow")))
        Journal(site.folder / "saved").append(Rewound(slot="1AC"))
        update = next(each for each in stream if "Each speech appears" in str(each["regions"]))
    assert update["regions"]["marks"] == []


def test_a_draft_survives_a_restart_and_a_stale_page_cannot_overwrite_it(site):
    url = seeded(site, before("1AR"), humans=["1AR"])
    with serving(site) as client:
        posted(client, f"{url}/draft", slot="1AR", text="Extend </textarea> the turn.")
        assert "moved on" in client.post(f"{url}/draft", json={"slot": "1AC", "text": "Old"}).text
    with serving(site) as client:
        assert html.fromstring(client.get(url).text).get_element_by_id("speech").text.strip() == (
            "Extend </textarea> the turn."
        )


def test_untrusted_text_stays_text_on_every_page(client, site):
    attack = '"><img src=x onerror=alert(1)><script>alert(2)</script>'
    note = Noted(seat=Seat(side="aff", role=attack, chat=attack), text=attack)
    url = seeded(site, sample(attack), note)
    pages = [client.get(each).text for each in ("/", url, f"{url}?drill=1AR", f"/library?in=own&q={attack}")]
    with updates(client, url) as stream:
        pages.append("".join(next(stream)["lines"]))
    for page in pages:
        assert "alert(1)" in page
        assert not html.fromstring(page).xpath("//*[@onerror] | //script[not(@src)]")


def test_a_replay_shows_the_round_as_it_stood_even_before_a_redo(client, site):
    url = seeded(site, before("2AC"))
    Journal(site.folder / "saved").append(Rewound(slot="1NC"))

    def slots(step):
        items = client.get(f"{url}/replay/{step}").json()["regions"]["speeches"]
        return [slot for _, item in items for slot in html.fromstring(item).xpath("//article/@data-slot")]

    assert [slots(step) for step in (0, 1, 3)] == [[], ["1AC"], ["1AC", "1NC"]]


def test_a_question_waits_for_its_answer_after_a_restart(client, site):
    round = before("1NC")
    url = seeded(site, round.but(cross_examinations=()), humans=["1AC"])
    asked = Questioned(cross_examination=round.cross_examinations[0], finished=False, pending="Who pays?")
    Journal(site.folder / "saved").append(asked)
    assert html.fromstring(client.get(url).text).xpath("//*[@id='floor']//p[text()='Who pays?']")


def test_a_damaged_round_is_listed_and_explained_and_hides_no_other(client, site):
    seeded(site, sample())
    seeded(site, sample(), name="broken")
    (site.folder / "broken" / "journal.jsonl").write_text("not json\n", encoding="utf-8")
    listing = client.get("/").text
    assert "The affirmative wins" in listing and "Cannot be read" in listing
    assert "damaged" in client.get("/rounds/broken", headers={"accept": "text/html"}).text


def test_a_round_downloads_in_each_format(client, site):
    url = seeded(site, sample())
    for kind in ("html", "md", "json"):
        assert "Trips get shorter" in client.get(f"{url}/round.{kind}").text
    word = client.get(f"{url}/round.docx?slot=1AC")
    assert "1AC.docx" in word.headers["content-disposition"]
    assert b"Trips get shorter" in zipfile.ZipFile(io.BytesIO(word.content)).read("word/document.xml")


def test_a_dropped_word_file_can_be_searched_and_a_bad_one_is_named(client, fresh_home):
    cut = card(5, "Tidal turbines spare the salmon", cite="Testor 25, a test's invention", origin={})
    document = round_document(then(empty_round(), {"position": "Tides", "text": cut.tag, "cards": [cut]}))
    assert "1 new" in client.post("/library?name=Tides.docx", content=document).json()["added"]
    assert "<mark" in client.get("/library?q=salmon").text
    assert client.get("/library/cards.docx?q=salmon").content.startswith(b"PK")
    refusal = client.post("/library?name=Empty.docx", content=b"")
    assert refusal.status_code == 400 and "Empty.docx" in refusal.text and str(fresh_home) not in refusal.text
