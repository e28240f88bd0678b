"""A cite inside a query, such as "Price 25", and the authors that it can mean."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from debater.core.folding import fold
from debater.library.postings import Integers

_DATE = re.compile(
    r"""(?<![\d$#/-])(?<!\d[.,:])(?:
        \d{1,2}[/.-]\d{1,2}[/.-](?P<dated>\d{4}|\d\d)
        |(?P<day>\d{1,2}[/-]\d{1,2})
        |2k(?P<since_2000>\d{1,2})
        |(?P<year>1[6-9]\d\d|20\d\d|\d{1,2})
        |\b(?P<undated>n\.?d|no\ date)
    )(?![\w%/]|[.,-]\w|\s+(?:percent|per|times|[mb]illion|trillion|thousand|(?:day|week|month|year)s)\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_NOT_OF_THE_NAME = re.compile(r"(?:\W|\bet\.?\s*al\b|\band others\b|\bin\b|['’]s\b)*$", re.IGNORECASE)
_CO_AUTHORS = re.compile(r"(?:(?:,?\s+(?:and|&)\s|[,/])\s*[\w’'-]+(?:\s[A-Z][\w’'-]+)?){1,4}$")
_JOINERS = frozenset(["and", "of", "for", "the", "on"])
_NAME_CHARACTERS = 120
_MOST_CITES = 8
_FEWEST_INITIALS = 3


@dataclass(frozen=True)
class NamedCite:
    """Words of a query that may be an author and a date."""

    words: str
    names: tuple[str, ...]
    """What the author may be called, as `author_names` gives it, the fullest first."""
    year: int | None
    """Under 100 if the century is not given, -1 for "no date", and None if only a day is given."""

    def is_from(self, years: Integers) -> NDArray[np.bool_]:
        """Which of these years fit. An undated card's is 0."""
        if self.year is None:
            return np.ones(len(years), bool)
        if 0 <= self.year < 100:
            return np.asarray((years > 0) & (years % 100 == self.year))
        return np.asarray(years == max(self.year, 0))


def cites_named(query: str) -> list[NamedCite]:
    """Each place where the query may name a cite. Only a library can say whether there is such an author."""
    cites = []
    for date in _DATE.finditer(query):
        before = _NOT_OF_THE_NAME.sub("", query[max(0, date.start() - _NAME_CHARACTERS) : date.start()])
        # A card by several people may be filed under the first alone.
        names = [*_endings(before), *_endings(_CO_AUTHORS.sub("", before))]
        if names:
            written = date["dated"] or date["year"] or date["since_2000"]
            year = int(written) if written else -1 if date["undated"] else None
            cites.append(
                NamedCite(
                    f"{before} {date[0]}", tuple(dict.fromkeys(sorted(names, key=len, reverse=True))), year
                )
            )
        if len(cites) == _MOST_CITES:
            break
    return cites


def author_names(author: str) -> set[str]:
    """What an author may be called: in full, by one of two surnames, or by initials if an organisation."""
    words, people = _words(author), author.split(" and ")
    names = {"".join(words)}
    if len(people) == 2 and " " not in people[0]:
        names |= {"".join(_words(person)) for person in people}
    elif len(words) >= _FEWEST_INITIALS:
        names |= {_initials(words), _initials(fold(author).decode().split())}
    return names - {""}


def _endings(text: str) -> Iterator[str]:
    """The last words that may be a name: all, or from any capital on. So "oil price" is not Price."""
    written = text.split()
    for start, word in enumerate(written):
        if (start == 0 or not word.islower()) and (words := _words(" ".join(written[start:]))):
            yield "".join(words)
            if len(words) >= _FEWEST_INITIALS and all(
                word[0].isupper() or word in _JOINERS for word in written[start:]
            ):
                yield _initials(words)


def _words(text: str) -> list[str]:
    return [word for word in fold(text).decode().split() if word not in _JOINERS]


def _initials(words: list[str]) -> str:
    return "".join(word[0] for word in words)
