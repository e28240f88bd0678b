"""The first page, the Judge page and the library, in real Chromium."""

import re

import pytest

from debater.journal import read_round
from debater.library import Library
from debater.library.word import read_cards
from debater.render.word import cards_document
from tests.library.shelf import card
from tests.reading.test_foreign import PDF, ROUND, RTF
from tests.web.served import scripted

pytestmark = pytest.mark.slow

OTHER_ROUND = "1AC\nTrams glide past the queues.\n\n1NC\nRails take a decade to lay.\n"
PARADIGM = "I vote on conceded theory before anything else, and I like speed."
WORDS = [
    "otters",
    "lichens",
    "barges",
    "quarries",
    "orchards",
    "glaciers",
    "looms",
    "kilns",
    "dunes",
    "reefs",
]


def form_at(page, client, path):
    """Open a form, filled in so that it can be sent, and return its button."""
    page.goto(f"{client.base_url}{path}")
    if path == "/judge":
        page.get_by_label("Transcript").fill(ROUND)
        return page.get_by_role("button", name="Get the ballot")
    # A round in which a person speaks first waits, and so costs nothing to start.
    page.get_by_role("button", name="the 1A", exact=True).click()
    return page.get_by_role("button", name="Start the round")


def made_by(page, site, button):
    button.click()
    page.wait_for_url("**/rounds/*")
    return site.folder / re.search(r"/rounds/([^/?#]+)", page.url)[1]


def opened(page, name, text):
    page.get_by_label("Open a file").set_input_files({"name": name, "mimeType": "", "buffer": text.encode()})


def word_file(path, word):
    path.parent.mkdir(parents=True, exist_ok=True)
    body = f"The {word} of the northern valley have doubled since the survey, and the {word} will go on."
    path.write_bytes(cards_document("", [card(body, f"The {word} thrive")]))
    return path


def drop(page, selector, *paths):
    """Drag real files and folders from the desktop."""
    page.locator(selector).first.scroll_into_view_if_needed()
    box, browser = page.locator(selector).first.bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        browser.send(
            "Input.dispatchDragEvent", {"type": kind, "x": box["x"] + 9, "y": box["y"] + 9, "data": data}
        )


@pytest.mark.parametrize("path", ["/", "/judge"])
def test_a_second_and_a_third_judge_join_the_usual_one(page, client, site, mock, path):
    button = form_at(page, client, path)
    page.locator("summary", has_text=re.compile("a panel", re.I)).click()
    page.get_by_label("Second judge").fill(second := mock.compat("second"))
    with page.expect_response(lambda it: "estimate" in it.url and "third" in it.request.post_data) as asked:
        page.get_by_label("Third judge").fill(third := mock.compat("third"))
    named = asked.value.request.post_data_json | {"judges": [site.judge, second, third]}
    assert asked.value.json()["calls"] == client.post(asked.value.url, json=named).json()["calls"]
    folder = made_by(page, site, button)
    assert list(read_round(folder).settings.judges) == [site.judge, second, third]
    if path == "/judge":
        page.locator("#ballot .ballot").nth(2).wait_for()
        assert [each.judge for each in read_round(folder).ballots] == [site.judge, second, third]


@pytest.mark.parametrize("path", ["/", "/judge"])
def test_a_paradigm_that_was_pasted_and_is_out_of_view_does_not_count(page, client, site, path):
    page.goto(f"{client.base_url}{path}")
    page.locator("[name=paradigm]").select_option("pasted")
    page.get_by_label("The judge's own words").fill(PARADIGM)
    button = form_at(page, client, path)
    assert page.get_by_label("The judge's own words").is_visible()
    assert page.get_by_label("The judge's own words").input_value() == PARADIGM
    page.locator("[name=paradigm]").select_option("lay")
    assert not page.get_by_label("The judge's own words").is_visible()
    assert read_round(made_by(page, site, button)).settings.paradigm == "lay"


