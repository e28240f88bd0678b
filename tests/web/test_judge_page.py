import json
from pathlib import Path

import docx
import pytest

from debater.api.judge import split_round
from debater.journal import read_round
from debater.web import judge_pages
from tests.web.served import page_with, posted

FILLER = "The river is wide and the ferry is slow. " * 4
UNLABELLED = (
    f"We affirm the resolution, and the plan builds a bridge.\n{FILLER}\nI am ready for cross-ex.\n"
    f"Is everyone ready? The order is the disad.\n{FILLER}\nSo vote negative."
)
LABELLED = "1AC\nBuses help.\n\n1NC\nThey cost too much.\nFares will rise.\n"


def opened(client, path):
    reply = client.post("/judge/upload", params={"name": path.name}, content=path.read_bytes())
    assert reply.status_code == 200, reply.text
    return reply.json()["file"]


def saved(site, url):
    return read_round(site.folder / url.rpartition("/")[2])


def test_the_split_is_shown_for_nothing_and_holds_no_markup_of_the_transcripts(client, mock):
    shown = posted(client, "/judge/split", transcript=UNLABELLED.replace("We affirm", "<b>We affirm"))
    assert [(row["name"], row["line"]) for row in shown["split"]] == [("1AC", "1"), ("1NC", "4")]
    assert "&lt;b&gt;We affirm" in shown["html"] and "<b>We" not in shown["html"]
    assert shown["guesses"] and not mock.requests


@pytest.mark.slow
def test_the_ballot_is_on_the_corrected_split_and_states_the_guess(client, site):
    fixes = [json.dumps({"begins": [["1NC", "3"]]})]
    url = posted(client, "/judge", transcript=UNLABELLED, corrections=fixes)["go"]
    page_with(client, url, "began as a guess")
    page_with(client, url, "Provisional")
    round = saved(site, url)
    assert round.speech("1NC").text.startswith("I am ready")
    assert any("began as a guess" in caveat for caveat in round.ballots[0].caveats)


@pytest.mark.parametrize(
    ("name", "content"), [("a.pdf", b"%PDF-1.4"), ("a.rtf", b"{\\rtf1 1AC}"), ("a.exe", b"1")]
)
def test_a_file_of_another_kind_is_refused_with_the_advice_to_save_it_as_word(client, name, content):
    reply = client.post(f"/judge/upload?name={name}", content=content)
    assert reply.status_code == 400 and "as Word" in reply.text


def test_a_form_cannot_name_a_file_of_the_servers(client, tmp_path):
    (path := tmp_path / "round.txt").write_text(LABELLED, encoding="utf-8")
    for fields in ({"file": str(path)}, {"transcript": str(path)}):
        reply = client.post("/judge/split", json=fields)
        assert reply.status_code == 400 and "Buses" not in reply.text


@pytest.mark.slow
def test_the_page_the_command_and_python_read_every_real_word_file_alike(
    shared, client, site, cli, monkeypatch
):
    from debater.api import judge as judging
    from debater.library import word

    async def unjudged(_, name):
        return judge_pages.JSONResponse({"go": name})

    def parsed_once(path, name, parse=word.read_document, known={}):  # noqa: B006
        key = (name, Path(path).read_bytes())
        return known.get(key) or known.setdefault(key, parse(path, name))

    by_command = []
    monkeypatch.setattr(judge_pages, "open_round", unjudged)
    monkeypatch.setattr(word, "read_document", parsed_once)
    monkeypatch.setattr(
        judging, "split_round", lambda *a, **k: by_command.append(split_round(*a, **k)) or by_command[-1]
    )
    for path in [*(shared / "word").rglob("*.docx"), *(shared / "faults/word").glob("*.docx")]:
        ours = split_round(path, "local").round
        assert cli("judge", path, "--dry-run", "--judge", "local").code == 0
        page = saved(site, posted(client, "/judge", file=opened(client, path))["go"])
        for other in (page, by_command[-1].round):
            assert (other.speeches, other.resolution, other.format) == (
                ours.speeches,
                ours.resolution,
                ours.format,
            )
        assert len({speech.side for speech in ours.speeches}) == 1, path.name


@pytest.mark.slow
def test_a_guess_is_checked_and_corrected_before_the_ballot_and_a_second_file_replaces_the_first(
    page, client, site, tmp_path
):
    (first := tmp_path / "first.txt").write_text(LABELLED, encoding="utf-8")
    document = docx.Document()
    for line in ("We negate the resolution. " + FILLER, "The toll ruins traders. " + FILLER):
        document.add_paragraph(line)
    document.save(second := tmp_path / "second.docx")
    page.goto(f"{client.base_url}/judge")
    page.get_by_label("Open a file").set_input_files(first)
    page.get_by_role("cell", name="Buses help.").wait_for()
    page.get_by_label("Open a file").set_input_files(second)
    page.get_by_role("cell", name="We negate").wait_for()
    page.get_by_role("button", name="Get the ballot").click()
    page.get_by_role("button", name="The split is right").wait_for()
    page.get_by_text("Add a speech that was missed").click()
    page.locator("#added-name").select_option("ConRebuttal")
    page.get_by_role("button", name="2", exact=True).click()
    page.get_by_role("button", name="Add it").click()
    page.get_by_role("cell", name="The toll ruins").wait_for()
    page.get_by_role("button", name="The split is right").click()
    page.locator("#ballot .ballot").wait_for()
    assert "began as a guess" in page.locator("#ballot").inner_text()
    assert [speech.slot for speech in saved(site, page.url).speeches] == ["ConCase", "ConRebuttal"]
