"""A recording's speeches and cross-examinations, found from who is speaking."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from debater.core.formats import Format, Slot
from debater.core.positions import Kinds
from debater.core.sides import Side
from debater.core.text import counted
from debater.reading.floors import (
    Floor,
    asks,
    ends_questions,
    first_words,
    floors_of,
    grown,
    in_sentences,
    is_assent,
    is_business,
    rejoined,
    runs_into,
    words_of,
)
from debater.reading.lines import TextLine
from debater.reading.plain import PLAIN
from debater.reading.seating import Seating, is_official, seat
from debater.reading.sections import Section, Split
from debater.reading.timed import BREAK, speaker_of
from debater.reading.unlabelled import is_debate

_LONG_TALK = 150
"""So many words in a row from a debater, in no speech, may be a speech that was missed."""


def split_by_voices(
    lines: Sequence[TextLine], format: Format | None, formats: Mapping[str, Format], kinds: Kinds
) -> Split | None:
    """The speeches among lines that know their speakers; None if not, or if labelled or no debate."""
    typed = [line for line in lines if line.is_heading and not line.slot]
    if len(typed) > 1 or len(set(filter(None, map(speaker_of, lines)))) < 2:
        return None
    top = next(at for at, line in enumerate(lines) if speaker_of(line))
    said = in_sentences([line for line in lines[top:] if speaker_of(line)])
    every = floors_of(said)
    seating = seat(said, every, format, formats, kinds)
    if seating is None:
        return None
    seating = _whole(said, every, seating)
    sides = {voice: slot.side for voice, slot in seating.seats.items()}
    starts = [first_words(said, floors[0]) for _, floors in seating.speeches]
    split = Split(seating.format, [], [*lines[:top], *rejoined(said[: starts[0]])])
    slips = 0
    for (slot, floors), (start, following) in zip(
        seating.speeches, pairwise([*starts, len(said)]), strict=True
    ):
        speech = _speech(said, start, floors)
        questions: list[int] = []
        if slot.cx or (seating.format.name == PLAIN and following < len(said)):
            questions = _questions(said, range(floors[-1].end, following), slot, sides)
        asked = _marked([said[at] for at in questions], slot, sides)
        split.sections.append(Section(slot, rejoined([said[at] for at in speech]), asked))
        slips += words_of([said[at] for at in speech if speaker_of(said[at]) != floors[0].voice])
        kept = {*speech, *questions}
        for is_kept, run in groupby(range(start, following), key=kept.__contains__):
            split.left_out += [] if is_kept else [rejoined([said[at] for at in run])]
    is_whole = len(split.sections) == len(seating.format.slots) and seating.format.name != PLAIN
    if not (format or is_whole or is_debate(said)):
        return None
    _explain(split, seating, said, slips)
    return split


def who_spoke(split: Split) -> list[str]:
    """A note on whose voice is heard most in each speech, since a ballot names only seats; or none."""
    given: dict[str, list[str]] = {}
    for section in split.sections:
        heard: Counter[str] = Counter()
        for line in section.lines:
            heard[speaker_of(line)] += words_of([line])
        if voice := max(heard, key=heard.__getitem__, default=""):
            given.setdefault(voice, []).append(section.slot.name)
    said = "; ".join(f"{voice} ({', '.join(slots)})" for voice, slots in given.items())
    return [f"The speakers are {said}."] * bool(given)


def _whole(lines: Sequence[TextLine], every: Sequence[Floor], seating: Seating) -> Seating:
    """The seating with each speech grown over the floors beside it that are more of it."""
    taken = [(slot, floor) for slot, floors in seating.speeches for floor in floors]
    limits = [*(floor.start for _, floor in taken[1:]), len(lines)]
    speeches: dict[Slot, list[Floor]] = {}
    reached, was_questioned = 0, False
    for (slot, floor), limit in zip(taken, limits, strict=True):
        before = [each for each in reversed(every) if reached <= each.start < floor.start]
        after = [each for each in every if floor.end <= each.start < limit]
        is_questioned = bool(slot.cx) or seating.format.name == PLAIN
        whole = grown(lines, grown(lines, floor, before, was_questioned), after, is_questioned)
        own = speeches.setdefault(slot, [])
        if own and runs_into(lines, own[-1], whole):
            whole = replace(whole, start=own[-1].start, words=own.pop().words + whole.words)
        own.append(whole)
        reached, was_questioned = whole.end, is_questioned
    return replace(seating, speeches=tuple((slot, tuple(own)) for slot, own in speeches.items()))


def _speech(lines: Sequence[TextLine], start: int, floors: Sequence[Floor]) -> list[int]:
    """The indexes of a speech's lines. Another voice's words stay unless they are about the round."""
    return [
        at
        for floor in floors
        for at in range(max(start, floor.start), floor.end)
        if (voice := speaker_of(lines[at])) == floor.voice
        or not (is_official(voice) or is_business(lines[at]) or is_assent(lines[at]))
    ]


def _questions(lines: Sequence[TextLine], gap: range, slot: Slot, sides: Mapping[str, Side]) -> list[int]:
    """The indexes of the cross-examination among the lines between two speeches."""
    heard = Counter(speaker_of(lines[at]) for at in gap if asks(lines[at]))
    debaters = set(sides)
    # In part of a round, the asker may never give a speech.
    if heard and not any(sides.get(voice) is slot.side.opponent for voice in heard):
        debaters |= {voice for voice, _ in heard.most_common(1) if not is_official(voice)}
    found: list[int] = []
    for at in gap:
        line = lines[at]
        is_begun = len({speaker_of(lines[each]) for each in found[:20]}) > 1
        if is_begun and (ends_questions(line) or (line.pause >= 2 * BREAK and not asks(line))):
            break
        if line.pause >= BREAK and not is_begun:
            found = []
        if speaker_of(line) in debaters and not is_business(line) and (found or not is_assent(line)):
            found.append(at)
    turns = len(list(groupby(sides.get(speaker_of(lines[at]), slot.side.opponent) for at in found)))
    # Good questions are often put as statements.
    return found if turns >= (2 if any(asks(lines[at]) for at in found) else 5) else []


def _marked(lines: Sequence[TextLine], slot: Slot, sides: Mapping[str, Side]) -> list[TextLine]:
    """The lines as a typed cross-examination has them: after "Q:" and "A:", or a side where both ask."""
    is_shared = not slot.cx or slot.cx.shared
    marks = {Side.AFF: "Pro", Side.NEG: "Con"} if is_shared else {slot.side: "A", slot.side.opponent: "Q"}
    marked = []
    for side, turn in groupby(lines, key=lambda line: sides.get(speaker_of(line), slot.side.opponent)):
        own = list(turn)
        words = " ".join(line.spoken for line in own if not line.silent)
        marked.append(TextLine(f"{marks[side]}: {words}", number=own[0].number))
    return marked


def _explain(split: Split, seating: Seating, lines: Sequence[TextLine], slips: int) -> None:
    """Add to the split who was taken for which seat, and what was left out."""
    given: dict[str, list[str]] = {}
    for slot, floors in seating.speeches:
        given.setdefault(floors[0].voice, []).append(slot.name)
    seats = "; ".join(
        f"{voice} is the {slot.side.full_name} ({', '.join(given[voice])})"
        for voice, slot in seating.seats.items()
    )
    split.guesses.append("The speeches and their sides are a guess from who speaks when.")
    split.notes.append(f"Seats were guessed from the order of voices: {seats}.")
    if others := [voice for voice in dict.fromkeys(map(speaker_of, lines)) if voice not in given]:
        split.notes.append(
            f"Taken as giving no speech: {', '.join(others[:10])}{', and others' * (len(others) > 10)}."
        )
    if slips:
        split.notes.append(
            f"Taken as the speaker's own, though under another name in a speech: {counted(slips, 'word')}."
        )
    if words := sum(map(words_of, split.left_out)):
        split.notes.append(
            f"Left out as roadmaps, prep time, remarks or the decision: {counted(words, 'word')}."
        )
    for stretch in split.left_out:
        for voice, turn in groupby(stretch, key=speaker_of):
            own = list(turn)
            if voice in given and words_of(own) > _LONG_TALK:
                split.guesses.append(
                    f"From line {own[0].number}, {words_of(own):,} words by a debater are taken as no speech."
                )
