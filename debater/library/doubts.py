"""What a stored card may be, other than one author's words."""

import re

from debater.core.cards import Card, covers
from debater.core.text import one_line
from debater.library.word.clues import reads_as_cite, source_signs
from debater.library.word.stops import STOP_MARK

_NOT_NAMES = (
    "Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sept?(?:ember)?"
    "|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?|Articles?|Sections?|Chapter|Figure|Fig|Table|Part|Phase|Title"
    "|Rule|Vol(?:ume)?|No|Issue|Page|Unit|Note|Box|Annex|Appendix|In|On|By|At|Of|Since|From|The"
)
# The date is looked for first because digits are rare in prose, which makes the search much faster.
_SAID_DATE = re.compile(
    r"[0-9](?<=[ ‘’'][0-9])(?:\d{3}(?= ?[\[(])|[kK]?\d?\d?(?:[-/]\d\d?){0,2})’?"
    r"(?=,? ?(?:[\[(–—]|--|- )|[,.]? [A-Z]|, [a-z]| ?\n)"
)
_NAME_BEFORE = re.compile(
    rf"(?=[A-Z])(?<![\w(])(?!(?i:{_NOT_NAMES})\b)([A-Z][^\W\d]+(?:[-’'][^\W\d]+)?)"
    r"(?: et\.? al\.?)?,? (?:in )?[‘’']?$"
)
_SET_OFF = re.compile(r",? ?(?:[\[(] ?[A-Z“\"]|[–—-]+ ?\w)")
_CUTTER = re.compile(r"DOA\b:? ?\d|//(?<=[\s\])]//) ?[A-Za-z]{2,12}[ \t]*\n")
"""A date of access as only debaters write it, or a cutter's initials at the end of a line."""
_DEBATE_WORDS = re.compile(
    r"\b(?:[12][AN][CR]s?|the (?:aff|neg)s?|this file|perms?|counterplans?|disads?)\b", re.IGNORECASE
)
_NOTES_TAG = re.compile(
    r"\W*(?:(?:file|strategy|general) )?(?:notes?|read ?me|instructions?|how to use this file)\W*",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"https?:")
_CITE_REACH = 450
"""How far a cite's details run on from its date."""
_OPENING = 600
"""How much of a body's start can still be the card's own cite."""
_LONGEST_TYPED = 1000
"""A longer body with no cite and no marks is taken for an article, unless it talks of the round."""
_AFTER = "so the words after it may be another author's."


def doubt(card: Card) -> str:
    """Why the body may hold someone else's words, as a sentence for the user. "" if nothing suggests it."""
    if card.origin.fiction:
        return ""
    if said := _other_cite(card):
        return f'The body has what looks like another cite ("{said}"), {_AFTER}'
    if _has_other_source(card):
        return f"The body has another source's details, as a cite or a footnote does, {_AFTER}"
    if ("arked" in card.text or "ARKED" in card.text) and (mark := STOP_MARK.search(card.text)):
        return f'The body has a debater\'s mark ("{mark[0]}"), which the author did not write.'
    return ""


def is_note(card: Card) -> bool:
    """Whether it is a debater's own writing, such as a file's instructions or a typed block, not evidence."""
    if card.origin.fiction or (card.author and card.year):
        return False
    is_cut = bool(card.underline) and card.read_spans != ((0, len(card.text)),)
    if is_cut or _ADDRESS.search(f"{card.cite} {card.text[:_LONGEST_TYPED]}") or _other_cite(card):
        return False
    if _NOTES_TAG.fullmatch(card.tag):
        return True
    if reads_as_cite(card.cite):
        return False
    # A table may have no cites at all. It is prose in the cite's place that shows a block cut into a row.
    is_block = bool(card.cite) and len(card.text) <= _LONGEST_TYPED and not _is_name(card)
    return is_block or len(_DEBATE_WORDS.findall(f"{card.cite} {card.text[:5000]}")) >= 2


def _is_name(card: Card) -> bool:
    """Whether the cite is a bare name or title, such as "Island Review"."""
    if re.match(r"(?:AT|A2|[12][AN][CR])\b", card.cite):
        return False
    prose = [word for word in card.cite.split() if word.islower() and len(word) > 3]
    return not prose or (bool(card.author) and not card.cite.endswith("."))


def _other_cite(card: Card) -> str:
    """The first author and date in the body that are followed by a source's details, or ""."""
    text = card.text
    for date in _SAID_DATE.finditer(text):
        name = _NAME_BEFORE.search(text, max(0, date.start() - 45), date.start())
        if not name or (name.start() < _OPENING and name[1].casefold() in card.cite.casefold()):
            continue
        details = text[date.end() : date.end() + _CITE_REACH]
        opens_line = name.start() == 0 or "\n" in text[max(0, name.start() - 25) : name.start()]
        is_short = len(date[0]) < 3 or not date[0].isdigit()
        is_set_off = bool(_SET_OFF.match(details))
        is_bold = (
            opens_line and covers(card.emphasis, name.start()) and not covers(card.underline, name.start())
        )
        is_own = name.start() < _OPENING and bool(card.author) and not _ADDRESS.search(card.cite)
        if not is_set_off and (is_own or (details[2:3].islower() and details[0] == "," and not opens_line)):
            continue
        # A footnote has a source's details too, but not a short year that is set off from them.
        if source_signs(details) + opens_line + is_short + is_set_off + 2 * is_bold >= 4:
            return one_line(text[name.start() : date.end()])
    return ""


def _has_other_source(card: Card) -> bool:
    """Whether words to read come after a source's details, past where the card's own cite could reach."""
    text = card.text
    if "//" not in text and "DOA" not in text:
        return False
    end = card.read_spans[-1][1] - 40
    if _CUTTER.search(text, _OPENING, end):
        return True
    return any(
        source_signs(text[address.start() - _CITE_REACH // 2 : address.end() + 150]) >= 3
        for address in _ADDRESS.finditer(text, _OPENING, end)
    )
