"""A transcript cut at its labels into speeches and cross-examinations, and the format that they fit."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from debater.core.formats import Format, Slot
from debater.core.positions import Kinds
from debater.core.sides import Side
from debater.core.text import count_words
from debater.reading.cues import any_of, sheet_words
from debater.reading.labels import Label, read_label, sides_urged, slot_for
from debater.reading.layout import not_a_label
from debater.reading.lines import TAG, TextLine, has_words
from debater.reading.resolutions import heading_lines

SPEAKER = re.compile(r"[*_]*(?P<name>[^\W_][\w .'’()-]{0,30}?)[*_]*:[*_]*\s+(?P<words>.+)")
"""A line that begins with who is talking."""


@dataclass
class Section:
    """A speech and the questions after it."""

    slot: Slot
    lines: list[TextLine] = field(default_factory=list)
    questions: list[TextLine] = field(default_factory=list)
    label: TextLine | None = None
    """The line that began it, as it was written, if that was a label."""


@dataclass
class Split:
    """A transcript's speeches, in the format's order."""

    format: Format
    sections: list[Section]
    preamble: list[TextLine] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)
    """What may be wrong. The user is asked to check each, and the ballot states it."""
    unclear: bool = False
    """The layout does not show where the speeches begin, so a model could do better."""
    left_out: list[list[TextLine]] = field(default_factory=list)
    """Stretches after the preamble that are in no speech, such as a recorded decision."""


def labels_of(lines: Sequence[TextLine], format: Format | None) -> dict[int, Label]:
    """Every line that could be a label, by its index."""
    found = {}
    for at, line in enumerate(lines):
        label = None if line.card else read_label(line.text, format, line.is_heading)
        if label and not _is_mid_sentence(lines, at):
            found[at] = label
    return found


def _is_mid_sentence(lines: Sequence[TextLine], at: int) -> bool:
    """Wrapped text and captions can leave "the 2AC" or "results" alone on a line."""
    text, before = lines[at].text, lines[at - 1].text
    if not (at and lines[at].runs_on and re.search(r"[a-z,]$", before)) or re.search(r"[:*(\[]", text):
        return False
    goes_on = at + 1 < len(lines) and lines[at + 1].runs_on and lines[at + 1].text[:1].islower()
    return text[0].islower() or text.endswith((".", ",")) or (goes_on and not before.islower())


def split_by_names(
    lines: Sequence[TextLine], formats: Sequence[Format], kinds: Kinds, owner: Side | None = None
) -> Split | None:
    """The speeches of a transcript whose labels name a format's slots, in the format that fits best.

    `owner` is the side that the file's name gives.
    """
    labels = labels_of(lines, formats[0] if len(formats) == 1 else None)
    coded = any(label.is_coded or label.stage == "crossfire" for label in labels.values())
    bare = [label for label in labels.values() if label.side and not label.stage and not label.name]
    lettered = any(lines[at].text.strip(" *#").upper()[:2] in {"AC", "NC"} for at in labels)
    if not (coded or lettered or (len(formats) == 1 and not bare)):
        return None
    fits = [(format, _starts(lines, labels, format)) for format in formats]

    def fit(pair: tuple[Format, dict[int, Slot]]) -> tuple[int, bool, int]:
        format, starts = pair
        found = set(starts.values())
        worded = sum(slot.title.casefold() in lines[at].text.casefold() for at, slot in starts.items())
        named = sum(lines[at].text.strip(" *#").upper().startswith(slot.name) for at, slot in starts.items())
        if format.name == "public-forum" and _is_public_forum(lines):
            return len(found), True, len(lines)
        return len(found), found == set(format.slots[: len(found)]), named + worded

    format, starts = max(fits, key=fit)
    has_cx = any(label.kind == "cx" for label in labels.values())
    if not starts or (len(bare) > 2 * len(starts) and not has_cx and len(set(starts.values())) < 2):
        return None
    stray = _strays(lines, labels, starts, owner)
    starts = {at: slot for at, slot in starts.items() if at not in stray}
    split = _with_opening(cut_at(lines, labels, starts, format, kinds), owner)
    split.guesses += [not_a_label(lines[at]) for at in stray[:3]]
    first = starts[min(starts)]
    if first.side is not format.slots[0].side and not first.answers and len(set(starts.values())) > 1:
        return other_side_first(split)
    return split


def _strays(
    lines: Sequence[TextLine], labels: dict[int, Label], starts: dict[int, Slot], owner: Side | None
) -> list[int]:
    """The starts that only mention a speech, as a block "1AC---Grid" does in the negative's document."""
    if any(line.card for line in lines):
        owner = owner or starts[min(starts)].side
        ours = [at for at, slot in starts.items() if slot.side is owner]
        theirs = [at for at in starts if at not in ours]
        lowest = max((lines[at].level or TAG + 1 for at in ours), default=TAG + 1)
        is_bare = any(not (labels[at].extra or labels[at].speech) for at in ours)

        def is_block(at: int) -> bool:
            is_titled = bool(labels[at].extra or labels[at].speech)
            return (lines[at].level or TAG + 1) > lowest or (is_bare and is_titled)

        return theirs if all(map(is_block, theirs)) else []
    alone = [at for at in starts if not labels[at].speech]
    # Between two labels, one of another style is the speech that is due. After the last, nothing is due.
    return [at for at in starts if at > alone[-1]] if len(alone) > max(1, len(starts) / 2) else []


