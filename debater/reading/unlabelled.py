"""A proposed split for a round with no labels, from pauses and what debaters say as they rise and sit."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from debater.core.formats import Format, Slot
from debater.core.positions import Kinds
from debater.core.sides import Side
from debater.core.text import count_words, sentences
from debater.reading.labels import sides_urged
from debater.reading.lines import TextLine
from debater.reading.plain import plain_format
from debater.reading.resolutions import heading_lines
from debater.reading.seating import in_spoken_order
from debater.reading.sections import Section, Split

_DEBATE = re.compile(
    r"\b(resol(?:ved|ution)|affirm|negat(?:e|ive)|opponent|contention|counterplan|disad|kritik|topicality|rebut"
    r"|judge|ballot|vot(?:e|ing)|the plan|the motion|they (?:say|claim|argue|drop)|extend|outweigh|solven"
    r"|cross.?ex|debate|uniqueness|impact|the aff\b|the neg\b|[12][an][cr]\b)",
    re.I,
)
_RISES = re.compile(
    r"\b(?:(?:is|if) (?:everyone|everybody|anyone|the judge)(?: is)? (?:not )?ready|the order (?:is|will be)"
    r"|road ?map|time (?:starts|begins)|(?:i|we) (?:affirm|negate|oppose)|this is the [12][an][cr])\b",
    re.I,
)
_SITS = re.compile(
    r"\b(?:(?:ready|open) (?:for|to) (?:cross|cx|questions)|thank you\W*$|vote (?:aff|neg|pro|con)\w*\W*$"
    r"|ballot\W*$|no further questions|that'?s time)",
    re.I,
)
_EVENTS = {
    "public-forum": r"final focus|crossfire",
    "lincoln-douglas": r"value criterion|my criterion|my value",
    "hs-policy": r"\b(?:[12][an][cr]|counterplan|disad\w*|topicality|solvency|the plan)\b",
}
_SHORTEST = 25
_ONE_BREATH = 250
"""A paragraph of more words than this may hold more than one speech."""


def is_debate(lines: Sequence[TextLine]) -> bool:
    """Whether some unlabelled text has enough of debaters' words in it to be worth a guess."""
    text = " ".join(line.spoken for line in lines)
    terms = {term.casefold() for term in _DEBATE.findall(text)}
    return any(line.slot for line in lines) or (len(terms) >= 3 and count_words(text) >= 2 * _SHORTEST)


def propose_split(
    lines: Sequence[TextLine], format: Format | None, formats: Mapping[str, Format], kinds: Kinds
) -> Split:
    """A guess at where the speeches are."""
    preamble, lines = list(lines[: (top := heading_lines(lines))]), lines[top:]
    text = " ".join(line.spoken for line in lines)
    event = next((name for name, words in _EVENTS.items() if re.search(words, text, re.I)), "")
    if format := format or formats.get(event):
        format = in_spoken_order(format, lines)
    lines = [piece for line in lines for piece in _at_sentences(line)]
    urged = sides_urged(text)
    starts = _boundaries(lines, format, is_one_sided=len(urged) == 1)
    stretches = [list(lines[start:end]) for start, end in pairwise([0, *starts, len(lines)])]
    if format is None:
        speeches = sum(not _is_questions(stretch) for stretch in stretches) or 1
        first = next(iter(sides_urged(" ".join(line.spoken for line in stretches[0]))), Side.AFF)
        format = plain_format([first.opponent if turn % 2 else first for turn in range(speeches)], kinds)
    sections: list[Section] = []
    for stretch in stretches:
        done = format.slots.index(sections[-1].slot) + 1 if sections else 0
        pinned = next((format.slot(line.slot) for line in stretch if line.slot), None)
        if sections and not pinned and _is_questions(stretch):
            sections[-1].questions += stretch
        elif slot := _slot(stretch, pinned, format.slots[done:], sections[-1].slot if sections else None):
            sections.append(Section(slot, stretch))
        else:
            sections[-1].lines += stretch
    guess = "No speech is labelled, so where each begins is a guess from pauses and phrases."
    return Split(format, sections, preamble, guesses=[guess], unclear=True)


