"""A debate whose labels give only a side or a speaker, as "PRO:" and "Ada:" do."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from debater.core.errors import InputError
from debater.core.formats import Format, Slot
from debater.core.positions import Kinds
from debater.core.sides import Side
from debater.core.text import count_words
from debater.reading.cues import part_names
from debater.reading.labels import Label
from debater.reading.lines import TextLine
from debater.reading.sections import SPEAKER, Split, cut_at, labels_of
from debater.render.labels import UNTIMED_SECONDS

MAX_TURNS = 500

_LONGEST_ANSWER = 120


def split_by_sides(lines: Sequence[TextLine], format: Format | None, kinds: Kinds) -> Split | None:
    """The speeches of a transcript whose labels give only a side, or the names of two speakers."""
    labels, notes = labels_of(lines, None), []
    if len({label.side for label in labels.values() if label.side}) < 2 and (
        named := _two_speakers(lines, kinds)
    ):
        labels = labels | named[0]
        notes.append(f"No sides are given: {named[1]} speaks first, and is taken as the affirmative.")
    turns: dict[int, Side] = {}
    asking, last = False, None
    for at, label in sorted(labels.items()):
        asking = asking or label.kind == "cx"
        short = 0 < count_words(label.speech) < _LONGEST_ANSWER and not label.stage
        if label.kind == "speech" and label.side and not (asking and short):
            turns[at] = label.side
            asking = False
    if not turns:
        return None
    speeches: list[Side] = []
    order: dict[int, int] = {}
    for at, side in turns.items():
        # Captions and chat logs repeat the speaker on each line. The block is two speeches, though.
        is_due = format is not None and any(slot.side is side for slot in format.slots[len(speeches) :][:1])
        differs = last is not None and (labels[last].count, labels[last].stage) != (
            labels[at].count,
            labels[at].stage,
        )
        if not speeches or side is not speeches[-1] or differs or is_due:
            speeches.append(side)
        order[at], last = len(speeches) - 1, at
    chosen = _in_order(speeches, format) if format else None
    if format and not chosen:
        notes.append(
            f"The speakers do not follow the order of {format.name}, so it is read as a plain debate."
        )
    if not format or not chosen:
        format = plain_format(speeches, kinds)
        chosen = list(format.slots)
    split = cut_at(lines, labels, {at: chosen[index] for at, index in order.items()}, format, kinds)
    return replace(split, notes=notes + split.notes)


def plain_format(sides: Sequence[Side], kinds: Kinds) -> Format:
    """A format for a two-sided debate with these turns. A side that never spoke is still owed a speech."""
    if len(sides) > MAX_TURNS:
        raise InputError(f"The debate is over the limit of {MAX_TURNS} turns. Give one round.")
    sides = [*sides, *(side for side in Side if side not in sides)]
    planless = [kind for kind in kinds.values() if not (kind.off_case or kind.rests_on_plan)]
    planless.sort(key=lambda kind: kind.plain)
    counts: Counter[Side] = Counter()
    slots: list[Slot] = []
    for side in sides:
        counts[side] += 1
        who, first = "Pro" if side is Side.AFF else "Con", counts[side] == 1
        slots.append(
            Slot(
                name=f"{who}{counts[side]}",
                title=f"{who} speech {counts[side]}",
                side=side,
                speaker=who,
                seconds=UNTIMED_SECONDS,
                opens=tuple(kind.name for kind in planless) if first else (),
                answers=bool(slots),
                task="build" if first else "cover",
            )
        )
    return Format(name="plain", title="Two-sided debate", wpm=160, plans=False, slots=tuple(slots))


def _in_order(sides: Sequence[Side], format: Format) -> list[Slot] | None:
    left = iter(format.slots)
    chosen = [slot for side in sides if (slot := next((each for each in left if each.side is side), None))]
    return chosen if len(chosen) == len(sides) else None


def _two_speakers(lines: Sequence[TextLine], kinds: Kinds) -> tuple[dict[int, Label], str] | None:
    said = {
        at: found
        for at, line in enumerate(lines)
        if not line.card and (found := SPEAKER.fullmatch(line.text))
    }
    counts = Counter(found["name"].casefold() for found in said.values())
    pair = [name for name, times in counts.most_common(3) if times >= 2]
    if len(pair) != 2 or {"q", "question", "source", "note", *part_names(kinds)} & set(pair):
        return None
    turns = {at: found for at, found in said.items() if found["name"].casefold() in pair}
    first = turns[min(turns)]["name"]
    sides = {name: Side.AFF if name == first.casefold() else Side.NEG for name in pair}
    return {
        at: Label(side=sides[it["name"].casefold()], speech=it["words"]) for at, it in turns.items()
    }, first