def test_a_folded_section_says_what_is_set_in_it_and_opens_on_a_mistake(page, client):
    button = form_at(page, client, "/")
    (fold := page.locator("summary", has_text="A model for each side")).click()
    page.get_by_label("Neg's model").fill("local")
    page.get_by_label("Spending cap").fill("-1")
    fold.click()
    assert "Neg's model: local" in fold.inner_text()
    button.click()
    page.get_by_label("Spending cap").wait_for()


def test_only_a_seat_that_is_taken_has_a_name_and_back_shows_the_round(page, client, site):
    button = form_at(page, client, "/")
    page.get_by_label("Student, as the 1A").first.fill("Ada")
    page.get_by_role("button", name="the aff", exact=True).click()
    page.get_by_label("Student, as the 2A").first.fill("Ben")
    page.get_by_role("button", name="the 1A", exact=True).click()
    folder = made_by(page, site, button)
    assert read_round(folder).settings.students == {"1AC": "Ada", "1AR": "Ada"}
    page.go_back()
    page.locator(f"a[href$='{folder.name}']").first.wait_for()


def test_a_second_press_while_the_round_opens_starts_no_second_round(page, client):
    button = form_at(page, client, "/")
    page.route("**/rounds/*", lambda _: None)
    # The round's page never comes, and the second press follows the first one's reply.
    button.evaluate(
        """it => addEventListener("beforeunload", () => setTimeout(() => {
            let sent = 0;
            window.fetch = () => new Promise(() => sent++);
            it.click();
            console.log(`sent ${sent} more`);
        }))"""
    )
    with page.expect_console_message(lambda line: line.text.startswith("sent")) as said:
        button.click(no_wait_after=True)
    assert said.value.text == "sent 0 more"


def test_a_second_file_replaces_the_first_and_pasted_words_are_only_set_aside(page, client, site):
    button = form_at(page, client, "/judge")
    opened(page, "first.txt", ROUND.replace("Night ferries", "Cable cars"))
    opened(page, "second.txt", OTHER_ROUND)
    page.get_by_text("It replaces first.txt").wait_for()
    page.reload()
    page.set_viewport_size({"width": 390, "height": 844})
    assert page.get_by_text("Trams glide").first.bounding_box()["width"] > 200
    page.get_by_role("button", name="Remove").click()
    assert page.get_by_label("Transcript").input_value() == ROUND
    opened(page, "second.txt", OTHER_ROUND)
    page.get_by_text("set aside").wait_for()
    said = [speech.text for speech in read_round(made_by(page, site, button)).speeches]
    assert said == ["Trams glide past the queues.", "Rails take a decade to lay."]


def test_rtf_and_pdf_are_sent_back_to_be_saved_as_word(page, client, mock):
    button = form_at(page, client, "/judge")
    for name, text in (("a.rtf", RTF), ("b.txt", f"\n{RTF}"), ("c.docx", PDF)):
        opened(page, name, text)
        assert "as Word" in page.locator(".uploads .failed", has_text=name).inner_text()
    page.get_by_label("Transcript").fill(RTF)
    page.locator("#unread", has_text="as Word").wait_for()
    button.click()
    page.locator(".problem", has_text="as Word").wait_for()
    assert not mock.requests


def test_the_estimate_does_not_rub_out_a_guess_at_the_split(page, client):
    form_at(page, client, "/judge")
    filler = "The river is wide and the ferry is slow. " * 4
    page.get_by_label("Transcript").fill(
        f"We affirm the resolution, and the plan builds a bridge.\n{filler}\nI am ready for cross-ex.\n"
        f"Is everyone ready? The order is the disad.\n{filler}\nSo vote negative."
    )
    (guess := page.locator("#split .forewarning", has_text="guess")).wait_for()
    page.locator(".estimate").evaluate("shown => shown.textContent = ''")
    page.locator("[name=paradigm]").select_option("lay")
    page.locator(".estimate", has_text="call").wait_for()
    assert guess.is_visible()


def test_a_flow_that_the_model_failed_to_give_says_so_above_the_flow(page, client, site, mock):
    mock.answer = lambda request: "No." if request.name == "Flowed" else scripted(request)
    made_by(page, site, form_at(page, client, "/judge"))
    page.locator("#ballot .ballot").wait_for()
    assert "gave no usable flow" in page.locator("#ballot").inner_text()
    page.keyboard.press("f")
    page.locator(".round-head").get_by_text("gave no usable flow").wait_for()


