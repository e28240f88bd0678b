"""Who held the floor in a recording, and for how long: the stretches that could be speeches."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from debater.core.text import count_words, sentences
from debater.reading.lines import TextLine
from debater.reading.timed import BREAK, RecordedLine, speaker_of

_RISING = re.compile(
    r"\b(?:(?:is|if) (?:every|any)(?:one|body)(?: is)? (?:not )?(?:ready|good|set)|ready when you are"
    r"|(?:every(?:one|body)|judges?|opponents?|partner|you all|y'all)(?:'s| is| are)? "
    r"(?:ready|good)\W*$"
    r"|(?:the|my|our) order(?: is|'s| will be)|(?:^|time |brief |quick |my |our )road ?map"
    r"|(?:time|timer|clock) (?:starts|begins|will start)"
    r"(?: now| on my| in three|\W*$)"
    r"|(?:starting|start) (?:my |the )?time|can (?:you|everyone)(?: all)? hear me)",
    re.I,
)
_SITTING = re.compile(r"\b(?:ready|open) (?:for|to) (?:cross|cx|question)", re.I)
_FIRST_QUESTION = re.compile(r"\b(?:have|take|get|ask|like|want) (?:the )?first question", re.I)
_PREP = re.compile(
    r"\bprep\b|\bno (?:further|more) questions|^\W*(?:(?:ok\w*|and)\W+)?(?:that'?s )?time\W*$", re.I
)
_BUSINESS = re.compile(
    r"\b(?:(?:sen[dt]|sending|get|got|have) (?:out )?(?:the|your|my|our) (?:doc|email|speech doc)"
    r"|email chain|(?:doc|email)(?:ument)?(?: is|'s| was)? (?:sent|out)|you(?:'re| are) (?:muted|on mute)"
    r"|cutting out|(?:seconds?|minutes?) (?:left|remaining|used)|whenever you(?:'re| are) ready"
    r"|slow down|speak up)\b"
    r"|^\W*(?:(?:clear(?:er)?|slow(?:er)?|louder|sorry|ready|go ahead|bless you|please|mm-?hmm|uh-huh"
    r"|\w+ (?:seconds|minutes?))\W*)+$",
    re.I,
)
_ASSENT = re.compile(
    r"(?:\W*(?:yes|yeah|yep|ok(?:ay)?|sure|right|good|thanks|thank you|i'm|we're|ready)\b)+\W*", re.I
)
_ASKING = re.compile(
    r"(?:(?:so|and|but|okay|ok|well|then) )*(?:who|what|when|where|why|how|which"
    r"|(?:is|are|do|does|did|can|could|would|will)(?:n't)? "
    r"(?:you|your|that|the|it|there|this|they|we))\b",
    re.I,
)
_LONGEST_REMARK = 30
_LONGEST_CALL = 10
"""In a longer sentence, "slow down" or "two minutes left" is probably part of an argument."""
_LONGEST_SLIP = 45
"""The most words in a row that a diarizer is taken to have given to the wrong voice."""
LONGEST_ANSWER = 120
"""Few answers in cross-examination have more words."""
_HANDOVER = 2.0
"""Seconds of silence that show a real change of speaker."""
_LONGEST_OPENING = 80


@dataclass(frozen=True)
class Floor:
    """The lines from `start` up to `end`, which are one voice's but for slips and interruptions."""

    voice: str
    start: int
    end: int
    words: int


def in_sentences(lines: Sequence[TextLine]) -> list[TextLine]:
    """The lines cut at each sentence's end, since one paragraph may hold a roadmap and a speech."""
    cut = []
    for line in lines:
        first, *rest = [line.text] if line.level or line.heard else sentences(line.text) or [line.text]
        cut.append(replace(line, text=first) if rest else line)
        cut += [replace(line, text=sentence, pause=0.0, runs_on=True) for sentence in rest]
    return cut


def rejoined(lines: Sequence[TextLine]) -> list[TextLine]:
    """The sentences of each line as one line again."""
    groups: list[list[TextLine]] = []
    for line in lines:
        last = groups[-1][-1] if groups else None
        if last and last.number == line.number and line.runs_on and not (last.level or last.heard):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [replace(group[0], text=" ".join(line.text for line in group)) for group in groups]


def words_of(lines: Sequence[TextLine]) -> int:
    return sum(count_words(line.spoken) for line in lines if not line.silent)


