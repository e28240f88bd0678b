"""Where two parts of the page meet: drills, names, seats, the example, prep and deleting."""

import asyncio
import json
import threading
from dataclasses import replace

import pytest

from debater.api.assignments import assign
from debater.api.assistant.seat import NO_MODEL
from debater.api.roster import student_key, student_names
from debater.bench.scripted import ScriptedDebater
from debater.core.events import Posted, Seat
from debater.core.sides import Side
from debater.journal import read_round
from debater.journal.cover import is_held
from debater.web import Site
from debater.web.agent_lines import line_of
from debater.web.jobs import in_page_words
from tests.render.sample import sample
from tests.web.prepping import Staff, until
from tests.web.served import before, classroom, posted, seeded, serving, signed_in, started, student, updates

slow = pytest.mark.slow

TRANSCRIPT = "1AC\nIslands need ferries, since trade stops in storms.\n\n1NC\nFerries cost too much to run.\n"


class Roll:
    """Answers for every model, and notes which were asked. It keeps them waiting while `going` is clear."""

    def __init__(self):
        self.asked, self.going, self._debater = [], threading.Event(), ScriptedDebater()
        self.going.set()

    async def __call__(self, model, prompt, schema, seat):
        self.asked.append(model.name)
        while not self.going.is_set():
            await asyncio.sleep(0.01)
        return await self._debater(model, prompt, schema, seat)


@pytest.fixture
def roll():
    return Roll()


@pytest.fixture
def site(mock, roll):
    return Site(model=mock.compat("own"), judges=[mock.compat("judge")], answerer=roll)


def settings_at(site, url):
    return read_round(site.folder / url.rpartition("/")[2]).settings


def models_at(site, url):
    settings = settings_at(site, url)
    return {settings.aff.model, settings.neg.model}, list(settings.judges)


def assistants_round(site):
    slots = sample().format.slots
    own = [slot.name for slot in slots if slot.side is Side.AFF]
    seats = {"humans": [slot.name for slot in slots], "assistant": own}
    return seeded(site, sample(), aff=NO_MODEL, neg=NO_MODEL, judges=(), **seats)


def example_opened_before_set_up(site):
    with serving(replace(site, model="local", judges=())) as client:
        return posted(client, "/example")["go"]


@slow
@pytest.mark.parametrize("made", [assistants_round, example_opened_before_set_up])
def test_a_round_with_no_models_of_its_own_is_drilled_and_taken_over_with_the_servers(site, roll, made):
    url = made(site)
    with serving(site) as client:
        posted(client, f"{url}/attempt?drill=1NC", slot="1NC", text="First off, ferries cost too much.")
        for act in ("say", "finish"):
            assert not posted(client, f"{url}/cross-examination?slot=1AC", act=act, text="Who pays?")[
                "problem"
            ]
        assert set(roll.asked) == {site.model, site.judge}
        assert models_at(site, posted(client, f"{url}/fork", slot="2AR")["go"]) == ({site.model}, site.judges)


@slow
def test_a_speech_of_the_example_is_redone_with_the_models_of_today(site, roll):
    url = example_opened_before_set_up(site)
    roll.going.clear()
    with serving(site) as client:
        posted(client, f"{url}/redo", slot="2AR")
        assert models_at(site, url) == ({site.model}, site.judges)


def test_a_round_with_models_of_its_own_keeps_them_when_it_is_taken_over(site):
    url = seeded(site, sample())
    with serving(replace(site, model=site.judge)) as client:
        assert models_at(site, posted(client, f"{url}/fork", slot="2AR")["go"]) == (
            {site.model},
            [site.model],
        )


def write(client, url, words, who=""):
    posted(client, f"{url}/draft?drill=2AC&student={who}", slot="2AC", text=words)


def drafted(client, url, who=""):
    return posted(client, f"{url}/draft/edits?drill=2AC&student={who}")["html"]


