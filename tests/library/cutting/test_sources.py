import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater.core.errors import InputError
from debater.library.cutting import read_article, sources
from tests.loopback import serving
from tests.word_files import docx, para

ONE = "The town’s new bridge did not raise tolls, and it cut the daily journey by a third for most of its people."  # noqa: E501
TWO = "Ferries, by contrast, stop in every storm, and the café owners say that trade stops with them."


def page(head="", between=""):
    return (
        f"<html><head>{head}</head><body><nav><a href='/'>Home</a></nav><article>"
        f"<p>{ONE.replace('not', '<em>not</em>')}<span hidden>Unseen words.</span></p>{between}<p>{TWO}</p>"
        "</article><footer>Copyright 2011</footer></body></html>"
    )


def pdf(pages, about=""):
    """A PDF in which each page is a list of (left, bottom, text)."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    parts = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        f"<<{about}>>",
    ]
    for lines in pages:
        drawn = " ".join(f"BT /F 10 Tf {left} {bottom} Td ({text}) Tj ET" for left, bottom, text in lines)
        parts.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{font}/Contents {len(parts) + 2} 0 R>>")
        parts.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
    body = "".join(f"{number} 0 obj\n{part}\nendobj\n" for number, part in enumerate(parts, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R/Info 3 0 R>>\n%%EOF".encode()


@pytest.fixture
def read(tmp_path):
    def saved(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_article(tmp_path / name)

    return saved


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "layout", [f"{ONE}\r\n\r\n{TWO}", f"{ONE}\n{TWO}", f"{ONE}\n\n{TWO}".replace(", ", ",\n")]
)
def test_a_text_file_gives_its_paragraphs_however_it_was_saved(read, layout, encoding):
    article = read("a.txt", layout.encode(encoding))
    assert (article.paragraphs, article.details) == ((ONE, TWO), "")


def test_a_text_files_opening_lines_give_its_cite(read):
    article = read("a.txt", f"On Bridges\nBy Ada Testor and Bo Other\nDate: 4 March 2024\n\n{ONE}")
    assert article.details == "Ada Testor; Bo Other, 4 March 2024, “On Bridges”"
    assert (article.speaker, article.year, article.paragraphs) == ("Testor", 2024, (ONE,))


def test_a_word_file_is_read_as_text(read):
    assert read("a.docx", docx(para(ONE), para(TWO))).paragraphs == (ONE, TWO)


def test_a_page_gives_its_visible_article_and_no_guessed_cite(read):
    article = read("a.html", page())
    assert (article.paragraphs, article.gaps, article.details) == ((ONE, TWO), frozenset(), "")


def test_text_left_out_of_a_page_leaves_a_gap(read):
    article = read("a.html", page(between="<div class='related'><a href='/b'>More on ferries</a></div>"))
    assert (article.paragraphs, article.gaps) == ((ONE, TWO), {1})


LINKED = {
    "@type": "NewsArticle",
    "headline": "On Bridges",
    "author": [{"name": "Ada Testor"}],
    "datePublished": "2024-03-04T10:00:00Z",
    "publisher": {"name": "The Courier"},
}


@pytest.mark.parametrize(
    "head",
    [
        f"<script type='application/ld+json'>{json.dumps({'@graph': [LINKED]})}</script>",
        "<script type='application/ld+json'>{torn</script><title>On Bridges</title>"
        "<meta name='Author' content='By Ada Testor'><meta property='og:site_name' content='The Courier'>"
        "<meta property='article:published_time' content='2024-03-04'>",
    ],
)
def test_a_pages_cite_comes_from_its_metadata(read, head):
    assert read("a.html", page(head)).details == "Ada Testor, 2024-03-04, “On Bridges”, The Courier"


def test_a_pdfs_paragraphs_are_put_back_together_across_lines_and_pages(read):
    first = [
        (70, 760, "Bridge Review 1"),
        (70, 700, "The town built a bridge, and its govern-"),
        (70, 688, "ment paid for the whole of the work."),
        (90, 676, "Trade then grew in all of the low-"),
        (70, 664, "income streets, though it did"),
    ]
    second = [(70, 760, "Bridge Review 2"), (70, 700, "not grow anywhere else."), (300, 40, "2")]
    article = read(
        "a.pdf", pdf([first, second], "/Author(Ada Testor)/Title(a.docx)/CreationDate(D:20240304)")
    )
    assert article.paragraphs == (
        "The town built a bridge, and its government paid for the whole of the work.",
        "Trade then grew in all of the low-income streets, though it did not grow anywhere else.",
    )
    assert article.details == "Ada Testor, file dated 2024-03-04"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", pdf([[]]), "If it is a scan"),
        ("a.pdf", b"%PDF-1.4 torn", "damaged"),
        ("a.pdf", b"words", "not a PDF"),
        ("a.html", b"", "No text was found"),
        ("a.png", b"\x89PNG\r\n\x00\x01" + bytes(range(256)), "not (a )?text"),
    ],
)
def test_a_source_with_no_text_says_why(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


@pytest.fixture
def site():
    def answer(request):
        return {
            "/a": (200, {"Content-Type": "text/html; charset=windows-1252"}, page().encode("cp1252")),
            "/old": (301, {"Location": "/a"}, b""),
            "/loop": (302, {"Location": "/loop"}, b""),
        }.get(request.path, (404, {}, b""))

    with serving(answer) as address:
        yield address


def test_an_address_is_followed_and_cited_without_its_password(site):
    article = read_article(site.replace("//", "//ada:secret@") + "/old")
    assert (article.paragraphs, article.url) == ((ONE, TWO), f"{site}/a")


@pytest.mark.parametrize(("path", "message"), [("/gone", "HTTP 404"), ("/loop", "too many times")])
def test_a_page_that_cannot_be_had_says_why(site, path, message):
    with pytest.raises(InputError, match=message):
        read_article(site + path)


def test_a_download_stops_at_the_limit(site, monkeypatch):
    monkeypatch.setattr(sources, "MAX_BYTES", 100)
    with pytest.raises(InputError, match="over the limit"):
        read_article(f"{site}/a")


def test_only_web_addresses_are_fetched(tmp_path):
    with pytest.raises(InputError, match="Only http and https"):
        read_article((tmp_path / "a.txt").as_uri())


MARKUP = [
    *(
        "<p>",
        "</p>",
        "<br>",
        "<article>",
        "<div hidden>",
        "<!--",
        "-->",
        "<title>",
        "<table><td>",
        "&#0;",
        "\x01",
    ),
    *(
        '<meta charset="utf-7">',
        '<meta charset="hex">',
        '<meta name="author" content="By">',
        "By Ada Testor\n",
    ),
    *('<script type="application/ld+json">', '{"@type": "Article", "author": [1, {}]}', "</script>", ONE),
]


@given(st.lists(st.sampled_from(MARKUP), max_size=12), st.sampled_from(["a.html", "a.txt", "a.pdf"]))
def test_any_source_is_read_or_refused(tmp_path_factory, pieces, name):
    path = tmp_path_factory.getbasetemp() / name
    path.write_text("%PDF-" * name.endswith("pdf") + "".join(pieces), encoding="utf-8")
    with suppress(InputError):
        assert all(read_article(path).paragraphs)


def test_a_page_of_too_many_tags_is_refused(tmp_path):
    (tmp_path / "a.html").write_text("<p>" * 200_001, encoding="utf-8")
    with pytest.raises(InputError, match="200,000 tags"):
        read_article(tmp_path / "a.html")


def test_a_terminals_colours_leave_nothing_in_an_article(read):
    article = read("a.txt", f"\x1b[32mAuthor: Ada Okafor\x1b[0m\n\n\x1b[32m{ONE}\x1b[0m")
    assert (article.authors, article.paragraphs) == (("Ada Okafor",), (ONE,))
