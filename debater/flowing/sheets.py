"""Which sheet of the flow each passage of a speech goes on, as far as headings and signposts tell."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, takewhile

from debater.core.flow import Flow
from debater.core.formats import Slot
from debater.core.moves import Move
from debater.core.positions import Position, PositionKind
from debater.core.speeches import Speech
from debater.core.text import count_words
from debater.flowing.likeness import closest, stems
from debater.flowing.lines import TAG, Line
from debater.flowing.signposts import Signpost, read_heading, read_lead, without_slots

CASE = "Case"

_PLAN = re.compile(r"\W*(?:thus,? )?(?:the |our )?plan(?: text)?\s*(?::|[–—]|-{2,}| - )", re.I)
_POLICY = re.compile(
    r"\b(?:government(?: of \w+)?|usfg|congress|united states|courts?) (?:should|ought)\b", re.I
)
_ROADMAP = re.compile(r"\W*(?:(?:the|my|our) )?(?:order|road ?map)(?: is| will be|:)[^.]{0,200}\.?", re.I)
_KIND_WORDS = stems("DA disad disadvantage CP counterplan PIC K kritik adv advantage contention topicality")
_TELLS = {
    "topicality": r"\bviolation\b|\binterp(?:retation)?\W*[:–—-]",
    "counterplan": r"\bcounterplan\b|\bCP\b",
    "kritik": r"\bthe alt(?:ernative)? is\b|role of the ballot",
}
_LEAD_LEVEL = 9


@dataclass(frozen=True)
class Passage:
    """A card or an analytic on its sheet."""

    line: Line
    position: str
    signpost: str = ""
    """The headings and signposts just before it."""
    block: str = ""
    """The nearest heading above it."""
    is_plan: bool = False

    def move(self, id: str) -> Move:
        """The passage as a move that points at nothing."""
        return Move(
            id=id,
            act="claim" if self.is_plan else "argue",
            part="plan" if self.is_plan else "",
            position=self.position,
            signpost=self.signpost,
            text=self.line.text,
            cards=(self.line.card,) if self.line.card else (),
        )


@dataclass
class _Open:
    """A heading that is in force. Its sheet is made only once something goes on it."""

    level: int
    text: str
    sheet: Position | None


def on_sheets(
    lines: Sequence[Line], slot: Slot, flow: Flow, kinds: Mapping[str, PositionKind]
) -> tuple[list[Passage], list[Position]]:
    """A speech's passages on their sheets, and the sheets that it opens."""
    return _Sorter(slot, flow, kinds).sort(lines)


