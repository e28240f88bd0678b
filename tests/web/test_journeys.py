"""What people do with the pages, in real Chromium."""

import json
import wave

import pytest

from debater import media
from debater.journal import read_round
from debater.render import to_html
from debater.web import Site
from tests.mock_providers import KEYS
from tests.render.sample import sample
from tests.web.served import before, seeded, serving

pytestmark = pytest.mark.slow

SPEECH = "On the Toll DA, they say the link stands, but tolls fall.\n\nOn the Bridge, extend shorter trips."


def test_watch_a_round_then_replay_it(page, client):
    page.goto(str(client.base_url))
    page.get_by_role("button", name="Start the round").click()
    page.locator("#ballot .ballot").wait_for()
    assert page.locator("#speeches .speech").count() == 8
    assert page.locator("#prep .said-line.aff").count() and page.locator("#prep .said-line.neg").count()
    assert "tokens" in page.locator(".cost").inner_text()

    page.keyboard.press("f")
    page.locator("a.cell:has(.who)").first.click()
    assert page.locator(".peek .card mark").count()
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Replay").click()
    page.get_by_text("Replay: step 1 of").wait_for()
    assert page.locator("#speeches .speech").count() == 1
    page.get_by_role("button", name="Leave the replay").click()
    page.locator("#ballot .ballot").wait_for(state="attached")
    assert page.locator("#flow").is_visible()


def test_give_a_1ar_across_a_reload_and_a_restart(page, site):
    url = seeded(site, before("1AR"), humans=["1AR"])
    with serving(site) as client:
        port = client.base_url.port
        page.goto(f"{client.base_url}{url}")
        page.get_by_label("Your speech").fill(SPEECH[:20])
        page.reload()
        assert page.get_by_label("Your speech").input_value() == SPEECH[:20]
    page.locator("#offline").wait_for()
    page.get_by_label("Your speech").fill(SPEECH)
    with serving(site, port):
        page.locator("#offline").wait_for(state="hidden")
        page.keyboard.press("Control+Enter")
        page.locator(".drafted summary").first.click()
        with page.expect_response("**/edits*"):
            page.get_by_label("Which argument").first.select_option("1NR.1")
        page.reload()
        assert page.get_by_label("Which argument").first.input_value() == "1NR.1"
        page.get_by_role("button", name="Give the 1AR").click()
        page.locator("#ballot .ballot").wait_for()
    given = read_round(site.folder / "saved").speech("1AR")
    assert (given.text, given.by, given.moves[0].target) == (SPEECH, "person", "1NR.1")


def test_judge_a_transcript(page, client):
    page.goto(f"{client.base_url}/judge")
    page.get_by_label("Transcript").fill("1AC\nBuses help villagers reach work.\n\n1NC\nThey cost too much.")
    page.get_by_role("button", name="Get the ballot").click()
    page.locator("#ballot .ballot").wait_for()
    assert "provisional" in page.locator("#ballot").inner_text()
    assert "Buses help villagers" in page.locator("#speeches").text_content()


def test_drill_a_speech_twice_and_compare(page, client, site):
    page.goto(f"{client.base_url}{seeded(site, sample())}")
    page.get_by_role("link", name="Drill the 1AR").click()
    for number, words in enumerate((SPEECH[:57], SPEECH), 1):
        page.get_by_label("Your speech").fill(words)
        page.get_by_role("button", name="Get feedback").click()
        page.get_by_role("heading", name=f"Attempt {number}").wait_for()
    assert page.locator("#attempts .score").count() == 2


def test_a_recording_is_added_to_what_was_typed(page, client, site, monkeypatch):
    monkeypatch.setattr("debater.web.desk_region.can_transcribe", lambda: True)
    monkeypatch.setattr(media, "transcribe", lambda path, _: [media.Cue(0, 1, path.read_bytes()[:4].hex())])
    page.goto(f"{client.base_url}{seeded(site, before('1AR'), humans=['1AR'])}")
    page.get_by_label("Your speech").fill("Typed.")
    page.get_by_role("button", name="Record").click()
    page.get_by_role("button", name="Stop recording").click(delay=500)
    page.get_by_text("2 words").wait_for()
    webm_signature = "1a45dfa3"
    assert page.get_by_label("Your speech").input_value() == f"Typed.\n\n{webm_signature}"