def test_words_written_under_no_name_join_the_draft_of_whoever_is_then_named(site, client):
    url = seeded(site, sample())
    write(client, url, "Her words of last week", "Ana")
    write(client, url, "Her words of today")
    posted(client, f"{url}/drilling-as", drill="2AC", student="ana")
    hers = drafted(client, url, "Ana")
    assert hers.index("of last week") < hers.index("of today")
    assert "of today" not in drafted(client, url)

    write(client, url, "Somebody's words")
    posted(client, f"{url}/drilling-as", drill="2AC", student="Ben", was="Ana")
    assert "words" not in drafted(client, url, "Ben").replace('class="words"', "")
    assert "Somebody" in drafted(client, url)


def test_in_a_classroom_the_coachs_own_words_never_go_to_a_student(site):
    url = seeded(site, sample())
    with classroom(site) as coach:
        write(coach, url, "A model answer")
        posted(coach, f"{url}/drilling-as", drill="2AC", student="Ana")
        assert "A model answer" in drafted(coach, url)
        assert "A model answer" not in drafted(coach, url, "Ana")


@slow
def test_a_drill_begun_before_a_name_is_chosen_goes_on_under_it(site, client, page):
    from playwright.sync_api import expect

    url = seeded(site, sample())

    def choose():
        page.get_by_label("Who is drilling?").fill("Zoë <b>")
        page.keyboard.press("Enter")
        page.wait_for_url("**student=Zo*")

    page.goto(f"{client.base_url}{url}?drill=2AC")
    page.locator("#speech").fill("No link: the money is spent already.")
    until(lambda: page.wait_for_timeout(50) or "spent already" in drafted(client, url))
    choose()
    expect(page.locator("#speech")).to_have_value("No link: the money is spent already.")

    posted(client, f"{url}/cross-examination?slot=1AC", text="Who pays for it?")
    page.goto(f"{client.base_url}{url}/cross-examination?slot=1AC")
    choose()
    expect(page.locator(".exchange")).to_contain_text("Who pays for it?")
    assert student_names() == ["Zoë <b>"]


@slow
def test_the_coach_names_the_student_who_takes_over(site, client, page):
    page.goto(f"{client.base_url}{seeded(site, sample())}")
    page.get_by_text("Take over from here").last.click()
    page.locator("details[open]").get_by_label("Student").fill("Cy")
    page.locator("details[open]").get_by_role("button", name="Take over").click()
    page.locator("#speech").wait_for()
    assert settings_at(site, page.url).students == {"2AR": "Cy"}


@slow
def test_back_after_start_lists_the_round_without_waiting_for_the_next_poll(client, page):
    from playwright.sync_api import expect

    page.add_init_script("window.setInterval = () => 0")
    with page.expect_response("**/listed"):
        page.goto(str(client.base_url))
    page.goto(f"{client.base_url}{started(client, humans=['aff', 'neg'])}")
    page.go_back()
    expect(page.locator("#listed [data-round]")).to_have_count(1, timeout=30_000)


def test_an_assigned_document_reads_truly_when_it_is_listed_renamed_and_deleted(site, roll, tmp_path):
    (path := tmp_path / "finals.txt").write_text(TRANSCRIPT)
    with classroom(site) as coach:
        ana = student(coach, "Ana")
        (task,) = assign(path, "2AC", "Ana", judge=site.judge, answerer=roll)
        (folder,) = site.folder.iterdir()
        url, own = f"/rounds/{folder.name}", f"/students/{student_key('Ana')}"
        for shown in (coach.get("/listed").text, ana.get(url).text):
            assert "Set for drills" in shown and "Not judged" not in shown
        posted(ana, f"{url}/attempt?drill=2AC", slot="2AC", text="Ferries pay for themselves.")

        posted(coach, f"{url}/rename", title="Semis")
        assert task.title not in ana.get(own).text
        posted(coach, f"{url}/delete")
        assert folder.name not in ana.get(f"{own}.csv").text


