"""A debater's desk through a whole round, in real Chromium: prepping ahead, the flow check and cross-ex."""

import asyncio
import threading
from contextlib import contextmanager

import pytest

from debater.api.example import example
from debater.bench.scripted import ScriptedDebater
from debater.journal import read_round
from debater.web import Site
from tests.building import FOR_AFF, waiting_round
from tests.playing import SMALL, STRONG
from tests.web.served import before, classroom, posted, seeded, serving, signed_in, student
from tests.web.test_builder import NO_LINK, STORMS, button, give, given, saving, seated

pytestmark = pytest.mark.slow


@pytest.fixture
def site():
    return Site(model=SMALL, answerer=ScriptedDebater())


@contextmanager
def held_up():
    """A site, a client of it, and an event until which none of its models answers."""
    may_answer, scripted = threading.Event(), ScriptedDebater()

    async def slow(*call):
        await asyncio.to_thread(may_answer.wait, 90)
        return await scripted(*call)

    with serving(site := Site(model=STRONG, answerer=slow)) as client:
        try:
            yield site, client, may_answer
        finally:
            may_answer.set()


def tab(page, name):
    return page.get_by_role("tab", name=name)


def questioning_the_1nc(site):
    round = before("2AC").but(cross_examinations=before("1NC").cross_examinations)
    return seeded(site, round, humans=["1AC", "1AR"])


def test_a_speech_is_begun_while_the_opponent_prepares_and_is_not_disturbed_when_its_turn_comes(page, expect):
    with held_up() as (site, client, may_answer):
        url = seeded(site, before("1NR"), humans=["1AR"])
        posted(client, f"{url}/resume")
        page.goto(f"{client.base_url}{url}")
        expect(tab(page, "Your 1AR")).to_have_attribute("aria-selected", "true")
        button(page, "Find cards").click()
        page.get_by_label("Search for cards").fill("buses")
        page.keyboard.press("Enter")
        page.locator(".offer .add").first.click()
        page.get_by_text("✓ Added").wait_for()
        button(page, "Write").click()
        page.get_by_label("Your speech").fill("We outweigh")
        expect(button(page, "Flow it")).to_be_disabled()
        assert "not time for the 1AR" in client.post(f"{url}/flow", json={"slot": "1AR"}).text
        assert "not time for the 1AR" in client.post(f"{url}/give", json={"slot": "1AR"}).text
        field = page.get_by_label("Your speech").element_handle()

        may_answer.set()
        expect(button(page, "Flow it")).to_be_enabled()
        expect(tab(page, "Your turn")).to_be_visible()
        page.keyboard.type(" on speed.")
        assert field.evaluate("it => it.isConnected && it.value") == "We outweigh on speed."
        button(page, "Flow it").click()
        with page.expect_response("**/give*"):
            button(page, "Give the 1AR").click()
        speech = read_round(site.folder / "saved").speech("1AR")
    assert "We outweigh on speed." in speech.text and len(speech.cards) == 1


def test_a_question_does_not_take_the_builder_from_someone_who_is_typing_in_it(page, expect):
    with held_up() as (site, client, may_answer):
        url = seeded(site, before("1NC").but(cross_examinations=()), humans=["1AC", "2AC"])
        posted(client, f"{url}/resume")
        page.goto(f"{client.base_url}{url}")
        tab(page, "Your 2AC").click()
        page.get_by_label("Your speech").fill("No link")
        may_answer.set()
        page.get_by_text("It is your turn to answer").wait_for()
        page.keyboard.type(" at all.")
        expect(page.get_by_label("Your speech")).to_have_value("No link at all.")
        tab(page, "Cross-ex").click()
        page.get_by_label("Your answer").fill("The town pays.")
        button(page, "Answer").click()
        expect(page.locator("#floor .exchange")).to_contain_text("The town pays.")
        button(page, "Time is up").click()
        expect(tab(page, "Cross-ex")).to_be_hidden()
        expect(page.get_by_label("Your speech")).to_have_value("No link at all.")


