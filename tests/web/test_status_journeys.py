"""A round that has stopped, or that a coach steps into, in real Chromium."""

import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from debater import Debate
from debater.api.example import example
from debater.core.events import BallotCast
from debater.core.settings import Team
from debater.journal import Journal, read_round
from tests.api.test_steering import TYPED, longer
from tests.playing import SMALL
from tests.render.sample import ballot, sample
from tests.rounds import empty_round
from tests.web.served import before, classroom, page_with, posted, seeded, serving, signed_in, student

pytestmark = pytest.mark.slow
expect = pytest.importorskip("playwright.sync_api", reason="the journeys need Playwright").expect
expect.set_options(timeout=90_000)

REFUSED = (401, "Incorrect API key", {})
HOLDING = """
import sys
from debater.journal import Journal
with Journal(sys.argv[1]).writing():
    print("held", flush=True)
    sys.stdin.read()
"""


def visit(page, client, url="/"):
    page.goto(f"{client.base_url}{url}")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def step_in(page, title):
    """The form under one heading of the Step in tab."""
    page.get_by_role("tab", name="Step in").click()
    part = page.locator("#steer details", has=page.locator("summary", has_text=title))
    if part.get_attribute("open") is None:
        part.locator("summary").click()
    return part


def state(page):
    return page.locator(".status .state")


def saved(site):
    return read_round(site.folder / "saved")


def solo(model):
    return dict.fromkeys(("aff", "neg"), Team(model=model, player="solo"))


def test_a_judge_whose_key_was_refused_is_asked_again_once_it_is_mended(page, site, mock):
    url = seeded(site, sample().but(panel={}))
    mock.fault_for = lambda _: REFUSED
    with serving(site) as client:
        visit(page, client, url)
        press(page, "Resume")
        expect(page.locator(".halt")).to_contain_text("was refused")
    mock.fault_for = lambda _: None
    with serving(site) as client:
        visit(page, client)
        expect(page.locator(".listed .state")).to_contain_text("the judge could not be reached")
        visit(page, client, url)
        press(page, "Ask again")
        expect(state(page)).to_contain_text("wins")
        expect(page.locator(".halt")).to_have_count(0)


def test_only_the_judge_who_abstained_is_replaced_and_a_transcripts_too(page, client, site, mock):
    url = seeded(site, sample(), judges=[site.debater, mock.compat("no-such")])
    Journal(site.folder / "saved").append(BallotCast(ballot=ballot(None), chair=1))
    words = "1AC\nBuses help.\n\n1NC\nThey cost too much."
    judged = posted(client, "/judge", transcript=words, judges=[mock.compat("no-such")])["go"]
    for address, chair in ((url, "Judge 2"), (judged, "Judge 1")):
        visit(page, client, address)
        page.locator(".halt").get_by_label(chair).fill(mock.compat("other"))
        press(page, "Ask again")
        expect(page.locator("#ballot")).to_contain_text("compat:other")
        expect(page.locator(".halt")).to_have_count(0)
    assert saved(site).ballots[0] == sample().ballots[0]


def test_a_mistyped_model_is_named_in_the_list_and_changed_on_its_page_after_a_restart(page, site, mock):
    url = seeded(site, before("2NR"), **solo(site.debater) | {"neg": Team(model=mock.compat("no-such"))})
    with serving(site) as client:
        posted(client, f"{url}/step")
        page_with(client, url, "was not found")
    with serving(site) as client:
        visit(page, client)
        expect(page.locator(".listed .state")).to_have_text("Stopped before the 2NR: a model failed")
        expect(page.locator(".listed .why")).to_contain_text("compat:no-such was not found")
        page.locator("a.listed").click()
        field = page.locator(".halt").get_by_label("Neg's model")
        field.fill("nonsense")
        press(page, "Go on with these")
        expect(page.locator(".halt form .problem")).to_contain_text("nonsense")
        field.fill(mock.compat("other"))
        press(page, "Go on with these")
        expect(state(page)).to_have_text("Paused before the 2AR")
    assert (saved(site).settings.aff.model, saved(site).speeches[-1].by) == (site.model, mock.compat("other"))


