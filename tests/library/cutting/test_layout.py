import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from debater.library.cutting import read_article
from debater.library.cutting.page import read_page
from debater.library.cutting.pdf import read_pdf
from debater.library.cutting.plain import read_plain
from debater.library.cutting.typesetting import BREAK, mended
from debater.library.cutting.word import read_word
from tests.library.cutting.test_sources import ONE, TWO, page, pdf
from tests.word_files import NAMESPACES, para, zipped

ADA = ("Ada Testor",)


@pytest.mark.parametrize(
    ("byline", "authors", "standing"),
    [
        ("By Ada Testor, Lecturer at the Quay School", ADA, "Lecturer at the Quay School"),
        ("by Ada Testor | staff writer", ADA, "staff writer"),
        ("**By Ada Testor** (Quay University)", ADA, "Quay University"),
        ("Author: Ada Testor, who runs a ferry", ADA, "who runs a ferry"),
        ("By Ada Testor, Tide Courier", ADA, "Tide Courier"),
        ("By Ada Testor, Professor of Law and Public Policy", ADA, "Professor of Law and Public Policy"),
        ("BY ADA TESTOR", ("ADA TESTOR",), ""),
        ("Author: Testor, Ada", ("Testor, Ada",), ""),
        (
            "By Ada Testor, Bo Other Jr. and Éva de Wit, editors",
            (*ADA, "Bo Other Jr.", "Éva de Wit"),
            "editors",
        ),
    ],
)
def test_a_byline_gives_its_names_and_their_standing(byline, authors, standing):
    article = read_plain(f"Title: On Bridges\n{byline}\nDate: May 2, 2025\nSource: Tides\n\n{ONE}")
    assert (article.authors, article.qualifications, article.paragraphs) == (authors, standing, (ONE,))
    assert (article.title, article.year, article.publication) == ("On Bridges", 2025, "Tides")
    assert byline in article.surroundings


@pytest.mark.parametrize(
    "header",
    [
        "On Bridges\nWhy the town needs one\nBy Ada Testor\nMay 2, 2025",
        "# On Bridges\n\nFriday, May 2, 2025\n\nSection: Opinion\n\n*By Ada Testor*\n\n---",
        "On Bridges\n==========\nBy Ada Testor | May 2, 2025",
        '---\ntitle: "On Bridges"\nauthor: Ada Testor\ndate: May 2, 2025\n---',
    ],
)
def test_a_header_is_the_cite_and_not_the_body_however_it_is_laid_out(header):
    article = read_plain(f"{header}\n\n{ONE}")
    assert (article.details, article.paragraphs) == ("Ada Testor, May 2, 2025, “On Bridges”", (ONE,))


@pytest.mark.parametrize(
    "opening",
    [
        "By Monday, the ferry had stopped.",
        "By Election Day, the Harbor Council had\nvoted twice.",
        "By New Year, nobody was left.",
        "The ferry stopped for good, as the council said on\nMay 2, 2025\nand again a week later.",
    ],
)
def test_a_story_is_not_taken_for_a_header(opening):
    article = read_plain(f"{opening}\n\n{ONE}")
    assert (article.details, article.paragraphs) == ("", (" ".join(opening.split()), ONE))


@pytest.mark.parametrize(
    ("printed", "meant"),
    [
        ("the har|bour", "the harbour"),
        ("in an in|crease", "in an increase"),
        ("a well|run port", "a well-run port"),
        ("toll|free roads", "toll-free roads"),
        ("a sea|wall or a sea-wall", "a sea-wall or a sea-wall"),
        ("a high|way or a highway", "a highway or a highway"),
        ("the pro|Testor camp in 2019|20", "the pro-Testor camp in 2019-20"),
        ("short|and long-term", "short- and long-term"),
        ("on dem|and", "on demand"),
    ],
)
def test_a_hyphen_at_a_lines_end_stays_only_in_a_compound(printed, meant):
    assert mended([printed.replace("|", f"{BREAK} ")]) == [meant]
    assert read_plain(printed.replace("|", "-\n")).paragraphs == (meant,)


@given(st.text("ab A1-|", max_size=20))
def test_mending_changes_only_hyphens_and_spaces(text):
    (whole,) = mended([text.replace("|", BREAK)])
    assert re.sub("[ -]", "", whole) == re.sub("[ |-]", "", text)


def test_a_pdfs_words_are_whole_and_its_running_head_is_kept_aside():
    first = [(70, 760, "Testor, Tides 2025, 1"), (70, 700, "The town dredged its har-"), (70, 688, "bour in")]
    second = [(70, 760, "Testor, Tides 2025, 2"), (70, 700, "the spring.")]
    article = read_pdf(pdf([first, second]), "a.pdf")
    assert article.paragraphs == ("The town dredged its harbour in the spring.",)
    assert article.surroundings == ("Testor, Tides 2025, 1",)