def test_listening_lights_the_words_fills_the_flow_and_goes_on(page, client, site, tmp_path, monkeypatch):
    made = []

    def speak(_, part):
        with wave.open(str(audio := tmp_path / f"{part}.wav"), "wb") as file:
            file.setparams((1, 2, 8000, 0, "NONE", ""))
            file.writeframes(bytes(16_000 * 60))
        lines = [{"kind": "tag", "move": f"{part}.{n}", "words": [[f"word{n}", n * 50 - 50]]} for n in (1, 2)]
        (timing := tmp_path / f"{part}.json").write_text(
            json.dumps({"title": part, "lines": lines}), encoding="utf-8"
        )
        made.append(media.Recording(part, audio, timing, timing, None, 60))
        return made[-1:]

    monkeypatch.setattr("debater.web.view.can_speak", lambda: True)
    monkeypatch.setattr(media, "speak", speak)
    monkeypatch.setattr(media, "recordings", lambda _: made)
    page.goto(f"{client.base_url}{seeded(site, sample())}")
    page.get_by_role("button", name="Listen").first.click()
    page.locator("a.cell.speaking[data-move='1AC.1']").wait_for()
    assert page.locator(".player .lit").inner_text() == "word1"
    assert page.locator("a.cell.unspoken[data-move='1AC.2']").count()
    assert not page.locator("a.cell[data-move='1NC.1']").is_visible()
    page.locator("audio").evaluate("audio => audio.currentTime = 59.9")
    page.locator("#listening").get_by_text("1AC.CX").wait_for()
    page.get_by_role("button", name="Stop").click()
    assert page.locator("a.cell[data-move='1NC.1']").is_visible()


def test_a_timer_started_by_its_key_runs_through_a_reload(page, client, site):
    page.clock.install()
    page.goto(f"{client.base_url}{seeded(site, before('1AR'))}")
    page.keyboard.press("a")
    page.reload()
    page.clock.fast_forward("09:00")
    page.locator(".timer.aff.over").wait_for()
    assert page.locator(".timer.neg b").inner_text() == "8:00"


def test_the_flow_prints_a_sheet_to_a_page_and_nothing_else(page, client, site):
    page.goto(f"{client.base_url}{seeded(site, sample())}")
    page.evaluate("print = () => {}, null")
    page.keyboard.press("f")
    page.get_by_role("button", name="Print the flow").click()
    assert page.pdf(prefer_css_page_size=True).count(b"/Type /Page\n") == page.locator(".sheet").count() == 2


def test_no_page_is_wider_than_a_phone(page, client, site):
    page.set_viewport_size({"width": 360, "height": 700})
    url = seeded(site, before("1AR"), humans=["1AR"])
    for path in ("/", "/library?q=buses", "/judge", url, f"{url}?drill=2AC"):
        page.goto(f"{client.base_url}{path}")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path


def test_in_an_exported_page_a_line_of_the_rfd_shows_its_moves(page, tmp_path):
    (file := tmp_path / "round.html").write_text(to_html(sample()), encoding="utf-8")
    page.goto(file.as_uri())
    page.locator(".finding b").click()
    assert page.locator(".peek .id").all_inner_texts() == ["2AC.1", "2NR.1"]
    assert page.locator("a.cell.chosen").count() == 2


def test_a_first_visit_saves_a_key_and_then_shows_what_a_round_will_cost(page, mock, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{mock.url}/v1")
    page.set_viewport_size({"width": 375, "height": 740})
    with serving(Site()) as client:
        page.goto(str(client.base_url))
        page.get_by_text("No Ollama or LM Studio").wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        page.get_by_label("Provider").select_option("openai")
        assert "openai" in page.get_by_role("link", name="Get a key").get_attribute("href")
        page.get_by_label("Key", exact=True).fill(KEYS["openai"])
        page.get_by_role("button", name="Check and save").click()
        page.get_by_text("The key works").wait_for()
        whole = page.locator(".estimate:has-text('$')").inner_text()
        page.get_by_role("button", name="the aff").click()
        page.locator(".estimate").filter(has_not_text=whole).wait_for()
        assert KEYS["openai"] not in page.content() + page.evaluate("JSON.stringify(localStorage)")