class _Sorter:
    def __init__(self, slot: Slot, flow: Flow, kinds: Mapping[str, PositionKind]) -> None:
        self.slot, self.flow, self.kinds = slot, flow, kinds
        self.opened: dict[str, Position] = {}
        self.current: Position | None = None
        self.own_kind = "advantage" if flow.format.plans else "contention"
        self.contents = {
            name: " ".join((name, *(move.spoken for move in flow.sheet(name)))) for name in flow.positions
        }

    def sort(self, lines: Sequence[Line]) -> tuple[list[Passage], list[Position]]:
        placed: list[Passage] = []
        headings: list[_Open] = []
        said: list[str] = []
        for at, line in enumerate(lines):
            lead = None if line.is_heading else read_lead(line.text, self.kinds)
            if line.is_heading:
                headings = [each for each in headings if each.level < line.level]
                below = _under(line, lines[at + 1 : at + 40])
                post = read_heading(line.text, self.kinds)
                sheet = self._for_heading(post, headings, below)
                headings.append(_Open(line.level, line.text, sheet))
                said.append("" if line.silent else _stopped(without_slots(line.text)))
                continue
            if not placed and not line.card and at + 1 < len(lines) and _ROADMAP.fullmatch(line.text):
                said.append(line.text)
                continue
            written = [each for each in headings if each.level < _LEAD_LEVEL]
            is_free = not any(each.sheet for each in written)
            if lead and is_free and (sheet := self._for_lead(lead[0], lines[at : at + 3])):
                # Only a signpost on its own is a heading: words after it belong to that passage alone.
                headings = [*written, _Open(_LEAD_LEVEL, line.text if lead[1] else "", sheet)]
                if lead[1] and not line.card and at + 1 < len(lines):
                    said.append(line.text)
                    continue
            if _is_caption(line, lead, lines[at + 1 : at + 2]):
                said.append(line.text)
                continue
            block = headings[-1].text if headings else ""
            is_plan = self._is_plan(line, block) and not any(each.is_plan for each in placed)
            sheet = next((each.sheet for each in reversed(headings) if each.sheet), None)
            sheet = self._case() if is_plan else sheet or self._unmarked(line)
            placed.append(Passage(line, self._use(sheet), _joined(said), block, is_plan))
            said = []
        if rest := _joined(said):
            placed.append(Passage(Line(rest), self._use(self.current or self._case())))
        return placed, list(self.opened.values())

    def _use(self, sheet: Position) -> str:
        self.current = sheet
        if sheet.name not in self.flow.positions:
            self.opened[sheet.name] = sheet
        return sheet.name

    def _for_heading(self, post: Signpost, above: list[_Open], below: list[Line]) -> Position | None:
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
            return self._case() if post.kind == "case" and not self.slot.answers else None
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
            return self.current or self._case()
        if not self.slot.answers:
            return self._case() if post.kind == "case" and self.flow.format.plans else self._new(post)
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

    def _for_lead(self, post: Signpost, lines: Sequence[Line]) -> Position | None:
        """Prose moves to another sheet only when it plainly names one."""
        text = " ".join(line.spoken for line in lines)
        if self.slot.task == "build" and not post.answers:
            if not post.kind and self.slot.answers:
                return self._new(Signpost(post.name, _kind_shown(lines) or "disadvantage"))
            if post.kind == "case" and not self.slot.answers:
                return self._case()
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

    def _unmarked(self, line: Line) -> Position:
        """The sheet for a passage under no heading: the one that it is plainly about, else the last used."""
        if self.slot.answers and (like := closest(line.spoken, self.contents, 0.08 if self.current else 0)):
            return self.flow.positions[like]
        return self.current or self._case()

    def _is_plan(self, line: Line, block: str) -> bool:
        if self.slot.answers or not self.flow.format.plans or line.card:
            return False
        if re.match(r"\W*(?:resolved|resolution)", line.text, re.I):
            return False
        return bool(
            _PLAN.match(line.text) or re.search(r"\bplan\b", block, re.I) or _POLICY.search(line.text[:160])
        )

    def _case(self) -> Position:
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


def _under(heading: Line, following: Sequence[Line]) -> list[Line]:
    return list(takewhile(lambda line: not 0 < line.level <= heading.level, following))


def _is_caption(line: Line, lead: tuple[Signpost, bool] | None, following: Sequence[Line]) -> bool:
    """Whether a tag with no card only introduces the next, as "Prefer it:" and "*find a better card" do."""
    if line.card or line.heard or count_words(line.text) > 4:
        return False
    is_label = line.text.startswith("*") or line.text.endswith(":") or bool(lead and lead[1] and lead[0].kind)
    return is_label and any(each.level == TAG for each in following)


def _kind_shown(lines: Sequence[Line]) -> str:
    """The kind of off-case position that these tags give away, if they do."""
    if lines and not lines[0].card and _POLICY.search(lines[0].text[:160]):
        return "counterplan"
    tags = " ".join(line.text for line in lines)
    return next((kind for kind, words in _TELLS.items() if re.search(words, tags, re.I)), "")


def _stopped(heading: str) -> str:
    return heading if heading[-1:] in ".:!?" else f"{heading}."


def _joined(said: list[str]) -> str:
    return " ".join(filter(None, said))


def speech_of(slot: Slot, wpm: int, placed: Sequence[Passage], opened: Sequence[Position]) -> Speech:
    """A person's speech of these passages, with every word that was read aloud."""
    said = (f"{each.signpost} {each.line.spoken}".lstrip() for each in placed)
    return Speech(
        slot=slot.name,
        side=slot.side,
        speaker=slot.speaker,
        wpm=wpm,
        seconds_allowed=slot.seconds,
        positions=tuple(opened),
        moves=tuple(each.move(f"{slot.name}.{number}") for number, each in enumerate(placed, 1)),
        verbatim="\n\n".join(said),
    )
