"""Keeping a library from the page."""

import pytest
from lxml import html

from debater.library import Library
from debater.library.answers import FoundAnswer
from debater.library.word import read_cards
from tests.library.shelf import card, write_jsonl
from tests.web.served import classroom, posted, student

BODY = "🚢 Night ferries do not raise fares.\nThey cut <b>the</b> cost of a crossing."
FERRY = card(BODY, "<i>Ferries</i> gouge", headings=("Costs & <u>fares</u>",))
URL = f"/library/card/{FERRY.id}"


@pytest.fixture
def library():
    (own := Library()).add_cards([FERRY], "Lee/1AC #2?.docx")
    return own


def test_in_a_classroom_only_the_coach_changes_the_library_and_nobody_names_a_folder(site, library, tmp_path):
    write_jsonl(tmp_path / "private.jsonl", [{"tag": "Private", "text": "Words of the coach's own."}])
    fields = {"folder": str(tmp_path), "source": "Lee/1AC #2?.docx", "tag": "Ferries are fair"}
    controls = "//input[@type='file'] | //form[contains(@class, 'upkeep') or @id='details' or @data-confirm]"
    with classroom(site) as coach:
        ada = student(coach, "Ada")
        for path in (
            "/library?name=a.csv",
            "/library/sync",
            "/library/repair",
            "/library/remove",
            URL,
            f"{URL}/undo",
        ):
            assert ada.post(path, json=fields).status_code == 403
        for path in ("/library", "/library/browse?source=1AC+%232%3F.docx", URL):
            seen, coachs = (html.fromstring(each.get(path).text).xpath("//main")[0] for each in (ada, coach))
            assert "1AC #2?" in seen.text_content() and not seen.xpath(controls) and coachs.xpath(controls)
        assert ada.get(f"/library/ticked.docx?card={FERRY.id}").status_code == 200
        assert coach.post("/library/sync", json=fields).status_code == 403
        assert "/library/sync" not in coach.get("/library").text
        assert coach.post(URL, json=fields, headers={"origin": "http://other.test"}).status_code == 403
        assert [each.tag for each in library.cards()] == [FERRY.tag]
        posted(coach, URL, **fields)
    assert [each.tag for each in library.cards()] == ["Ferries are fair"]


def test_a_ticked_card_downloads_as_the_cut_that_was_ticked(client, library):
    library.add_cards([card(BODY, "Ferries are cheap")], "Kim.docx")
    for source, tag in (("Kim.docx", "Ferries are cheap"), ("Lee/1AC #2?.docx", FERRY.tag)):
        saved = client.get("/library/ticked.docx", params={"card": FERRY.id, "source": source})
        assert [each.tag for each in read_cards(saved.content)] == [tag]
    for ids, words in (([], "Tick from"), (["none"], "has no card"), ([FERRY.id] * 101, "Tick from")):
        refused = client.get("/library/ticked.docx", params={"card": ids})
        assert refused.status_code == 400 and words in refused.text


def test_cards_stay_text_on_every_page_and_mistakes_are_named(client, library, monkeypatch):
    monkeypatch.setattr(
        Library, "answers", lambda _, target, top: [FoundAnswer(FERRY, f"<i>Why</i> {type(target)}")]
    )
    for url, words in (
        (URL, "gouge"),
        ("/library/browse?source=1AC+%232%3F.docx", "gouge"),
        (f"/library?card={FERRY.id}", "cards.Card"),
        ("/library?q=fares+rise&find=answers", "class &#39;str"),
    ):
        text = client.get(url).text
        assert words in text and not any(tag in text for tag in ("<i>", "<u>", "<b>the"))
    for response, words in (
        (client.get("/library?page=x"), "not a page"),
        (client.get("/library/card/none"), "has no card"),
        (client.post(URL, json={"highlight": [[3, 900]]}), "not within"),
        (client.post("/library/sync", json={"folder": "."}), "whole path"),
    ):
        assert response.status_code == 400 and words in response.text


