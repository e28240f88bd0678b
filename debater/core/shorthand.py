"""A move in a few words, for its cell on the flow.

Where nobody wrote shorthand, the main clause of the speaker's own point stands in. It is cut only where a
clause or a phrase ends, and never so as to lose a negation, condition or contrast that governs it.
"""

import re
from collections.abc import Callable
from functools import lru_cache

from debater.core.highlighting import QUALIFIER
from debater.core.lead_ins import (
    DENIES,
    NUMBERING,
    OPENING,
    REPLIES,
    SUPPOSES,
    is_open,
    lead_in,
    pattern,
    without_signpost,
)
from debater.core.moves import SURRENDERS, Move
from debater.core.text import count_words, one_line, sentences

MOST_WRITTEN = 14
"""Written shorthand of more words than this is shortened as a text is."""
_LABEL = 3
"""An opening of so few words names the point, as "No link." does, and what follows gives the reason."""
_SHORT = 7
"""So many words fill three lines of a cell. A clause this short is not cut further."""
_LONG = 11
"""A longer clause loses a closing phrase, if it safely can."""
_TOO_LONG = 20
"""A longer clause is broken off, with an ellipsis."""
_LONGEST_WORD = 40

_ASIDE = pattern(r",\s(?:unread|however|of\scourse|in\sfact|for\sexample),(?=\s)")
_PREAMBLE = pattern(
    r"^(?:despite|although|though|even\s(?:if|though)|regardless\sof|because|since|while\sit\W+i?s\strue)"
    r"\b[^,:;]+,\s"
    r"(?!and\b|or\b)(?=(?:[^,\s]+\s){3}[^,]*$|(?:we|they|you|it|there)\s|[^,]*\bstill\s)"
)
"""An opening without which the main clause still holds."""
_DEPENDENT = pattern(
    r"""(?:if|unless|when|whenever|where|once|until|while|whether|without|with|under|as|after|before|to|in|on|at
        |by|for|across|among|despite|although|though|because|since|given|absent|instead|rather|unlike|according
        |even\s(?:if|though|with|without|at|in|when))\b"""
)
"""An opening such as "If" or "After", whose main clause comes only after a comma."""
_CONTRAST = pattern(
    r""",\s(?:but|yet)\s(?=(?:the|an?|no|their|our|his|her|its|they|we|he|she|it|that|this|these|those|there|you
        |nobody|nothing|none|neither|every|any|(?-i:[A-Z][a-z]+))\b\S*(?:\s\S+){3})"""
)
"""A ", but" or ", yet" before a whole clause, which then carries the sentence's point."""
_REPORTS = pattern(
    r"""(?:they|the\s(?:aff|neg)\w*|(?:my|our)\sopponents?)(?:['’]ll|\s(?:will|may|might|now|also))?
        \s(?:say|said|claim|argue|call|think|assert|tell|told|want)"""
)
_NARROWS = pattern(
    r"""\b(?:but|yet|if|unless|only|except|until|than|though|although|provided|assuming|as\slong\sas
        |at\s(?:best|most|worst)|false|wrong|untrue|myth)\b"""
)
_STOP = pattern(r"[:;]\s|\s*(?:—|--+)\s*|\s[-–]\s")
_ADDS = r"(?:and|so|because|since|while|whereas)\b"
_DESCRIBES = r"(?:which|where|whose|who|with|as|even|despite|especially|(?!\w*thing\b|during)[a-z]{2,}ing)\b"
_CLAUSE_END = re.compile(rf",\s(?={_ADDS}|{_DESCRIBES})|\s(?=(?:because|so that|which means)\b)")
_PHRASE_END = re.compile(
    r""",?\s(?=(?:by\s[a-z]+ing\s\w+|through|due\sto|in\sorder\sto|such\sas|despite
        |and\s(?:will|would|can|could|has|have|had|is|are|was|were|then|they|we|he|she|it|that))\b)""",
    re.VERBOSE,
)
_JOINS = "and|but|or|of|to|in|on|at|by|for|from|with|that|which|between"
_UNFINISHED = pattern(
    rf"\b(?:{_JOINS}|the|(?-i:an?)|is|are|was|were|be|both|not|just|only|simply|precisely|partly|their|our|its)$"
)
_MEANS = re.compile(r"\bshould [^,;]+? by (?=[a-z]+ing\b)")
_KEEPS_ITS_ARTICLE = (
    "few|little|lot|number|year|day|month|one|same|very|third|fifth|tenth|quarter|hundred|thousand|million"
    "|billion|is|and|or|more|most|less|least|other|rest"
)
_ABBREVIATIONS = (
    (re.compile(r"\b(?:U\.?S\.?|United States) [Ff]ederal [Gg]overnment\b"), "USFG"),
    (re.compile(r"\bUnited States\b"), "US"),
    (re.compile(r"(?<=\d) percent\b"), "%"),
    (re.compile(r"^[Ee]xtend(?= (?:the|our|that|this|perm|[A-Z]))"), "Ext."),
    (re.compile(rf"(?:^(?:The|An?)|(?<!\S)(?<!half )(?:the|an?)) (?!(?:{_KEEPS_ITS_ARTICLE})\b)"), ""),
)


