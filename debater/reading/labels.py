"""How people label speeches: "1AC", "[12:30] First Negative (Sam):", "Pro rebuttal", "CX of the 2AC"."""

import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Literal

from debater.core.formats import Format, Slot
from debater.core.sides import Side


@dataclass(frozen=True)
class Label:
    """What a label says, before any format is known."""

    kind: Literal["speech", "cx", "decision", "aside"] = "speech"
    side: Side | None = None
    count: int | None = None
    stage: str = ""
    name: str = ""
    """The slot, where the label is a name from the user's own format."""
    extra: str = ""
    """The rest of the label: a speaker's name, or a position as in "1NC---Budget DA"."""
    speech: str = ""
    """Words of the speech that follow on the label's line."""

    @property
    def is_coded(self) -> bool:
        """Whether it names one speech of a format, as "2AC" does and "Pro" does not."""
        return bool(self.name or self.stage in {"summary", "focus"} or (self.stage and self.count))


_AFF = r"aff(?:irmative)?|pro(?:position|ponent)?|prop|gov(?:ernment)?|instigator"
_NEG = r"neg(?:ative)?|con(?:tra)?|opp(?:osition|onent)?|contender"
_SIDE = rf"(?:(?P<aff>{_AFF})|{_NEG})"
SIDE_WORD = re.compile(rf"(?<![a-z])(?:{_AFF}|{_NEG})(?![a-z])", re.I)
_COUNT = r"(?:first|second|third|1st|2nd|3rd|one|two|[1-9])"
_STAGE = r"constructive|case|rebutt?all?|summary|final focus|focus|ff|opening|closing|conclusion|reply"
_CODE = re.compile(r"(?P<count>[12]|one |two )? ?(?P<side>[an]) ?(?P<stage>[cr])")
_SEAT = re.compile(r"(?P<count>[12])(?P<side>[an])")
_SPELLED = re.compile(
    rf"(?:(?P<before>{_COUNT}) )?(?:(?P<early>{_STAGE}) )?{_SIDE}(?: ?(?P<middle>{_COUNT}))?"
    rf"(?: (?P<stage>{_STAGE}))?(?: (?P<after>{_COUNT}))?"
)
_CX = re.compile(r"\b(?:c ?x|(?:grand )?cross ?(?:examination|exam|ex|x|fire)?|gcf|questioning)\b")
_CX_WORDS = re.compile(
    rf"\b(?:of|by|after|asks?|questions|to|vs?|and|period|{_COUNT}|[12]?[an][cr]?|{_AFF}|{_NEG}|{_STAGE})\b"
)
_DECISION = re.compile(r"(?:judges? )?(?:rfds?|reasons? for decision|decision|ballots?|verdict|results?)")
_ASIDE = re.compile(
    rf"moderator|chair|timekeeper|timer|(?:(?:{_AFF}|{_NEG}) )?prep(?: time)?|end(?: of)?(?: [12]?[an][cr])?"
)
_FILLER = re.compile(
    r"\b(?:the|s|speech|speaker|team|side|statements?|arguments?|remarks|doc|begins?|start of|transcript)\b"
)
_NUMBERING = re.compile(r"\b(?:round|speech|turn|part|r) ?\d{1,2}\b|^\d{1,2}[.)]\s", re.I)
_TIME = re.compile(
    r"\b\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?(?: ?[ap]m\b)?"
    r"|\b\d+(?:\.\d)? ?(?:min(?:ute)?s?|sec(?:ond)?s?|words)\b",
    re.I,
)
_SEPARATOR = re.compile(r"[()\[\]<>|,;·•/–—:\t]|\s-+\s?|-+\s|-{2,}")
_COLON = re.compile(r":(?!\d\d)")
_INLINE = re.compile(
    r"^\W*?(?:\*\*|__)(?P<bold>.+?)(?:\*\*|__)|^\[(?P<boxed>[^\]]+)\]|^(?P<dashed>.+?)(?:\s-+\s|[–—]|\t)"
)
_REFERENCE = re.compile(r"(?:at|a2|a|xt|ext|extend|extension|on|off|answers? to|re)(?: |$)")
_ANNOUNCED = re.compile(
    r"(?:^|(?<=[.?!] ))(?:(?:ok\w*|so|al+ ?right|um|uh),? )*"
    r"(?:(?P<plainly>this is|this will be|here is|here's|i(?:'m| am) giving) (?:the |my |our )?)?"
    r"(?P<code>(?:[12] ?|(?:one|two)[ -])[an] ?[cr])(?=[.,:])(?!.? (?:they|their|he|she)\b)",
    re.I,
)
_OPENING = 120
"""The characters at the start of a speech within which its speaker may name it."""
_NUMBERS = {"first": 1, "1st": 1, "one": 1, "second": 2, "2nd": 2, "two": 2, "third": 3, "3rd": 3}
_STAGES = {
    "c": "constructive",
    "case": "constructive",
    "r": "rebuttal",
    "final focus": "focus",
    "ff": "focus",
}
_LONGEST = 110
_URGES = {
    Side.AFF: re.compile(
        r"\b(?:vote (?:for (?:the )?)?(?:aff(?:irmative)?|pro)\b|(?:i|we)(?: \w+ly)? affirm"
        r"|(?:affirmative|aff|pro) ballot|our plan)",
        re.I,
    ),
    Side.NEG: re.compile(
        r"\b(?:vote (?:for (?:the )?)?(?:neg(?:ative)?|con)\b|(?:i|we)(?: \w+ly)? negate"
        r"|(?:negative|neg|con) ballot|their plan)",
        re.I,
    ),
}


