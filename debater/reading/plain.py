"""A debate whose labels give only a side or a speaker, as "PRO:" and "Ada:" do."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from debater.core.errors import InputError
from debater.core.formats import Format, Slot
from debater.core.positions import Kinds
from debater.core.sides import Side
from debater.core.text import count_words
from debater.reading.cues import part_names
from debater.reading.labels import Label
from debater.reading.layout import Labels, not_a_label, side_labels, style_of, turns
from debater.reading.lines import TextLine
from debater.reading.sections import SPEAKER, Split, cut_at, labels_of
from debater.render.labels import UNTIMED_SECONDS

MAX_TURNS = 500
PLAIN = "plain"
"""The name of the format that is made to fit such a debate."""

_LONGEST_ANSWER = 120
_NAME_ALONE = re.compile(r"[*_]*(?P<name>[^\W_][\w .'’()-]{0,30}?)[*_]*:[*_]*(?P<words>)")
_NO_SPEAKERS = {"q", "a", "question", "answer", "source", "sources", "note", "resolved", "motion", "topic"}
_UNMISTAKABLE = re.compile(r"\W*(?:rfd|reasons? for dec|judge|moderator|timekeeper|.*\bprep\b)", re.I)
"""Labels that no debater would use as a heading of their own, as they might "Verdict" or "Results"."""


def is_by_sides(lines: Sequence[TextLine]) -> bool:
    """Whether a file that mentions a speech such as "1AC" is laid out under "PRO:" and "CON:" even so."""
    labels = labels_of(lines, None)
    coded = [at for at, label in labels.items() if label.kind == "speech" and label.is_coded]
    own = _turns(labels, side_labels(lines, labels)[0])
    if not (coded and own) or min(own) >= coded[0] or any(at in own for at in coded):
        return False
    named = {(labels[at].side, labels[at].count, labels[at].stage) for at in coded}
    # "AFF: Northside" and "NEG: Lakeview" above a round only say who is in it.
    is_cast = max(own) < coded[0] and sum(count_words(it.spoken) for it in lines[min(own) : coded[0]]) < 60
    return turns({at: labels[at] for at in own}) > len(named) and not is_cast


def split_by_sides(lines: Sequence[TextLine], format: Format | None, kinds: Kinds) -> Split | None:
    """The speeches of a transcript whose labels give only a side, or the names of two speakers."""
    found, notes = labels_of(lines, None), []
    own, guesses = side_labels(lines, found)
    unclear = bool(guesses)
    named = _two_speakers(lines, found, kinds)
    if named and (turns(own) < 2 or (min(named[0]) < min(own) and turns(named[0]) >= turns(own))):
        own, unclear = named[0], True
        guesses = [f"No sides are given: {named[1]} speaks first, and is taken as the affirmative."]
    if not own:
        return None
    breaks = {at: label for at, label in found.items() if label.kind != "speech"}
    labels = own | {at: label for at, label in breaks.items() if _is_break(lines, at, label, own)}
    late = [at for at in breaks if at not in labels and at > max(own) and breaks[at].kind == "decision"]
    guesses += [not_a_label(lines[at]) for at in late[:1]]
    begun, last = _turns(labels, own), None
    speeches: list[Side] = []
    order: dict[int, int] = {}
    for at, side in begun.items():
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
    is_one_sided = len(set(speeches)) < 2 and not any(line.card for line in lines)
    unclear = unclear or is_one_sided
    return replace(split, notes=notes + split.notes, guesses=guesses, unclear=unclear)


def _turns(labels: Labels, own: Labels) -> dict[int, Side]:
    """The file's own labels, less those of the short turns in a cross-examination."""
    begun: dict[int, Side] = {}
    asking = False
    for at, label in sorted(labels.items()):
        asking = asking or label.kind == "cx"
        short = 0 < count_words(label.speech) < _LONGEST_ANSWER and not label.stage
        if at in own and label.side and not (asking and short):
            begun[at] = label.side
            asking = False
    return begun


def _is_break(lines: Sequence[TextLine], at: int, label: Label, own: Labels) -> bool:
    """Whether a label for questions, a decision or an aside is the file's, and not a debater's heading."""
    style, usual = style_of(lines[at], label), style_of(lines[min(own)], own[min(own)])
    if label.kind == "cx":
        is_dialogue = any(SPEAKER.fullmatch(line.text) for line in lines[at + 1 : at + 2])
        return (
            is_dialogue or (style[:2] == usual[:2] and len(lines[at].text) > len("cross")) or style == usual
        )
    return style == usual or (not style.is_quoted and bool(_UNMISTAKABLE.match(lines[at].text)))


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
    return Format(name=PLAIN, title="Two-sided debate", wpm=160, plans=False, slots=tuple(slots))


def _in_order(sides: Sequence[Side], format: Format) -> list[Slot] | None:
    left = iter(format.slots)
    chosen = [slot for side in sides if (slot := next((each for each in left if each.side is side), None))]
    return chosen if len(chosen) == len(sides) else None


def _two_speakers(lines: Sequence[TextLine], labels: Labels, kinds: Kinds) -> tuple[Labels, str] | None:
    """The turns of the first name that keeps coming up, and of the name that best alternates with it."""
    if any(line.card for line in lines):
        return None
    barred = {*_NO_SPEAKERS, *part_names(kinds)}
    said: defaultdict[str, dict[int, re.Match[str]]] = defaultdict(dict)
    for at, line in enumerate(lines):
        found = SPEAKER.fullmatch(line.text) or _NAME_ALONE.fullmatch(line.text)
        if found and at not in labels and found["name"].casefold() not in barred:
            said[found["name"].casefold()][at] = found
    names = [name for name in said if len(said[name]) >= 2][:MAX_TURNS]
    if (
        len(names) < 2
        or sum(count_words(line.text) for line in lines[: min(said[names[0]])]) > _LONGEST_ANSWER
    ):
        return None

    def against(other: str) -> Labels:
        pair = {Side.AFF: said[names[0]], Side.NEG: said[other]}
        return {at: Label(side=side, speech=it["words"]) for side in pair for at, it in pair[side].items()}

    both = max(map(against, names[1:]), key=turns)
    return (
        (dict(sorted(both.items())), next(iter(said[names[0]].values()))["name"]) if turns(both) > 2 else None
    )
