"""What a heading or a signpost says about the sheet that follows it."""

import re
from dataclasses import dataclass

from debater.core.positions import Kinds
from debater.core.text import count_words, one_line
from debater.reading.cues import any_of, part_names, sheet_words

_SLOT = re.compile(r"\b[12][AN][CR]\b(?: ?\d+(?:-\d+)?\b)?", re.I)
_CLOCK = re.compile(r"\(\d+(?::\d\d)?\)")
_DASHES = re.compile(r"\s*(?:-{2,}|[–—]+|\s-\s?|-\s)\s*")
_ANSWERS = re.compile(
    r"(?:(?:now|next|and|so|specifically),? )*(?:at\b|a/?2\b|answers? to\b|on(?:to)?\b|go(?:ing)? to\b"
    r"|(?:turn|mov)ing (?:on )?to\b|re:|xt\b|ext\b)[: ]*(?:(?:the|their|our|my|his|her)\b)?",
    re.I,
)
_INITIALS = 2
"""The most letters in an abbreviation that is only written, as in "C1" and "Ct 2"."""
_COUNTS = {word: count % 4 + 1 for count, word in enumerate("one two three four first second third fourth".split())}  # fmt: skip  # noqa: E501, SIM905
_PART = re.compile(
    r"(?:top|overview|o[ /]?v|underview|extra|scenario|subpoint|links?|impacts?|uniqueness|uq|internal|brink"
    r"|defen[sc]e|turns?|weighing|alt|alternative|perm|voters?|standards)\b",
    re.I,
)
_WORD = re.compile(r"(?<![\w'’/])[^\W\d]+(?![\w/])")
_LEAD = re.compile(r"(.{1,70}?)(?:[.:!;](?:\s|$)|\s?[–—]|\s-\s|-{2,}|$)")
_BARE_NAME = re.compile(
    r"\W{0,4}(?P<lead>(?:(?:first|second|third|next|now|then|last|lastly|finally|and)\b,? ){0,2})(?:the )?"
    r"(?P<name>[\w'’&/-]{1,30}(?: [\w'’&/-]{1,30}){0,4})\**(?:[.:]\**(?:\s|$)| ?[–—]| - |$)",
    re.I,
)


@dataclass(frozen=True)
class Signpost:
    """A heading, understood."""

    name: str
    """What to call a sheet that it opens."""
    kind: str = ""
    number: int | None = None
    """As in "Advantage 2"."""
    answers: bool = False
    """It points at something already said, as "AT: Budget DA" does."""
    container: bool = False
    """It only holds other headings, as "Off-case" does."""
    blank: bool = False
    """It says only that something begins, as "1NC", "Off" and "3" do."""
    part: bool = False
    """It names a step of an argument, as "Link" does."""


def without_slots(heading: str) -> str:
    """A heading without speech codes and timings, which nobody says aloud."""
    bare = _CLOCK.sub("", _SLOT.sub("", heading.replace("**", "")))
    return one_line(" – ".join(filter(None, (piece.strip(" :") for piece in _DASHES.split(bare)))))


def read_heading(heading: str, kinds: Kinds) -> Signpost:
    """What a heading says."""
    text = without_slots(heading)
    answers = _ANSWERS.match(text)
    subject = text[answers.end() :].strip(" –") if answers else text
    counted = {word.casefold(): kind.name for kind in kinds.values() for word in kind.numbered}
    spelled = any_of(word for word in counted if len(word) > _INITIALS)
    numbered = re.search(
        rf"\b(?P<word>{any_of(counted)})\.? ?#?(?P<count>\d|one|two|three|four)\b", subject, re.I
    ) or re.search(rf"\b(?P<count>first|second|third|fourth) (?P<word>{spelled})\b", subject, re.I)
    number = (_COUNTS.get(numbered["count"].casefold()) or int(numbered["count"])) if numbered else None
    kind = _kind(subject, kinds)
    if numbered and not (kind and kinds[kind].off_case):
        kind = counted.get(numbered["word"].casefold(), kind)
    initials = any_of(
        alias
        for each in kinds.values()
        for alias in each.aliases
        if each.off_case and not each.procedural and alias.isupper()
    )
    # In "Advantage CP" the first word is the name, and not a lead-in to it.
    opening = (
        None
        if re.match(rf"{spelled}s? {initials}s?\b", subject, re.I)
        else _opens(kinds).match(subject.replace("–", " "))
    )
    name = subject[opening.end() :] if opening else subject
    name = " ".join(name.replace(" – ", " ").split()[:7]).strip(" .:,;!–*_") or subject.strip(" .:")
    name = re.sub(rf"^({initials}) (.+)", r"\2 \1", name)
    if numbered and (named := _kind(name, kinds)) and kinds[named].holds_plan:
        kind = named
    return Signpost(
        name=name[:1].upper() + name[1:],
        kind=kind,
        number=number,
        answers=bool(answers),
        container=_is_container(subject, kinds) and not numbered,
        blank=bool(re.fullmatch(r"(?:off|\d|\W)*", subject, re.I)),
        part=bool(_PART.match(subject)) or subject.casefold() in part_names(kinds),
    )


