"""A round from the page with a side's files: what is found, what is hidden, and the report."""

import os
from html import unescape

import pytest

from debater import Library, Team, read_round
from debater.api.files_report import files_report
from debater.journal import Journal, home
from debater.reading.files import read_files
from debater.web import team_files
from tests.playing import practice
from tests.team_files import AFF, NEG, RESOLUTION, word_file
from tests.web.served import page_with, posted, serving, updates


@pytest.fixture
def paths(tmp_path):
    return {"aff": word_file(tmp_path / "aff.docx", AFF), "neg": word_file(tmp_path / "neg.docx", NEG)}


def sent(client, path):
    response = client.post("/files", params={"name": path.name}, content=path.read_bytes())
    assert response.status_code == 200, response.text
    return response.json()["file"]


@pytest.mark.slow
def test_the_page_finds_what_the_command_does_and_starts_a_round_with_no_library(client, site, paths):
    chosen = {f"{side}_files": [sent(client, path)] for side, path in paths.items()}
    found = unescape(posted(client, "/files/found", **chosen)["neg"])
    expected = read_files(paths["neg"], "neg")
    assert all(each in found for each in (expected.summary, *(block.title for block in expected.blocks)))
    form = {"resolution": RESOLUTION, "files_only": ["neg"], "humans": ["aff"], **chosen}
    assert not [each for each in posted(client, "/estimate", **form)["warnings"] if "cards" in each]
    journal = Journal(site.folder / posted(client, "/rounds", **form)["go"].rpartition("/")[2])
    kept = {side: index.only for side, index in journal.round.settings.files.items()}
    assert kept == {"aff": False, "neg": True} and journal.files("neg") == expected


@pytest.mark.parametrize(
    ("humans", "shown"), [(["1AR"], {"aff"}), (["neg"], {"neg"}), (["1AR", "2NR"], set())]
)
def test_the_preview_hides_the_headings_of_a_persons_opponent(client, paths, humans, shown):
    chosen = {f"{side}_files": [sent(client, path)] for side, path in paths.items()}
    found = posted(client, "/files/found", humans=humans, **chosen)
    assert {side for side, html in found.items() if "Budget" in html} == shown
    assert ("no agent will read" in found["neg"]) == (humans == ["neg"])
    assert all("cards in 1 file" in html for html in found.values())


@pytest.mark.slow
def test_an_opponents_unread_blocks_reach_no_page_until_the_round_ends(client, site, paths):
    files = {"aff_files": paths["aff"], "neg_files": paths["neg"], "files_only": ["aff", "neg"]}
    teams = {"aff": Team(player="solo"), "neg": Team(player="solo", require=["kritik", "DA: budget"])}
    debate = practice(resolution=RESOLUTION, humans="2AR", out=site.folder / "r", **files | teams)
    debate.run()
    ends = (
        "",
        "?side=neg",
        "?drill=2NR",
        "/replay/0",
        "/replay/9",
        "/round.json",
        "/round.html",
        "/round.md",
    )
    with updates(client, "/rounds/r") as stream:
        pages = [str(next(stream)), *(client.get(f"/rounds/r{end}").raise_for_status().text for end in ends)]
    unread = ("Zeppelin", "Tourism", "Visitors shun", "Our best position", "sluices")
    assert not [words for page in pages for words in unread if words in page]
    assert "AT: Moon DA" in pages[1] and "files are private" in pages[1]
    debate.give("Extend the floods advantage, which outweighs.")
    debate.run()
    page = unescape(page_with(client, "/rounds/r", "Tourism"))
    for side in debate.files_report().sides:
        told = [*(use.why or use.block.title for use in side.blocks), *(gap.text for gap in side.no_block)]
        assert all(words in page for words in told)
    assert "Required, and not run (1)" in page


def test_a_source_comes_from_the_library_and_never_from_the_servers_disk(site, paths, monkeypatch):
    Library().add(paths["neg"])
    expected = read_files(Library().sources()[0].name, "neg")
    monkeypatch.chdir(word_file(paths["neg"], "### 1NC — Private DA\nC Mine").parent)
    with serving(site) as client:
        found = unescape(posted(client, "/files/found", neg_files=["source:neg.docx"])["neg"])
        assert expected.summary in found and "Private" not in found
        for name in (
            "neg.docx",
            "source:aff.docx",
            f"source:{paths['aff']}",
            f"upload:{'0' * 32}/../../aff.docx",
        ):
            refused = client.post("/rounds", json={"neg_files": [name]})
            assert refused.status_code == 400 and "library has no source" in refused.text


def test_a_bad_or_lost_upload_is_refused_by_its_name(client, tmp_path, paths):
    assert "Save it as .docx" in client.post("/files?name=case.pdf", content=b"%PDF").text
    (broken := tmp_path / "broken.docx").write_bytes(b"PK\x03\x04 no more")
    found = posted(client, "/files/found", aff_files=[old := sent(client, broken)])["aff"]
    assert 'class="fault"' in found and "broken.docx" in found and str(home()) not in found
    (kept,) = home().rglob("broken.docx")
    os.utime(kept, (0, kept.stat().st_mtime - team_files.KEPT_SECONDS - 1))
    sent(client, paths["aff"])
    assert "no longer has broken.docx" in client.post("/rounds", json={"aff_files": [old]}).text


@pytest.mark.slow
def test_upload_files_watch_the_round_and_read_the_report(page, client, site, paths, tmp_path):
    page.goto(str(client.base_url))
    page.get_by_label("Resolution").fill(RESOLUTION)
    page.get_by_text("Give a side its files").click()
    marked = word_file(tmp_path / "spare.docx", "### 1NC — <img src=x> DA\nC One")
    page.get_by_label("Add the aff's files").set_input_files(paths["aff"])
    page.get_by_label("Add the neg's files").set_input_files([paths["neg"], marked])
    page.get_by_text("<img src=x> DA").wait_for()
    page.get_by_role("button", name="Remove spare.docx").click()
    page.get_by_label("Keep the neg to these files").check()
    page.get_by_role("button", name="the aff", exact=True).click()
    page.get_by_text("their headings stay hidden").wait_for()
    assert "Herons" not in page.content()
    page.reload()
    page.get_by_role("button", name="Just watch").click()
    page.get_by_text("1NC — Herons DA").wait_for()
    page.get_by_text("A model for each side").click()
    for side in ("Aff", "Neg"):
        page.get_by_label(f"{side} player").select_option("solo")
    page.get_by_role("button", name="Start the round").click()
    page.locator("#ballot .ballot").wait_for()
    page.get_by_role("tab", name="Files").click()
    round = read_round(site.folder / page.url.rpartition("/")[2])
    assert round.settings.files["neg"].sources == ("neg.docx",) and round.settings.is_kept_to_files("neg")
    read = [use for use in files_report(round).side("aff").blocks if use.status == "read"]
    assert f"Read ({len(read)})" in page.locator(".files-report.aff").inner_text()
