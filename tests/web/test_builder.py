"""Building a speech on the page, in real Chromium, and losing no word of it."""

import asyncio
import threading
from contextlib import contextmanager
from dataclasses import replace

import pytest

from debater import Drill
from debater.bench.scripted import ScriptedDebater
from debater.core.events import Rewound
from debater.journal import Journal, read_round
from debater.library import Library
from debater.library.word import read_cards
from debater.reading.speeches import read_speech
from debater.web import Site
from tests.building import FOR_AFF, FOR_NEG, THEIRS_READ, due_2ac, waiting_round
from tests.playing import SMALL, STRONG
from tests.team_files import word_file
from tests.web.served import before, classroom, posted, seeded, serving, student

pytestmark = pytest.mark.slow

NO_LINK = "On the Budget DA, no link: bonds pay for it."
STORMS = "On Blackouts, storms are rare here."


@pytest.fixture
def site():
    return Site(model=SMALL, answerer=ScriptedDebater())


def seated(site, model=SMALL, **changes):
    """A round's address. People give both 2AC and 2NC, so that nothing is played after the 2AC."""
    waiting_round(site.folder / "saved", model, **{"humans": ["2AC", "2NC", "1AC"]} | changes)
    return "/rounds/saved?side=aff"


def given(site):
    return read_round(site.folder / "saved").speech("2AC")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def order(page):
    return page.locator(".piece textarea").evaluate_all("all => all.map(it => it.value).filter(Boolean)")


@contextmanager
def saving(page):
    """Wait until the server has what is done in the block."""
    yield
    page.wait_for_function("() => !Object.keys(localStorage).some(key => key.startsWith('unsent'))")


def give(page):
    with page.expect_response("**/give*") as reply:
        button(page, "Give the 2AC").click()
    assert reply.value.ok, reply.value.text()


def select_words(page, start, end):
    page.locator("dialog.opened blockquote").evaluate(
        "({ firstChild: { firstChild: text } }, [a, b]) => getSelection().setBaseAndExtent(text, a, text, b)",
        [start, end],
    )
    page.locator("[data-mark]").dispatch_event("click")


def test_a_speech_is_built_from_blocks_cards_and_analytics_and_given(page, client, site, expect, tmp_path):
    page.goto(f"{client.base_url}{seated(site)}")
    page.get_by_label("Your speech").fill(f"{STORMS}\n\nVote aff.")
    page.get_by_label("Your speech").press("Control+Home")
    button(page, "Find cards").click()
    page.get_by_label("Search for cards").fill("tidal sluices")
    page.keyboard.press("Enter")
    button(page, f"Add {FOR_AFF.spoken_cite}").click()
    page.get_by_text("✓ Added").wait_for()
    button(page, "Blocks").click()
    page.locator(".offer:has-text('for Budget DA') > .row .add").click()
    page.locator(".offer > .row .add:disabled").wait_for()
    button(page, "Read so far").click()
    button(page, f"Open {THEIRS_READ.spoken_cite}").click()
    expect(page.locator("dialog.opened blockquote")).to_have_text(THEIRS_READ.text)
    page.keyboard.press("Escape")

    button(page, "Write").click()
    assert order(page)[:2] == [STORMS, FOR_AFF.tag] and order(page)[-1] == "Vote aff."
    page.get_by_label("Tag", exact=True).first.fill("Sluices last")
    button(page, "Highlight").first.click()
    button(page, "Clear all").click()
    select_words(page, 0, 9)
    expect(page.locator("[data-read]")).to_have_text(FOR_AFF.text[:9])
    button(page, "Done").click()
    expect(page.locator(".piece mark").first).to_have_text(FOR_AFF.text[:9])
    with saving(page):
        page.get_by_label("Drag this block").press("ArrowUp")
        page.keyboard.press("ArrowUp")
    page.reload()
    assert order(page)[3:] == [STORMS, "Sluices last", "Vote aff."]
    words = page.locator(".count").inner_text().split()[0]
    with page.expect_download() as download:
        button(page, "To Word").click()
    download.value.save_as(tmp_path / "2AC.docx")
    button(page, "Flow it").click()
    give(page)
    speech = given(site)
    assert [move.position for move in speech.moves][:5] == ["Budget DA"] * 3 + ["Blackouts"] * 2
    assert (speech.cards[-1].text, speech.cards[-1].read) == (FOR_AFF.text, FOR_AFF.text[:9])
    assert len(speech.text.split()) == int(words)
    assert read_speech(tmp_path / "2AC.docx", "2AC").text.split() == speech.text.split()


def test_words_typed_in_two_tabs_are_both_shown_until_one_is_chosen(page, client, site, expect):
    other = page.context.new_page()
    url = f"{client.base_url}{seated(site)}"
    for tab in (page, other):
        with tab.expect_response("**/edits*"):
            tab.goto(url)
    for tab, words in ((page, NO_LINK), (other, STORMS)):
        with saving(tab):
            tab.get_by_label("Your speech").fill(words)
    expect(other.locator(".conflict blockquote")).to_have_text(NO_LINK)
    expect(other.get_by_label("Your speech")).to_have_value(STORMS)
    button(page, "Flow it").click()
    page.get_by_text("Choose what to keep").wait_for()
    button(page, "Keep both").click()
    button(page, "Flow it").click()
    give(page)
    assert given(site).text == f"{STORMS}\n\n{NO_LINK}"


