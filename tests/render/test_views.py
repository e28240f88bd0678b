import io
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from markdown_it import MarkdownIt
from rich.console import Console

from debater import render
from debater.core.cards import Card, merge_spans, words_in
from debater.render import labels, notebook_html, register_notebook_display, to_html, to_json, to_markdown
from debater.render.sheets import sheets
from tests.render.sample import MARK, ballot, sample, saved
from tests.rounds import empty_round, then

HOSTILE = '"><script>x()</script><img src=x onerror=y> [a](http://b.test) ![c](d) **e** | `f` &lt; {{ 7*7 }}'


def test_json_has_the_public_shape():
    round = sample()
    data = json.loads(json.dumps(to_json(round)))
    first = data["speeches"][0]
    assert (data["version"], data["fiction"], data["winner"]) == (1, True, "aff")
    assert (first["slot"], first["side"], first["wpm"], first["seconds_allowed"]) == ("1AC", "aff", 230, 480)
    assert first["seconds"] == pytest.approx(len(first["text"].split()) * 60 / 230, abs=0.05)
    assert {"id", "act", "position", "target", "text", "cards"} <= first["moves"][0].keys()
    card = data["cards"][first["moves"][0]["cards"][0]]
    assert (card["tag"], card["cite"], card["read"]) == (
        "Old tag plain",
        "Cite plain",
        "Trips get shorter plain",
    )
    assert card["read"] in first["text"] and card["tag"] not in first["text"]
    assert data["speeches"][4]["text"] == round.speeches[4].verbatim
    assert data["cross_examinations"][0]["exchanges"][0]["question"] == "Who pays plain?"
    assert data["ballots"][0]["deciding"] == ["2AR.1"]
    assert data["usage"]["input_tokens"] == 1200


@pytest.mark.parametrize("view", [to_html, to_markdown, notebook_html])
def test_every_view_says_what_is_fiction_unspoken_ours_or_a_fault(view):
    shown = view(sample(), [MARK])
    for words in (labels.FICTION, "Original tag, not spoken", "Old tag plain", "analytic", "dropped", "28.5"):
        assert words in shown
    for words in (labels.OUR_HIGHLIGHT, MARK.message, "My own words", "Same family", "The affirmative wins"):
        assert words in shown
    assert labels.FICTION not in view(empty_round())


@pytest.mark.parametrize(
    "view",
    [to_html, notebook_html, lambda r: MarkdownIt("js-default", {"html": True}).render(to_markdown(r))],
)
def test_untrusted_text_changes_no_markup(view):
    def shape(page):
        return [(each.tag, sorted(each.attrib)) for each in page.iter()]

    plain, hostile = (html.fromstring(view(sample(word))) for word in ("plain", HOSTILE))
    assert shape(hostile) == shape(plain)
    assert f"Trips get shorter {HOSTILE}" in hostile.text_content()


@given(st.text("#-+=1.)>*_`[]<&;\\|~ a\n", min_size=1).filter(str.strip))
def test_any_words_come_through_markdown_as_one_paragraph(words):
    round = then(empty_round(), roadmap=words)
    last = html.fromstring(MarkdownIt().render(to_markdown(round)))[-1]
    assert (last.tag, len(last), last.text) == ("p", 0, " ".join(words.split()))


def test_the_page_loads_nothing_and_its_links_all_land():
    source = to_html(sample(), [MARK])
    page = html.fromstring(source)
    assert not page.xpath("//*[@src] | //link") and not re.search(r"url\(|@import", source)
    assert {link[1:] for link in page.xpath("//@href")} <= set(page.xpath("//@id"))
    assert page.xpath("//p[contains(@class, 'rfd')]/a/text()") == ["2AR.1"]


def test_an_answer_is_drawn_beside_what_it_answers():
    case, toll = sheets(sample())
    assert [speech.slot for speech in toll.columns] == ["1NC", "2AC", "2NC", "1AR", "2NR", "2AR"]
    assert [[cell.move.id for cell in row.cells.values() if cell] for row in toll.rows] == [
        ["1NC.1", "2AC.1", "1AR.1", "2AR.1"],
        ["2AC.2", "2NC.1", "2NR.1"],
    ]
    assert toll.threads[0].height == 2
    assert [cell.move.id for cell in case.threads if cell.dropped] == ["1AC.2"]


@given(st.randoms(use_true_random=False))
def test_every_move_has_one_cell_and_every_row_is_full(rng):
    round = empty_round()
    while round.next_slot:
        earlier = [None, *round.flow.moves]
        moves = [
            {
                "position": rng.choice("AB"),
                "target": rng.choice(earlier),
                "act": rng.choice(["argue", "extend"]),
            }
            for _ in range(rng.randrange(4))
        ]
        round = then(round, *moves)
    drawn = []
    for sheet in sheets(round):
        cells = [cell for row in sheet.rows for cell in row.cells.values()]
        assert sum(cell.height if cell else 1 for cell in cells) == len(sheet.rows) * len(sheet.columns)
        assert all(sheet.columns[cell.column].slot == cell.move.slot for cell in cells if cell)
        drawn += [cell.move.id for cell in cells if cell]
    assert sorted(drawn) == sorted(round.flow.moves)


