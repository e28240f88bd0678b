"""The article on a web page, and the page's own account of it."""

import json
import re
import warnings
from bisect import bisect
from collections.abc import Iterator
from html import unescape
from typing import Any

from lxml import etree, html

from debater.core.text import one_line, plain_words
from debater.library.cutting.article import Article
from debater.library.cutting.surroundings import LONGEST_LINE, surroundings
from debater.library.cutting.visible import PageBlock, visible_blocks

_PROBE = 60
_NEVER_KEPT = "//aside | //footer | //nav"
"""A long one of these would otherwise be taken for a short article."""
_SURROUNDING_BLOCKS = 25
"""How far from the article's text a byline or an author's note is looked for."""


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
    blocks = visible_blocks(root)
    extracted = (
        trafilatura.extract(text, include_comments=False, favor_recall=True, prune_xpath=_NEVER_KEPT) or ""
    )
    lines = {_letters(line) for line in extracted.split("\n")}
    whole = _letters(extracted)

    def is_extracted(letters: str) -> bool:
        probes = (letters[:_PROBE], letters[-_PROBE:]) if len(letters) >= _PROBE / 2 else ()
        return letters in lines or any(probe in whole for probe in probes)

    kept: list[int] = []
    gaps = set()
    for place, block in enumerate(blocks):
        if block.is_aside:
            continue
        if any(map(is_extracted, {_letters(block.text), _letters(block.printed)})):
            if block.is_note:
                gaps.add(len(kept))
            kept.append(place)
        elif _letters(block.text) not in ("", "advertisement"):
            gaps.add(len(kept))
    paragraphs = [blocks[place].text for place in kept]
    described = _described(root)
    around = surroundings([described.title, *_nearest(blocks, kept)], paragraphs)
    printed = tuple((each.text, each.printed) for at in kept if (each := blocks[at]).printed != each.text)
    return described.but(paragraphs=paragraphs, gaps=gaps, surroundings=around, printed=printed)


def _letters(text: str) -> str:
    return "".join(plain_words(text))


def _nearest(blocks: list[PageBlock], kept: list[int]) -> list[str]:
    """What was left out, less menus, from the nearest to either end of the article's text."""
    if not kept:
        return []
    prose = [place for place in kept if len(blocks[place].text) > LONGEST_LINE / 2] or kept
    left_out = sorted(set(range(len(blocks))) - set(kept))
    others = [place for place in left_out if not blocks[place].is_menu]
    ends = [bisect(others, place) - 0.5 for place in (prose[0], prose[-1], kept[-1])]
    distances = [(min(abs(rank - end) for end in ends), place) for rank, place in enumerate(others)]
    return [blocks[place].text for distance, place in sorted(distances) if distance < _SURROUNDING_BLOCKS]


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
