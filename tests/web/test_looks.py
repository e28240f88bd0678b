"""Every page, on a laptop in the light and on a phone in the dark, held to what a script can see."""

import re
from pathlib import Path

import pytest

import debater.web
from debater.bench.scripted import SCRIPTED
from debater.core.settings import Team
from debater.journal import Journal
from debater.web import Site
from tests.building import FOR_AFF, THEIRS_READ, waiting_round
from tests.render.sample import sample
from tests.rounds import empty_round
from tests.web.furnished import SIGHTS, STUDENTS, CoachingStaff, furnish, press
from tests.web.served import classroom, guest, seeded, serving, signed_in, student

WEB = Path(debater.web.__file__).parent
FAULTS = Path(__file__).with_name("looks.js").read_text("utf-8")
LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 844}
BADLY_MADE = """<body style="background: #fff"><p style="width: 500px; color: #ccc">Pale</p><button>×</button>
<button style="position: relative; left: -9px; width: 20px; overflow: hidden">Squeezed</button>
<div style="width: 30px; overflow: hidden"><button style="width: 90px">Cut</button></div>"""
slow = pytest.mark.slow


@pytest.fixture
def site(tmp_path):
    return Site(model=SCRIPTED, answerer=CoachingStaff(), library=tmp_path / "cards.duckdb")


def faults_on(page):
    """What is wrong with the page as it stands, at each size."""
    device, found = page.context.new_cdp_session(page), []
    for size, scheme, is_touch in ((PHONE, "dark", True), (LAPTOP, "light", False)):
        device.send("Emulation.setTouchEmulationEnabled", {"enabled": is_touch})
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        found += [f"{size['width']}px: {fault}" for fault in page.evaluate(FAULTS, is_touch)]
    device.detach()
    return found


def test_every_script_and_style_sheet_that_is_named_exists_and_every_one_is_named():
    files = [*WEB.glob("templates/*.html"), *WEB.glob("static/*.js")]
    text = "".join(path.read_text("utf-8") for path in files)
    assert set(re.findall(r'"(?:/static|\.)/(\w+\.\w+)"', text)) == {
        path.name for path in WEB.glob("static/*")
    }


@slow
def test_the_checks_see_each_kind_of_fault(page):
    page.set_content(BADLY_MADE)
    found = "\n".join(faults_on(page))
    for kind in ("too wide", "one h1", "No name", "Cut off", "do not fit", "Overlap", "to tap", "Contrast"):
        assert kind in found


@slow
def test_no_page_of_a_first_visit_spills_overlaps_or_is_hard_to_read_or_tap(page):
    found = {}
    with serving(Site()) as client:
        for url in ("/", "/setup", "/prep", "/library", "/students", "/judge", "/speech", "/rounds/none"):
            page.goto(str(client.base_url.join(url)))
            found[url] = faults_on(page)
    assert not {url: faults for url, faults in found.items() if faults}


@slow
def test_no_page_of_a_busy_classroom_spills_overlaps_or_is_hard_to_read_or_tap(page, site, tmp_path):
    found, errors, shown = {}, [], None
    page.on(
        "console", lambda line: line.type == "error" and errors.append(f"{line.location['url']}: {line.text}")
    )
    with classroom(site) as coach:
        people = {"coach": coach, "student": student(coach, STUDENTS[0]), "guest": guest(coach)}
        addresses = furnish(site, coach, tmp_path)
        for name, sight in SIGHTS.items():
            url = str(coach.base_url.join(sight.url.format(**addresses)))
            if shown != (shown := (url, sight.who)):
                page.goto("about:blank")
                assert signed_in(page, people[sight.who]).goto(url).status == sight.status, name
            if page.locator(".round-head").count():
                page.wait_for_selector("body[data-events]")
            sight.then(page)
            found[name] = faults_on(page) + errors * (sight.status == 200)
            errors.clear()
    assert not {name: faults for name, faults in found.items() if faults}


@slow
def test_a_round_that_waits_for_me_is_the_first_thing_on_the_first_page(page):
    waiting_round((site := Site()).folder / "waiting", SCRIPTED)
    seeded(site, sample(), name="newer")
    with serving(site) as client:
        for size in (LAPTOP, PHONE):
            page.set_viewport_size(size)
            page.goto(str(client.base_url))
            assert page.locator(".saved-round").first.get_attribute("data-round") == "waiting"
            assert page.get_by_text("Your turn to").bounding_box()["y"] < size["height"] / 2


@slow
def test_the_first_speech_is_built_beside_its_cards_and_the_round_comes_back_on_request(page, client, site):
    team = Team(model=SCRIPTED)
    settings = empty_round().settings.but(aff=team, neg=team, humans=["1AC"], practice=True)
    Journal.create(site.folder / "new", settings, ())
    page.goto(str(client.base_url.join("/rounds/new")))
    page.get_by_label("Search for cards").fill("buses")
    page.keyboard.press("Enter")
    press(".offer .add")(page)
    page.wait_for_selector(".piece[data-kind=card]")
    assert page.locator(".offer").first.is_visible() and not page.is_visible("main")
    press("[data-at-desk]")(page)
    assert (
        page.is_visible("main")
        and page.is_visible(".piece[data-kind=card]")
        and not page.is_visible(".finder")
    )


@slow
def test_a_stroke_is_taken_back_and_revert_returns_to_the_filed_highlighting(page, client, site):
    def reads(words):
        page.wait_for_function(
            "words => document.querySelector('[data-read]')?.textContent === words", arg=words
        )

    waiting_round(site.folder / "saved", SCRIPTED)
    page.goto(str(client.base_url.join("/rounds/saved")))
    press("[data-show=cards]")(page)
    page.get_by_label("Search for cards").fill("tidal sluices")
    page.keyboard.press("Enter")
    page.get_by_label(f"Add {FOR_AFF.spoken_cite}").click()
    press("[data-show=write]")(page)
    press(".piece [data-do=open]", "[data-clear]")(page)
    page.wait_for_selector("dialog.opened mark", state="detached")
    press("[data-back]")(page)
    assert page.inner_text("dialog.opened mark") == FOR_AFF.read and page.is_disabled("[data-back]")
    page.locator("dialog.opened mark").evaluate(
        "it => getSelection().setBaseAndExtent(it.firstChild, 0, it.firstChild, 2)"
    )
    page.locator("[data-mark]").dispatch_event("click")
    press("dialog.opened .primary", ".piece [data-do=open]")(page)
    reads(FOR_AFF.read.partition(" ")[2])
    press("[data-revert]")(page)
    reads(FOR_AFF.read)


@slow
def test_on_a_phone_one_tap_goes_to_my_turn_and_one_back_to_my_place(page, client, site):
    waiting_round(site.folder / "saved", SCRIPTED)
    page.set_viewport_size(PHONE | {"height": 500})
    page.goto(str(client.base_url.join("/rounds/saved")))
    page.wait_for_selector("body[data-events]")
    page.get_by_role("tab", name="Speeches").click()
    (read := page.locator("#speeches .tag", has_text=THEIRS_READ.tag)).evaluate(
        "it => it.scrollIntoView({ block: 'center' })"
    )
    place = read.bounding_box()["y"]
    page.get_by_label("Back to your turn").click()
    assert 0 < page.get_by_label("Your speech").bounding_box()["y"] < 500
    page.get_by_role("tab", name="Speeches").click()
    assert read.bounding_box()["y"] == pytest.approx(place, abs=2)