def test_in_a_classroom_a_student_drafts_ahead_for_their_own_seat_alone(page, site, expect):
    with classroom(site) as coach:
        _, ben, cy = (student(coach, name) for name in ("Ada", "Ben", "Cy"))
        seats = {"2AC": "Ada", "2NC": "Ben", "1NR": "Cy"}
        waiting_round(site.folder / "saved", SMALL, humans=[*seats, "1AR"], students=seats)
        signed_in(page, ben).goto(f"{coach.base_url}/rounds/saved")
        expect(tab(page, "Your 2NC")).to_be_visible()
        with saving(page):
            page.get_by_label("Your speech").fill("Only mine")
        edits = "/rounds/saved/draft/edits"
        assert "Only mine" in posted(ben, edits)["html"]
        assert FOR_AFF.tag not in posted(ben, "/rounds/saved/draft/find", query=FOR_AFF.tag)["html"]
        assert "Only mine" not in posted(cy, edits)["html"] + cy.get("/rounds/saved").text
        for other, query in ((cy, "slot=2NC"), (ben, "slot=2AC&side=aff"), (coach, "slot=1AR")):
            assert other.post(f"{edits}?{query}", json={}).status_code == 400


def test_a_line_of_the_flow_opens_for_its_shorthand_and_further_targets(page, client, site, expect):
    page.goto(f"{client.base_url}{seated(site)}")
    page.get_by_label("Your speech").fill(NO_LINK)
    button(page, "Flow it").click()
    line, left = page.locator(".drafted summary"), page.get_by_label("Left unanswered")
    expect(page.get_by_label("Shorthand")).to_be_hidden()
    line.click()
    page.get_by_label("Which argument").select_option("1NC.1")
    expect(line).to_contain_text("Budget DA · answers 1NC.1 Plan blows up spending")
    expect(left.locator(".eyebrow, li")).to_have_text(["Blackouts", "1NC.2 Storms cause outages"])
    page.get_by_label("Also answers").select_option("1NC.2")
    expect(left).to_have_count(0)
    button(page, "Remove 1NC.2").click()
    expect(left).to_contain_text("by the arrows")
    page.get_by_label("Also answers").select_option("1NC.2")
    page.get_by_label("Shorthand").fill("N/L: bonds")
    page.keyboard.press("Enter")
    expect(line.locator(".brief")).to_have_text("N/L: bonds")
    assert given(site) is None
    give(page)
    (move,) = given(site).moves
    assert (move.targets, move.shorthand, given(site).text) == (("1NC.1", "1NC.2"), "N/L: bonds", NO_LINK)
    expect(page.locator("#flow [data-move='2AC.1'] .gist").first).to_have_text("N/L: bonds")


@pytest.mark.parametrize("size", [(1280, 800), (390, 844)])
def test_the_flow_check_lands_on_the_first_argument_with_many_in_view(page, client, site, expect, size):
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    round = read_round(example())
    due = round.before("2AC").but(cross_examinations=round.cross_examinations[:2])
    page.goto(f"{client.base_url}{seeded(site, due, humans=['2AC'])}")
    page.get_by_label("Your speech").fill(
        "\n\n".join(f"{STORMS} We had {each} of them." for each in range(15))
    )
    for _ in range(2):
        button(page, "Flow it").click()
        lines = page.locator(".drafted summary")
        for each in (0, 6):
            expect(lines.nth(each)).to_be_in_viewport(ratio=1)
        expect(button(page, "Give the 2AC")).to_be_in_viewport()
        page.locator("[data-to-unanswered]").click()
        expect(page.get_by_role("heading", name="Left unanswered")).to_be_in_viewport()
        button(page, "Back to the words").click()


def test_a_second_question_waits_in_its_box_while_the_first_is_answered(page, expect):
    with held_up() as (site, client, may_answer):
        page.goto(f"{client.base_url}{questioning_the_1nc(site)}")
        box = page.get_by_label("Your question")
        for words in ("Who pays?", "And how much?"):
            box.press_sequentially(words)
            box.press("Enter")
        page.get_by_text("Not sent: your last question has no answer yet").wait_for()
        may_answer.set()
        expect(button(page, "Ask")).to_be_enabled()
        expect(box).to_have_value("And how much?")
        button(page, "Ask").click()
        expect(page.locator("#floor .question span")).to_have_text(["Who pays?", "And how much?"])
        expect(box).to_have_value("")
        box.fill("One more?")
        button(page, "No more questions").click()
        expect(page.locator(".toast")).to_contain_text("One more?")


def test_a_question_that_could_not_be_sent_comes_back_and_there_is_one_clock(page, client, site, expect):
    page.goto(f"{client.base_url}{questioning_the_1nc(site)}")
    assert "3:00" not in page.locator(".timers").inner_text()
    page.route("**/ask*", lambda route: route.abort())
    page.get_by_label("Your question").fill("Who pays?")
    button(page, "Ask").click()
    expect(page.locator("#floor .problem")).to_contain_text("not answering")
    page.reload()
    expect(page.get_by_label("Your question")).to_have_value("Who pays?")
    expect(page.get_by_role("timer")).to_have_text("2:59 of 3:00 left")