def whose_document(lines: Sequence[TextLine], owner: Side | None, *, is_word: bool) -> list[Side]:
    """The sides that an unlabelled file could be the own document of, likeliest first; none for a round.

    `owner` is the side that the file's name gives.
    """
    urged = sides_urged(" ".join(line.text for line in lines))
    carded = [line.card for line in lines if line.card and not line.slot]
    is_laid_out = is_word and (owner or len(urged) == 1 or any(line.level for line in lines))
    if not carded and (len(urged) > 1 or not (is_laid_out or (owner and urged == [owner]))):
        return []
    shown = [owner, *(card.origin.side for card in carded), *urged]
    return list(dict.fromkeys(filter(None, shown))) or list(Side)


def one_speech(lines: Sequence[TextLine], sides: Sequence[Side], format: Format) -> Split:
    """A team's own document with no label, as the first speech of the likeliest side."""
    slot = next((slot for slot in format.slots if slot.side is sides[0]), format.slots[0])
    guess = f"No speech is labelled, so the whole document is taken as the {slot.name}."
    return Split(format, [Section(slot, list(lines))], guesses=[guess])


def _at_sentences(line: TextLine) -> list[TextLine]:
    """One long paragraph may hold several speeches."""
    if line.level or line.heard or count_words(line.text) < _ONE_BREATH:
        return [line]
    first, *rest = sentences(line.text)
    return [
        replace(line, text=first),
        *(TextLine(sentence, runs_on=True, number=line.number) for sentence in rest),
    ]


def _boundaries(lines: Sequence[TextLine], format: Format | None, is_one_sided: bool) -> list[int]:
    before = [0, *accumulate(count_words(line.spoken) for line in lines)]
    strength = {
        at: min(lines[at].pause / 8, 3)
        + 1.2 * bool(_RISES.search(lines[at].spoken[:120]))
        + 1.1 * bool(_SITS.search(lines[at - 1].spoken[-120:]))
        + 0.1 * (not lines[at].runs_on)
        for at in range(1, len(lines))
    }
    chosen: list[int] = []
    pinned = [at for at, line in enumerate(lines) if line.slot]
    for last, first in pairwise(pinned):
        if lines[last].slot == lines[first].slot:
            strength |= dict.fromkeys(range(last + 1, first + 1), 0.0)
        else:
            chosen.append(max(range(first, last, -1), key=strength.__getitem__))
    most = 2 * len(format.slots) if format else 20
    shortest = max(_SHORTEST, before[-1] // 100)
    for at in sorted(strength, key=strength.__getitem__, reverse=True):
        if strength[at] < 1 or len(chosen) >= most:
            break
        if all(abs(before[at] - before[other]) >= shortest for other in (0, len(lines), *chosen)):
            chosen.append(at)
    if chosen or pinned:
        return sorted(chosen)
    paragraphs = [at for at in strength if not lines[at].runs_on and not lines[at - 1].is_heading]
    is_one_each = not is_one_sided and len(paragraphs) < (len(format.slots) if format else 10)
    return paragraphs if is_one_each else []


def _is_questions(stretch: Sequence[TextLine]) -> bool:
    every = sentences(" ".join(line.spoken for line in stretch))
    asked = sum(sentence.endswith("?") for sentence in every)
    return asked >= 2 and asked >= len(every) * 0.25


def _slot(
    stretch: Sequence[TextLine], pinned: Slot | None, left: Sequence[Slot], last: Slot | None
) -> Slot | None:
    """The slot for a stretch, or None if it is more of the last speech."""
    if pinned:
        return pinned if pinned in left else None
    text = " ".join(line.spoken for line in stretch)
    asked = sides_urged(text)
    if not left or len(asked) != 1 or left[0].side in asked:
        return left[0] if left else None
    return None if last else next((slot for slot in left if slot.side in asked), left[0])