def read_lead(text: str, kinds: Kinds) -> tuple[Signpost, bool] | None:
    """The signpost that a passage of prose begins with, and whether the passage is nothing more."""
    text = text.replace("**", "").lstrip("-•* ")
    lead = _LEAD.match(text)
    phrase = lead[1] if lead else text[:70]
    if pointer := _ANSWERS.match(phrase):
        phrase = phrase[: pointer.end()] + phrase[pointer.end() :].partition(",")[0]
    post = read_heading(phrase, kinds)
    # "Advantage one: Ambulances." names itself after the colon.
    title = (
        _LEAD.match(text, lead.end()) if lead and post.number and _opens(kinds).fullmatch(phrase) else None
    )
    if title and count_words(title[1]) <= 5:
        phrase = text[: title.end(1)]
        post = read_heading(phrase, kinds)
    alone = not text[len(phrase) :].strip(" .:") and count_words(phrase) <= 8
    # In Public Forum a bare "T." is a turn.
    if not phrase.strip() or count_words(phrase) > 9 or re.match(r"\W*\d*\W*T[.:]", text):
        return None
    if post.answers or post.number:
        return post, alone and count_words(post.name) <= 4
    # "The counterplan fails." names a kind too, but a signpost ends or begins with it.
    words = post.name.split()
    ends = post.kind and len(words) <= 4 and _kind(words[-1], kinds)
    begins = post.kind and _kind(words[0], kinds) and (alone and not text.endswith("."))
    announced = re.match(r"(?:first|second|third|next|last|\d\w*) off\b|off \d", phrase, re.I)
    verb = re.search(
        r"\b(?:no|not|extend|kick|concede|drop\w*|outweighs?|turns?|solves?|vote|perm)\b", phrase, re.I
    )
    return (post, alone) if (ends or begins or announced) and not verb else None


def read_bare_name(text: str) -> tuple[str, bool] | None:
    """The few words that a passage begins with, as "Shipyard." or "Next, Shipyard:", and if one leads in."""
    found = _BARE_NAME.match(text)
    return (found["name"].strip(), bool(found["lead"])) if found else None


def _opens(kinds: Kinds) -> re.Pattern[str]:
    """The words that lead up to a sheet's name, as in "Our first advantage is"."""
    counted = any_of(word for kind in kinds.values() for word in kind.numbered)
    return re.compile(
        r"(?:(?:now|next|first|second|third|fourth|last|finally|thus|and|the|our|my|sole|off|is|to|a|an|point"
        rf"|{counted}|observation|subpoint|one|two|three|four|five)(?![a-z'’-])|\d+(?!\w)|[\s:,.)#])*",
        re.I,
    )


def _is_container(subject: str, kinds: Kinds) -> bool:
    return bool(
        re.fullmatch(
            rf"(?:(?:off|on|the|our|their|case|offcase|oncase|{any_of(sheet_words(kinds))}s|ev|evidence|cards"
            r"|rebutt?all?|constructive|nc|ac|\d+\b)\W*){0,4}"
            r"|.*\b(?:vs|v\d|version|round|rd|r\d)\b.*|(?:\w+ )?(?:aff|neg)\b.*",
            subject,
            re.I,
        )
    )


def _kind(text: str, kinds: Kinds) -> str:
    """The kind that the text names. In "Adv CP" and "Framework K" the off-case kind is the one meant."""
    names = {name.casefold(): kind.name for kind in kinds.values() for name in kind.heard_as}
    names |= {
        name.casefold(): kind.name
        for kind in kinds.values()
        for name in (kind.name, kind.title, *kind.aliases)
    }
    everyday = {name.casefold() for kind in kinds.values() for name in kind.everyday}
    text = text.casefold()
    found = [
        names[word[0]]
        for word in re.finditer(rf"(?<![\w'’/]){any_of(names)}(?![\w/])", text)
        if word[0] not in everyday or not _WORD.search(text[: word.start()])
    ]
    return max(reversed(found), key=lambda kind: kinds[kind].off_case, default="")
