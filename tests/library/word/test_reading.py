import random
import re
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater.core.cards import Card, words_in
from debater.core.errors import InputError
from debater.library.word import Analytic, Heading, read_cards, read_document
from tests.library.word.second_reader import letters, score, untagged
from tests.word_files import BOLD, MARK, NAMESPACES, TYPED_TAG, UNDER, docx, marked, para, run, zipped

SOURCE = ' [Ada Testor, professor, 3-4-2024, "Bridges and Towns," https://example.org/a?b=1&c=2]'
FULL_CITE = "Testor 24" + SOURCE
WORDS = "It is plain that {bridges} of any kind {cut} the daily {journey} and, with it, {its cost} to all."
TEXT = re.sub("[{}]", "", WORDS)
READ = "bridges cut journey its cost"
TAG = para("Bridges help", style="Heading4")
CITE_RUNS = run("Testor 24", BOLD) + run(SOURCE)
CITE = para(CITE_RUNS)
BODY = para(marked(WORDS))


def only_card(*body, **parts):
    (card,) = read_cards(docx(*body, **parts))
    return card


def char_style(name, look, based_on=""):
    parent = f'<w:basedOn w:val="{based_on}"/>' if based_on else ""
    return f'<w:style w:type="character" w:styleId="{name}">{parent}<w:rPr>{look}</w:rPr></w:style>'


def test_a_file_is_headings_cards_and_analytics_in_order():
    file = docx(
        para("1NC", style="Heading1"),
        para("Old block", style="Heading3"),
        para("Bridge DA", style="Heading2"),
        para("The town should build a ferry:", style="Heading4"),
        para("one that runs all night."),
        *(TAG, CITE, BODY),
    )
    *others, card = read_document(file, "round.docx").entries
    above = ("1NC", "Bridge DA")
    assert others == [
        Heading(1, "1NC"),
        Heading(3, "Old block"),
        Heading(2, "Bridge DA"),
        Analytic("The town should build a ferry:", above, is_tag=True),
        Analytic("one that runs all night.", above),
    ]
    assert (card.tag, card.cite, card.text, card.read) == ("Bridges help", FULL_CITE, TEXT, READ)
    assert card.spoken_cite == "Testor 24"
    origin = card.origin
    assert (origin.headings, origin.side, origin.source, origin.own) == (above, "neg", "round.docx", True)


