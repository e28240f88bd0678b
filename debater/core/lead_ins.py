"""What a speaker says on the way to their own point: a signpost, the opponent's claim, a grant."""

import re
from dataclasses import dataclass
from functools import lru_cache

from debater.core.text import plain_words, sentences

OPENING = 2000
"""The characters of a text that are looked at."""


def pattern(verbose: str) -> re.Pattern[str]:
    """A regular expression that ignores case, and the spaces that it is written with."""
    return re.compile(verbose, re.IGNORECASE | re.VERBOSE)


NUMBERING = pattern(
    r"""^(?:\(?(?:\d{1,2}|[a-h])[.)]\s+|[-•*]\s+
        |(?:on\stheir\s)?(?:one|two|three|four|five|six|seven|eight|nine|ten|first|second|third|fourth|fifth
            |next|last|lastly|finally|also|now|additionally|moreover|furthermore|independently|however|okay)
            (?:[,:.]\s+|\s*(?:—|--+)\s*|\s[-–]\s)
        |(?:and|but|yet|um|uh|so(?!\s(?:far|long|many|much|few|little|what)\b)),?\s+)+"""
)
DENIES = pattern(
    r"""(?:(?:but|yet)\s)?(?:no|nope|wrong|false|not\s(?:so|true)|hardly|nonsense
        |(?:that|this|it|they|he|she)(?:['’](?:s|re)|\s(?:is|are|was|were|does|do|did|will|wo|can|ca))?
        (?:\s(?:simply|just))?
        (?:(?:\s?not|n['’]t)(?:\s(?:true|so|right|the\scase))?|\s(?:false|untrue|wrong|a\smyth|nonsense))
    )(?=[.!,:;—]|$)"""
)
"""Words that take back those before them."""
REPLIES = pattern(r"(?:but|yet|however,|even\sso,|still,)\s")

_DASH = r"\s*(?:—|--+)\s*|\s[-–]\s"
_PAUSE = rf"(?:[,:;.!?]+(?:\s+|$)|{_DASH}|$)"
_TURNS_TO = r"""(?:(?:(?:now|next|then|let['’]s)\s)?(?:on(?:to|\sto)?|(?:go(?:ing)?|back|over)\sto
    |(?:mov|turn)(?:e|ing)?\s(?:on\s)?to|as\s(?:for|to)|regarding|off(?:\sof)?(?=\sthe))|now(?:\s(?:to|for)|(?=\s(?:the|their|our|case)\b)))"""
_SIGNPOST = pattern(
    rf"(?P<turn>{_TURNS_TO}\s)?(?P<name>[\w'’&/-]+(?:\s[\w'’&/-]+){{0,5}}?)(?:{_PAUSE}|\s(?=they\s))"
)
_SHEET_WORDS = frozenset(
    """da disad disadvantage cp counterplan k kritik t topicality case advantage adv contention flow sheet
    page debate""".split()  # noqa: SIM905
)
_SMALL_WORDS = frozenset("the their our my first second third last one two three 1 2 3 4".split())  # noqa: SIM905
_LONGEST_NAME = 3
"""In words. Longer ones that end with a word such as "counterplan" make a claim about it."""
_BY_NUMBER = pattern(r"\b[12][an][cr]\s(?:number\s)?\d+$")
_FILLER = pattern(
    rf"""(?:(?:(?:i|we)\shave\s)?(?:two|three|four|five|\d|a\sfew|a\scouple(?:\sof)?|several)
            \s(?:answers|responses|problems|things)(?:\s(?:here|to\sthat|with\sthat))?
        |group\s(?:it|them|these|those)|(?:(?:the|my|our)\s)?order\sis\s[^.]*
    ){_PAUSE}"""
)

_THEY = r"""(?:they|(?:my|our)\sopponents?|the\s(?:aff|neg|affirmative|negative|pro|con|other\s(?:team|side))
    |the\s(?:[12][an][cr]|block|(?:last|next)\sspeech))"""
_THEIR_POINT = r"""their\s(?:[\w-]+\s){0,2}?
    (?:argument|answer|reply|response|claim|fallback|objection|point)"""