def test_a_longer_plan_refits_the_1ac_and_the_example_then_has_a_true_label(page, site, client, mock):
    mock.fault_for = lambda _: "hang"
    visit(page, client, posted(client, "/example")["go"])
    plan = longer(Debate.resume(example()), 20)
    page.on("dialog", lambda dialog: dialog.accept())
    step_in(page, "Edit the plan").get_by_label("The plan's text").fill(plan)
    press(page, "Use this plan")
    expect(page.locator("#steer .cuts")).to_contain_text("less of")
    expect(page.locator("#speeches")).to_contain_text(plan)
    assert read_round(site.folder / "example").speeches[0].seconds <= 480


def test_a_redone_example_no_longer_says_that_nothing_was_edited(page, client, mock):
    mock.fault_for = lambda _: "hang"
    visit(page, client, posted(client, "/example")["go"])
    expect(page.locator(".round-head")).to_contain_text("nothing was edited")
    page.on("dialog", lambda dialog: dialog.accept())
    step_in(page, "Redo a speech").get_by_label("Tell its strategist").fill("Weigh first.")
    press(page, "Redo it")
    expect(page.locator(".round-head")).to_contain_text("A changed copy")
    expect(page.locator(".in-force")).to_contain_text("Weigh first.")
    for url in ("/", "/rounds/example/round.md"):
        assert "A changed copy" in (text := client.get(url).text) and "nothing was edited" not in text


def test_the_plan_of_a_typed_1ac_is_edited_or_the_page_says_why_not(page, client, site):
    url = seeded(site, empty_round(), humans=["1AC"], **solo(SMALL))
    visit(page, client, url)
    form = step_in(page, "Edit the plan")
    form.get_by_label("The plan's text").fill("Plan: Dalmora should buy trams.")
    press(page, "Use this plan")
    expect(form.locator(".problem")).to_contain_text("a person's to give")
    Debate.resume(site.folder / "saved").give(TYPED)
    expect(page.locator("#speeches")).to_contain_text("night buses")
    step_in(page, "Edit the plan").get_by_label("The plan's text").fill("Plan: Dalmora should buy trams.")
    press(page, "Use this plan")
    expect(page.locator("#speeches")).to_contain_text("buy trams")
    assert saved(site).speeches[0].text == TYPED.replace("run night buses", "buy trams")


def test_a_veto_is_checked_shown_and_lifted_and_a_side_that_is_done_takes_no_directions(page, client, site):
    visit(page, client, seeded(site, before("2NR")))
    form = step_in(page, "Veto a position")
    for side, name, why in (("neg", "Tol DA", "Did you mean"), ("aff", "Toll DA", "the negative's position")):
        form.get_by_label("Side").select_option(side)
        form.get_by_label("A position or a kind").fill(name)
        press(page, "Veto it")
        expect(form.locator(".problem")).to_contain_text(why)
    form.get_by_label("Side").select_option("neg")
    press(page, "Veto it")
    expect(page.locator(".in-force")).to_contain_text("Neg veto Toll DA")
    press(page, "Lift: Toll DA")
    expect(page.locator(".in-force")).to_have_count(0)
    assert not any(each.veto for each in saved(site).directions)

    visit(page, client, seeded(site, before("2AR"), name="later"))
    form = step_in(page, "Tell a strategist")
    form.get_by_label("Side").select_option("neg")
    form.get_by_label("From their next speech on").fill("Be brief.")
    press(page, "Tell them")
    expect(form.locator(".problem")).to_contain_text("have given their last speech")


def test_a_warning_goes_when_the_model_recovers(page, client, site, mock):
    recovered, answer = threading.Event(), mock.answer
    mock.faults = ["error"]
    mock.answer = lambda request: recovered.wait(90) and answer(request)
    mock.fault_for = lambda _: "hang" if len(mock.requests) > 2 else None
    visit(page, client, seeded(site, before("2AR")))
    press(page, "Resume")
    expect(page.locator(".status")).to_contain_text("Trying again")
    recovered.set()
    expect(page.locator(".status")).not_to_contain_text("Trying again", timeout=45_000)
    expect(state(page)).to_contain_text("Preparing the 2AR")