LAYOUTS = {
    "typed tag": [para(run("Bridges help", TYPED_TAG)), CITE, BODY],
    "plain tag": [para("Bridges help"), para(FULL_CITE), BODY],
    "block as tag": [para("Bridges help", style="Heading3"), CITE, BODY],
    "outline level": [para("Bridges help", properties='<w:outlineLvl w:val="3"/>'), CITE, BODY],
    "blank lines": [TAG, para(), CITE, para(" "), BODY, para()],
    "short cite above": [TAG, para(run("Testor 24", BOLD)), para(SOURCE), BODY],
    "short cite as a tag": [TAG, para("Testor 24", style="Heading4"), para(SOURCE), BODY],
    "address below": [TAG, *map(para, FULL_CITE.replace(" http", "|http").split("|")), BODY],
    "cite as a tag": [TAG, para(CITE_RUNS, style="Heading4"), BODY],
    "undertag": [TAG.replace("help", "help us"), para("---and ferries do not"), CITE, BODY],
    "line breaks": [para(run("Bridges help\n", TYPED_TAG), CITE_RUNS, "\n", marked(WORDS))],
    "one paragraph": [para(run("Bridges help ", TYPED_TAG), CITE_RUNS, " ", marked(WORDS))],
    "analytic below": [TAG, CITE, BODY, para(run("That outweighs the tolls", TYPED_TAG))],
    "table": [f"<w:tbl><w:tr><w:tc>{TAG}{CITE}</w:tc><w:tc>{BODY}</w:tc></w:tr></w:tbl>"],
    "content control": [f"<w:sdt><w:sdtContent>{TAG}{CITE}{BODY}</w:sdtContent></w:sdt>"],
    "shading": [TAG, CITE, para(marked(WORDS, '<w:shd w:val="clear" w:fill="00ff00"/>'))],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_card_reads_the_same_however_it_is_laid_out(layout):
    cards = read_cards(docx(*LAYOUTS[layout] * 2))
    found = [(card.tag.removesuffix(" us"), card.cite, card.text, card.read) for card in cards]
    assert found == [("Bridges help", FULL_CITE, TEXT, READ)] * 2


def cited(*body):
    return [(card.tag, card.spoken_cite, card.text) for card in read_cards(docx(*body))]


@pytest.mark.parametrize(
    "cite",
    [
        [para(run("1NC Testor 24", BOLD), SOURCE)],
        [para("Ada ", run("1AC Testor 24", BOLD), SOURCE)],
        [para(run("Testor, a writer for Example.org, 24", TYPED_TAG)), para(SOURCE)],
        [para(run("Testor 24", BOLD), marked(f", writes{' on' * 20} {'{a} b ' * 5}(https://example.org/a)"))],
        [para("[Testor, March 4, 2024, Bridges and Towns, Mill Gazette] {for rebuttals}")],
    ],
)
def test_an_unusual_cite_gives_nothing_to_the_tag_or_the_body(cite):
    assert cited(TAG, *cite, BODY) == [("Bridges help", "Testor 24", TEXT)]


def test_bare_cites_each_start_a_card_and_keep_the_address_below_it():
    names = [para(run(name, BOLD)) for name in ("Testor ‘24", "Other ‘23", "Mill College")]
    cards = read_cards(docx(names[0], BODY, names[1], BODY, para("https://example.org/a"), names[2], BODY))
    assert [card.cite for card in cards] == ["Testor ‘24", "Other ‘23 https://example.org/a", "Mill College"]
    assert {card.text for card in cards} == {TEXT}


def test_in_a_file_with_no_formatting_the_line_above_a_cite_is_its_tag():
    lines = ("Bridges help", FULL_CITE, TEXT, "Ferries sink", SOURCE.strip(" []"), TEXT)
    assert cited(*map(para, lines)) == [(tag, "Testor 24", TEXT) for tag in ("Bridges help", "Ferries sink")]


def test_a_name_that_ends_in_nd_is_not_an_author_with_no_date():
    assert cited(para(run("Poland helps", TYPED_TAG)), CITE, BODY) == [("Poland helps", "Testor 24", TEXT)]


def test_a_large_line_above_a_cite_is_a_tag_though_it_is_not_bold():
    tag = para(run("Ferries sink", UNDER + '<w:sz w:val="26"/>'))
    assert cited(TAG, CITE, BODY, tag, CITE, BODY) == [
        (each, "Testor 24", TEXT) for each in ("Bridges help", "Ferries sink")
    ]


@pytest.mark.parametrize("when", ["yesterday", "this week", "two days ago"])
def test_a_cite_may_be_dated_in_words(when):
    second = cited(TAG, CITE, BODY, para("Ferries sink"), para(f"Testor {when}{SOURCE}"), BODY)[1]
    assert second == ("Ferries sink", "Testor 24", TEXT)


def test_a_tag_may_end_with_its_cards_author():
    tag = "Extinction. Testor 24"
    assert cited(TAG, CITE, BODY, para(run(tag, TYPED_TAG)), CITE, BODY)[1] == (tag, "Testor 24", TEXT)


def test_a_case_that_quotes_its_sources_in_prose_has_no_cards():
    assert not cited(para(run("Testor 24", BOLD), " says, ‘bridges help.’"), BODY)


def test_a_second_cite_under_one_tag_is_a_second_card():
    cards = read_cards(docx(TAG, CITE, BODY, CITE, para(marked("{Ferries} do not."))))
    assert [(card.tag, card.read) for card in cards] == [("Bridges help", READ), ("Bridges help", "Ferries")]


def test_subheadings_and_footnotes_stay_in_their_card():
    footnote = para('12 Ada Testor, "Bridges and Towns," 2019, https://example.org/b.')
    card = only_card(TAG, CITE, BODY, para(run("In 2020: The Results", BOLD)), BODY, footnote, BODY)
    assert card.text.count("\n") == 4


def test_prose_is_never_a_card_and_loses_no_words():
    lines = ["1AC", "Testor 24 says that bridges help.", "In 2020, a professor agreed.", "Vote aff."]
    assert [entry.text for entry in read_document(docx(*map(para, lines))).entries] == lines


def test_formatting_is_inherited_and_stays_off_when_switched_off():
    styles = char_style("Base", UNDER + MARK, "Strong") + char_style("Strong", BOLD, "Base")
    strong = '<w:rStyle w:val="Strong"/>'
    body = para(
        run("all ", strong),
        run("thin ", strong + '<w:b w:val="0"/>'),
        run("bare ", strong + '<w:b w:val="false"/><w:u w:val="none"/>'),
        run("dull ", strong + '<w:highlight w:val="none"/>'),
    )
    card = only_card(TAG, CITE, body, styles=styles)
    found = [words_in(card.text, spans) for spans in (card.underline, card.emphasis, card.highlight)]
    assert found == ["all thin dull", "all dull", "all thin bare"]


def test_what_came_with_a_pasted_page_is_not_marking():
    link = "<w:hyperlink>" + run("a link", '<w:rStyle w:val="Hyperlink"/>') + "</w:hyperlink>"
    white = [run(" white", look) for look in ('<w:shd w:fill="FAFAFA"/>', '<w:highlight w:val="white"/>')]
    card = only_card(TAG, CITE, para(link, *white, run(" bold", BOLD)), styles=char_style("Hyperlink", UNDER))
    assert card.text == "a link white white bold"
    assert card.underline == card.emphasis == card.highlight == ()


def test_tracked_changes_are_accepted_and_field_codes_left_out():
    first = para(
        "Bridges ",
        "<w:del><w:r><w:delText>never </w:delText></w:r></w:del>",
        f"<w:moveFrom>{run('seldom ')}</w:moveFrom><w:ins>{run('do ')}</w:ins>",
        "<w:r><w:instrText>HYPERLINK x</w:instrText></w:r>",
        properties="<w:rPr><w:del/></w:rPr>",
    )
    was_marked = f"<w:rPrChange><w:rPr>{MARK}</w:rPr></w:rPrChange>"
    card = only_card(TAG, CITE, first, para(run("help.", was_marked)))
    assert (card.text, card.highlight) == ("Bridges do help.", ())


def test_a_text_box_is_read_once():
    box = f"<w:txbxContent>{TAG}{CITE}{BODY}</w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    assert only_card(para(f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>")).read == READ