_RESTATES = pattern(
    rf"""(?:{_THEY}(?:['’](?:ll|re|ve)|\s(?:will|may|might|now|also|then|just|are|is|have|keep|going\sto|gonna
            |try\sto))*
        \s(?:say(?:s|ing)?|said|(?:claim|assert|contend|insist|suggest|respond|answer)(?:s|ed|ing)?(?=\sthat\b)
            |(?:claim|assert|contend|insist)(?:s|ed|ing)?|argu(?:es?|ed|ing)|thinks?|(?:tells?|told)\syou
            |extends?(?=\sthat\b))\b(?!\s(?:nothing|little|so\b(?!\s\w)|as\smuch))
        |{_THEIR_POINT}\s(?:is|was)(?=\sthat\b|:)
        |their\s(?:best|main|only|first|second|third|next|last)\s(?:argument|answer|reply|response)\sis
            (?=[^.:]{{0,30}}:)
    )[,:]?\s(?:that\s)?"""
)
_ABOUT_THEIR_POINT = pattern(
    rf"""(?:{_TURNS_TO}|to|against|in\s(?:answer|response|reply)\sto)\s
        (?:{_THEIR_POINT}\s(?:that|about)\s(?P<claim>[^,:;.]+)|["“](?P<quoted>[^"“”]+?)[,.]?["”]\s?){_PAUSE}?"""
)
_HEADED = pattern(rf"(?:(?-i:AT):|a/?2:?|answers?\sto:)\s(?P<claim>.+?){_PAUSE}")
_ADMITTED = pattern(r"\b(?:cross[- ]?ex\w*|cx|themselves)\b")
"""What the opponent said under questioning is quoted against them, and so is the speaker's own point."""
_GRANTS = pattern(
    r"""(?:(?:we|i)(?:['’]ll|\swill|\sboth|\sall)?\s(?:agree|grant|accept|admit)(?!\s(?:no|nothing|none)\b)
        |both\s(?:teams|sides)\sagree|grant(?:ed,|\s(?:that|them))|admittedly,?|it(?:['’]s|\sis)\strue\sthat
        |(?:they|you)(?:['’]re|\sare)\sright\sthat)\s"""
)
_MAY_GRANT = pattern(
    r"""(?:(?:yes|sure|true|fine|of\scourse),|maybe|perhaps|(?:we|i)(?:['’]ll|\swill)?\sconcede|some\ssay
        |they\s(?:read|cite|call|want|point\s(?:to|out))
        |(?:their\s(?!own\b)(?:[\w'’-]+\s){1,3}?|(?-i:[A-Z]\w+)\s(?:\d+\s)?)(?:says?|claims?|argues?))\s"""
)
"""An opening that is the speaker's own point unless a "but" follows."""
SUPPOSES = pattern(
    r"""(?:suppose|assume|imagine|pretend|(?:let['’]s|let\sus)\s(?:say|suppose|assume)
        |even\sif(?=\sthey\s(?:win|are\sright)(?:\s\w+){0,3}\.$))\s"""
)
_THEY_WIN = pattern(r"\b(?:they|their|them)\b")
_HOLDS_ANYWAY = pattern(r"\b(?:still|anyway|regardless|even\s(?:so|then))\b")

_BUT = r""",\s(?:but|yet|however,?|when\sin\sfact)\s
    |\sbut\s(?=(?:the|an?|no|their|our|its|they|we|it|that|this|those|there|you)\b)"""
_TURN = pattern(_BUT)
_TURN_OR_STOP = pattern(
    rf"{_BUT}|;\s(?!that\b\s(?:the|our|we)\b)|(?<=[a-z]{{4}})\.\s|(?:{_DASH})(?!.*(?:—|--))"
)
_TURN_OR_SO = pattern(rf"{_BUT}|;\s|,\sso\s")
_NO_CLAUSE = pattern(r"(?:only|not|also|just)\s(?:if|when|for|in|on|that|because|after|by)\b")


@dataclass(frozen=True)
class LeadIn:
    """A text, parted where the speaker's own point begins."""

    restated: tuple[str, ...]
    """The opponent's claims that come first, as the speaker puts them."""
    point: str
    """The rest, with a line for each sentence. It is empty if the text never gets to a point."""


