"""The sheet of the flow that a heading or a signpost means: one that is there, or a new one."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

from debater.core.flow import Flow
from debater.core.formats import Slot
from debater.core.positions import Position, PositionKind
from debater.core.stems import STOPWORDS, stems
from debater.reading.cues import first_cued, sheet_words
from debater.reading.likeness import Candidates, closest
from debater.reading.lines import TextLine
from debater.reading.signposts import Signpost, read_bare_name, read_heading, read_lead

CASE = "Case"
_NO_KIND = PositionKind(name="", title="", parts=(), answers=())
"""Stands for the kind of a heading that names none: it has no traits."""

POLICY = re.compile(
    r"\b(?:government(?: of \w+)?|usfg|congress|united states|courts?) (?:should|ought)\b", re.I
)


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
        self._numbers_sheets = False
        self._in_format = {kind for each in flow.format.slots for kind in each.opens}
        self._kind_words = stems(" ".join(sheet_words(kinds)))
        self._plain = self._first_kind(lambda kind: kind.plain)
        self._plain_off_case = self._first_kind(lambda kind: kind.plain_off_case)
        for_plan = self._first_kind(lambda kind: kind.rests_on_plan and kind.numbered)
        self.own_kind = (flow.format.plans and for_plan) or self._plain
        self.contents = {
            name: " ".join((name, *(move.spoken for move in flow.sheet(name)))) for name in flow.positions
        }

    @cached_property
    def _all(self) -> Candidates:
        return Candidates(self.contents)

    def use(self, sheet: Position) -> str:
        """Turn to the sheet, opening it if it is new, and give its name."""
        self.current = sheet
        if sheet.name not in self.flow.positions:
            self.opened[sheet.name] = sheet
        return sheet.name

    def for_heading(self, post: Signpost, above: list[OpenHeading], below: list[TextLine]) -> Position | None:
        """None for a heading that only holds others."""
        parent = next((each.sheet for each in reversed(above) if each.sheet), None)
        same = self.opened.get(post.name) or self.flow.positions.get(post.name)
        named = self._traits(post.kind)
        is_generic = post.kind and post.name == named.title
        if same and not is_generic and (post.name in self.opened or self.slot.task != "build"):
            return same
        builds = self.slot.task == "build" and not post.answers
        text = " ".join(line.spoken for line in below)
        runs_off = builds and self._plain_off_case in self.slot.opens
        if post.container:
            # Many teams head each position with nothing but "1NC", "Off" or a number.
            if builds and post.blank and below and not parent and not any(line.is_heading for line in below):
                lead = read_lead(below[0].text, self.kinds)
                led = lead[0] if lead and (lead[0].kind or lead[0].number) else None
                kind = self.kind_shown(below) if self.slot.answers else ""
                return self._new(led or Signpost("", kind or (self._plain_off_case if runs_off else "")))
            return self.case() if named.holds_plan and not self.slot.answers else None
        if runs_off and not post.kind and not parent:
            is_off = any(re.search(r"\boff", each.text, re.I) for each in above)
            if kind := self.kind_shown(below) or (self._plain_off_case if is_off else ""):
                return self._new(replace(post, kind=kind))
        if builds and (named.off_case or named.plain):
            is_ours = parent and parent.name not in self.flow.positions
            if is_ours and parent and (parent.kind == post.kind or stems(parent.name) & stems(post.name)):
                return parent
            if not self.slot.answers or not named.plain or not self.flow.format.plans:
                return self._new(post)
        if parent:
            return parent
        if post.part and not post.kind and (self.current or not self.slot.answers):
            return self.current or self.case()
        if not self.slot.answers:
            return self.case() if named.holds_plan and self.flow.format.plans else self._new(post)
        if builds and post.kind in self.slot.opens and not (named.holds_plan or named.plain):
            return self._new(post)
        if known := self._named(post, text):
            return known
        if named.any_speech or (builds and not post.kind and self._plain in self.slot.opens):
            return self._new(post)
        among = self._among(post)
        if post.answers and self._has_gaps():
            among = {name: each for name, each in among.items() if stems(post.name) <= stems(each[:3000])}
        # With the whole flow in hand, "Adv 2" is one of their sheets even where the number fits none.
        may_be_new = self._has_gaps() or (runs_off and not named.rests_on_plan)
        if like := closest(f"{post.name} {text}", among, 0.06 if may_be_new else 0):
            return self.flow.positions[like]
        if runs_off and not post.kind and not self._has_gaps():
            return self._new(replace(post, kind=self._plain_off_case))
        return self._new(post, theirs=post.answers or named.rests_on_plan)

    def for_lead(self, post: Signpost, lines: Sequence[TextLine]) -> Position | None:
        """The sheet that a signpost at the start of a passage names, or None to stay on the current one."""
        named = self._traits(post.kind)
        self._numbers_sheets |= bool(post.number)
        # On a counterplan, "Solvency:" is its next step and not a turn to the case.
        is_opening = self.current and self.current.name in self.opened and not post.answers
        if is_opening and self.current and self._traits(self.current.kind).part(post.name.casefold()):
            return self.current
        text = " ".join(line.spoken for line in lines)
        if self.slot.task == "build" and not post.answers:
            if not post.kind and self.slot.answers:
                return self._new(Signpost(post.name, self.kind_shown(lines) or self._plain_off_case))
            if named.holds_plan and not self.slot.answers:
                return self.case()
            same = self.current and self.current.kind == post.kind and self.current.name in self.opened
            if same and not post.number and not stems(post.name) - self._kind_words:
                return self.current
            if post.kind in self.slot.opens or named.off_case:
                return self._new(post)
            if post.kind and not self.slot.answers:
                return self._new(post)
        if known := self._named(post, text):
            return known
        if named.holds_plan or post.name.casefold() == CASE.casefold():
            theirs = {name: each for name, each in self.contents.items() if self._is_case(name)}
            if len(theirs) > 1 and [move.is_plan for move in self.flow.sheet(CASE)] == [True]:
                del theirs[CASE]
            return self.flow.positions.get(closest(text, theirs) or "")
        is_new = named.any_speech or (post.answers and named.off_case)
        return self._new(post, theirs=post.answers) if is_new else None

    def called(self, text: str) -> Position | None:
        """The sheet on the flow whose name alone begins the text, with or without its kind."""
        name, _ = read_bare_name(text) or ("", False)
        said = stems(name)
        if not (wanted := said - self._kind_words):
            return None
        # "Cost." may be one answer among many, where "Cost Overruns." is only ever a sheet.
        may_be_short = name.istitle() and not read_heading(name, self.kinds).part
        found = [
            each
            for each in self.flow.positions.values()
            if wanted == (own := stems(each.name) - self._kind_words) or (may_be_short and wanted < own)
        ]
        exact = [each for each in found if stems(each.name) == said] or found
        return exact[0] if len(exact) == 1 else None

    def announced(self, lines: Sequence[TextLine]) -> Position | None:
        """The new sheet that a constructive turns to with words such as "Next, Harbour Jobs."."""
        name, is_led = read_bare_name(lines[0].text) or ("", False)
        is_title = is_led and all(word[0].isupper() for word in name.split() if word not in STOPWORDS)
        if not (self.slot.task == "build" and is_title and stems(name)):
            return None
        # Within "Contention 1", words such as "First, Russia." begin a subpoint.
        if self._numbers_sheets or read_heading(name, self.kinds).part:
            return None
        runs_off = self.slot.answers and self._plain_off_case in self.slot.opens
        kind = (self.kind_shown(lines) or self._plain_off_case) if runs_off else ""
        return self.opened.get(name) or self._new(Signpost(name, kind))

    def _named(self, post: Signpost, text: str) -> Position | None:
        """The sheet that a signpost names: by its words, else by its number, else by its kind."""
        among = self._among(post)
        wanted = stems(post.name) - self._kind_words
        shared = {
            name: len(wanted & stems(name)) / len(stems(name) - self._kind_words or "x") for name in among
        }
        if (most := max(shared.values(), default=0)) > 0:
            among = {name: each for name, each in among.items() if shared[name] == most}
        elif post.number:
            numbered = [each for each in self.flow.positions.values() if self._traits(each.kind).numbered]
            theirs = [each for each in numbered if each.side is not self.slot.side] or numbered
            return theirs[post.number - 1] if 0 < post.number <= len(theirs) else None
        elif not any(self.flow.positions[name].kind == post.kind for name in among):
            return None
        elif wanted and (about := {name: each for name, each in among.items() if wanted <= stems(each)}):
            among = about
        elif mentioned := {
            name: each for name, each in among.items() if stems(name) - self._kind_words & stems(text)
        }:
            times = {name: text.casefold().count(min(stems(name) - self._kind_words)) for name in mentioned}
            among = {name: each for name, each in among.items() if times.get(name) == max(times.values())}
        return self.flow.positions[closest(f"{post.name} {text}", among) or ""]

    def _among(self, post: Signpost) -> dict[str, str]:
        alike = {
            name: each for name, each in self.contents.items() if self.flow.positions[name].kind == post.kind
        }
        named = self._traits(post.kind)
        if named.numbered and named.rests_on_plan and not alike and self._has_gaps():
            return {}
        return alike or self.contents

    def _has_gaps(self) -> bool:
        return len(self.flow.speeches) < self.flow.format.slots.index(self.slot)

    def _is_case(self, name: str) -> bool:
        kind = self._traits(self.flow.positions[name].kind)
        return kind.holds_plan or bool(kind.numbered)

    def unmarked(self, line: TextLine) -> Position:
        """The sheet for a passage under no heading: the one that it is plainly about, else the last used."""
        if self.slot.answers and (like := self._all.closest(line.spoken, 0.08 if self.current else 0)):
            return self.flow.positions[like]
        return self.current or self.case()

    def case(self) -> Position:
        plans = self.flow.format.plans
        name = CASE if plans else f"{self.slot.side.title()} case"
        kind = (plans and self._first_kind(lambda kind: kind.holds_plan)) or self.own_kind
        made = Position(name=name, kind=kind, side=self.slot.side)
        return self.flow.positions.get(name) or self.opened.get(name) or made

    def _new(self, post: Signpost, theirs: bool = False) -> Position:
        kind = post.kind or self.own_kind
        # People say "contention" and "advantage" loosely, so the format says which is meant.
        if self.kinds[kind].holds_plan or (self.kinds[kind].numbered and kind not in self._in_format):
            kind = self.own_kind
        taken = {name.casefold() for name in (*self.flow.positions, *self.opened, CASE)}
        base = post.name or self.kinds[kind].title
        if not stems(base) - self._kind_words and not post.number and len(base) <= 2:
            base = self.kinds[kind].title
        names = (base if number == 1 else f"{base} {number}" for number in count(1))
        name = next(name for name in names if name.casefold() not in taken)
        return Position(name=name, kind=kind, side=self.slot.side.opponent if theirs else self.slot.side)

    def kind_shown(self, lines: Sequence[TextLine]) -> str:
        """The kind of off-case position that these tags give away, if they do."""
        kinds = sorted(self._kinds_where(lambda kind: kind.off_case), key=lambda kind: kind.cue_rank)
        if lines and not lines[0].card and POLICY.search(lines[0].text[:160]):
            for kind in kinds:
                if any(part.proposal for part in kind.parts):
                    return kind.name
        cued = first_cued(kinds, [" ".join(line.text for line in lines)])
        return cued.name if cued else ""

    def _kinds_where(self, test: Callable[[PositionKind], object]) -> list[PositionKind]:
        """The kinds that pass: first those that this speech opens, then those that its format does."""
        return sorted(
            filter(test, self.kinds.values()),
            key=lambda kind: (kind.name not in self.slot.opens, kind.name not in self._in_format),
        )

    def _first_kind(self, test: Callable[[PositionKind], object]) -> str:
        return next((kind.name for kind in self._kinds_where(test)), "")

    def _traits(self, kind: str) -> PositionKind:
        return self.kinds.get(kind, _NO_KIND)