def test_words_typed_while_the_speech_is_flowed_are_in_it(page, expect):
    asked, may_answer, scripted = threading.Event(), threading.Event(), ScriptedDebater()

    async def slow(*call):
        asked.set()
        await asyncio.to_thread(may_answer.wait, 60)
        return await scripted(*call)

    with serving(site := Site(model=STRONG, answerer=slow)) as client:
        page.goto(f"{client.base_url}{seated(site, STRONG)}")
        page.get_by_label("Your speech").fill(NO_LINK)
        with page.expect_request("**/flow*"):
            button(page, "Flow it").click()
        assert asked.wait(60)
        page.get_by_label("Your speech").fill(f"{NO_LINK}\n\n{STORMS}")
        may_answer.set()
        page.get_by_text("has changed since it was flowed").wait_for()
        assert "has changed" in client.post("/rounds/saved/give?side=aff", json={"slot": "2AC"}).text
        expect(page.locator("form.writing")).not_to_have_attribute("aria-busy", "true")
        button(page, "Flow it").click()
        give(page)
    assert given(site).text == f"{NO_LINK}\n\n{STORMS}"


def test_a_word_file_joins_what_was_typed_and_only_once(page, client, site, expect, tmp_path):
    path = word_file(tmp_path / "mine.docx", "## Budget DA\nC The deficit has burst")
    page.goto(f"{client.base_url}{seated(site)}")
    page.get_by_label("Your speech").fill(STORMS)
    page.get_by_label("Upload").set_input_files(path)
    page.get_by_text("Added 1 card").wait_for()
    page.get_by_label("Upload").set_input_files(path)
    page.get_by_text("in the speech already").wait_for()
    button(page, "Flow it").click()
    give(page)
    assert [move.text for move in given(site).moves] == [STORMS, "The deficit has burst"]
    assert given(site).cards == read_cards(path.read_bytes(), path.name)


def test_corrections_outlast_a_lost_server_a_closed_tab_and_going_back_to_the_words(page, site, expect):
    url = seated(site)
    with serving(site) as client:
        page.goto(url := f"{client.base_url}{url}")
        page.get_by_label("Your speech").fill(NO_LINK)
        button(page, "Flow it").click()
        page.locator(".drafted summary").click()
    page.get_by_label("Which argument").select_option("1NC.2")
    page.get_by_label("Kind of answer").fill("my own kind")
    page.locator(".checking").get_by_text("Not saved yet").wait_for()
    page.goto("about:blank")
    with serving(site, client.base_url.port):
        page.goto(url)
        expect(page.get_by_label("Kind of answer")).to_have_value("my own kind")
        button(page, "Back to the words").click()
        page.get_by_label("Your speech").fill(f"On the Budget DA, we outweigh.\n\n{NO_LINK} Truly.")
        button(page, "Flow it").click()
        expect(page.get_by_label("Kind of answer").nth(1)).to_have_value("my own kind")
        give(page)
    assert [(move.target, move.attack) for move in given(site).moves][1] == ("1NC.2", "my own kind")


def test_words_that_come_too_late_for_the_speech_are_handed_back(page, client, site, expect):
    page.goto(f"{client.base_url}{seated(site)}")
    page.route("**/edits*", lambda route: route.abort())
    page.get_by_label("Your speech").fill(STORMS)
    posted(client, "/rounds/saved/flow?side=aff", slot="2AC", text=NO_LINK)
    posted(client, "/rounds/saved/give?side=aff", slot="2AC")
    expect(page.get_by_label("Words that were not saved")).to_have_value(STORMS)
    page.unroute("**/edits*")
    Journal(site.folder / "saved").append(Rewound(slot="2AC"))
    expect(page.locator(".conflict blockquote")).to_have_text(NO_LINK)


def test_a_failed_flowing_model_is_told_of_even_after_a_reload(page):
    async def nonsense(*_):
        return "{}"

    with serving(site := Site(model=STRONG, answerer=nonsense)) as client:
        url = seated(site, STRONG)
        posted(client, "/rounds/saved/flow?side=aff", slot="2AC", text=NO_LINK)
        page.goto(f"{client.base_url}{url}")
        assert "guess from signposts" in page.locator(".checking .forewarning").first.inner_text()


