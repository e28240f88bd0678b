"""Prep in a browser, from each form to its next step."""

import pytest

from debater import Library, read_round
from debater.api.prep_work import all_prep
from debater.bench.scripted import SCRIPTED
from debater.web import Site
from tests.prep.researching import RESOLUTION, articles
from tests.prep.test_scouting import OURS
from tests.web.prepping import ARTICLE, case_file, ended, ordered, until

pytestmark = pytest.mark.slow


@pytest.fixture
def site(staff, tmp_path):
    return Site(model=SCRIPTED, answerer=staff, library=tmp_path / "cards.duckdb")


def start_as_neg(page, site):
    page.click("fieldset:not([hidden]) [data-seat=neg]")
    page.click("text=Start the round")
    page.wait_for_url("**/rounds/*")
    folder = site.folder / page.url.partition("/rounds/")[2].partition("?")[0].partition("#")[0]
    until(lambda: read_round(folder).speeches)
    return read_round(folder)


def test_a_written_case_opens_a_round_as_the_very_same_speech(page, client, site):
    page.goto(str(client.base_url.join("/prep")))
    page.click("text=Write a 1AC")
    page.wait_for_selector("[data-estimate]:has-text('model call')")
    page.click("text=Write the case")
    page.wait_for_selector(".is-done")
    written = read_round(next(all_prep())[0].round).speeches[0]
    page.click("text=Debate from this 1AC")
    page.wait_for_selector("#seated-cases .picked li")
    round = start_as_neg(page, site)
    assert written.cards
    assert round.speeches[0] == written
    page.goto(str(client.base_url))
    assert not page.locator("#seated-cases .picked li").count()


def test_a_scouting_is_stopped_resumed_and_handed_to_a_round(page, client, site, staff, tmp_path):
    Library(site.library).add_cards(OURS, "ours")
    staff.held = {"GamePlan"}
    page.goto(str(client.base_url.join("/prep/scout")))
    page.set_input_files("[type=file]", case_file(tmp_path))
    page.wait_for_selector(".picked li")
    page.reload()
    page.fill("[name=resolution]", RESOLUTION)
    page.click("text=Scout it")
    page.wait_for_selector("#steps li:has-text('Done')")
    page.click("button:text-is('Stop')")
    page.wait_for_selector(".is-stopped")
    staff.going.set()
    page.click("text=Resume")
    page.click("text=Give the neg these blocks")
    page.wait_for_selector("[data-files=neg] :text('vs-lakeside.docx')")
    page.wait_for_selector("#seated-cases .picked li")
    round = start_as_neg(page, site)
    assert round.resolution == RESOLUTION
    assert [card.author for card in round.speeches[0].cards] == ["Amsel", "Brandt"]
    assert list(round.settings.files) == ["neg"]


def test_pasted_text_outlasts_a_reload_and_its_card_opens_in_the_library(page, client):
    page.goto(str(client.base_url.join("/prep/cut")))
    page.fill("[name=claim]", "Storms stop the ferry")
    page.fill("[name=text]", ARTICLE)
    page.reload()
    page.click("text=Cut the card")
    page.click("text=Add it to the library")
    page.click("text=Open it in the library")
    page.wait_for_selector("h1:has-text('Storms stop the ferry')")
    page.go_back()
    page.click("text=Cut another from this source")
    page.wait_for_url("**/prep/cut?like=*")
    assert page.input_value("[name=text]") == ARTICLE


def test_research_is_added_to_without_reading_a_source_twice(page, client, site, tmp_path):
    from_first, second = sorted(articles(tmp_path / "read").iterdir())
    named = client.post("/prep/research/files?name=ferries.txt", content=from_first.read_bytes()).json()
    ended(client, url := ordered(client, "research", resolution=RESOLUTION, files=[named["file"]]))
    page.goto(str(client.base_url.join(url)))
    page.click("text=Add sources")
    page.wait_for_selector(".picked li")
    page.set_input_files("[type=file]", second)
    page.wait_for_selector(".picked li:has-text('tolls.txt')")
    page.click("text=Start the research")
    page.wait_for_selector("text=Passed over 1 source read before")
    assert len(Library(site.library)) == 5
    page.goto(str(client.base_url.join("/prep")))
    page.on("dialog", lambda asked: asked.accept())
    page.click(".earlier button")
    page.wait_for_selector(".earlier:nth-of-type(2)", state="detached")
    page.wait_for_selector(".earlier")
    assert len(Library(site.library)) == 5
