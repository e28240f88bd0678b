"""Which floors are which speeches: the format and the seats that the order of voices fits best."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median

from debater.core.formats import Format, Slot
from debater.core.positions import Kinds
from debater.core.sides import Side
from debater.reading.floors import LONGEST_ANSWER, Floor, asks, is_business, words_of
from debater.reading.labels import Label, announced, read_label, sides_urged, slot_for
from debater.reading.lines import TextLine
from debater.reading.plain import PLAIN, plain_format
from debater.reading.sections import Split, other_side_first
from debater.reading.timed import BREAK, seconds_of, speaker_of

_FEWEST_WORDS = 12
_SHORTEST_CASE = 250
_MOST_FLOORS = 60
_BEAM = 24
_LONGEST_HOLD_UP = 100
"""The most words that may be said in a break within a speech, such as for a lost connection."""
_USUAL = {
    "hs-policy": r"\b(?:2[an]c|1nr|counterplan|disad\w*|topicality)\b",
    "lincoln-douglas": r"\b(?:value criterion|my (?:criterion|value))\b",
    "public-forum": r"\b(?:final focus|crossfire)\b",
}
"""The formats that most recordings are in, and words that give each away."""
_DECLARES = re.compile(r"\b(?:i|we)(?: \w+ly)? (?:(?P<aff>affirm)|negate)\b", re.I)
_OFFICIAL = re.compile(r"\b(?:judge|timer|timekeeper|moderator|observer|spectator|coach|tab ?room)\b", re.I)
_DECIDES = re.compile(
    r"\b(?:i(?:'m| am|'ll| will)?(?: end(?:ed)? up)? vot(?:e|ed|ing) (?:for|aff|neg|pro|con)"
    r"|my (?:decision|rfd)|reason for (?:my |the )?decision|it(?:'s| is) a [23]-[01]"
    r"|congratulations to|welcome to)",
    re.I,
)

# What each sign adds to a seating's score. A stretch of a speech's length is worth `_FULL_LENGTH`.
_SAME_SEAT, _NEW_SEAT, _PARTNERS_SEAT, _SECOND_VOICE, _OTHER_SIDE = 1.0, 0.5, -0.3, -1.5, -3.0
_DECLARED, _URGED, _IN_DOCUMENT, _ANNOUNCED = 3.0, 0.7, 6.0, 4.0
_QUESTIONED, _TOO_LONG, _SKIPPED, _UNHEARD = 0.7, -0.4, -1.6, -0.3
_RESUMED, _VOCABULARY, _UNUSUAL, _NO_FORMAT = 1.5, 1.0, -0.5, -1.2
_FULL_LENGTH, _DIALOGUE, _AFTER_A_BREAK, _A_DECISION, _NEG_FIRST = 2.0, -2.0, 0.3, -4.0, -0.1
_GRACE = 1.06
"""A speech may run to this many times its time before that counts against its slot."""
_OPENING_CHARACTERS = 600
"""How far into a floor a judge's opening words are looked for."""


@dataclass(frozen=True)
class _Candidate:
    """A floor that may be a speech, and the signs of which one."""

    floor: Floor
    weight: float
    for_aff: float
    """Below zero, it speaks for the negative."""
    seconds: float
    document: str
    is_questioned: bool = False
    resumes: Floor | None = None
    """The same voice's floor just before, if this could be more of it."""
    called: Label | None = None
    """The speech that its speaker says it is."""


@dataclass(frozen=True)
class Seating:
    """The floors that make each speech of a format."""

    format: Format
    score: float = 0.0
    speeches: tuple[tuple[Slot, tuple[Floor, ...]], ...] = ()
    due: int = 0

    @property
    def seats(self) -> dict[str, Slot]:
        """Each voice's first speech, in speaking order."""
        found: dict[str, Slot] = {}
        for slot, floors in self.speeches:
            found.setdefault(floors[0].voice, slot)
        return found


def is_official(voice: str) -> bool:
    """Whether a screen name says that its owner is no debater."""
    return bool(_OFFICIAL.search(voice))