def shorthand_of(move: Move) -> str:
    """The shorthand that was written for a move, or else a few of its own words."""
    written = one_line(move.shorthand)
    if 0 < count_words(written) <= MOST_WRITTEN:
        return _with_short_words(written)
    text = written or move.text or next((card.read for card in move.cards), move.signpost)
    # A plan repeats the resolution, and then says how.
    means = _MEANS.search(text, 0, OPENING) if move.is_plan else None
    start = means.end() if means and not QUALIFIER.search(text, 0, means.end()) else 0
    text = one_line(text[start : start + OPENING])
    # To give something up is the point of a concession.
    point = "" if move.act in SURRENDERS else lead_in(text, move.position).point
    if not point and move.cards and lead_in(text, move.position).restated:
        point = one_line(move.cards[0].read[:OPENING])
    return _in_brief(point or without_signpost(text, move.position) or text)


@lru_cache(maxsize=4096)
def _in_brief(text: str) -> str:
    said = sentences(_ASIDE.sub("", text))
    said = [each for each in said if NUMBERING.sub("", f"{each} ")] or said
    if not said:
        return ""
    label, (first, *rest) = _labelled(said)
    if label:
        point = sentences(lead_in("\n".join([first, *rest])).point)
        first, *rest = point or [first, *rest]
    is_set_up = _REPORTS.match(_bare(first)) or count_words(first) <= _SHORT
    if is_set_up and rest and REPLIES.match(rest[0]) and not DENIES.match(rest[0]):
        first, *rest = rest
    brief = _main_clause(_bare(first))
    if rest and (denial := DENIES.match(rest[0])):
        brief = f"{brief.rstrip('?')}? {denial[0]}"
    elif rest and SUPPOSES.match(brief):
        brief = f"{brief}: {_main_clause(_bare(rest[0]))}"
    # The more that a label says by itself, the less room there is for its reason.
    room = _TOO_LONG - (_LABEL + 1) * count_words(label)
    if count_words(label) > 1 and count_words(brief) > room and _stands_alone(label):
        brief = label
    elif label:
        brief = f"{label}{'' if label.endswith('?') else ':'} {brief}"
    return _with_short_words(brief[:1].upper() + brief[1:])


def _bare(sentence: str) -> str:
    """The sentence without its number or its full stop."""
    return re.sub(r"(?<!\.)(?<!\.[A-Z])[.!](?=[\"”’]?$)", "", NUMBERING.sub("", sentence)) or sentence


def _labelled(said: list[str]) -> tuple[str, list[str]]:
    """The few words that name the point, if it opens with some, and the sentences after them."""
    head, *after = _STOP.split(_bare(said[0]), maxsplit=1)
    rest = [*filter(None, after), *said[1:]]
    is_label = 0 < _length(head) <= _LABEL and not is_open(head) and rest and not DENIES.match(rest[0])
    is_label = is_label and not re.match(r"(?:second|two)[,:]", rest[0], re.I)
    return (_abbreviated(head), rest) if is_label else ("", said)


def _stands_alone(label: str) -> bool:
    """Whether a label makes a point, and does not just ask something or say what the point is about."""
    points_back = re.match(r"th(?:at|is)\b", label, re.I)
    return not (
        points_back or _DEPENDENT.match(label) or _REPORTS.match(label) or label.endswith(("?", "says"))
    )


