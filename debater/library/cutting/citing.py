"""A source's cite, from the words at which a model points. Only words that the source prints are used."""

import re

from pydantic import BaseModel

from debater.core.text import one_line
from debater.library.cutting.article import FILE_DATED, Article

_OPENING, _CLOSING = 6, 3
"""The paragraphs at each end that may be a byline, a dateline or a note on the author."""
_LINE_CHARACTERS = 400
_MOST_AUTHORS = 8


class CiteWords(BaseModel):
    """Words copied from the lines around a text."""

    authors: list[str]
    standing: str
    date: str
    title: str


def front_matter(article: Article) -> list[str]:
    """The lines in which a source would say who wrote it and when."""
    ends = (*article.paragraphs[:_OPENING], *article.paragraphs[-_CLOSING:])
    lines = (one_line(line)[:_LINE_CHARACTERS] for line in (article.title, *article.surroundings, *ends))
    return list(dict.fromkeys(filter(None, lines)))


def lacks_cite(article: Article) -> bool:
    """Whether its author or its date is still unknown."""
    return not (article.authors and _is_dated(article))


def cited(article: Article, words: CiteWords, *, overrule: bool = False) -> Article:
    """The article with its empty fields filled from those words that it prints.

    With `overrule`, printed words also replace what a file's properties say, which is often wrong.
    """
    lines = front_matter(article)
    authors = [name for each in words.authors[:_MOST_AUTHORS] if (name := _printed(each, lines))]
    found = Article(
        paragraphs=(),
        authors=tuple(name for name in dict.fromkeys(authors) if any(map(str.isalpha, name))),
        qualifications=_printed(words.standing, lines),
        date=_printed(words.date, lines),
        title=_printed(words.title, lines).strip('“”"'),
    )
    changes: dict[str, object] = {
        name: getattr(found, name)
        for name in ("authors", "title")
        if getattr(found, name) and (overrule or not getattr(article, name))
    }
    # Standing belongs to the person whom the model found, who may not be the one in the cite.
    if found.authors and found.speaker == article.but(**changes).speaker and not article.qualifications:
        changes["qualifications"] = found.qualifications
    if found.year and (overrule or not _is_dated(article)):
        changes["date"] = found.date
    return article.but(**changes)


def _is_dated(article: Article) -> bool:
    return bool(article.date) and not article.date.startswith(FILE_DATED)


def _printed(words: str, lines: list[str]) -> str:
    """The source's own characters for these words, in one line. Case and punctuation may differ."""
    wanted = re.findall(r"\w+", words[:_LINE_CHARACTERS])
    if not wanted:
        return ""
    pattern = re.compile(r"(?<!\w)" + r"\W+".join(wanted) + r"(?!\w)[?)]?", re.IGNORECASE)
    printed = filter(None, map(pattern.search, lines))
    found = max(printed, key=lambda each: each[0].startswith(wanted[0]), default=None)
    if not found:
        return ""
    return found[0] if "(" in found[0] else found[0].removesuffix(")")
