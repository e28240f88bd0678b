"""A person's corrections to a split, made without editing the source."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from debater.core.errors import InputError
from debater.core.formats import Format
from debater.core.positions import Kinds
from debater.core.sides import side_named
from debater.core.text import counted
from debater.reading.lines import has_words
from debater.reading.plain import PLAIN
from debater.reading.sections import Split
from debater.reading.stretches import CX, NOTHING, LineRun, cut, name_in, places, split_of, stretches_of

_PLACE = re.compile(r"\d{1,9}(?:\.\d{1,9})?")


@dataclass(frozen=True)
class SplitChanges:
    """Changes that are made together, so each name means what it meant before any of them."""

    begins: Sequence[tuple[str, str]] = ()
    """A speech, and the number of its first line or its first words."""
    drop: Sequence[str] = ()
    join: Sequence[str] = ()
    sides: Sequence[tuple[str, str]] = ()

    def __bool__(self) -> bool:
        return any((self.begins, self.drop, self.join, self.sides))


def correct(split: Split, changes: SplitChanges, kinds: Kinds) -> Split:
    """The split with these changes. No word is lost unless a change leaves it out."""
    format, stretches = split.format, stretches_of(split)
    moved = [_shown(stretches, format, name, needed=False) for name, _ in changes.begins]
    joined = {_shown(stretches, format, name) for name in changes.join}
    dropped = {_shown(stretches, format, name) for name in changes.drop}
    dropped |= {f"{CX} of {name}" for name in dropped}
    stretches = _resided(stretches, format, changes.sides)
    for name, where in changes.begins:
        stretches = _begun(stretches, name_in(format, name), str(where).strip())
    done = stretches[:1]
    for stretch in stretches[1:]:
        if stretch.shown_as and stretch.shown_as in {*joined, *moved}:
            heard = (at for at in reversed(range(len(done))) if done[at].name != NOTHING)
            at = next(heard, -1) if stretch.shown_as in joined else -1
            done[at] = replace(done[at], lines=(*done[at].lines, *stretch.written))
        else:
            done.append(replace(stretch, name=NOTHING) if stretch.shown_as in dropped else stretch)
    _check(done, format)
    return split_of(done, format, kinds)


def _shown(stretches: Sequence[LineRun], format: Format, typed: str, needed: bool = True) -> str:
    """The name under which a speech or cross-examination was shown, or "" for a new one."""
    asked = re.fullmatch(r"(?:cx|cross\S*) (?:of|after) (?:the )?(.+)", typed.strip(), re.I)
    try:
        name = f"{CX} of {format.slot(asked[1]).name}" if asked else format.slot(typed).name
    except InputError:
        name = ""
    names = [stretch.shown_as for stretch in stretches if stretch.shown_as]
    if name not in names and needed:
        raise InputError(f'The split has no "{typed}". Choose one of {", ".join(names)}.')
    return name if name in names else ""


def _resided(stretches: list[LineRun], format: Format, sides: Sequence[tuple[str, str]]) -> list[LineRun]:
    """Each named speech as the other side's nearest one that is free."""
    wanted = {}
    for typed, word in sides:
        if not (side := side_named(word)):
            raise InputError(f'"{word}" is not a side. Use aff, neg, pro or con.')
        if format.slot(name := _shown(stretches, format, typed)).side is not side:
            wanted[name] = side
    taken = {stretch.name for stretch in stretches if stretch.shown_as not in wanted}
    names = {}
    for name, side in wanted.items():
        place = format.slots.index(format.slot(name))
        free = [slot for slot in format.slots if slot.side is side and slot.name not in taken]
        if format.name == PLAIN:
            names[name] = side.value
        elif free:
            names[name] = min(free, key=lambda slot: abs(format.slots.index(slot) - place)).name
            taken.add(names[name])
        else:
            raise InputError(
                f"The {side.full_name} has all its speeches. Drop one, or swap it with the {name}."
            )
    return [
        replace(each, name=names[each.shown_as]) if each.shown_as in names else each for each in stretches
    ]


def _begun(stretches: list[LineRun], name: str, where: str) -> list[LineRun]:
    if _PLACE.fullmatch(where):
        index, at = _at_number(stretches, where)
    else:
        stretches, index, at = _at_words(stretches, where)
    pieces = cut(stretches[index], at, name)
    preamble = [LineRun(NOTHING, ())] if index == at == 0 else []
    return [*preamble, *stretches[:index], *pieces, *stretches[index + 1 :]]


def _at_number(stretches: Sequence[LineRun], where: str) -> tuple[int, int]:
    """The stretch and the line in it. A blank line stands for the next that has words."""
    every = [
        (tuple(map(int, place.split("."))), index, at)
        for index, own in enumerate(places(stretches))
        for at, place in enumerate(own)
    ]
    wanted = tuple(map(int, where.removesuffix(".1").split(".")))
    later = [each for each in every if each[0] >= wanted]
    if not later or not wanted[0]:
        raise InputError(f"There is no line {where}. Give a number from 1 to {max(every)[0][0]}.")
    return min(later)[1:]


def _at_words(stretches: list[LineRun], words: str) -> tuple[list[LineRun], int, int]:
    """The same for the line with these words, which is cut in two if they are in the middle of it."""
    pattern = re.compile(r"\b" + r"\W+".join(map(re.escape, re.findall(r"\w+", words))), re.I)
    hits = [
        (index, at, found.start())
        for index, stretch in enumerate(stretches)
        for at, line in enumerate(stretch.lines)
        for found in pattern.finditer(line.text)
    ]
    if len(hits) != 1 or not re.search(r"\w", words):
        count = f"in {counted(len(hits), 'place')}" if hits else "on no line"
        raise InputError(f'"{words[:60]}" is {count}. Give the number of the line, or other words.')
    index, at, start = hits[0]
    stretch, line = stretches[index], stretches[index].lines[at]
    if re.search(r"\w", line.text[:start]) and not (line.card or line.heard):
        halves = (replace(line, text=line.text[:start].strip()), replace(line, text=line.text[start:]))
        stretch = replace(stretch, lines=(*stretch.lines[:at], *halves, *stretch.lines[at + 1 :]))
        if at == 0 and stretch.label and stretch.label.text.endswith(line.text):
            head = stretch.label.text.removesuffix(halves[1].text).strip()
            stretch = replace(stretch, label=replace(stretch.label, text=head))
        at += 1
    at += (len(stretch.written) - len(stretch.lines)) * bool(at)
    return [*stretches[:index], stretch, *stretches[index + 1 :]], index, at


def _check(stretches: Sequence[LineRun], format: Format) -> None:
    heard = [stretch for stretch in stretches if stretch.name != NOTHING and has_words(stretch.lines)]
    names = [stretch.name for stretch in heard if stretch.name != CX]
    if not names:
        raise InputError("That would leave no speech to judge. Keep at least one.")
    if heard[0].name == CX:
        raise InputError("A cross-examination cannot come before every speech. Give a later line.")
    if format.name != PLAIN and (twice := next((name for name in names if names.count(name) > 1), None)):
        raise InputError(f"That would make two speeches the {twice}. Give it one line.")