def test_a_page_that_is_open_on_a_deleted_round_waits_for_no_speech(site, client):
    url = seeded(site, before("2AC"), humans=["2AC"])
    posted(client, f"{url}/rename", title="Semis")
    with updates(client, url) as sent:
        assert "Your turn" in str(next(sent)["regions"]["status"])
        posted(client, f"{url}/delete")
        regions = next(each for each in sent if each["error"])["regions"]
    assert "Moved or deleted" in str(regions["status"])
    assert "Semis" in str(regions["title"])


def between_four(site):
    slots = [slot.name for slot in sample().format.slots]
    return seeded(site, before("1AC"), humans=slots, students={"1AC": "Ana", "1NC": "Cy", "1NR": "Cy"})


def test_a_student_gives_a_partner_an_open_seat_only_on_their_own_side(site):
    url = between_four(site)
    with classroom(site) as coach:
        cy, di = student(coach, "Cy"), student(coach, "Di")

        def give(client, *slots, to="Di"):
            return client.post(f"{url}/seats/partner", json={"slots": slots, "student": to}).status_code

        assert give(di, "2NC", "2NR", to="Cy") == 400
        assert give(cy, "2AC", "2AR") == give(cy, "1NC", "1NR") == give(cy, "2NC") == 400
        assert give(cy, "2NC", "2NR") == 200
    assert {slot for slot, name in settings_at(site, url).students.items() if name == "Di"} == {"2NC", "2NR"}


@slow
def test_a_partner_who_is_given_an_open_seat_can_open_a_private_round(site, page):
    url = between_four(site)
    with classroom(site) as coach:
        cy, di = student(coach, "Cy"), student(coach, "Di")
        posted(coach, f"{url}/audience", audience="own")
        assert di.get(url).status_code == 403
        signed_in(page, cy).goto(f"{coach.base_url}{url}/seats")
        page.get_by_label("A partner for the 2N").fill("di")
        with page.expect_response("**/seats/partner"):
            page.keyboard.press("Enter")
        assert di.get(url).status_code == 200


@slow
@pytest.mark.parametrize("partner", [{}, {"2NC": "Ben"}])
def test_a_student_can_be_deleted_while_this_server_works_on_their_round(site, roll, partner):
    roll.going.clear()
    with classroom(site) as coach:
        url = started(coach, humans=["1NC", "2NC"], students={"1NC": "Ana"} | partner)
        folder = site.folder / url.rpartition("/")[2]
        until(lambda: roll.asked and is_held(folder))
        posted(coach, f"/students/{student_key('Ana')}/delete")
        assert settings_at(site, url).students == partner
        assert ("Preparing the 1AC" if partner else "Paused before the 1AC") in coach.get("/listed").text


@slow
def test_a_models_doubts_of_the_tags_are_in_the_downloads(site):
    site = replace(site, answerer=Staff())
    url = seeded(site, sample())
    with serving(site) as client:
        assert "It says less." not in client.get(f"{url}/round.md").text
        posted(client, f"{url}/tags")
        until((site.folder / "saved" / "tags.json").is_file)
    with serving(site) as client:
        for kind in ("md", "html"):
            assert "It says less." in client.get(f"{url}/round.{kind}").text


def test_a_page_gives_advice_without_flags_commands_or_the_servers_folders(fresh_home):
    told = (
        f"No cards match in {fresh_home / 'library.duckdb'} (3 cards). "
        'Add some ("debater evidence add"), or name another model (--model, --aff-model).'
    )
    assert (
        in_page_words(told) == "No cards match in library.duckdb (3 cards). Add some, or name another model."
    )


def test_the_prep_room_says_in_words_what_the_agents_are_told_in_json():
    rows = [
        {"speech": "2AC", "words": 1840, "may_open": {"theory": ["violation"]}},
        {"sheet": "Spending", "whose": "theirs", "must_cover": True},
    ]
    text = "\n".join([*map(json.dumps, rows), "12", "{not JSON"])
    posted = Posted(seat=Seat(side=Side.AFF, role="librarian"), turn=1, text=text, by_model=False)
    assert [said for _, said in line_of(posted, sample().format).fields] == [
        "2AC: 1,840 words; may open theory",
        "Spending: theirs; must cover",
        "12",
        "{not JSON",
    ]
