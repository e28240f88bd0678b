"""How a file writes its labels. One that labels its speeches one way does not label them another."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from debater.core.sides import Side
from debater.reading.labels import SIDE_WORD, Label
from debater.reading.lines import TextLine

Labels = dict[int, Label]
"""Labels by the index of their line."""


class LabelStyle(NamedTuple):
    """What stays the same from label to label: "**PRO:**" and "**CON:**" have one style."""

    level: int
    before: str
    after: str
    capitals: bool

    @property
    def is_quoted(self) -> bool:
        return self.before.startswith((">", '"', "“", "."))


def style_of(line: TextLine, label: Label) -> LabelStyle:
    head = "".join(line.text.removesuffix(label.speech).split())
    after = re.search(r"[^\w)]*$", head)
    word = SIDE_WORD.search(line.text)
    return LabelStyle(
        line.level,
        re.split(r"[^\W_]", head, maxsplit=1)[0],
        after[0] if after else "",
        (word[0] if word else head).isupper(),
    )


def side_labels(lines: Sequence[TextLine], labels: Labels) -> tuple[Labels, list[str]]:
    """The labels of a side that are written in the file's own way, and guesses about any others."""
    sided = {at: label for at, label in labels.items() if label.kind == "speech" and label.side}
    styles: defaultdict[LabelStyle, Labels] = defaultdict(dict)
    for at, label in sided.items():
        styles[style_of(lines[at], label)][at] = label
    if not styles:
        return {}, []

    def fit(style: LabelStyle) -> tuple[bool, bool, int]:
        own = styles[style]
        return not style.is_quoted, turns(own) > 1 and min(own) == min(sided), turns(own)

    best = max(styles, key=fit)
    own, guesses = styles[best], []
    bare = {at: label for at, label in own.items() if _is_bare(lines[at], label)}
    # Among labels such as "Con:", "Con begins:" is a debater quoting.
    own = alike = bare if min(own) in bare and turns(bare) > 1 else own
    alone = {at: label for at, label in own.items() if not label.speech}
    if min(own) in alone and turns(alone) == len(alone) > 1 and _is_even(alone):
        asked = min((at for at, label in labels.items() if label.kind == "cx"), default=len(lines))
        guesses += [not_a_label(lines[at]) for at in own if at not in alone and at < asked][:1]
        own = alone | {at: label for at, label in own.items() if at > asked}
    others = {
        at: label
        for at, label in sided.items()
        if at not in alike and not style_of(lines[at], label).is_quoted
    }
    # People are not that consistent: where a side's turn is missing, a label of another style stands in.
    for at in _stand_ins(own, others, len(lines)):
        own = own | {at: others[at]}
        guesses.append(f"{_quoted(lines[at])} is written unlike the other labels, but is taken as one.")
    order = sorted(own)
    again = [other for one, other in pairwise(order) if own[one] == own[other]]
    if turns(own) > 1 and 0 < len(again) < turns(own) and not any(it.kind == "cx" for it in labels.values()):
        guesses.append(f"{_quoted(lines[again[0]])} names the side that is already speaking.")
    return {at: own[at] for at in order}, guesses


def turns(labels: Mapping[int, Label]) -> int:
    """How many turns the labels make, counting a run by one side as one."""
    return sum(1 for _ in groupby(labels[at].side for at in sorted(labels)))


def not_a_label(line: TextLine) -> str:
    return f"{_quoted(line)} is written unlike the labels, so it is taken as part of a speech."


def _quoted(line: TextLine) -> str:
    return f'Line {line.number} ("{" ".join(line.text.split()[:6])[:40]}")'


def _is_bare(line: TextLine, label: Label) -> bool:
    """Whether a label says nothing but a side, with at most a speaker's name, a stage or a number."""
    head = SIDE_WORD.sub("", line.text.removesuffix(label.speech).replace(label.extra, ""))
    return bool(label.stage or label.count) or not re.search(r"[^\W\d_]{3}", head)


def _is_even(labels: Labels) -> bool:
    counts = Counter(label.side for label in labels.values())
    return counts[Side.AFF] == counts[Side.NEG]


def _stand_ins(own: Labels, others: Labels, end: int) -> list[int]:
    """For each turn that the file's own labels lack, the first other label of the side that is due."""
    order = sorted(own)
    repeats = [(one, other) for one, other in pairwise(order) if own[one].side is own[other].side]
    gaps = [(one, other, own[one].side) for one, other in repeats]
    if (turns(own) + 2 * len(repeats)) % 2:
        gaps += [(order[-1], end, own[order[-1]].side), (-1, order[0], own[order[0]].side)]
    found = []
    for start, stop, side in gaps:
        due = next(
            (at for at in range(start + 1, stop) if at in others and others[at].side is not side), None
        )
        if due is not None:
            found.append(due)
            if stop == end:
                break
    return found
