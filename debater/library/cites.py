"""The author and year to say aloud, from cites as debaters type them."""

import re

from debater.core.errors import InputError
from debater.core.text import one_line

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)"
)
_LEAD_IN = re.compile(
    r"(?:[\s(\[{<*•¶–—:.,\u200b-\u200f\ufeff-]+|[12][AN][CR]\b"
    r"|(?i:according to|written by|by|from|as per|as(?= the\b)|per|professor|prof"
    r"|senator|sen|justice|judge)\b(?!\s*[’‘'\d])|(?:Dr|Mr|Mrs|Ms)\b\.?|the\b"
    r"|(?:Also )?(?:Indeed|Moreover|Furthermore|Additionally|However|Thus|Specifically|Consequently)"
    r"\b(?=\s*[,:–—-]+\s*[A-Z]))+"
)
_NAME_END = re.compile(
    r"\d|[,;:(\[{<|“\"*/_]|\s[-–—‘’'`]|[–—]|--|-\s|(?<=[^\W\d_]{3})\.(?:\s|$)|\s[DR]-[A-Z]"
    r"|\s(?i:et\.?\s?all?\b|no date\b|n\.?d\b|https?\b|www\b|\w+ (?:day|week|month)s? ago\b)"
    r"|\s(?:Senior|Professor|Prof|Associate|Assistant|Director|Fellow|Editor|Reporter|Writer|Ph\.?D)\b"
)
_TRAILING_MONTH = re.compile(rf"(?<=\w\w)\s(?:{_MONTH}|Winter|Spring|Summer|Fall)[.-]?$")
_JOINERS = frozenset(["and", "&", "of", "for", "the", "on"])
_PARTICLES = frozenset(
    ["al", "bin", "da", "de", "del", "della", "den", "der", "di", "du", "el", "la", "le", "van", "von"]
)
_SUFFIXES = frozenset(["jr", "sr", "ii", "iii", "iv", "phd", "ph.d", "md", "jd"])
_ORGANISATION = re.compile(
    r"\b(?:of|for|on|the|academy|administration|affairs|agency|alliance|american?|association|bank|board|bureau"
    r"|cent(?:er|re)|coalition|college|commission|committee|congress|council|court|daily|department|dictionary"
    r"|economist|editorial|education|encyclopedia|energy|federal|forum|foundation|fund|global|group|health|herald"
    r"|house|inc|initiative|insider|institut\w+|international|journal|law|magazine|media|monitor|national|nations"
    r"|network|news|nuclear|office|online|organi[sz]ation|policy|post|press|project|report|research|review"
    r"|science|security|service|society|staff|states|times|today|tribune|union|universi\w+|watch|weekly|world)\b",
    re.IGNORECASE,
)
_NOT_A_NAME = re.compile(
    rf"(?:{_MONTH}|a|an|i|we|it|in|this|that|they|our|the|and|none|null|no|n\.?d|ibid|id|https?|www|author|accessed"
    r"|unknown|anonymous|card|cite|source|same|see"
    r"|(?:no|unknown|unnamed|anonymous) (?:authors?|name|byline)\b.*|no (?:publication|date)"
    r"|authors? (?:unknown|unnamed|not \w+)|n)",
    re.IGNORECASE,
)
_NOISE = re.compile(
    r"(?:https?://|www\.)\S+|\b(?:accessed|retrieved|doa|date of access|visited)\b\W*(?:on\W+)?"
    rf"(?:(?:{_MONTH})?[\d\s/.,-]*(?:{_MONTH})?[\d\s/.,-]*)",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<![\d$])(1[6-9]\d\d|20[0-4]\d)(?!\d|s\b|-(?:19|20)\d\d)")
_DATE = re.compile(r"(?<![\d/.-])\d{1,2}([/.-])(?:\d{1,2}|xx)\1[‘’']?(\d{4}|\d\d)(?!\d)")
_DAY = re.compile(
    rf"(?<![\d/-])(1[0-2]|0?[1-9])[/-]\d{{1,2}}(?!\d)|\b({_MONTH})\.? \d{{1,2}}(?:st|nd|rd|th)?\b"
)
_SHORT_YEAR = re.compile(
    r"(?:(?<=[\s,‘’'`(\[–—-])|(?<=[a-z])|^)(?:2[kK](\d{0,2})|(\d{1,2}))(?![\w/%]|[.-]\d)"
    r"(?! (?:day|week|month|year)s?\b)"
)
_BRACKET = re.compile(r"[(\[{“\"](?![‘’']?\d+\W)")
_SOURCE = re.compile(r"https?://|www\.|^\W*(?:[“\"(\[]|\d{4}\b|\d+[/-]\d)")
_LAST_SHORT_YEAR = 35
_HEAD = 2000


def author_and_year(
    short_cite: str | None, full_cite: str | None, season: int | None = None
) -> tuple[str, int | None]:
    """The surname or organisation and the year that a cite gives: "" and None where it gives none.

    `season` is the year in which the card's season began. It dates a cite such as "Sor 1/14".
    """
    short, full = (one_line((cite or "")[:_HEAD]) for cite in (short_cite, full_cite))
    author, rest = _author(short)
    if not author or (not any(map(str.isdigit, rest)) and full.startswith(short)):
        author, rest = _author(full)
    if not author and not _SOURCE.search(full):
        # What stands in the cite's place is prose, and a number in it is no date.
        return "", None
    return author, _year(rest if author else "", full, season)