def _drag(page, words):
    """Drag the mouse from inside the first of some words to inside the last."""
    box = page.evaluate(
        """words => {
            const pieces = [...document.querySelectorAll("#body > *")];
            const node = pieces.find((piece) => piece.textContent.includes(words)).firstChild;
            const range = new Range(), at = node.data.indexOf(words);
            range.setStart(node, at + 1), range.setEnd(node, at + words.length - 1);
            return range.getBoundingClientRect().toJSON();
        }""",
        words,
    )
    middle = (box["top"] + box["bottom"]) / 2
    page.mouse.move(box["left"], middle)
    page.mouse.down()
    page.mouse.move(box["right"], middle, steps=3)
    page.mouse.up()


@pytest.mark.slow
def test_a_coach_browses_to_a_card_rehighlights_it_corrects_it_and_undoes_both(page, client, library):
    page.goto(f"{client.base_url}/library")
    for link in ("Lee/1AC #2?.docx", "Costs & <u>fares</u>", "<i>Ferries</i> gouge"):
        page.get_by_role("link", name=link).first.click()
    page.locator("#body span").wait_for()
    for words in ("Night ferries", "raise fares", "Night"):
        _drag(page, words)
    page.get_by_text('skips the negation "not"').wait_for()
    page.get_by_label("Words to highlight").fill("do not")
    page.keyboard.press("Enter")
    page.locator("#read", has_text="ferries do not raise fares").wait_for()
    assert not page.locator("#warnings").is_visible()
    page.get_by_role("button", name="Save the highlighting").click()
    page.get_by_role("button", name="Undo: highlight").wait_for()
    assert library.show(FERRY.id).card.read == "ferries do not raise fares"

    page.get_by_text("Correct the tag").click()
    page.locator("[name=cite]").fill("Okafor 24 (Ada, economist)")
    page.get_by_label("Side").select_option("aff")
    page.get_by_role("button", name="Save the correction").click()
    page.locator(".cite b", has_text="Okafor 24").wait_for()
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for undone in ("cite, side", "highlight"):
        page.get_by_role("button", name=f"Undo: {undone}").click()
    page.locator("#body.plain").wait_for()
    assert library.show(FERRY.id).card == FERRY.but(origin=FERRY.origin.but(source="Lee/1AC #2?.docx"))


@pytest.mark.slow
def test_a_coach_tries_a_sync_then_syncs_and_removes_the_source(page, client, tmp_path):
    write_jsonl(tmp_path / "neg.jsonl", [{"tag": "Trams glide", "text": "Trams glide along."}])
    page.goto(f"{client.base_url}/library?in=own")
    page.get_by_text("Sync a folder").click()
    page.get_by_label("Your squad's folder").fill(str(tmp_path))
    page.get_by_role("button", name="See what would change").click()
    page.get_by_text("Added neg.jsonl: 1 card new").wait_for()
    assert not len(Library())
    page.get_by_role("button", name="Sync", exact=True).click()
    page.get_by_role("link", name="neg.jsonl").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove this source").click()
    page.get_by_text("You have no cards of your own").wait_for()


def test_a_model_looks_for_answers_only_when_asked_and_once(client, mock):
    choice = {"cards": [{"card": 1, "why": "It <b>denies</b> it."}]}
    mock.answer = lambda request: {"searches": ["buses"]} if request.name == "Searches" else choice
    offer = html.fromstring(client.get("/library?in=practice&find=answers&q=village+buses+pay").text)
    assert not mock.requests
    (address,) = offer.xpath("//button[contains(@data-post, '/library/answers')]/@data-post")
    shown = client.post(address, json={}).json()["go"]
    for _ in range(2):
        reasons = html.fromstring(client.get(shown).text).xpath("//p[@class='why']/text()")
        assert reasons == ["A model's reading: It <b>denies</b> it."]
    assert len(mock.requests) == 2