def seat(
    lines: Sequence[TextLine],
    floors: Sequence[Floor],
    format: Format | None,
    formats: Mapping[str, Format],
    kinds: Kinds,
) -> Seating | None:
    """The likeliest seating, in `format` if one is given; None if nobody talks for long enough."""
    candidates = _candidates(lines, floors)
    text = " ".join(line.spoken for line in lines)
    choices = [(format, 0.0)] if format else [(each, _prior(each, text)) for each in formats.values()]
    choices += [(swapped, prior + _NEG_FIRST) for each, prior in choices if (swapped := con_first(each))]
    for first in () if format else Side:
        sides = [first.opponent if turn % 2 else first for turn in range(len(candidates))]
        choices.append((plain_format(sides, kinds), _NO_FORMAT + _NEG_FIRST * (first is Side.NEG)))
    best = max((_best(candidates, Seating(each, prior)) for each, prior in choices), key=lambda it: it.score)
    if best.format.name == PLAIN and best.speeches:
        fitted = plain_format([slot.side for slot, _ in best.speeches], kinds)
        speeches = tuple(zip(fitted.slots, (floors for _, floors in best.speeches), strict=False))
        return replace(best, format=fitted, speeches=speeches)
    return best if best.speeches else None


def _prior(format: Format, text: str) -> float:
    words = _USUAL.get("hs-policy" if format.name == "college-policy" else format.name)
    return _VOCABULARY * bool(words and re.search(words, text, re.I)) + _UNUSUAL * (format.name not in _USUAL)


def in_spoken_order(format: Format, lines: Sequence[TextLine]) -> Format:
    """The format with the negative first, if it has a coin flip and "we negate" is heard first."""
    declared = _DECLARES.search(" ".join(line.spoken for line in lines))
    if declared and not declared["aff"] and (swapped := con_first(format)):
        before = declared.string[: declared.start()]
        return swapped if len(before.split()) < _SHORTEST_CASE else format
    return format


def con_first(format: Format) -> Format | None:
    """The format after a coin flip has put the negative first, if it is one with crossfires."""
    has_flip = any(slot.cx and slot.cx.shared for slot in format.slots)
    return other_side_first(Split(format, [])).format if has_flip else None


def _candidates(lines: Sequence[TextLine], floors: Sequence[Floor]) -> list[_Candidate]:
    longest = sorted((it for it in floors if not is_official(it.voice)), key=lambda it: -it.words)
    usual = median([it.words for it in longest[:3]] or [0])
    fewest = max(_FEWEST_WORDS, usual / 20)
    chosen = sorted((it for it in longest[:_MOST_FLOORS] if it.words >= fewest), key=lambda it: it.start)
    found: list[_Candidate] = []
    for floor in chosen:
        own = lines[floor.start : floor.end]
        text = " ".join(line.spoken for line in own)
        document = next((line.slot for line in own if line.slot), "")
        weight = min(_FULL_LENGTH, 1.5 * math.log(floor.words / (usual / 5)))
        is_dialogue = _is_dialogue(lines, floor)
        weight += _DIALOGUE if is_dialogue else _AFTER_A_BREAK * (own[0].pause >= BREAK)
        is_new = all(it.floor.voice != floor.voice for it in found)
        decides = _DECIDES.search(text[:_OPENING_CHARACTERS].replace("’", "'")) and not _DECLARES.search(text)
        weight += _A_DECISION * bool(is_new and decides)
        last = next((it.floor for it in reversed(found) if it.floor.voice == floor.voice), None)
        between = lines[last.end : floor.start] if last else ()
        is_near = words_of(between) < _LONGEST_HOLD_UP and sum(map(asks, between)) < 2
        is_alone = all(map(is_business, between)) and speaker_of(own[0]) == floor.voice
        is_more = is_near and (floor.words > LONGEST_ANSWER or (is_alone and not is_dialogue))
        lean = _for_aff(floor.voice, text)
        resumes, called = last if is_more else None, None if is_dialogue else announced(text)
        found.append(
            _Candidate(floor, weight, lean, seconds_of(own), document, resumes=resumes, called=called)
        )
    starts = [it.floor.start for it in found if it.weight > 0.5]
    return [
        replace(it, is_questioned=_is_questioning(lines[it.floor.end : end]))
        for it in found
        for end in [next((start for start in starts if start > it.floor.start), len(lines))]
    ]


def _is_dialogue(lines: Sequence[TextLine], floor: Floor) -> bool:
    """Whether a floor is a prompt answer to another's question, or a question that another answers."""
    first, last = lines[floor.start], lines[floor.end - 1]
    answers = floor.start > 0 and asks(lines[floor.start - 1]) and first.pause < BREAK / 2
    is_answered = floor.end < len(lines) and asks(last) and lines[floor.end].pause < BREAK / 2
    return (answers and not is_business(first)) or (is_answered and floor.words < LONGEST_ANSWER)