def test_a_round_that_a_terminal_runs_is_not_called_paused(page, client, site):
    url = seeded(site, before("2AR"))
    visit(page, client, url)
    command = [sys.executable, "-c", HOLDING, site.folder / "saved"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as terminal:
        terminal.stdout.readline()
        expect(state(page)).to_have_text("Running in another program: preparing the 2AR")
        expect(page.get_by_role("button", name="Resume")).to_have_count(0)
        assert "Running in another program" in client.get("/").text
        for action in ("resume", "pause", "delete"):
            assert "Another program" in client.post(f"{url}/{action}", json={}).text
    expect(state(page)).to_have_text("Paused before the 2AR")


def test_back_after_start_lists_the_round(page, client, mock):
    mock.fault_for = lambda _: "hang"
    visit(page, client)
    press(page, "Start the round")
    page.wait_for_url("**/rounds/*")
    page.go_back()
    expect(page.locator("#listed .state")).to_have_text("Preparing the 1AC")


def test_the_total_cap_says_what_to_do_and_a_pause_outlasts_a_new_cap_and_a_restart(page, site):
    url = seeded(site, before("2NR"), cap=0, **solo(site.debater))
    with serving(replace(site, total_cap=0)) as client:
        visit(page, client, url)
        press(page, "Next speech")
        expect(page.locator(".halt")).to_contain_text("start it again with a higher --total-cap")
        expect(page.get_by_role("button", name="Raise the cap")).to_have_count(0)
        assert "--total-cap" in client.post(f"{url}/resume", json={"cap": 5}).text
    with serving(site) as client:
        visit(page, client, url)
        press(page, "Go on")
        for dollars in ("0", "5"):
            page.get_by_label("New cap, in dollars").fill(dollars)
            press(page, "Raise the cap")
            if dollars == "0":
                expect(page.locator(".halt form .problem")).to_contain_text("Give a higher cap")
        expect(state(page)).to_have_text("Paused before the 2AR")
    assert saved(site).settings.cap == 5


def test_a_round_is_renamed_in_the_list_and_deleted_from_its_page_while_it_runs(page, client, site, mock):
    mock.fault_for = lambda _: "hang"
    url, name = seeded(site, before("2AR")), '<b>Ana\'s</b> "2AR"'
    seeded(site, sample(), name="other")
    visit(page, client)
    line = page.locator("[data-round=saved]")
    line.get_by_text("Rename or delete").click()
    line.get_by_label("The round's name").fill(name)
    press(page, "Rename")
    line.get_by_role("link", name=name).click()
    expect(page.locator("h1")).to_have_text(name)
    assert page.url.endswith(url)
    press(page, "Resume")
    expect(state(page)).to_contain_text("Preparing")
    page.get_by_text("Rename or delete").click()
    page.once("dialog", lambda dialog: dialog.dismiss())
    press(page, "Delete this round")
    assert (site.folder / "saved").exists()
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Delete this round")
    expect(page.locator("[data-round]")).to_have_count(1)
    assert [each.name for each in site.folder.iterdir()] == ["other"]
    page.get_by_text("Rename or delete").click()
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Delete this round")
    expect(page.locator("#listed .empty")).to_be_visible()


def test_the_page_and_the_list_say_that_a_round_waits_for_the_assistant(page, client, site):
    url = seeded(site, before("2AR"), humans=["2NR", "2AR"], assistant=["2AR"])
    for address in ("/", url):
        visit(page, client, address)
        expect(page.locator(".state")).to_contain_text("Waiting for your assistant to give the 2AR")


def test_a_student_neither_steers_nor_changes_sides(page, site):
    url = seeded(site, before("2AR"), humans=["2NR", "2AR"], students={"2NR": "Ada", "2AR": "Ben"})
    with classroom(site) as coach:
        ada, ben, cy = (student(coach, name) for name in ("Ada", "Ben", "Cy"))
        for address in ("/", url):
            visit(signed_in(page, ada), ada, address)
            expect(page.locator(".state")).to_have_text("Waiting for Ben to give the 2AR")
            expect(page.get_by_text("Rename or delete")).to_have_count(0)
        expect(page.get_by_text("Change to the")).to_have_count(0)
        expect(page.locator("#steer form")).to_have_count(0)
        assert "Your turn to give the 2AR" in ben.get("/listed").text
        for action in ("direct", "lift", "plan", "swap", "redo", "reseat", "rename", "delete"):
            assert ada.post(f"{url}/{action}", json={}).status_code == 403
        for action in ("resume", "step", "mend", "ask-again", "pause"):
            assert cy.post(f"{url}/{action}", json={}).status_code == 403
        assert ada.post(f"{url}/mend", json={"judges": ["local"]}).status_code == 403
        posted(coach, f"{url}/rename", title="Tuesday")
        expect(page.locator("h1")).to_have_text("Tuesday")
