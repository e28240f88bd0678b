"""A text's paragraphs, and the cite that its opening lines give."""

import re
from collections.abc import Iterable

from debater.core.text import one_line
from debater.library.cutting.article import Article
from debater.library.cutting.surroundings import LONGEST_LINE, surroundings
from debater.library.cutting.typesetting import BREAK, mended

_MOST_HEADER_LINES = 14
_MOST_UNLABELLED_LINES = 3
_WIDEST_WRAP = 120

_FIELDS = {
    "title": "title|headline",
    "author": r"authors?|author\(s\)|by|byline|written by",
    "qualifications": "qualifications|quals|affiliation",
    "date": "date|published|published on|posted|publication date|date published",
    "publication": "publication|source|journal|publisher",
    "url": "url|link",
    "other": "section|length|subject|tags|keywords|accessed|updated|doi",
}
_LABEL = "|".join(f"(?P<{field}>{names})" for field, names in _FIELDS.items())
_LABELLED = re.compile(rf"(?:{_LABEL})\s*:\s*(?P<value>.+)", re.IGNORECASE)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = rf"(?:{_DAY} )?{_MONTH} (?:{_DAY},? )?\d{{4}}|\d{{4}}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{{4}}"
_DATELINE = re.compile(rf"(?:(?:published|posted)(?: on)? )?(?:[a-z]+day, )?({_DATE})", re.IGNORECASE)
_LAST_DATE = re.compile(rf"(?:,| [|•·–—-]| on) ({_DATE})$", re.IGNORECASE)
_BYLINE = re.compile(r"(?:written )?by (.+)", re.IGNORECASE)
_AFTER_NAME = re.compile(r", (?![JS]r\b|I{2,3}\b)| [|•·–—/-] | (?=\()")
_BETWEEN_NAMES = re.compile(r"; |,? (?:and|AND|&) |, (?![JS]r\b|I{2,3}\b)")
_PARTICLES = frozenset(("al", "bin", "da", "de", "del", "der", "di", "du", "la", "le", "van", "von"))
_STANDING = re.compile(
    r"\b(?:analyst|cent(?:er|re)|chair|college|columnist|correspondent|council|department|director|economist"
    r"|editor|fellow|foundation|institute|lecturer|president|professor|reporter|researcher|scholar|school"
    r"|university|writer)s?\b",
    re.IGNORECASE,
)


def read_plain(text: str, margins: Iterable[str] = ()) -> Article:
    """Text that may open with lines such as "Author: Ada Okafor", "By Ada Okafor, Professor" or a date.

    `margins` are the lines of a document's headers and footers.
    """
    lines = re.sub(rf"{BREAK}\s*", "", text).strip().split("\n")
    fields, start = _header(lines)
    authors, standing = _authors(fields.get("author", ""))
    paragraphs = mended(_paragraphs("\n".join(lines[start:])))
    return Article(
        paragraphs=tuple(paragraphs),
        surroundings=surroundings([*lines[:start], *margins], paragraphs),
        authors=tuple(authors),
        qualifications=fields.get("qualifications", standing),
        title=fields.get("title", ""),
        date=fields.get("date", ""),
        publication=fields.get("publication", ""),
        url=fields.get("url", ""),
    )


def _header(lines: list[str]) -> tuple[dict[str, str], int]:
    """The fields that the opening lines give, and the number of those lines."""
    fields: dict[str, str] = {}
    unlabelled: list[str] = []
    start = 0
    written = [(number, line) for number, line in enumerate(lines[:100]) if line.strip()]
    for number, line in written[:_MOST_HEADER_LINES]:
        words = one_line(line.replace("**", "")).strip("#*_ ")
        following = "".join(lines[number + 1 : number + 2]).strip()[:LONGEST_LINE]
        # A wrapped sentence can leave a line that looks like a title, a name or a date.
        runs_on = following[:1].islower() and not _fields_in(following) and not _LABELLED.fullmatch(words)
        stands_alone = start == number or number < 2 or not lines[number - 1].strip()
        if len(words) > LONGEST_LINE or runs_on:
            break
        if re.fullmatch(r"[-=]*", words):
            start = number + 1 if start else 0
        elif found := _fields_in(words):
            if unlabelled and not (start or "title" in found):
                fields["heading"] = unlabelled[0]
            fields, start = found | fields, number + 1
        elif _is_heading(words) and stands_alone and len(unlabelled) < _MOST_UNLABELLED_LINES:
            unlabelled.append(words)
        else:
            break
    heading = fields.pop("heading", lines[0][2:].strip() if lines[0].startswith("# ") else "")
    return {"title": heading} | fields, start


def _is_heading(line: str) -> bool:
    return len(line) <= _WIDEST_WRAP and not re.search(r"[.,][\"”’)]?$", line)


def _fields_in(line: str) -> dict[str, str]:
    if found := _LABELLED.fullmatch(line):
        field = next(field for field in _FIELDS if found[field])
        value = re.sub(r'^"([^"]*)"$', r"\1", found["value"])
        return _credit(value) if field == "author" else {field: value}
    if found := _DATELINE.fullmatch(line):
        return {"date": found[1]}
    if re.fullmatch(r"https?://\S+", line):
        return {"url": line}
    if found := _BYLINE.fullmatch(line):
        credit = _credit(found[1])
        names, standing = _authors(credit["author"])
        # "By New Year, the professors had left" opens a story, and "By Monday" names nobody.
        is_story = re.match(r"(?:the|they|it|he|she|we|most|many|some|all)\b", standing)
        is_standing = _STANDING.search(standing) or _is_capitalised(standing)
        if names and all(map(_is_name, names)) and is_standing and not is_story:
            return credit
    return {}


def _credit(text: str) -> dict[str, str]:
    dated = _LAST_DATE.search(text)
    return {"author": text[: dated.start()], "date": dated[1]} if dated else {"author": text}


def _authors(credit: str) -> tuple[list[str], str]:
    """The names in a byline, and whatever follows them."""
    ends = [(found.start(), found.end()) for found in _AFTER_NAME.finditer(credit)]
    for end, rest in [(len(credit), len(credit)), *reversed(ends)]:
        names = _BETWEEN_NAMES.split(credit[:end])
        # Without an "and", what follows a comma is as likely to be a newspaper as a person.
        is_list = len(names) == 1 or re.search(r"(?:;| and| AND| &) [^,]+$", credit[:end])
        if is_list and all(_is_name(name) and not _STANDING.search(name) for name in names):
            return names, re.sub(r"^\((.*)\)$", r"\1", credit[rest:])
    return list(filter(None, re.split(r"; | and ", credit))), ""


def _is_name(text: str) -> bool:
    words = [word for word in text.split() if word not in _PARTICLES]
    is_spelt = all(re.fullmatch(r"(?:al-|d['’])?[^\W\d_a-z][\w.'’-]*,?", word) for word in words)
    return 2 <= len(words) <= 6 and is_spelt and not _AFTER_NAME.search(text)


def _is_capitalised(text: str) -> bool:
    return not any(word.islower() for word in text.split() if len(word) > 3)


def _paragraphs(text: str) -> list[str]:
    found: list[str] = []
    for block in re.split(r"\n\s*\n", text):
        lines = [line.rstrip() for line in block.split("\n")]
        if max(map(len, lines)) <= _WIDEST_WRAP and not all(line.endswith(".") for line in lines):
            found.append(re.sub(r"(?<=\w)-\n", BREAK, "\n".join(lines)))
        else:
            found += lines
    return list(filter(None, map(one_line, found)))