def test_ten_dropped_files_all_come_in_though_the_coach_searches_meanwhile(page, client, tmp_path):
    held = []
    page.route("**/library?name=orchards.docx", lambda route: held.append(route))
    page.goto(f"{client.base_url}/library")
    drop(page, ".drop", *(word_file(tmp_path / f"{word}.docx", word) for word in WORDS))
    page.get_by_text("Sending file 5 of 10").wait_for()
    page.get_by_label("Search for cards").fill("otters")
    page.keyboard.press("Enter")
    page.get_by_text("The otters thrive").first.wait_for()
    held[0].continue_()
    page.get_by_text("10 of 10 files came in").wait_for()
    assert len(Library().sources()) == 10 and "q=otters" in page.url


def test_leaving_with_files_unsent_asks_first_and_then_names_them(page, client, tmp_path):
    asked = []
    page.route("**/library?name=*", lambda _: None)
    page.on("dialog", lambda dialog: asked.append(dialog.type) or dialog.accept())
    page.goto(f"{client.base_url}/library")
    drop(page, ".drop", *(word_file(tmp_path / f"{word}.docx", word) for word in WORDS[:2]))
    page.get_by_text("Sending file 1 of 2").wait_for()
    page.get_by_role("link", name="Judge", exact=True).click()
    page.locator(".toast", has_text="otters.docx, lichens.docx").wait_for()
    assert asked == ["beforeunload"]


def test_a_dropped_folder_comes_in_whole_with_a_true_line_for_each_file(page, client, tmp_path):
    squad = tmp_path / "Squad"
    for name, word in (("Aff/Core.docx", "otters"), ("Neg/Core.docx", "kilns"), ("Neg/Old/DA.docx", "dunes")):
        word_file(squad / name, word)
    for name in ("Neg/~$Core.docx", "Neg/broken.docx", "poster.pdf"):
        (squad / name).write_bytes(b"not a Word file")
    page.goto(f"{client.base_url}/library")
    drop(page, "h1", squad)
    page.get_by_text("3 of 4 files came in. 1 file of another kind was left out.").wait_for()
    assert "broken.docx" in page.locator(".uploads .failed").inner_text()
    assert "~$" not in page.locator(".uploads").inner_text()
    page.locator("#sources a").nth(2).wait_for()
    assert sorted(each.tag for each in Library().cards()) == [
        f"The {w} thrive" for w in ("dunes", "kilns", "otters")
    ]

    page.goto(str(client.base_url))
    page.get_by_text("Give a side its files").click()
    drop(page, "[data-files=neg] .drop", squad / "Neg" / "Old", squad / "Aff")
    page.locator("[data-files=neg] .chosen li").nth(1).wait_for()


def test_cards_ticked_in_two_searches_download_together_and_back_shows_a_correction(page, client, tmp_path):
    Library().add(*(word_file(tmp_path / f"{word}.docx", word) for word in WORDS[:3]))
    for word in ("barges", "otters"):
        page.goto(f"{client.base_url}/library?q={word}")
        page.get_by_label(f"The {word} thrive").check()
    with page.expect_download() as saved:
        page.locator("#picks").get_by_text("Download for Word").click()
    assert [each.tag for each in read_cards(saved.value.path())] == ["The barges thrive", "The otters thrive"]
    page.get_by_role("link", name="Open", exact=True).first.click()
    page.locator("#body span").first.wait_for()
    client.post(page.url.partition("?")[0], json={"tag": "Otters are back"})
    page.go_back()
    page.get_by_text("Otters are back").first.wait_for()
    page.locator("#picks", has_text="2 cards ticked").get_by_text("Add to a speech").click()
    page.wait_for_url("**/speech*")
    for tag in ("The barges thrive", "Otters are back"):
        page.wait_for_function("tag => document.body.innerHTML.includes(tag)", arg=tag)
