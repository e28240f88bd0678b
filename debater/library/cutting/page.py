"""The article on a web page, and the page's own account of it."""

import json
import re
import warnings
from collections.abc import Iterator
from html import unescape
from typing import Any

from lxml import etree, html

from debater.core.text import one_line, plain_words
from debater.library.cutting.article import Article

_BLOCKS = frozenset(
    """article blockquote body br dd div dl dt h1 h2 h3 h4 h5 h6 header hr li main ol p pre section table
    td th tr ul""".split()  # noqa: SIM905
)
_NOT_PROSE = frozenset(
    """aside button figure footer head iframe nav noscript script select style svg template""".split()  # noqa: SIM905
)
_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden", re.IGNORECASE)
_PROBE = 60


def read_page(text: str) -> Article:
    """The page's paragraphs, word for word. trafilatura only says which of them are the article."""
    with warnings.catch_warnings():
        # Its downloader, which we do not use, warns that it has no SOCKS support.
        warnings.simplefilter("ignore")
        import trafilatura

    try:
        root = html.document_fromstring(text.encode(errors="replace"), html.HTMLParser(encoding="utf-8"))
    except etree.ParserError:
        return Article(paragraphs=())
    extracted = trafilatura.extract(text, include_comments=False, favor_recall=True) or ""
    lines = {_letters(line) for line in extracted.split("\n")}
    whole = _letters(extracted)
    paragraphs: list[str] = []
    gaps = set()
    for block in filter(None, map(one_line, "".join(_text(root)).split("\0"))):
        letters = _letters(block)
        probes = (letters[:_PROBE], letters[-_PROBE:]) if len(letters) >= _PROBE / 2 else ()
        if letters in lines or any(probe in whole for probe in probes):
            paragraphs.append(block)
        elif letters not in ("", "advertisement"):
            gaps.add(len(paragraphs))
    return _described(root).but(paragraphs=paragraphs, gaps=gaps)


def _letters(text: str) -> str:
    return "".join(plain_words(text))


def _text(element: html.HtmlElement) -> Iterator[str]:
    """The visible text, with a null character between blocks."""
    is_hidden = element.get("hidden") is not None or _HIDDEN.search(element.get("style") or "")
    if isinstance(element.tag, str) and element.tag not in _NOT_PROSE and not is_hidden:
        edge = "\0" if element.tag in _BLOCKS else ""
        if element.tag == "br" and not _is_double(element):
            edge = " "
        yield edge + (element.text or "")
        for child in element:
            yield from _text(child)
        yield edge
    yield element.tail or ""


def _is_double(line_break: html.HtmlElement) -> bool:
    following = line_break.getnext()
    return following is not None and following.tag == "br" and not (line_break.tail or "").strip()


def _described(root: html.HtmlElement) -> Article:
    """Only what the page labels as its author, date or title: a date found in its text may be any date."""
    meta: dict[str, list[str]] = {}
    for tag in root.iter("meta"):
        name = (tag.get("name") or tag.get("property") or tag.get("itemprop") or "").lower()
        if content := one_line(tag.get("content") or ""):
            meta.setdefault(name, []).append(content)
    record = next(_linked_articles(root), {})

    def named(*names: str) -> list[str]:
        return [content for name in names for content in meta.get(name, ())]

    def found(path: str) -> list[str]:
        return [one_line(root.xpath(f"string({path})"))]

    bylines = (
        named("citation_author"),
        _names(record.get("author")),
        named("author"),
        named("dc.creator", "article:author"),
        found("(//*[@rel='author' or @itemprop='author'])[1]"),
        found("(//*[contains(concat(' ', @class, ' '), ' byline ')])[1]"),
    )
    people = next(filter(None, map(_people, bylines)), [])
    date = _first(
        named("citation_publication_date", "citation_date"),
        _names(record.get("datePublished")),
        named("article:published_time", "datepublished", "dc.date", "dcterms.issued", "date", "pubdate"),
        found(
            "(//time[@pubdate or @itemprop='datePublished'] | //article[count(.//time)=1]//time)/@datetime"
        ),
    )
    return Article(
        paragraphs=(),
        authors=tuple(people),
        qualifications=_first(_names(record.get("author"), "jobTitle")) if len(people) == 1 else "",
        date=re.sub(r"(?<=\d{4}-\d\d-\d\d)[T ].*", "", date),
        title=_first(
            named("citation_title"), _names(record.get("headline")), named("og:title"), found("//title")
        ),
        publication=_first(
            named("citation_journal_title"), _names(record.get("publisher")), named("og:site_name")
        ),
        url=_first(
            [url for url in found("//link[@rel='canonical']/@href") + named("og:url") if "://" in url]
        ),
    )


def _first(*choices: list[str]) -> str:
    return next((text for texts in choices for text in texts if text), "")


def _people(names: list[str]) -> list[str]:
    split = (person for name in names for person in re.split(r"; | and ", re.sub(r"(?i)^by:? ", "", name)))
    return list(dict.fromkeys(person for person in split if 0 < len(person) < 100 and "://" not in person))


def _linked_articles(root: html.HtmlElement) -> Iterator[dict[str, Any]]:
    for script in root.iterfind(".//script[@type='application/ld+json']"):
        try:
            waiting = [json.loads(script.text or "")]
        except (ValueError, RecursionError):
            continue
        for record in waiting:
            if isinstance(record, list):
                waiting += record
            elif isinstance(record, dict):
                waiting.append(record.get("@graph"))
                if re.search("Article|Posting|Report", str(record.get("@type"))):
                    yield record


def _names(value: object, key: str = "name") -> list[str]:
    """The texts in a linked-data value: a text, a record with a name, or a list of either."""
    items = value if isinstance(value, list) else [value]
    texts = (item.get(key) if isinstance(item, dict) else item if key == "name" else None for item in items)
    return [one_line(unescape(text)) for text in texts if isinstance(text, str)]