def read_label(line: str, format: Format | None = None, heading: bool = False) -> Label | None:
    """The label that a line is, or begins with. A sentence about a speech is none."""
    line = line.strip()
    for colon in _COLON.finditer(line, 0, _LONGEST):
        rest = re.sub(r"^[*_]+(?=\s|$)", "", line[colon.end() :]).strip()
        if label := _whole(line[: colon.start()], format):
            if heading or not rest or _is_name_or_time(rest, label):
                return replace(label, extra=" ".join(filter(None, (label.extra, _TIME.sub("", rest)))))
            return replace(label, speech=rest)
        if not _NUMBERING.search(line[: colon.start()]):
            break
    if len(line) <= _LONGEST and (label := _whole(line, format, heading)):
        return label
    if lead := _INLINE.match(line[:_LONGEST]):
        label = _whole(lead["bold"] or lead["boxed"] or lead["dashed"], format)
        if label and label.kind == "speech" and (label.is_coded or not lead["dashed"]):
            return replace(label, speech=line[lead.end() :].lstrip(" :-–—"))
    return None


def announced(speech: str) -> Label | None:
    """The speech that these words begin by calling themselves, as in "This is the two NR"."""
    said = _ANNOUNCED.search(speech[:_OPENING].replace("’", "'"))
    # Further in, a bare "2AC," is a signpost.
    return _speech(_plain(said["code"])) if said and (said["plainly"] or said.start() == 0) else None


def sides_urged(text: str) -> list[Side]:
    """The sides that some words speak for, as "we negate" does, in the order that they first do."""
    found = {side: said.start() for side, words in _URGES.items() if (said := words.search(text))}
    return sorted(found, key=found.__getitem__)


def slot_for(label: Label, format: Format) -> Slot | None:
    """The one speech of the format that a label names."""
    if label.name:
        return next((slot for slot in format.slots if slot.name == label.name), None)
    if not label.stage:
        return None
    for exact in (True, False):
        for slot in format.slots:
            for known in filter(None, (_speech(_plain(n)) for n in (slot.name, slot.title, *slot.aliases))):
                if (known.side, known.stage) == (label.side, label.stage) and (
                    known.count == label.count or (not exact and label.count is None)
                ):
                    return slot
    return None