def _starts(lines: Sequence[TextLine], labels: dict[int, Label], format: Format) -> dict[int, Slot]:
    """The labels that really begin speeches: the likeliest run of them that keeps the format's order."""
    named: dict[int, Slot] = {}
    within = 0
    for at, line in enumerate(lines):
        within = 0 if 0 < line.level <= within else within
        label = labels.get(at)
        slot = slot_for(label, format) if label and label.kind == "speech" else None
        # Under the heading "1NR", a block called "2NC – Overview" is still part of the 1NR.
        if label and slot and not (within and (label.extra or label.speech)):
            named[at] = slot
            within = within or (line.level if line.is_heading else 0)
    best: dict[int, tuple[float, int | None]] = {}
    ends: dict[int, int] = {}
    for at, slot in named.items():
        label, place = labels[at], format.slots.index(slot)
        is_empty = not label.speech and (at + 1 == len(lines) or (at + 1 in named and named[at + 1] != slot))
        weight = 0.01 if is_empty else 1.0 if label.speech or label.extra else 2.0
        options = [
            (best[end][0] + (weight if was < place else 0.001), end)
            for was, end in ends.items()
            if was <= place
        ]
        best[at] = max([(weight, None), *options], key=lambda option: option[0])
        ends[place] = at if place not in ends or best[at][0] >= best[ends[place]][0] else ends[place]
    chain: dict[int, Slot] = {}
    link = max(best, key=lambda at: best[at][0], default=None)
    while link is not None:
        chain[link], link = named[link], best[link][1]
    # One side's speeches may all be filed before the other's.
    times, placed = Counter(named.values()), set(chain.values())
    for at, slot in named.items():
        if slot not in placed and (not labels[at].speech or times[slot] == 1):
            chain[at] = slot
            placed.add(slot)
    return dict(sorted(chain.items()))