def _main_clause(sentence: str) -> str:
    clause = _until(_PREAMBLE.sub("", sentence), _STOP, 2, _is_full_stop)
    if count_words(clause) > _LONG and (contrast := _CONTRAST.search(clause)):
        clause = clause if is_open(clause[: contrast.start()]) else clause[contrast.end() :]
    if _length(clause) > _SHORT:
        clause = _until(clause, _CLAUSE_END, _LABEL + 1, _is_detachable)
    # A negation or a hedge may reach to the last phrase, as in "It cannot be paid for by borrowing more".
    if _length(clause) > _LONG and not QUALIFIER.search(clause):
        clause = _until(clause, _PHRASE_END, _SHORT - 1, _is_detachable)
    clause = _abbreviated(clause)
    return _broken_off(clause) if count_words(clause) > _TOO_LONG else clause


def _until(text: str, ends: re.Pattern[str], fewest: int, may_cut: Callable[[str, str], bool]) -> str:
    """The text up to the first of these ends at which it is whole, and still means what it did."""
    for end in ends.finditer(text):
        kept, dropped = text[: end.start()], text[end.end() :]
        is_whole = count_words(kept) >= fewest and not (is_open(kept) or _UNFINISHED.search(kept))
        if is_whole and not DENIES.match(dropped) and may_cut(kept, dropped):
            return kept
    return text


def _is_full_stop(kept: str, dropped: str) -> bool:
    """Whether a colon, semicolon or dash could have been a full stop."""
    is_inserted = count_words(kept) <= _LABEL + 1 and re.search("—|--", dropped)
    takes_back = _NARROWS.match(dropped) or re.match(r"(?:not|however)\b", dropped)
    return not (is_inserted or takes_back or _REPORTS.match(kept))


def _is_detachable(kept: str, dropped: str) -> bool:
    """Whether the kept words are a whole clause, to which the dropped ones only add."""
    pieces = kept.split(", ")[bool(_DEPENDENT.match(kept)) :]
    if not pieces or count_words(pieces[-1]) <= (_LABEL if pieces[1:] else 1):
        return False  # The main clause has yet to come, or this is the middle of a list.
    if re.match(rf"{_DESCRIBES}[^,]*, (?!and|so|or)", dropped) and count_words(pieces[-1]) < _SHORT - 1:
        return False  # The dropped words stand between a subject and its verb.
    if dropped.startswith("because") and _denies(kept) and "because" in dropped[1:]:
        return False  # It "does not fail because of this, but because of that".
    if dropped.startswith("and they") and _denies(dropped) and not _denies(kept):
        return False  # The kept words may only grant a point: "Prices rose, and they show no harm".
    if re.match(_ADDS, dropped) and not _REPORTS.match(kept):
        return not re.search(r"(?:, (?:but|unless|except|if)|\b(?:false|wrong|untrue|myth))\b", dropped)
    return not (_NARROWS.search(dropped) or _denies(dropped))


def _denies(text: str) -> bool:
    return any(found.lastgroup == "negation" for found in QUALIFIER.finditer(text))


def _broken_off(clause: str) -> str:
    """The start of a clause that has no place to end, and then any words that deny, hedge or narrow it."""
    words = clause.split()
    ends = (at for at in range(_LONG, _LABEL + 1, -1) if re.fullmatch(_JOINS, words[at]))
    end = next(ends, _LONG)
    kept = set(range(end))
    for found in (*QUALIFIER.finditer(clause), *_NARROWS.finditer(clause)):
        at = count_words(clause[: found.start() + 1]) - 1
        if end - _LABEL <= at < 3 * _TOO_LONG:
            kept.update(range(at - 1, at + _LABEL + 2))
    shown = " ".join(word if at in kept else "…" for at, word in enumerate(words))
    return re.sub(r",?(?: …)+", "…", shown)


def _length(text: str) -> int:
    return count_words(_abbreviated(text))


def _abbreviated(text: str) -> str:
    """Without articles, and with the commonest abbreviations. Quoted words stay as they are."""
    pieces = re.split(r'("[^"]*"|“[^”]*”)', text)
    for long, short in _ABBREVIATIONS:
        pieces[::2] = [long.sub(short, piece) for piece in pieces[::2]]
    return "".join(pieces)


def _with_short_words(text: str) -> str:
    return re.sub(rf"(\S{{{_LONGEST_WORD}}})\S+", r"\1…", text)
