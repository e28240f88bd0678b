"""A split as a run of stretches, each with a name: what a model or a person points at to change it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from debater.core.errors import InputError
from debater.core.formats import Format
from debater.core.positions import Kinds
from debater.core.sides import Side, side_named
from debater.reading.lines import TextLine, has_words
from debater.reading.plain import PLAIN, plain_format
from debater.reading.sections import Section, Split

CX = "CX"
"""The name of any cross-examination. It belongs to the speech before it."""
NOTHING = "none"
"""The name of a stretch that is left out."""

_QUESTIONS = re.compile(r"(?:cx|cross ?-?(?:ex|examination|fire))(?: (?:of|after)(?: the)? (.+))?", re.I)


@dataclass(frozen=True)
class LineRun:
    """Lines in a row that are one speech, one cross-examination, or neither."""

    name: str
    """A slot's name, `CX` or `NOTHING`; in a plain debate, a side."""
    lines: tuple[TextLine, ...]
    label: TextLine | None = None
    shown_as: str = ""
    """What the user was told it is, such as "Pro2" or "CX of 1AC"."""

    @property
    def written(self) -> tuple[TextLine, ...]:
        """Its lines with the label back in place, for when that proves to be no label."""
        if self.label is None:
            return self.lines
        label = self.label
        shares_line = any(
            first.number == label.number and (label.is_heading or first.text in label.text)
            for first in self.lines[:1]
        )
        return (self.label, *self.lines[shares_line:])

    @property
    def number(self) -> int:
        return self.written[0].number if self.written else 0


def stretches_of(split: Split) -> list[LineRun]:
    """Every line of the split in the source's order. The first stretch is the preamble, even if empty."""
    found = [LineRun(NOTHING, tuple(lines)) for lines in split.left_out if lines]
    for section in split.sections:
        slot = section.slot
        name = slot.side.value if split.format.name == PLAIN else slot.name
        found.append(LineRun(name, tuple(section.lines), section.label, slot.name))
        if section.questions:
            found.append(LineRun(CX, tuple(section.questions), shown_as=f"{CX} of {slot.name}"))
    return [LineRun(NOTHING, tuple(split.preamble)), *sorted(found, key=lambda stretch: stretch.number)]


def split_of(stretches: Iterable[LineRun], format: Format, kinds: Kinds) -> Split:
    """The split that these stretches make. A plain debate's speeches are named afresh."""
    kept = [stretch for stretch in stretches if stretch.name in {CX, NOTHING} or has_words(stretch.lines)]
    names = [stretch.name for stretch in kept if stretch.name not in {CX, NOTHING}]
    if format.name == PLAIN:
        format = plain_format([Side(name) for name in names], kinds)
        names = [slot.name for slot in format.slots]
    split, due = Split(format, []), iter(names)
    for stretch in kept:
        if stretch.name not in {CX, NOTHING}:
            split.sections.append(Section(format.slot(next(due)), list(stretch.lines), label=stretch.label))
        elif stretch.name == CX and split.sections:
            split.sections[-1].questions += stretch.lines
        elif split.sections or split.preamble:
            split.left_out.append(list(stretch.written))
        else:
            split.preamble += stretch.written
    split.sections.sort(key=lambda section: format.slots.index(section.slot))
    return split


def name_in(format: Format, typed: str) -> str:
    """The name of a stretch, from a person's or a model's word for it."""
    word = " ".join(typed.split())
    if _QUESTIONS.fullmatch(word):
        return CX
    if word.casefold() == NOTHING:
        return NOTHING
    if format.name != PLAIN:
        return format.slot(word).name
    if side := side_named(word.rstrip("0123456789 ")):
        return side.value
    raise InputError(f'A two-sided debate has no speech called "{typed}". Use pro or con, or give a format.')


def places(stretches: Sequence[LineRun]) -> list[list[str]]:
    """How to point at each written line: "41", or "41.3" for the third piece of a line that was cut."""
    seen: dict[int, int] = {}
    found = []
    for stretch in stretches:
        own = []
        for line in stretch.written:
            seen[line.number] = piece = seen.get(line.number, 0) + 1
            own.append(str(line.number) if piece == 1 else f"{line.number}.{piece}")
        found.append(own)
    return found


def cut(stretch: LineRun, at: int, name: str) -> list[LineRun]:
    """The stretch with a new one of that name beginning at one of its written lines."""
    if at == 0:
        return [replace(stretch, name=name, shown_as="")]
    at -= len(stretch.written) - len(stretch.lines)
    return [replace(stretch, lines=stretch.lines[:at]), LineRun(name, stretch.lines[at:])]