@pytest.mark.parametrize(
    ("name", "heading", "side"),
    [
        ("Central-AB-Aff-Round2.docx", "Bridges", "aff"),
        ("con_case.docx", "Bridges", "neg"),
        ("aff.docx", "2NC---Bridges", "neg"),
        ("file.docx", "Bridges Neg", "neg"),
        ("file.docx", "2AC AT: 1NC Tolls", "aff"),
        ("file.docx", "A2 Aff", None),
        ("economy-staff.docx", "Pro-bridge groups", None),
        ("aff and neg.docx", "Bridges", None),
    ],
)
def test_the_side_is_kept_only_where_the_file_shows_it(name, heading, side):
    (card,) = read_cards(docx(para(heading, style="Heading2"), TAG, CITE, BODY), name)
    assert card.origin.side == side


def body_part(text):
    return zipped({"word/document.xml": text})


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "is empty"),
        (lambda: b"plain text", "not a .docx"),
        (lambda: b"\xd0\xcf\x11\xe0 old", "password or is an old .doc"),
        (lambda: docx(TAG)[:-30], "damaged"),
        (lambda: zipped({"a.txt": ""}), "not a Word document"),
        (lambda: body_part("<workbook/>"), "not a Word document"),
        (lambda: body_part(f"<w:document {NAMESPACES}><w:body>"), "damaged"),
        (lambda: body_part('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'), "not a Word document"),
        (lambda: body_part("<a>" * 5000), "damaged"),
        (lambda: body_part(" " * 21_000_000), "times its size"),
        (lambda: docx(f"<w:p><w:r><w:t>{chr(10) * 200_001}</w:t></w:r></w:p>"), "over 200,000 paragraphs"),
        (lambda: docx(styles="".join(f"<a{n % 999}/>" for n in range(500_001))), "more styles"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(make, message):
    with pytest.raises(InputError, match=rf"^aff\.docx .*{message}"):
        read_cards(make(), "aff.docx")


def test_a_file_with_changed_bytes_reads_rightly_or_is_refused():
    good, rng = docx(TAG, CITE, BODY), random.Random(1)
    for _ in range(300):
        bad = bytearray(good)
        bad[rng.randrange(len(bad))] = rng.randrange(256)
        with suppress(InputError):
            assert [card.text for card in read_cards(bytes(bad))] == [TEXT]


PARAGRAPHS = sorted({each for layout in LAYOUTS.values() for each in layout} | {para("Plain words.")})


@given(st.lists(st.sampled_from(PARAGRAPHS), max_size=12))
def test_no_word_of_a_file_is_lost(body):
    entries = read_document(docx(*body)).entries
    kept = " ".join(f"{e.tag} {e.cite} {e.text}" if isinstance(e, Card) else e.text for e in entries)
    written = re.sub("<[^>]*>", " ", "".join(body)).replace("&amp;", "&")
    for word in set(re.findall(r"\w+", written)):
        assert kept.count(word) >= written.count(word)


WORDINGS = [*("Testor 24", "Ada ‘23", "1NC ", SOURCE, TEXT, TEXT * 9, "Extinction. "), *"\n [(-\u200b"]
WORDINGS += ["https://example.org/a", "[Ada, May 4, 2024, Bridges]"]
LOOKS = ["", BOLD, UNDER, MARK, TYPED_TAG, '<w:sz w:val="16"/>', '<w:sz w:val="44"/>']
RUNS = st.lists(st.builds(run, st.sampled_from(WORDINGS), st.sampled_from(LOOKS)), max_size=4)
STYLES = st.sampled_from(["", "", "", "Heading2", "Heading4", "DebaterCite", "DebaterCard"])


@given(st.lists(st.tuples(RUNS, STYLES), max_size=10))
def test_any_mix_of_formatting_is_read_and_loses_no_letter(paragraphs):
    body = [para(*runs, style=style) for runs, style in paragraphs]
    entries = read_document(docx(*body)).entries
    kept = "".join(f"{e.tag}{e.cite}{e.text}" if isinstance(e, Card) else e.text for e in entries)
    assert Counter(letters(kept)) >= Counter(letters(re.sub("<[^>]*>|&amp;", "", "".join(body))))


@pytest.mark.slow
def test_real_files_agree_with_a_second_reader(shared):
    counts = score(sorted((shared / "word").rglob("*.docx")))
    assert counts["entries"] > 1200
    assert counts["found"] >= 0.98 * counts["entries"]
    assert counts["exact"] >= 0.99 * counts["found"]


@pytest.mark.slow
def test_real_cards_are_found_without_their_tag_style(shared):
    counts = score(sorted((shared / "word" / "policy").glob("*.docx")), untagged)
    assert counts["exact"] >= 0.95 * counts["entries"] > 0
