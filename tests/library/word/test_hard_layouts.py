import pytest

from debater.library.word import Analytic, read_cards, read_document
from tests.library.word.test_reading import BODY, CITE, READ, SOURCE, TAG, TEXT, only_card
from tests.word_files import BOLD, MARK, TYPED_TAG, UNDER, docx, marked, para, run

LARGE = '<w:sz w:val="32"/>'
GREY_SHADE = '<w:shd w:val="clear" w:fill="CCCCCC"/>'
GREY_MARK = '<w:highlight w:val="lightGray"/>'


@pytest.mark.parametrize("mark", ["~ Marked 09:41 ~", "§ Marked 9:41 §", "<<MARKED>>", "[mark card here]"])
@pytest.mark.parametrize("look", [MARK + UNDER, ""])
def test_a_speech_stops_at_the_mark_and_the_mark_is_not_in_the_card(mark, look):
    body = para(run("Tolls rose ", look), run(mark + " ", look + LARGE), run("and trade fell", look))
    file = docx(TAG, CITE, body, TAG, CITE, BODY)
    spoken, stored = read_document(file).cards, read_cards(file)
    assert [card.read for card in spoken] == ["Tolls rose", READ]
    assert spoken[0].text == stored[0].text == stored[0].read == "Tolls rose and trade fell"


def test_a_mark_on_a_line_of_its_own_neither_ends_the_card_nor_heads_another():
    file = docx(TAG, CITE, BODY, para(run("~ Marked 09:41 ~", BOLD + LARGE)), BODY)
    (card,) = read_document(file).entries
    assert (card.text, card.read) == (f"{TEXT}\n{TEXT}", READ)


def test_a_card_marked_before_its_first_word_was_not_read():
    (entry,) = read_document(docx(TAG, CITE, para("~ Marked 09:41 ~ ", marked("So {tolls rose}.")))).entries
    assert entry == Analytic("Bridges help", is_tag=True)


@pytest.mark.parametrize("grey", [GREY_SHADE, GREY_MARK])
def test_grey_is_read_only_where_nothing_has_been_highlighted_over_it(grey):
    theirs = para(marked("Some say {bridges fail}.", grey))
    assert only_card(TAG, CITE, theirs, BODY).read == READ
    assert only_card(TAG, CITE, theirs).read == "bridges fail"


@pytest.mark.parametrize("label", ["C2:", "A1", "Subpoint 1", "ADV 2"])
def test_an_arguments_label_is_no_cite(label):
    tag = para(run("Bridges ", TYPED_TAG), run("help", TYPED_TAG + UNDER))
    card = only_card(para("AC", style="Heading1"), para(run(label, BOLD + UNDER + LARGE)), tag, CITE, BODY)
    assert (card.tag, card.spoken_cite) == ("Bridges help", "Testor 24")


@pytest.mark.parametrize("tag", ["B-21 orders are safe, as of last March.", "Gen 4 designs are ready now"])
def test_a_tag_that_opens_with_a_numbered_thing_is_no_cite(tag):
    card = only_card(para("Answers", style="Heading1"), para(run(tag, BOLD)), CITE, BODY)
    assert (card.tag, card.spoken_cite) == (tag, "Testor 24")


def test_a_wire_storys_dateline_is_the_start_of_its_body():
    dateline = 'RIVERTON, May 19 (Wire) - "Nobody Can Cross," the Bridge Institute said in 2024. '
    cite = para('Ada Testor, 5-19-2024, "Bridges and Towns," Wire, https://example.org/a')
    body = para(dateline, marked("{Bridges} help.", BOLD + UNDER))
    card = only_card(para(run("Bridges help. Testor 24", TYPED_TAG)), cite, body)
    assert (card.spoken_cite, card.text) == ("Testor 24", dateline + "Bridges help.")


def test_a_cite_with_a_break_at_each_lines_end_starts_a_card():
    lines = [
        "Varga, Ilse, et al. “Counting the salmon that will pass the three weirs by",
        "2040 under four plans for the upper river.” Society of River Keepers,",
        "June 2019, https://example.org/10.0000/weirs.77. Accessed February 2,",
        "2025.",
    ]
    tag = para(run("Weirs stop salmon, Varga et al 19 explain", MARK))
    first, second = read_cards(
        docx(para(run("Bridges help", BOLD)), CITE, BODY, tag, *map(para, lines), BODY)
    )
    assert (first.text, second.text) == (TEXT, TEXT)
    assert (second.spoken_cite, second.cite) == ("Varga 19", " ".join(lines))


@pytest.mark.parametrize("blank", ["No Author", "Unknown Author", "Author Unknown", "N/A"])
def test_a_cite_makers_blank_is_no_name(blank):
    card = only_card(TAG, para(f'{blank}, 3-4-2024, "Bridges," Town Crier, https://example.org/a'), BODY)
    assert (card.author, card.year) == ("", 2024)


def test_a_speechs_last_line_is_not_the_tag_of_a_card_set_apart_from_it():
    cite = para(run("Testor 24", BOLD), SOURCE)
    closing, card = read_document(
        docx(para("So vote for us.", style="Heading4"), para(), para("Later cards"), cite, BODY)
    ).entries
    assert (closing.text, card.tag) == ("So vote for us.", "Later cards")