SPANS = st.lists(st.tuples(st.integers(0, 23), st.integers(0, 23))).map(merge_spans)


@given(SPANS, SPANS, SPANS)
def test_a_card_is_shown_whole_with_exactly_its_read_words_marked(underline, emphasis, highlight):
    text = "No <b> is & ever lost. "
    card = Card(tag="t", cite="c", text=text, underline=underline, emphasis=emphasis, highlight=highlight)
    body = html.fromstring(notebook_html(card)).xpath("//blockquote")[0]
    assert body.text_content() == text
    assert "".join(body.xpath("mark/text()")) == "".join(text[a:b] for a, b in card.read_spans)
    assert words_in(text, card.read_spans) == card.read


@pytest.mark.parametrize(
    ("votes", "words"),
    [
        (["neg"], "The negative wins"),
        (["aff", "neg", "aff"], "The affirmative wins, 2–1"),
        (["aff", "aff"], "The affirmative wins unanimously, 2–0"),
        (["aff", "neg"], "No decision: the panel split evenly, 1–1"),
        (["neg", None], "The negative wins, 1–0, with 1 abstention"),
        ([None], "No decision: the judge abstained"),
    ],
)
def test_a_decision_says_how_the_panel_voted(votes, words):
    assert labels.decision([ballot(vote) for vote in votes]) == words


def test_a_dissent_and_a_provisional_ballot_are_named():
    panel = [ballot("aff"), ballot("aff"), ballot("neg", provisional=True)]
    assert labels.vote(panel[2], panel) == "Votes negative (dissenting, provisional)"
    assert "leads" in labels.decision(panel)


def test_ipython_shows_records_as_html_once_registered():
    shell = pytest.importorskip("IPython").InteractiveShell.instance()
    try:
        register_notebook_display()
        round = sample()
        for shown in (
            round,
            round.speeches[0],
            round.cross_examinations[0],
            round.cards[0],
            round.ballots[0],
        ):
            data = shell.display_formatter.format(shown)[0]
            assert 'class="debater in-notebook"' in data["text/html"]
            assert len(data["text/plain"]) < 120
    finally:
        shell.clear_instance()


def test_export_prints_json_alone_and_takes_its_kind_from_the_file_name(cli, tmp_path):
    folder = saved(sample(), tmp_path / "round")
    assert json.loads(cli("export", folder, "--to", "json").out)["winner"] == "aff"
    assert [each["slot"] for each in json.loads(cli("export", folder, "--slot", "2ac").out)["speeches"]] == [
        "2AC"
    ]
    assert cli("export", folder, "--out", tmp_path / "r.html").out == ""
    assert (tmp_path / "r.html").read_text(encoding="utf-8").startswith("<!doctype html>")
    assert cli("export", folder, "--to", "md").out.startswith("# Resolved")


def test_export_never_overwrites_a_journal_and_names_a_missing_speech(cli, tmp_path):
    folder = saved(sample().before("2AC"), tmp_path / "round")
    before = (folder / "journal.jsonl").read_bytes()
    assert cli("export", folder, "--out", folder / "journal.jsonl").code == 1
    assert (folder / "journal.jsonl").read_bytes() == before
    assert "has not been given" in cli("export", folder, "--slot", "2AR").err


def test_a_transcript_cut_into_passages_shows_no_drops():
    round = then(empty_round(), {"position": "Case"}, opens={"Case": "case"}, verbatim="We win.")
    assert to_json(then(round, {"position": "Case"}))["dropped_by"]["neg"] == ["1AC.1"]
    assert to_json(then(round, {"position": "Case"}, verbatim="They lose."))["dropped_by"]["neg"] == []


def test_an_answer_sits_beside_the_very_extension_that_it_answers():
    round = then(empty_round(), {"position": "Bridge"})
    round = then(round, {"target": "1AC.1"})
    round = then(round, {"act": "extend", "target": "1AC.1"}, {"act": "extend", "target": "1AC.1"})
    round = then(round, {"target": "2AC.2"})
    (sheet,) = sheets(round)
    beside = {cell.move.id: [reply.move.id for reply in cell.replies] for cell in sheet.threads[0].replies}
    assert beside == {"1NC.1": [], "2AC.1": [], "2AC.2": ["2NC.1"]}


def test_a_grouped_answer_is_named_on_the_moves_that_it_is_not_beside():
    round = then(empty_round(), {"position": "Bridge"}, {"position": "Bridge"})
    (sheet,) = sheets(then(round, {"target": "1AC.1", "also": ["1AC.2"]}))
    assert [cell.grouped_in for cell in sheet.threads] == [[], ["1NC.1"]]


def test_every_view_gives_the_rounds_note():
    round = sample()
    round = round.but(settings=round.settings.but(note="Played by a model"))
    terminal = Console(file=io.StringIO())
    render.show_round(terminal, round)
    views = (render.to_html, render.to_markdown, render.notebook_html, render.to_json)
    for shown in (terminal.file.getvalue(), *(str(view(round)) for view in views)):
        assert "Played by a model" in shown and "Trips get shorter" in shown