def cut_at(
    lines: Sequence[TextLine], labels: dict[int, Label], starts: dict[int, Slot], format: Format, kinds: Kinds
) -> Split:
    """The lines cut where speeches start, with cross-examinations apart and any decision left out."""
    split = Split(format, [])
    sections: dict[Slot, Section] = {}
    times = Counter(starts.values())
    section, into, level = None, split.preamble, 0
    for at, line in enumerate(lines):
        label = labels.get(at)
        is_nested = 0 < level < line.level
        if label and at in starts:
            section = sections.setdefault(starts[at], Section(starts[at], label=line))
            into, level = section.lines, line.level
            if label.speech:
                into.append(replace(line, text=label.speech, level=0, runs_on=line.runs_on and bool(into)))
            elif (
                line.is_heading
                and label.is_coded
                and (times[starts[at]] > 1 or _names_a_position(label.extra, kinds))
            ):
                into.append(replace(line, text=label.extra))
        elif label and section and label.kind == "cx" and not (label.speech and "?" not in label.speech):
            into = section.questions
            into += [TextLine(label.speech, number=line.number)] if label.speech else []
        elif label and section and label.kind == "decision" and at > max(starts) and not is_nested:
            split.notes.append(f'The part from "{line.text[:40]}" on is a decision, and is left out.')
            split.left_out.append(list(lines[at:]))
            break
        elif label and label.kind == "aside" and not is_nested and not line.text.endswith(("end.", "End.")):
            split.notes += [f'Left out as no part of a speech: "{line.text[:60]}".'] if label.speech else []
        else:
            into.append(line)
    split.sections = [sections[slot] for slot in format.slots if slot in sections and _says(sections[slot])]
    return split


def _is_public_forum(lines: Sequence[TextLine]) -> bool:
    """Public Forum teams head their documents "1AC" and "2NC" too, but have contentions and no plan."""
    tags = " ".join(line.text for line in lines)
    told = re.search(r"\b(?:contention|we (?:affirm|negate)|c[12])\b", tags, re.I)
    return bool(told and any(line.card for line in lines) and not re.search(r"\bplan\b", tags, re.I))


def _with_opening(split: Split, owner: Side | None) -> Split:
    """People often leave the first speech unlabelled, and head only those after it."""
    top = heading_lines(split.preamble)
    title, opening = split.preamble[:top], split.preamble[top:]
    said = [line for line in opening if not line.is_heading]
    text = " ".join(line.text for line in said)
    urged = sides_urged(text)
    if not split.sections or not (
        any(line.card for line in said) or count_words(text) > (25 if urged else 150)
    ):
        return split
    first = split.sections[0]
    sides = {section.slot.side for section in split.sections}
    is_document = any(line.card for line in (*said, *first.lines))
    is_own = len(sides) == 1 and (urged[0] in sides if urged else is_document or owner in sides)
    earlier = split.format.slots[: split.format.slots.index(first.slot)]
    fitting = (each for each in earlier if each.side in (urged[:1] or sides))
    slot = next(fitting, None if is_own else next(iter(earlier), None))
    if slot is None and is_own:
        whole = replace(first, lines=[*opening, *first.lines], label=None)
        return replace(split, sections=[whole, *split.sections[1:]], preamble=title)
    if slot is None:
        return split
    guess = f"The part before the first label is taken as the {slot.name}."
    sections = [Section(slot, opening), *split.sections]
    return replace(split, sections=sections, preamble=title, guesses=[guess], unclear=not is_own)


def _says(section: Section) -> bool:
    return has_words(section.lines) or any(count_words(line.text) > 8 for line in section.lines)


def _names_a_position(extra: str, kinds: Kinds) -> bool:
    return bool(re.search(rf"\b{any_of(sheet_words(kinds))}s?\b", extra, re.I))


def other_side_first(split: Split) -> Split:
    """Public Forum's coin flip can put the con first in every pair of speeches."""
    slots = split.format.slots
    pairs = list(zip(slots[::2], slots[1::2], strict=False))
    if len(slots) % 2 or any(one.side is other.side for one, other in pairs):
        return split
    swapped = {
        slot.name: slot.but(cx=partner.cx)
        for one, other in pairs
        for slot, partner in ((other, one), (one, other))
    }
    order = list(swapped)
    sections = [replace(section, slot=swapped[section.slot.name]) for section in split.sections]
    sections.sort(key=lambda section: order.index(section.slot.name))
    return replace(split, format=split.format.but(slots=tuple(swapped.values())), sections=sections)
