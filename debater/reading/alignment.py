"""What was heard, matched to the speech documents: which cards were read, and how far."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from debater.core.cards import Card, words_in
from debater.core.positions import Kinds
from debater.core.text import plain_words
from debater.reading.lines import TextLine
from debater.reading.passages import passages
from debater.reading.sections import Section
from debater.reading.timed import said_during

_RUN = 3
_BAND = 12
_ENOUGH = 0.5
"""The share of the words, up to where the speaker stopped, that a transcriber must have got right."""


@dataclass(frozen=True)
class _Found:
    start: int
    end: int
    line: TextLine


def align(
    heard: Sequence[TextLine], documents: Sequence[Section], kinds: Kinds
) -> tuple[list[TextLine], list[str]]:
    """The heard lines with each stretch that reads from a document replaced by its card, and notes."""
    tokens = [(at, token) for at, line in enumerate(heard) for token in line.text.split()]
    words = [_key(token) for _, token in tokens]
    places: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for at in range(len(words) - _RUN + 1):
        places[tuple(words[at : at + _RUN])].append(at)
    found: list[_Found] = []
    headings: dict[int, list[TextLine]] = {}
    notes = []
    for section in documents:
        above: list[TextLine] = []
        reached = 0
        for line in passages(section.lines, kinds):
            if line.is_heading:
                above = [*(each for each in above if each.level < line.level), line]
                continue
            match = _find(line, words, places, reached)
            if match:
                said = " ".join(token for _, token in tokens[match.start : match.end])
                found.append(replace(match, line=replace(match.line, slot=section.slot.name, heard=said)))
                words[match.start : match.end] = [""] * (match.end - match.start)
                headings[match.start] = [replace(each, slot=section.slot.name, silent=True) for each in above]
                above, reached = [], match.end
            if line.card and not match:
                notes.append(
                    f'{section.slot.name}: {line.card.spoken_cite} ("{line.text[:60]}") was not read.'
                )
            elif line.card and match and match.line.card and match.line.card != line.card:
                last = " ".join(match.line.card.read.split()[-4:])
                notes.append(
                    f'{section.slot.name}: {line.card.spoken_cite} was read only as far as "{last}".'
                )
    return _merged(heard, tokens, found, headings), notes


def _key(token: str) -> str:
    return "".join(plain_words(token)) or "-"


def _find(
    line: TextLine, words: list[str], places: dict[tuple[str, ...], list[int]], reached: int
) -> _Found | None:
    script = [_key(token) for token in line.spoken.split()]
    votes: Counter[int] = Counter()
    for at in range(len(script) - _RUN + 1):
        for place in places.get(tuple(script[at : at + _RUN]), ())[:50]:
            if words[place]:
                votes[(place - at) // _BAND] += 1
    if not votes:
        return None
    band = max(votes, key=lambda it: (votes[it] + votes[it + 1] / 2, (it + 1) * _BAND >= reached, -it))
    low = max(0, band * _BAND - 2 * _BAND)
    window = words[low : (band + 3) * _BAND + len(script) * 5 // 4]
    blocks = SequenceMatcher(None, script, window, autojunk=False).get_matching_blocks()[:-1]
    firm = [block for block in blocks if block.size >= _RUN]
    if not firm:
        return None
    # A stray word or two that matches far from the rest belongs to what was said before or after.
    first, last = firm[0], firm[-1]
    for block in reversed(blocks):
        if block.a < first.a and first.a - block.a - block.size <= 6 and first.b - block.b - block.size <= 6:
            first = block
    for block in blocks:
        if block.a > last.a and block.a - last.a - last.size <= 3 and block.b - last.b - last.size <= 3:
            last = block
    matched = sum(block.size for block in blocks if first.a <= block.a <= last.a)
    stopped, start, end = last.a + last.size, low + first.b, low + last.b + last.size
    if matched < _ENOUGH * stopped or "" in words[start:end]:
        return None
    if not line.card:
        return _Found(start, end, line) if matched >= 0.7 * len(script) else None
    body = len(line.card.read.split())
    unread = len(script) - stopped
    if body - unread < min(body, 5):
        return None
    # A transcriber that loses the last few words is not a speaker who stopped early.
    card = line.card if unread <= max(4, body * 0.15) else _marked(line.card, body - unread)
    return _Found(start, end, replace(line, card=card))


def _marked(card: Card, words: int) -> Card:
    """The card with its highlighting ended after so many read words."""

    def up_to(stop: int) -> tuple[tuple[int, int], ...]:
        return tuple((start, min(end, stop)) for start, end in card.read_spans if start < stop)

    low, high = 1, len(card.text)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (
            (middle, high) if len(words_in(card.text, up_to(middle)).split()) <= words else (low, middle - 1)
        )
    return card.but(highlight=up_to(low))


def _merged(
    heard: Sequence[TextLine],
    tokens: list[tuple[int, str]],
    found: list[_Found],
    headings: dict[int, list[TextLine]],
) -> list[TextLine]:
    starts = {match.start: match for match in found}
    lines: list[TextLine] = []
    at = 0
    while at < len(tokens):
        source = tokens[at][0]
        pause = heard[source].pause if at == 0 or tokens[at - 1][0] != source else 0.0
        if match := starts.get(at):
            read = (*headings[at], replace(match.line, runs_on=False))
            first, *rest = (
                said_during(each, heard[source], heard[tokens[match.end - 1][0]]) for each in read
            )
            lines += [replace(first, pause=pause), *rest]
            at = match.end
            continue
        end = at + 1
        while end < len(tokens) and tokens[end][0] == source and end not in starts:
            end += 1
        lines.append(replace(heard[source], text=" ".join(token for _, token in tokens[at:end]), pause=pause))
        at = end
    return lines