def test_a_pdfs_raised_figures_do_not_join_the_number_before_them():
    up, down = ") Tj /F 6 Tf 4 Ts (", ") Tj /F 10 Tf 0 Ts ("
    line = f"Tolls rose 2.5 percent in 2021.{up}13{down} They raised 10{up}6{down} dollars.{up}4{down}"
    article = read_pdf(pdf([[(70, 700, line)]]), "a.pdf")
    assert article.paragraphs == ("Tolls rose 2.5 percent in 2021. They raised 10⁶ dollars.",)


@pytest.mark.parametrize(
    ("markup", "meant"),
    [
        ("in 2021.<a href='#n3'><sup>3</sup></a>", "in 2021."),
        ("in 2021<sup><a href='#n3'>[3]</a>, <a href='#n4'>[4]</a></sup>.", "in 2021."),
        ("in 2021.<a class='footnote-anchor' href='#n3'>3</a>", "in 2021."),
        ("in 2021.<sup>3,4</sup>", "in 2021."),
        ("by 10<sup>6</sup> m<sup>2</sup> on the 4<sup>th</sup>.", "by 10⁶ m² on the 4th."),
        ("in ore, <sup>235</sup>U and tin.", "in ore, ²³⁵U and tin."),
        ("in section <a href='#s3'>3</a>.", "in section 3."),
        ("in har&shy;bours.", "in harbours."),
    ],
)
def test_a_note_mark_never_changes_a_word_or_a_figure(markup, meant):
    article = read_page(page(between=f"<p>Trade grew {markup} It has not stopped growing since then.</p>"))
    assert article.paragraphs == (ONE, f"Trade grew {meant} It has not stopped growing since then.", TWO)
    assert not article.gaps


def test_a_card_cannot_run_on_into_the_notes():
    note = "1. The count was taken by the harbour office in a dry year."
    text = f"<p>{ONE}<sup><a href='#n1'>1</a></sup></p><p id='n1'>{note} <a href='#r1'>Back to text</a></p>"
    article = read_page(f"<article>{text}</article>")
    assert (article.paragraphs, article.gaps) == ((ONE, note), {1})


def test_a_bold_heading_is_not_the_start_of_a_sentence():
    article = read_page(f"<article><p>{ONE}</p><p><b>What Ferries Cost</b><br>{TWO}</p></article>")
    assert article.paragraphs[-1] == TWO


def test_a_pages_surroundings_have_its_byline_and_note_but_no_menu():
    menu = "".join(f"<li><a href='/{number}'>Desk {number}</a></li>" for number in range(80))
    far = "".join(f"<p>Notice {number} {'long ' * 90}</p>" for number in range(80))
    article = read_page(
        f"<title>On Bridges</title><div class='menu'><ul>{menu}</ul></div>"
        "<aside><ul><li><a href='/people/ada'>Ada Testor</a></li><li>2 May 2025</li></ul></aside>"
        f"<article><p>{ONE}</p><p>{TWO}</p></article><p hidden>By Nobody</p>"
        f"<footer><p>Testor teaches at Quay.</p>{far}</footer>"
    )
    assert article.paragraphs == (ONE, TWO)
    assert article.surroundings[:4] == ("On Bridges", "2 May 2025", "Testor teaches at Quay.", "Ada Testor")
    assert not re.search("Desk|Nobody|Notice 79", " ".join(article.surroundings))
    assert max(map(len, article.surroundings)) <= 300


def test_a_word_files_surroundings_have_its_header_and_authors_note():
    parts = {
        "word/document.xml": f"<w:document {NAMESPACES}><w:body>{para(ONE)}</w:body></w:document>",
        "word/header1.xml": f"<w:hdr {NAMESPACES}>{para('Tides, May 2025')}</w:hdr>",
        "word/footnotes.xml": f"<w:footnotes {NAMESPACES}>{para('Ada Testor teaches.')}</w:footnotes>",
    }
    assert read_word(zipped(parts), "a.docx").surroundings == ("Tides, May 2025", "Ada Testor teaches.")


@pytest.mark.slow
def test_real_pages_are_whole_and_show_their_author_and_date(shared):
    def letters(text):
        return re.sub(r"[^a-z]", "", text.replace("Return to text", ""))

    paths = sorted((shared / "articles").glob("*.html"))
    assert paths
    for path in paths:
        article, root = read_article(path), html.fromstring(path.read_bytes().decode("utf-8-sig"))
        for name in ("speaker", "article__time"):
            printed = " ".join(root.find_class(name)[0].text_content().split())
            assert printed in article.surroundings + article.paragraphs[:5], path.name
        prose = [each.text_content() for each in root.xpath("//*[@id='article']//p")]
        body = letters("".join(article.paragraphs))
        assert all(letters(text) in body for text in prose if len(text) > 200), path.name
        assert not re.search(r"[a-z]{3}[.,]\d{1,2} [A-Z]", " ".join(article.paragraphs)), path.name
