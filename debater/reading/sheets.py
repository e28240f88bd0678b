"""The sheet of the flow that a heading or a signpost means: one that is there, or a new one."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from debater.core.flow import Flow
from debater.core.formats import Slot
from debater.core.positions import Position, PositionKind
from debater.core.stems import stems
from debater.reading.likeness import closest
from debater.reading.lines import Line
from debater.reading.signposts import Signpost, read_lead

CASE = "Case"

POLICY = re.compile(
    r"\b(?:government(?: of \w+)?|usfg|congress|united states|courts?) (?:should|ought)\b", re.I
)
_KIND_WORDS = stems("DA disad disadvantage CP counterplan PIC K kritik adv advantage contention topicality")
_TELLS = {
    "topicality": r"\bviolation\b|\binterp(?:retation)?\W*[:–—-]",
    "counterplan": r"\bcounterplan\b|\bCP\b",
    "kritik": r"\bthe alt(?:ernative)? is\b|role of the ballot",
}


@dataclass
class OpenHeading:
    """A heading that is in force. Its sheet is made only once something goes on it."""

    level: int
    text: str
    sheet: Position | None


class Sheets:
    """The sheets that one speech can use: those on the flow, and those that it has opened."""

    def __init__(self, slot: Slot, flow: Flow, kinds: Mapping[str, PositionKind]) -> None:
        self.slot, self.flow, self.kinds = slot, flow, kinds
        self.opened: dict[str, Position] = {}
        self.current: Position | None = None
        self.own_kind = "advantage" if flow.format.plans else "contention"
        self.contents = {
            name: " ".join((name, *(move.spoken for move in flow.sheet(name)))) for name in flow.positions
        }

    def use(self, sheet: Position) -> str:
        """Turn to the sheet, opening it if it is new, and give its name."""
        self.current = sheet
        if sheet.name not in self.flow.positions:
            self.opened[sheet.name] = sheet
        return sheet.name

    def for_heading(self, post: Signpost, above: list[OpenHeading], below: list[Line]) -> Position | None:
        """None for a heading that only holds others."""
        parent = next((each.sheet for each in reversed(above) if each.sheet), None)
        same = self.opened.get(post.name) or self.flow.positions.get(post.name)
        is_generic = post.kind and post.name == self.kinds[post.kind].title
        if same and not is_generic and (post.name in self.opened or self.slot.task != "build"):
            return same
        builds = self.slot.task == "build" and not post.answers
        text = " ".join(line.spoken for line in below)
        runs_off = builds and "disadvantage" in self.slot.opens
        if post.container:
            # Many teams head each position with nothing but "1NC", "Off" or a number.
            if builds and post.blank and below and not parent and not any(line.is_heading for line in below):
                lead = read_lead(below[0].text, self.kinds)
                named = lead[0] if lead and (lead[0].kind or lead[0].number) else None
                kind = _kind_shown(below) if self.slot.answers else ""
                return self._new(named or Signpost("", kind or "disadvantage" * runs_off))
            return self.case() if post.kind == "case" and not self.slot.answers else None
        if runs_off and not post.kind and not parent:
            is_off = any(re.search(r"\boff", each.text, re.I) for each in above)
            if kind := _kind_shown(below) or "disadvantage" * is_off:
                return self._new(replace(post, kind=kind))
        if builds and post.kind and (self.kinds[post.kind].off_case or post.kind == "contention"):
            is_ours = parent and parent.name not in self.flow.positions
            if is_ours and parent and (parent.kind == post.kind or stems(parent.name) & stems(post.name)):
                return parent
            if not self.slot.answers or post.kind != "contention" or not self.flow.format.plans:
                return self._new(post)
        if parent:
            return parent
        if post.part and not post.kind and (self.current or not self.slot.answers):
            return self.current or self.case()
        if not self.slot.answers:
            return self.case() if post.kind == "case" and self.flow.format.plans else self._new(post)
        if builds and post.kind == "framework" and "framework" in self.slot.opens:
            return self._new(post)
        if known := self._named(post, text):
            return known
        if post.kind == "theory" or (builds and not post.kind and "contention" in self.slot.opens):
            return self._new(post)
        among = self._among(post)
        if post.answers and self._has_gaps():
            among = {name: each for name, each in among.items() if stems(post.name) <= stems(each[:3000])}
        # With the whole flow in hand, "Adv 2" is one of their sheets even where the number fits none.
        may_be_new = self._has_gaps() or (runs_off and post.kind not in {"advantage", "case"})
        if like := closest(f"{post.name} {text}", among, 0.06 if may_be_new else 0):
            return self.flow.positions[like]
        if runs_off and not post.kind and not self._has_gaps():
            return self._new(replace(post, kind="disadvantage"))
        return self._new(post, theirs=post.answers or post.kind in {"advantage", "case"})

    def for_lead(self, post: Signpost, lines: Sequence[Line]) -> Position | None:
        """Prose moves to another sheet only when it plainly names one."""
        text = " ".join(line.spoken for line in lines)
        if self.slot.task == "build" and not post.answers:
            if not post.kind and self.slot.answers:
                return self._new(Signpost(post.name, _kind_shown(lines) or "disadvantage"))
            if post.kind == "case" and not self.slot.answers:
                return self.case()
            same = self.current and self.current.kind == post.kind and self.current.name in self.opened
            if same and not post.number and not stems(post.name) - _KIND_WORDS:
                return self.current
            if post.kind and (post.kind in self.slot.opens or self.kinds[post.kind].off_case):
                return self._new(post)
            if post.kind and not self.slot.answers:
                return self._new(post)
        if known := self._named(post, text):
            return known
        if post.kind == "case" or post.name.casefold() == "case":
            theirs = {name: each for name, each in self.contents.items() if self._is_case(name)}
            if len(theirs) > 1 and [move.part for move in self.flow.sheet(CASE)] == ["plan"]:
                del theirs[CASE]
            return self.flow.positions.get(closest(text, theirs) or "")
        is_new = post.kind == "theory" or (post.answers and post.kind and self.kinds[post.kind].off_case)
        return self._new(post, theirs=post.answers) if is_new else None

    def _named(self, post: Signpost, text: str) -> Position | None:
        """The sheet that a signpost names: by its words, else by its number, else by its kind."""
        among = self._among(post)
        wanted = stems(post.name) - _KIND_WORDS
        shared = {name: len(wanted & stems(name)) / len(stems(name) - _KIND_WORDS or "x") for name in among}
        if (most := max(shared.values(), default=0)) > 0:
            among = {name: each for name, each in among.items() if shared[name] == most}
        elif post.number:
            numbered = [
                each for each in self.flow.positions.values() if each.kind in {"advantage", "contention"}
            ]
            theirs = [each for each in numbered if each.side is not self.slot.side] or numbered
            return theirs[post.number - 1] if 0 < post.number <= len(theirs) else None
        elif not any(self.flow.positions[name].kind == post.kind for name in among):
            return None
        elif wanted and (about := {name: each for name, each in among.items() if wanted <= stems(each)}):
            among = about
        elif mentioned := {
            name: each for name, each in among.items() if stems(name) - _KIND_WORDS & stems(text)
        }:
            times = {name: text.casefold().count(min(stems(name) - _KIND_WORDS)) for name in mentioned}
            among = {name: each for name, each in among.items() if times.get(name) == max(times.values())}
        return self.flow.positions[closest(f"{post.name} {text}", among) or ""]

    def _among(self, post: Signpost) -> dict[str, str]:
        alike = {
            name: each for name, each in self.contents.items() if self.flow.positions[name].kind == post.kind
        }
        if post.kind == "advantage" and not alike and self._has_gaps():
            return {}
        return alike or self.contents

    def _has_gaps(self) -> bool:
        return len(self.flow.speeches) < self.flow.format.slots.index(self.slot)

    def _is_case(self, name: str) -> bool:
        return self.flow.positions[name].kind in {"case", "advantage", "contention"}

    def unmarked(self, line: Line) -> Position:
        """The sheet for a passage under no heading: the one that it is plainly about, else the last used."""
        if self.slot.answers and (like := closest(line.spoken, self.contents, 0.08 if self.current else 0)):
            return self.flow.positions[like]
        return self.current or self.case()

    def case(self) -> Position:
        plans = self.flow.format.plans
        name = CASE if plans else f"{self.slot.side.title()} case"
        made = Position(name=name, kind="case" if plans else "contention", side=self.slot.side)
        return self.flow.positions.get(name) or self.opened.get(name) or made

    def _new(self, post: Signpost, theirs: bool = False) -> Position:
        kind = post.kind or self.own_kind
        if kind in {"advantage", "contention", "case"}:
            kind = self.own_kind
        taken = {name.casefold() for name in (*self.flow.positions, *self.opened, CASE)}
        base = post.name or kind.title()
        if not stems(base) - _KIND_WORDS and not post.number and len(base) <= 2:
            base = self.kinds[kind].title
        names = (base if number == 1 else f"{base} {number}" for number in count(1))
        name = next(name for name in names if name.casefold() not in taken)
        return Position(name=name, kind=kind, side=self.slot.side.opponent if theirs else self.slot.side)


def _kind_shown(lines: Sequence[Line]) -> str:
    """The kind of off-case position that these tags give away, if they do."""
    if lines and not lines[0].card and POLICY.search(lines[0].text[:160]):
        return "counterplan"
    tags = " ".join(line.text for line in lines)
    return next((kind for kind, words in _TELLS.items() if re.search(words, tags, re.I)), "")
