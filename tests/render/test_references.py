import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree, html
from markdown_it import MarkdownIt
from rich.console import Console

from debater.core.addresses import without_addresses
from debater.core.ballots import CalledCard
from debater.library.word import Analytic, read_document
from debater.media.script import parts_of
from debater.reading.transcripts import read_transcript
from debater.render import notebook_html, round_document, show_round, to_html, to_json, to_markdown
from debater.render.references import passages
from tests.render.sample import ballot, sample
from tests.rounds import empty_round, then

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
SERVED = "compat:qwen@http://10.1.2.3:8080/v1"
CALLED = CalledCard(move="1AC.1", cite="Testor 24", dispute="Whether trips shorten.", disputed_in=["1NC.2"])


def judged():
    round = sample()
    rfd = "Look!1AC.CX1 and [2AC.1] beat 1NR.1, but 2AC.19 is nothing."
    cast = round.ballots[0].but(judge=SERVED, rfd=rfd, called=[CALLED])
    failed = ballot(None, judge=SERVED, rfd=f"This judge abstains. {SERVED} could not be reached.")
    return round.but(speeches=[each.but(by=SERVED) for each in round.speeches], panel={0: cast, 1: failed})


def word_xml(round):
    return zipfile.ZipFile(io.BytesIO(round_document(round))).read("word/document.xml")


def in_terminal(round):
    console = Console(file=io.StringIO())
    show_round(console, round)
    return console.file.getvalue()


VIEWS = {
    "html": to_html,
    "markdown": to_markdown,
    "notebook": notebook_html,
    "json": lambda round: json.dumps(to_json(round)),
    "word": lambda round: "".join(etree.fromstring(word_xml(round)).itertext()),
    "terminal": in_terminal,
    "recording": lambda round: " ".join(line.text for part in parts_of(round) for line in part.lines),
}
CITED = {"1AC.CX1", "2AC.1", "1NR.1", "2AR.1", "2NR.1", "1AC.1", "1NC.2"}


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_names_the_cards_called_for_and_no_export_a_servers_address(view):
    shown = VIEWS[view](judged())
    assert CALLED.dispute in shown and CALLED.cite in shown
    assert "compat:qwen" in shown
    # A user's own terminal says which server failed.
    assert shown.count("10.1.2.3") == (view == "terminal")


def test_an_address_goes_and_what_stands_around_it_stays():
    assert without_addresses(f"Ask ({SERVED}), or {SERVED}.") == "Ask (compat:qwen), or compat:qwen."
    assert without_addresses("compat:a b@HTTP://[::1]:80/v1: no") == "compat:a b: no"
    kept = "See https://example.org/@ada, or write to ada@example.org."
    assert without_addresses(kept) == kept


def test_one_name_on_two_servers_stays_two_names():
    votes = {SERVED: [1], "compat:qwen@https://example.org/v1": [SERVED]}
    assert without_addresses(votes) == {"compat:qwen": [1], "compat:qwen (server 2)": ["compat:qwen"]}


def test_each_reference_in_word_leads_to_the_bookmark_of_that_id():
    document = etree.fromstring(word_xml(judged()))
    marks = [
        (each.get(W + "name"), "".join(each.getparent().itertext()))
        for each in document.iter(W + "bookmarkStart")
    ]
    links = {(each.get(W + "anchor"), "".join(each.itertext())) for each in document.iter(W + "hyperlink")}
    assert len(marks) == len(set(marks)) and links <= set(marks)
    assert {id for _, id in links} == CITED


def test_each_reference_in_markdown_leads_to_the_line_with_that_id():
    page = html.fromstring(MarkdownIt().render(to_markdown(judged())))
    links = page.xpath("//a[@href]")
    assert {link.text for link in links} == CITED and not page.xpath("//img")
    for link in links:
        assert link.text in page.get_element_by_id(link.get("href")[1:]).getparent().text_content()


def test_ids_change_nothing_that_a_word_file_says():
    def said(round):
        entries = read_document(round_document(round)).entries
        return [each for each in entries if not (isinstance(each, Analytic) and each.is_note)]

    without = said(judged().but(panel={}))
    assert said(judged())[: len(without)] == without


@pytest.mark.parametrize("suffix", [".md", ".docx"])
def test_an_export_with_ids_reads_back_as_one_without(tmp_path, suffix):
    def read(round):
        content = round_document(round) if suffix == ".docx" else to_markdown(round).encode()
        (path := tmp_path / f"round{suffix}").write_bytes(content)
        back = read_transcript(path).round
        return [speech.text.split() for speech in back.speeches], back.cards, back.cross_examinations

    assert read(judged()) == read(judged().but(panel={}))


@given(st.lists(st.text("ab .(“\n", min_size=1, max_size=12), min_size=1, max_size=4))
def test_cutting_a_persons_words_at_their_moves_loses_none(texts):
    speech = then(empty_round(), *({"position": "Case", "text": text} for text in texts)).speeches[0]
    cut = passages(speech.but(verbatim=" ".join(texts)))
    assert " ".join(words for _, words in cut).split() == " ".join(texts).split()


def test_each_argument_of_one_paragraph_gets_its_own_id():
    moves = [{"position": "Case", "text": text} for text in ("Build it.", "A summary.", "“It pays,” too.")]
    speech = then(empty_round(), *moves, verbatim="Hello. Build it. “It pays,” too.").speeches[0]
    assert passages(speech) == [("", "Hello."), ("1AC.1", "Build it."), ("1AC.3", "“It pays,” too.")]