def is_business(line: TextLine) -> bool:
    """Whether a line is about running the round, as "Is everyone ready?" and "Thirty seconds" are."""
    return _says(line, _RISING, _SITTING, _FIRST_QUESTION, _PREP, _BUSINESS)


def is_assent(line: TextLine) -> bool:
    return len(line.text) < 60 and bool(_ASSENT.fullmatch(line.text))


def ends_questions(line: TextLine) -> bool:
    return _says(line, _PREP)


def asks(line: TextLine) -> bool:
    """Whether a line puts a question. Automatic captions may have no question marks."""
    text = line.text.rstrip("\"”') ")
    return (text.endswith("?") or (_is_bare(line) and bool(_ASKING.match(text)))) and not is_business(line)


def _is_bare(line: TextLine) -> bool:
    """Whether a line has no capitals or punctuation, so that any of it might be a question."""
    return line.text.islower() and not line.text.endswith((".", "!", ",", "?"))


def _says(line: TextLine, *phrases: re.Pattern[str]) -> bool:
    words, text = line.text.count(" ") + 1, line.text.replace("’", "'")
    if line.heard or words > _LONGEST_REMARK:
        return False
    return any(phrase.search(text) for phrase in phrases if phrase is not _BUSINESS or words <= _LONGEST_CALL)


def floors_of(lines: Sequence[TextLine]) -> list[Floor]:
    """Every stretch that one voice held, in order. Together they cover the lines."""
    edges = [
        at for at in range(1, len(lines)) if _changes(lines[at - 1], lines[at]) or _turns_away(lines, at)
    ]
    floors: list[Floor] = []
    for start, end in pairwise([0, *edges, len(lines)]):
        floors.append(Floor(speaker_of(lines[start]), start, end, words_of(lines[start:end])))
        while back := next((back for back in (3, 4) if _resumes(lines, floors[-back:], back)), 0):
            first = floors[-back]
            floors[-back:] = [Floor(first.voice, first.start, end, sum(it.words for it in floors[-back:]))]
    return _with_edges(lines, floors)


def _changes(last: TextLine, line: TextLine) -> bool:
    if speaker_of(last) != speaker_of(line) or line.pause >= BREAK:
        return True
    return (
        _says(last, _SITTING)
        or _says(line, _FIRST_QUESTION)
        or bool(last.slot != line.slot and last.slot and line.slot)
    )


def _turns_away(lines: Sequence[TextLine], at: int) -> bool:
    """Whether a speaker, after a silence, calls for prep or puts a question that another answers."""
    if not _is_handover(lines[at]):
        return False
    reply = [line for line in lines[at + 1 : at + 3] if speaker_of(line) != speaker_of(lines[at])]
    return _says(lines[at], _PREP) or (asks(lines[at]) and bool(reply) and not _is_handover(reply[0]))


def _resumes(lines: Sequence[TextLine], floors: Sequence[Floor], count: int) -> bool:
    """Whether the last of these floors only carries on the first, past a slip or an interruption."""
    if len(floors) < count:
        return False
    first, *between, last = floors
    if first.voice != last.voice or any(floor.voice == first.voice for floor in between):
        return False
    others, before = lines[first.end : last.start], lines[first.end - 1]
    pause = max(lines[floor.start].pause for floor in (*between, last))
    if (
        _says(before, _SITTING)
        or pause >= BREAK
        or any(_says(line, _FIRST_QUESTION, _PREP) for line in others)
    ):
        return False
    if all(map(is_business, others)):
        return True
    words = sum(floor.words for floor in between)
    is_brief = words <= _LONGEST_SLIP and 2 * words <= first.words + last.words
    if not is_brief or any(_is_handover(lines[floor.start]) for floor in (*between, last)):
        return False
    around = [*_nearby(lines, first.end - 1, -1), *_nearby(lines, last.start, 1)]
    theirs = [line for line in around if speaker_of(line) != first.voice and not is_business(line)]
    comes_back = bool({*map(speaker_of, others)} & {*map(speaker_of, theirs)})
    if comes_back and all(map(_is_bare, (*others, *theirs))):
        return False
    is_answered = asks(before) and first.words <= _LONGEST_SLIP
    asked = is_answered + any(map(asks, others)) + any(map(asks, theirs))
    return asked + (comes_back and (asked or asks(before))) < 2


