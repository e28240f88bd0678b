import io
import shutil
import subprocess

import docx
import pytest
from docx.enum.text import WD_COLOR_INDEX
from hypothesis import given
from hypothesis import strategies as st

from debater.core.ballots import Ballot
from debater.core.cards import Card, Origin, merge_spans
from debater.core.errors import InputError
from debater.core.speeches import CrossExamination, Exchange
from debater.library import Library
from debater.library.word import Analytic, Heading, read_cards, read_document
from debater.render.labels import FICTION
from debater.render.word import cards_document, round_document
from tests.rounds import RESOLUTION, card, empty_round, then

REAL = Card(
    tag="Bridges <help> & last",
    cite='Ada Testor, "On Bridges," https://example.org/?a=1&b=2',
    author="Testor",
    year=2004,
    text="Bridges do help towns.\nThey last for years.",
    underline=((0, 27),),
    emphasis=((11, 15),),
    highlight=((0, 7), (11, 15), (28, 32)),
    origin=Origin(our_highlight=True),
)


def essence(card):
    return card.model_dump(exclude={"origin"}), card.origin.fiction, card.origin.our_highlight


def opened(file):
    return docx.Document(io.BytesIO(file))


@pytest.fixture
def round():
    plan = {"act": "claim", "position": "Case", "text": "Plan: build a bridge."}
    link = {"position": "Trade", "signpost": "First, trade.", "text": "It helps", "cards": [card(1), card(2)]}
    state = then(empty_round(), plan, link, opens={"Case": "case", "Trade": "advantage"})
    state = then(state, {"target": "1AC.2", "text": "No link."}, roadmap="Just the case.")
    cx = CrossExamination(
        of="1AC", asker="2N", answerer="1A", exchanges=[Exchange(question="Why?", answer="Trade.")]
    )
    ballot = Ballot(judge="j", rfd="The link fell.", deciding=["1NC.1"], winner="neg")
    return state.but(cross_examinations=[cx], panel={0: ballot})


@st.composite
def cards(draw):
    words = st.text("ab 24,[]<&\"'é😀\n\t\r\xa0\u2028", max_size=30)
    text = draw(words) + "x" + draw(words)
    edge = st.integers(0, len(text))
    spans = st.lists(st.tuples(edge, edge), max_size=4).map(merge_spans)
    return Card(
        tag=draw(words),
        cite=draw(words),
        author=draw(st.sampled_from(["", "a", "O’Neil & Sons"])),
        year=draw(st.sampled_from([None, 1924, 2024])),
        text=text,
        underline=draw(spans),
        emphasis=draw(spans),
        highlight=draw(spans),
        origin=Origin(fiction=draw(st.booleans()), our_highlight=draw(st.booleans())),
    )


@given(st.lists(cards(), min_size=1, max_size=3))
def test_any_card_is_read_back_unchanged(block):
    back = read_cards(cards_document("Block", ["An analytic.", *block, "Another."]))
    assert list(map(essence, back)) == list(map(essence, block))


def test_characters_that_word_cannot_hold_become_spaces_and_move_no_span():
    (back,) = read_cards(cards_document("", [REAL.but(text=REAL.text.replace(" ", "\x0b"))]))
    assert essence(back) == essence(REAL)


def test_another_reader_sees_verbatims_styles_and_real_highlighting():
    block, tag, cite, *body = opened(cards_document("Block", [REAL])).paragraphs
    assert (block.style.style_id, tag.style.style_id, tag.text) == ("Heading3", "Heading4", REAL.tag)
    assert (cite.runs[0].style.style_id, cite.runs[0].text) == ("Style13ptBold", "Testor 2004")
    runs = [run for paragraph in body for run in paragraph.runs]
    lit = [(run.text, run._r.style) for run in runs if run.font.highlight_color == WD_COLOR_INDEX.TURQUOISE]
    assert lit == [("Bridges", "StyleUnderline"), ("help", "Emphasis"), ("last", None)]


def test_a_speech_document_says_exactly_what_the_speaker_says(round):
    for speech in round.speeches:
        said, tag = [], None
        for entry in read_document(round_document(round, speech.slot)).entries:
            if isinstance(entry, Card):
                said += [entry.tag] * (entry.tag != tag) + [f"{entry.spoken_cite}:", entry.read]
                tag = entry.tag
            elif isinstance(entry, Analytic) and not entry.is_note:
                said.append(entry.text)
        assert " ".join(said).split() == speech.text.split()


def test_a_round_has_its_cross_examinations_and_ballots(round):
    entries = read_document(round_document(round)).entries
    pockets = [entry.text for entry in entries if isinstance(entry, Heading) and entry.level == 1]
    assert pockets == ["1AC", "Cross-examination of the 1AC", "1NC", "Ballots"]
    wanted = {RESOLUTION, "2N: Why?", "Reason for decision: The link fell.", "Deciding move 1NC.1: No link."}
    assert wanted <= {entry.text for entry in entries}
    assert Heading(3, "Judge j: votes negative") in entries
    first = next(entry for entry in entries if isinstance(entry, Card))
    assert (first.origin.headings, first.origin.side) == (("1AC", "Trade"), "aff")


def test_a_note_on_how_the_round_was_made_is_printed_and_not_spoken(round):
    noted = round.but(settings=round.settings.but(note="Model-played."))
    assert Analytic("Model-played.", ("1AC",), is_note=True) in read_document(round_document(noted)).entries


def test_a_persons_words_are_written_as_they_said_them():
    state = then(empty_round(), {"position": "Case"}, verbatim="We affirm.\n\nBridges help.")
    assert [p.text for p in opened(round_document(state)).paragraphs[-2:]] == ["We affirm.", "Bridges help."]


def test_a_speech_that_was_not_given_is_an_error(round):
    with pytest.raises(InputError, match="2AC has not been given"):
        round_document(round, "2AC")


def test_fiction_says_so_on_every_page_and_cannot_enter_a_library(round, tmp_path):
    document = opened(round_document(round))
    assert document.sections[0].header.paragraphs[0].text == FICTION
    pasted = docx.Document()
    for paragraph in document.paragraphs:
        pasted.add_paragraph(paragraph.text, "Heading 4" if paragraph.text == "It helps" else None)
    for name, file in {"whole.docx": document, "pasted.docx": pasted}.items():
        file.save(tmp_path / name)
        with pytest.raises(InputError, match="fiction"):
            Library(tmp_path / "cards.duckdb").add(tmp_path / name)


def test_an_edited_cite_is_read_as_it_now_stands():
    document, file = opened(cards_document("", [REAL])), io.BytesIO()
    document.paragraphs[1].text = "Other 19 [Bo Other, 2019]"
    document.save(file)
    (back,) = read_cards(file.getvalue())
    assert (back.cite, back.spoken_cite, back.read) == ("Other 19 [Bo Other, 2019]", "Other 19", REAL.read)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_cards_are_unchanged_after_libreoffice_saves_the_file(tmp_path):
    block = [REAL.but(underline=((0, 22),)), card(1)]
    (tmp_path / "block.docx").write_bytes(cards_document("Block", block))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "docx", "--outdir", "saved", "block.docx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=150)
    assert list(map(essence, read_cards(tmp_path / "saved" / "block.docx"))) == list(map(essence, block))