def _is_questioning(lines: Sequence[TextLine]) -> bool:
    return sum(map(asks, lines)) >= 2 and len(set(map(speaker_of, lines))) >= 2


def side_in_name(voice: str) -> Side | None:
    """The side in a screen name such as "Ada (1A)" or "NEG Lakeview"."""
    words = re.findall(r"\b(?:[12][AN]|aff|neg|pro|con)\b", voice, re.I)
    sides = {label.side for word in words if (label := read_label(word))}
    return sides.pop() if len(sides) == 1 else None


def _for_aff(voice: str, text: str) -> float:
    sign = {Side.AFF: 1, Side.NEG: -1, None: 0}
    declared = _DECLARES.search(text)
    lean = _DECLARED * (sign[side_in_name(voice)] + ((1 if declared["aff"] else -1) if declared else 0))
    return lean + _URGED * sum(sign[side] for side in sides_urged(text))


def _best(candidates: Sequence[_Candidate], empty: Seating) -> Seating:
    """A beam search, in which each candidate is left out, continues a speech, or is one of the next."""
    beam = [empty]
    for candidate in candidates:
        grown = [each for seating in beam for each in (seating, *_with(seating, candidate))]
        kept: dict[object, Seating] = {}
        for each in sorted(grown, key=lambda seating: -seating.score):
            voices = tuple((slot.name, floors[0].voice) for slot, floors in each.speeches)
            kept.setdefault(
                (voices, bool(each.speeches) and each.speeches[-1][1][-1] is candidate.floor), each
            )
        beam = list(kept.values())[:_BEAM]
    owed = 0.0 if empty.format.name == PLAIN else _UNHEARD
    ended = [
        replace(it, score=it.score + owed * (len(it.format.slots) - it.due)) for it in beam if it.speeches
    ]
    return max(ended, key=lambda seating: seating.score, default=replace(empty, score=-math.inf))


def _with(seating: Seating, candidate: _Candidate) -> Iterator[Seating]:
    format, floor, is_plain = seating.format, candidate.floor, seating.format.name == PLAIN
    if seating.speeches and candidate.resumes is seating.speeches[-1][1][-1]:
        slot, floors = seating.speeches[-1]
        gain = _RESUMED + (max(candidate.weight, 0) + _document_fit(candidate, slot)) / 2
        gain += _QUESTIONED * (candidate.is_questioned and bool(slot.cx))
        speeches = (*seating.speeches[:-1], (slot, (*floors, floor)))
        yield replace(seating, score=seating.score + gain, speeches=speeches)
    seats, called = seating.seats, candidate.called and slot_for(candidate.called, format)
    for skipped, slot in enumerate(format.slots[seating.due :][: 1 if is_plain else None]):
        if skipped > 2 and seating.speeches and not (candidate.document or called):
            break
        gain = candidate.weight + _SKIPPED * skipped + _document_fit(candidate, slot)
        gain += 0.0 if not candidate.called else _ANNOUNCED if slot == called else -_ANNOUNCED
        gain += _voice_fit(floor.voice, slot, seats)
        gain += candidate.for_aff if slot.side is Side.AFF else -candidate.for_aff
        gain += _TOO_LONG * (candidate.seconds > slot.seconds * _GRACE)
        if candidate.is_questioned:
            gain += _QUESTIONED if slot.cx else 0.0 if is_plain else -_QUESTIONED
        elif slot.cx:
            gain -= _QUESTIONED / 3
        speeches = (*seating.speeches, (slot, (floor,)))
        yield Seating(format, seating.score + gain, speeches, seating.due + skipped + 1)


def _document_fit(candidate: _Candidate, slot: Slot) -> float:
    return (
        0.0 if not candidate.document else _IN_DOCUMENT if candidate.document == slot.name else -_IN_DOCUMENT
    )


def _voice_fit(voice: str, slot: Slot, seats: Mapping[str, Slot]) -> float:
    """Partners swap speeches or share a microphone, and a diarizer may hear one person as two."""
    if own := seats.get(voice):
        if own.side is not slot.side:
            return _OTHER_SIDE
        return _SAME_SEAT if own.speaker == slot.speaker else _PARTNERS_SEAT
    return _SECOND_VOICE if any(each.speaker == slot.speaker for each in seats.values()) else _NEW_SEAT