def _is_handover(line: TextLine) -> bool:
    is_exact = isinstance(line, RecordedLine) and line.is_exact
    return line.pause >= (_HANDOVER if is_exact else 1.5 * _HANDOVER)


def _nearby(lines: Sequence[TextLine], at: int, step: int) -> Iterator[TextLine]:
    """The lines on one side, for as long as an answer in cross-examination lasts or until a silence."""
    words = 0
    while 0 <= at < len(lines) and words <= LONGEST_ANSWER:
        yield lines[at]
        if any(map(_is_handover, lines[at + (step > 0) : at + (step > 0) + 1])):
            return
        words, at = words + count_words(lines[at].spoken), at + step


def _with_edges(lines: Sequence[TextLine], floors: Sequence[Floor]) -> list[Floor]:
    """The floors, each long one with a first or last sentence that a diarizer gave to another voice."""

    def is_slip(short: Floor, long: Floor, far_edge: int) -> bool:
        own, seam = lines[short.start : short.end], max(short.start, long.start)
        is_apart = far_edge in {0, len(lines)} or _is_handover(lines[far_edge])
        is_talk = any(asks(line) or is_business(line) or is_assent(line) for line in own)
        is_close = lines[seam].pause < 1 and not _says(lines[seam - 1], _SITTING)
        is_brief = short.words <= min(_LONGEST_REMARK, long.words / 8)
        return is_brief and is_apart and is_close and not is_talk and 0 < far_edge < len(lines)

    done: list[Floor] = []
    for floor in floors:
        last = done[-1] if done else None
        if last and is_slip(floor, last, floor.end):
            done[-1] = replace(last, end=floor.end, words=last.words + floor.words)
        elif last and is_slip(last, floor, last.start) and not is_business(lines[floor.start]):
            done[-1] = replace(floor, start=last.start, words=last.words + floor.words)
        else:
            done.append(floor)
    return done


def grown(lines: Sequence[TextLine], floor: Floor, beside: Sequence[Floor], may_be_questions: bool) -> Floor:
    """A speech's floor, with as many of those beside it, nearest first, as run on from it with no silence.

    Slips that come close together look like a dialogue until it is known where the speeches are.
    """
    run: list[Floor] = []
    for each in beside:
        seam = each.start if each.start > floor.start else each.end
        if _is_handover(lines[seam]) or _says(lines[seam - 1], _SITTING, _PREP):
            break
        if _says(lines[seam], _FIRST_QUESTION, _PREP):
            break
        run.append(each)
    theirs = [() if it.voice == floor.voice else lines[it.start : it.end] for it in run]
    asked = [sum(map(asks, said)) or any(map(_is_bare, said)) for said in theirs]
    whole, own, words = floor, 0, 0
    for count, each in enumerate(run, 1):
        words += each.words
        if each.voice != floor.voice:
            continue
        own += each.words
        is_speech = sum(asked) < 2 or (each.words > LONGEST_ANSWER and sum(asked[:count]) < 2)
        if words - own <= max(own, _LONGEST_SLIP) and (is_speech or not may_be_questions):
            start, end = min(floor.start, each.start), max(floor.end, each.end)
            whole = Floor(floor.voice, start, end, floor.words + words)
    return whole


def runs_into(lines: Sequence[TextLine], floor: Floor, later: Floor) -> bool:
    """Whether the talk goes on from one floor to a later one with no silence."""
    return not any(map(_is_handover, lines[floor.end : later.start + 1]))


def first_words(lines: Sequence[TextLine], floor: Floor) -> int:
    """The index at which a speech begins, after any roadmap and "Is everyone ready?"."""
    begins, words = floor.start, 0
    for at in range(floor.start, floor.end - 1):
        line = lines[at]
        if line.heard or words > min(_LONGEST_OPENING, floor.words / 2):
            break
        if re.search(r"\b(?:affirm|negate|resolved)\b", line.text, re.I):
            break
        is_unfinished = at > floor.start and not lines[at - 1].text.endswith((".", "?", "!"))
        is_rest = is_unfinished and (line.text.endswith((".", "?")) or not lines[at - 1].text.islower())
        if _says(line, _RISING) or (begins == at and (is_business(line) or is_assent(line) or is_rest)):
            begins = at + 1
        words += count_words(line.text)
    return begins
