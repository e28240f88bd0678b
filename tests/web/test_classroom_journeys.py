"""A class at its browsers."""

import pytest

from tests.web.served import PASSCODE, TOKEN, classroom, page_with, posted, signed_in, started, student
from tests.web.test_seats import between

pytestmark = pytest.mark.slow
expect = pytest.importorskip("playwright.sync_api").expect

WRITING = "#desk textarea"


@pytest.fixture
def coach(site):
    with classroom(site) as coach:
        yield coach


def enter(page, name, form="#join", passcode=PASSCODE):
    page.fill(f"{form} [name=name]", name)
    page.fill(f"{form} [name=passcode]", passcode)
    page.click(f"{form} button")
    page.wait_for_selector(f".top .who:text-is('{name}')")


def test_the_opponent_gets_nothing_of_theirs_by_button_or_by_address(site, coach, page):
    url = f"{coach.base_url}{between(site)}"
    page.goto(f"{url}?token={TOKEN}")
    enter(page, "Ada")
    page.click("text=Take the whole aff")
    with page.expect_response(lambda it: "Extend" in (it.request.post_data or "") and it.ok):
        page.locator(WRITING).first.fill("Extend")
    # In one turn of the page's loop, so that the words cannot have been sent before she signs out.
    page.locator(WRITING).first.evaluate(
        """field => {
            field.value = "Extend the ferry turn.";
            field.dispatchEvent(new Event("input", { bubbles: true }));
            document.querySelector("[data-sign-out]").click();
        }"""
    )
    page.wait_for_selector("#join")

    page.goto(f"{url}?side=aff")
    enter(page, "Ben")
    assert page.locator("button.take").all_inner_texts() == [
        "Take the whole neg",
        "Take the 1N",
        "Take the 2N",
    ]
    page.click("text=Take the whole neg")
    page.wait_for_selector(".said-line:has-text('neg secret')", state="attached")
    page.goto(f"{url}?side=aff")
    page.wait_for_selector(".said-line:has-text('neg secret')", state="attached")
    shown = page.content() + page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    for theirs in ("ferry turn", "aff secret", "Change to the", "/redo"):
        assert theirs not in shown
    assert page.locator(".builder").get_attribute("data-slot") == "2NC"
    assert not page.locator(WRITING).input_value() and not page.get_by_role("tab", name="Step in").count()

    page.click("text=Sign out")
    enter(page, "Ada", "#sign-in")
    page.goto(url)
    assert page.locator(WRITING).first.input_value() == "Extend the ferry turn."


def test_a_shared_computer_keeps_nothing_of_the_last_student(coach, page):
    ada, ben = student(coach, "Ada"), student(coach, "Ben")
    signed_in(page, ada).goto(f"{coach.base_url}/class")
    page.evaluate("localStorage.words = sessionStorage.words = 'Ada wrote this'")
    # She closes the browser without signing out.
    signed_in(page, ben).reload()
    assert page.evaluate("[localStorage.words, sessionStorage.words]") == [None, None]

    left_open = page.context.new_page()
    left_open.goto(f"{coach.base_url}/class")
    page.click(".top [data-sign-out]")
    page.wait_for_selector("#sign-in")
    left_open.wait_for_selector("#sign-in")
    page.go_back()
    page.wait_for_selector("#sign-in")


def test_the_coach_lets_a_student_back_in_and_seats_them(site, coach, page):
    student(coach, "Ada")
    url = f"{coach.base_url}{between(site)}"
    signed_in(page, coach).goto(url)
    page.click("text=Change seats")
    page.get_by_label("2A").select_option("Ada")
    page.click("text=Save the seats")
    page.wait_for_selector(".toast:has-text('saved')")
    page.click(".top .who")
    page.on("dialog", lambda dialog: dialog.accept())
    page.click("[data-new-passcode=Ada]")
    passcode = page.inner_text(".class-list code")
    page.click("text=Sign out")
    enter(page, "Ada", "#sign-in", passcode)
    page.goto(url)
    page.wait_for_selector(WRITING)

    posted(coach, "/class/passcode", name="Ada")
    page.wait_for_selector("#sign-in")


def test_the_top_bar_fits_a_phone_and_says_where_you_are(site, coach, client, page):
    page.set_viewport_size({"width": 340, "height": 700})
    long_named = student(coach, "Maximiliana Featherstonehaugh-Okonkwo")
    url = between(site)
    for person, path, current in ((client, url, "Rounds"), (long_named, "/library", "Library")):
        signed_in(page, person).goto(f"{person.base_url}{path}")
        assert page.locator(".top [aria-current]").all_inner_texts() == [current]
        for control in page.locator(".top :is(a, button):visible").all():
            expect(control).to_be_in_viewport(ratio=1)
        assert page.locator(".top").bounding_box()["height"] < 90
        assert "key" not in page.inner_text(".top").lower()


def test_what_a_student_starts_is_theirs_and_a_seat_can_change_while_agents_work(site, coach):
    ada, ben, cy = (student(coach, name) for name in ("Ada", "Ben", "Cy"))
    url = started(ada, humans=["neg"])
    posted(ada, f"{url}/seats/partner", slots=["2NC", "2NR"], student="Ben")
    page_with(ben, url, "Cross-examine the 1AC")
    assert "Cross-examine the 1AC" not in ada.get(url).text
    judged = posted(ada, "/judge", transcript="1AC\nThe bridge saves time.\n\n1NC\nTolls will rise.")["go"]
    for address in (url, judged):
        assert [each.get(address).status_code for each in (ada, coach, cy)] == [200, 200, 403]
        assert address in ada.get("/").text and address not in cy.get("/").text + cy.get("/listed").text