def _author(cite: str) -> tuple[str, str]:
    """The name that a cite opens with, and what follows it."""
    if lead_in := _LEAD_IN.match(cite):
        cite = cite[lead_in.end() :]
    end = _NAME_END.search(cite)
    opening = cite[: end.start()].rstrip() if end else cite
    # "May" in "Theresa May 19" is a name, and in "Malkus May 2, 2017" a month.
    if end and (month := _TRAILING_MONTH.search(opening)):
        is_surname = month[0].strip() in ("May", "March", "Winter", "Summer", "Fall")
        if not (is_surname and re.match(r"[\s‘’']*\d\d(?![\w/-]|,? \d{4})", cite[len(opening) :])):
            opening = opening[: month.start()]
    words: list[str] = []
    for word in opening.split():
        is_name = not word.islower() or word[1:2] in ("'", "’") or not words
        if not (is_name or word in _JOINERS or word in _PARTICLES):
            break
        words.append(word)
    while words and words[-1] in _JOINERS:
        words.pop()
    name = " ".join(words)
    if not words or _NOT_A_NAME.fullmatch(name.strip(".")) or not name[0].isalpha():
        return "", cite
    rest = cite[len(name) :]
    is_prose = re.match(r" (?!et\b|no date|n\.?d|http|www)[a-z]", rest) and not re.search(r"\d", rest)
    if is_prose or (name.islower() and not re.match(r"[\s,‘’']*\d", rest)):
        return "", cite
    return _said(words).strip(" .-‘’'"), rest


def _said(words: list[str]) -> str:
    """An organisation in full, or the surnames of one or two people."""
    name = " ".join(words)
    if len(words) > 1 and _ORGANISATION.search(name):
        return name if len(words) <= 10 else ""
    people = [person.split() for person in re.split(r" (?:and|&) ", name)]
    return " and ".join(_surname(person) for person in people[:2])


def _surname(words: list[str]) -> str:
    named = [word for word in words if word.lower().strip(".") not in _SUFFIXES] or words
    named = [word for word in named if not re.fullmatch(r"(?:[A-Z]\.)+[A-Z]?|[A-Z]", word)] or named
    # So many words are more likely an organisation, and the whole of it misnames nobody.
    if len(named) > 3 and not _PARTICLES.intersection(named):
        return " ".join(named[:6])
    start = len(named) - 1
    while start and named[start - 1].lower() in _PARTICLES and named[start - 1] != "Al":
        start -= 1
    surname = " ".join(named[start:])
    return surname.title() if start and surname.isupper() and len(surname) > 4 else surname


def _year(rest: str, full: str, season: int | None) -> int | None:
    """The year beside the name if there is one, else the first in the cite, else the season's."""
    bracket = _BRACKET.search(rest)
    head = _NOISE.sub(" ", rest[: bracket.start() if bracket else None])[:160]
    found = [match for form in (_DATE, _YEAR, _DAY, _SHORT_YEAR) if (match := form.search(head))]
    first = min(found, key=lambda match: match.start(), default=None)
    if first and first.re is _SHORT_YEAR:
        year = _in_full(int(first[1] or first[2] or 0), full)
        # Far from the name, a small number is more often a volume or a page than a year.
        if first.start() < 12 or str(year) in full or not head[first.end() :].strip(" ,.-–—"):
            return year
    elif first and first.re is not _DAY:
        return _written_year(first, full)
    details = _NOISE.sub(" ", full)
    if first and first.re is _DAY:
        same_day = (date for date in _DATE.finditer(details) if date[0].startswith(first[0] + date[1]))
        if date := next(same_day, None):
            return _written_year(date, full)
    dated = [match for form in (_DATE, _YEAR) if (match := form.search(details))]
    if first and first.re is _DAY and dated and dated[0].re is _YEAR:
        # A cite by day is to something new, so an earlier year belongs to the author's past.
        untitled = re.sub(r'[“"][^“”"]*[”"]', " ", details)
        return int(max(_YEAR.findall(untitled) or [dated[0][1]]))
    if dated:
        return _written_year(min(dated, key=lambda match: match.start()), full)
    if in_address := re.search(r"/(20[0-3]\d)[/-]", full):
        return int(in_address[1])
    if first and first.re is _DAY and season:
        month = int(first[1]) if first[1] else _MONTHS.index(first[2][:3].lower()) + 1
        return season if month >= 7 else season + 1
    return None


def _written_year(match: re.Match[str], full: str) -> int:
    year = int(match.groups()[-1])
    return year if year > 99 else _in_full(year, full)


def _in_full(year: int, full: str) -> int:
    for century in (2000, 1900, 1800, 1700) if year <= _LAST_SHORT_YEAR else (1900, 1800, 1700):
        if re.search(rf"(?<!\d){century + year}(?!\d)", full):
            return century + year
    return year + (2000 if year <= _LAST_SHORT_YEAR else 1900)


def check_years(*years: int | None) -> None:
    """Refuse a year written as cites write it, such as 22, which would silently match every card or none."""
    for year in years:
        if year is not None and year < 1000:
            raise InputError(f"{year} is not a year. Write all four digits, as in 2022.")