@lru_cache(maxsize=4096)
def lead_in(text: str, sheet: str = "") -> LeadIn:
    """The opening of a text that is on the sheet with this name."""
    said = sentences(text[:OPENING])
    restated: list[str] = []
    while said:
        first = without_signpost(said[0], sheet)
        following = said[1] if said[1:] else ""
        if restated and (denial := DENIES.match(first)):
            claim, rest = "", re.sub(r"^\W*(?:because\s)?", "", first[denial.end() :])
        elif parted := _parted(first, following) if first else ("", ""):
            claim, rest = parted
        else:
            return LeadIn(tuple(restated), "\n".join([first, *said[1:]]))
        restated += [claim.strip(" .?!")] if re.search(r"\w", claim) and not _is_sheet(claim, sheet) else []
        said[:1] = [rest] if re.search(r"\w", rest) else []
    return LeadIn(tuple(restated), "")


def without_signpost(sentence: str, sheet: str = "") -> str:
    """The sentence without its number, and without words that only say where on the flow it goes."""
    sentence = NUMBERING.sub("", f"{sentence} ").strip()
    found = _SIGNPOST.match(sentence)
    if not found:
        return sentence
    rest = NUMBERING.sub("", sentence[found.end() :])
    if _RESTATES.match(rest):
        return (
            rest
            if found["turn"] or _BY_NUMBER.search(found["name"]) or _is_sheet(found["name"], sheet)
            else sentence
        )
    return rest if found["turn"] and _is_sheet(found["name"], sheet) else sentence


def _is_sheet(name: str, sheet: str) -> bool:
    """Whether some words name a sheet, as "the Budget DA" does wherever it is flowed."""
    words = [word for word in plain_words(name) if word not in _SMALL_WORDS]
    is_own = {*words} <= _SHEET_WORDS | {*plain_words(sheet)}
    return bool(words) and (
        is_own or (words[-1] in _SHEET_WORDS - {"case", "debate"} and len(words) <= _LONGEST_NAME)
    )


def _parted(sentence: str, following: str) -> tuple[str, str] | None:
    """The opponent's claim in a sentence that leads in, and any words after the lead-in. Else None."""
    if found := _FILLER.match(sentence):
        return "", sentence[found.end() :]
    if (found := _SIGNPOST.fullmatch(sentence)) and found["turn"] and _RESTATES.match(following):
        return "", ""
    if found := _ABOUT_THEIR_POINT.match(sentence):
        return found["claim"] or found["quoted"], sentence[found.end() :]
    if found := _HEADED.match(sentence):
        return found["claim"], sentence[found.end() :]
    is_answered = bool(REPLIES.match(following))
    if (found := _RESTATES.match(sentence)) and not _ADMITTED.search(sentence):
        return _at_reply(sentence[found.end() :], _TURN_OR_STOP)
    if found := _GRANTS.match(sentence):
        parted = _at_reply(sentence[found.end() :], _TURN_OR_SO)
    elif found := _MAY_GRANT.match(sentence):
        parted = _at_reply(sentence[found.end() :], _TURN)
        parted = parted if parted and (parted[1] or is_answered) else None
    elif SUPPOSES.match(sentence):
        # What follows "Suppose that it floods" is true only then, so the two stay together.
        parted = _at_reply(sentence, _TURN_OR_STOP)
        is_waived = _THEY_WIN.search(sentence) or _HOLDS_ANYWAY.search((parted and parted[1]) or following)
        parted = parted if is_waived or is_answered else None
    else:
        parted = None
    return parted and ("", parted[1])


def _at_reply(words: str, turns: re.Pattern[str]) -> tuple[str, str] | None:
    """The words before and after the turn to a reply. None if the reply means nothing by itself."""
    for turn in turns.finditer(words):
        is_in_a_list = turn[0].startswith(";") and words.count(";") > 1
        if not (is_in_a_list or is_open(words[: turn.start()])):
            reply = words[turn.end() :]
            return None if _NO_CLAUSE.match(reply) else (words[: turn.start()], reply)
    return words, ""


def is_open(text: str) -> bool:
    """Whether the text ends inside a quotation or a bracket."""
    return bool(text.count('"') % 2) or text.count("“") > text.count("”") or text.count("(") > text.count(")")