def _is_name_or_time(rest: str, label: Label) -> bool:
    """Whether what follows a colon is more label, as in "1AC: Jane Doe (8:00)", and not a short speech."""
    words = re.findall(r"[^\W\d]+", _TIME.sub("", rest))
    named = len(words) <= 5 and all(word[0].isupper() for word in words) and not rest.endswith(tuple(".?!"))
    return named and (bool(label.stage and words) or not re.search(r"[^\W_]", _TIME.sub("", rest)))


def _whole(text: str, format: Format | None, heading: bool = False) -> Label | None:
    bare = _NUMBERING.sub(" ", _TIME.sub(" ", unicodedata.normalize("NFKC", text).strip(" #*_>=")))
    pieces = [piece.strip(" *_#=~") for piece in _SEPARATOR.split(bare) if _plain(piece)]
    if not pieces or (len(pieces) > 1 and _REFERENCE.match(_plain(pieces[0]))):
        return None
    if label := _piece(_plain(" ".join(pieces)), format):
        return label
    found = [(label, piece) for piece in pieces if (label := _piece(_plain(piece), format))]
    others = [piece for piece in pieces if piece not in {each for _, each in found}]
    if not found:
        return _with_name(pieces, heading)
    label = max((label for label, _ in found), key=lambda one: (one.kind == "cx", one.is_coded, one.stage))
    if label.kind in {"decision", "aside"} and (found[0][1] != pieces[0] or len(pieces) > 3):
        return None
    if not (heading and label.is_coded) and not all(map(_could_be_name, others)):
        return None
    return replace(label, extra=" ".join(others))


def _with_name(pieces: list[str], heading: bool) -> Label | None:
    """A code and a name with nothing between, as in "1AC Jane Doe". "1AC Smith 19" is a card, though."""
    first, _, rest = pieces[0].partition(" ")
    label = _speech(_plain(first))
    if not label or not label.is_coded or re.search(r"\d", rest):
        return None
    if heading or (len(rest.split()) in {2, 3} and rest.istitle() and all(map(_could_be_name, pieces))):
        return replace(label, extra=" ".join((rest, *pieces[1:])))
    return None


def _could_be_name(piece: str) -> bool:
    words = piece.split()
    if len(words) > 5 or re.search(r"[?!]$|[a-z]{3}\.$", piece):
        return False
    return len(words) <= 2 or sum(word[0].islower() for word in words) <= 1


def _piece(words: str, format: Format | None) -> Label | None:
    if _CX.search(words) and not _CX_WORDS.sub("", _CX.sub("", words)).strip():
        return Label("cx", stage="crossfire" if "fire" in words else "")
    if _DECISION.fullmatch(words):
        return Label("decision")
    if _ASIDE.fullmatch(words):
        return Label("aside")
    label = _speech(words)
    if label and label.stage:
        return label
    for slot in format.slots if format else ():
        if words and words in map(_plain, (slot.name, slot.title, *slot.aliases)):
            return Label(side=slot.side, name=slot.name)
    return label


def _speech(words: str) -> Label | None:
    if code := _CODE.fullmatch(words) or _SEAT.fullmatch(words):
        side = Side.AFF if code["side"] == "a" else Side.NEG
        stage = _STAGES.get(code.groupdict().get("stage", ""), "")
        return Label(side=side, count=_number(code["count"]), stage=stage)
    if spelled := _SPELLED.fullmatch(words):
        stage = spelled["stage"] or spelled["early"] or ""
        stage = "rebuttal" if stage.startswith("rebut") else _STAGES.get(stage, stage)
        count = _number(spelled["before"] or spelled["middle"] or spelled["after"])
        return Label(side=Side.AFF if spelled["aff"] else Side.NEG, count=count, stage=stage)
    return None


def _number(word: str | None) -> int | None:
    return (_NUMBERS.get(word.strip()) or int(word)) if word else None


def _plain(text: str) -> str:
    """Lower-case words without filler. "ProCase" is two words."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z]{3})(?=[A-Z][a-z])", " ", text).casefold())
    return " ".join(_FILLER.sub("", " ".join(words)).split())