def test_outside_a_round_a_phone_adds_drags_removes_and_downloads(browser, client, expect):
    first, second = (Library.practice().search("buses", 1, side=side)[0] for side in ("aff", "neg"))
    with browser.new_context(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True) as phone:
        page = phone.new_page()
        page.goto(f"{client.base_url}/speech?in=practice&card={first.id}&card={second.id}")
        expect(page.locator(".piece .reading")).to_have_count(2)
        assert order(page) == [first.tag, second.tag]
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.get_by_label("Drag this card").last.scroll_into_view_if_needed()
        grip, top = (
            page.get_by_label("Drag this card").last.bounding_box(),
            page.locator(".piece").first.bounding_box(),
        )
        finger = phone.new_cdp_session(page)
        with saving(page):
            for kind, y in (
                ("touchStart", grip["y"] + 9),
                ("touchMove", top["y"] + 30),
                ("touchMove", top["y"] + 9),
            ):
                finger.send(
                    "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": grip["x"] + 9, "y": y}]}
                )
            with page.expect_request(lambda it: '"move"' in (it.post_data or "")):
                finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        page.reload()
        page.get_by_label("Remove this card").first.tap()
        button(page, "Put it back").tap()
        expect(page.locator(".piece .reading")).to_have_count(2)
        with page.expect_download() as download:
            button(page, "Download for Word").tap()
        assert [each.id for each in read_cards(download.value.path().read_bytes())] == [second.id, first.id]


def test_a_drills_words_that_an_earlier_release_kept_in_the_browser_open(page, client, site, expect):
    url = seated(site).partition("?")[0]
    page.goto(f"{client.base_url}/static/icon.svg")
    page.evaluate("([key, words]) => localStorage[key] = words", [f"kept {url} drill 2AC", NO_LINK])
    page.goto(f"{client.base_url}{url}?drill=2AC&side=aff")
    expect(page.get_by_label("Your speech")).to_have_value(NO_LINK)


def test_a_cross_examination_shows_its_time_left_as_one_types(page, client, site, expect):
    url = seeded(
        site, before("2AC").but(cross_examinations=before("1NC").cross_examinations), humans=["1AC", "1AR"]
    )
    page.goto(f"{client.base_url}{url}")
    expect(page.get_by_role("timer")).to_have_text("3:00 of 3:00 left")
    page.get_by_label("Your question").fill("word " * 100)
    expect(page.get_by_role("timer")).to_have_text("2:30 of 3:00 left")


def test_the_other_sides_files_and_draft_are_out_of_reach(client, site):
    seated(site, humans=["2AC"])
    url, theirs = "/rounds/saved/draft", {"card": FOR_NEG.id, "source": "theirs"}
    assert FOR_AFF.tag in posted(client, f"{url}/find", query=FOR_AFF.tag)["html"]
    for view in ("", "?drill=1NC"):
        assert FOR_NEG.tag not in posted(client, f"{url}/find{view}", query=FOR_NEG.tag)["html"]
        assert "Herons" not in posted(client, f"{url}/find{view}", among="blocks")["html"]
        assert client.post(f"{url}/card{view}", json=theirs).status_code == 400
        add = {"do": "add", "id": "x", "piece": "y", **theirs}
        assert "no card" in posted(client, f"{url}/edits{view}", edits=[add])["refused"][0]


def test_a_drill_of_a_round_with_no_library_searches_the_servers_and_gives_its_cards(site, tmp_path):
    Library(path := tmp_path / "cards.duckdb").add_cards([FOR_AFF], "ours")
    with serving(site := replace(site, library=path)) as client:
        url = seeded(site, due_2ac(), practice=False)
        assert FOR_AFF.id in posted(client, f"{url}/draft/find?drill=2AC", query="sluices")["html"]
        add = {"do": "add", "id": "x", "piece": "y", "card": FOR_AFF.id}
        posted(client, f"{url}/draft/edits?drill=2AC", edits=[add])
        posted(client, f"{url}/attempt?drill=2AC", slot="2AC")
    assert [each.id for each in Drill(site.folder / "saved", "2AC").attempts[0].speech.cards] == [FOR_AFF.id]


def test_in_a_classroom_each_students_drafts_are_their_own(site):
    with classroom(site) as coach:
        ada, ben = student(coach, "Ada"), student(coach, "Ben")
        seated(site, humans=["2AC", "2NC"], students={"2AC": "Ada", "2NC": "Ben"})
        write = [{"do": "write", "id": "x", "piece": "typed", "to": "Only mine"}]
        for at, query in (("/rounds/saved/draft", "?drill=1NC"), ("/speech", "?slot=2AC")):
            assert "Only mine" in posted(ada, f"{at}/edits{query}", edits=write)["html"]
            assert all("Only mine" not in posted(each, f"{at}/edits{query}")["html"] for each in (ben, coach))
        posted(ada, "/rounds/saved/draft/edits", edits=write)
        assert ada.get("/rounds/saved/draft/speech.docx").status_code == 200
        assert ben.get("/rounds/saved/draft/speech.docx?side=aff&slot=2AC").status_code == 400
        for action in ("edits", "find", "card", "upload"):
            assert "moved on" in ben.post(f"/rounds/saved/draft/{action}?side=aff&slot=2AC", json={}).text
        assert "Only mine" not in posted(ben, "/rounds/saved/draft/edits?side=aff")["html"]
