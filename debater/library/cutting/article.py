"""A source's paragraphs, and what it says about itself."""

import re

from debater.core.frozen import Frozen
from debater.core.text import one_line
from debater.library.cites import author_and_year

USUAL_WORDS = 2500
"""A guess, for an article that has yet to be found or fetched."""
FILE_DATED = "file dated "
"""Begins a date that is only the day on which a file was made, which may be long after its text."""

_LONGEST_FIELD = 300


class Article(Frozen):
    """A text to cut from. A field that the source does not give is empty."""

    paragraphs: tuple[str, ...]
    gaps: frozenset[int] = frozenset()
    """The paragraphs just before which some text was left out. A card never runs across a gap."""
    printed: tuple[tuple[str, str], ...] = ()
    """Each paragraph that lacks its note marks, which would read as figures, and the same one with them."""
    surroundings: tuple[str, ...] = ()
    """Lines around the paragraphs that may say who wrote them and when, such as a byline or a dateline."""
    authors: tuple[str, ...] = ()
    qualifications: str = ""
    date: str = ""
    title: str = ""
    publication: str = ""
    url: str = ""
    name: str = ""
    """The file's name or the address that it was read from."""

    def unmarked(self, body: str) -> str:
        """A card's body as `paragraphs` have it, without note marks."""
        plain = {marked: paragraph for paragraph, marked in self.printed}
        return "\n".join(plain.get(line, line) for line in body.split("\n"))

    @property
    def year(self) -> int | None:
        found = re.search(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)", self.date)
        return int(found.group()) if found else None

    @property
    def speaker(self) -> str:
        """The first author's surname, or else the publication: the name to say aloud."""
        if not self.authors:
            return self.publication if len(self.publication.split()) <= 6 else ""
        first = one_line(self.authors[0])[:_LONGEST_FIELD]
        return author_and_year("", first)[0] or " ".join(first.split()[:6])

    @property
    def details(self) -> str:
        """Author, qualifications, date, title, publication and address, as far as they are known."""
        fields = ("; ".join(self.authors), self.qualifications, self.date, self.title, self.publication)
        authors, qualifications, date, title, publication = (one_line(f)[:_LONGEST_FIELD] for f in fields)
        known = (authors, qualifications, date, title and f"“{title}”", publication, one_line(self.url))
        return ", ".join(filter(None, known))
