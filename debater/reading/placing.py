"""A speech's passages, each on its sheet with the signposts that lead to it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from debater.core.cards import Card
from debater.core.flow import Flow
from debater.core.formats import Slot
from debater.core.lead_ins import lead_in, pattern
from debater.core.moves import PLAN, Move
from debater.core.positions import Position, PositionKind
from debater.core.speeches import Speech
from debater.core.text import count_words, sentence_spans
from debater.reading.lines import TAG, TextLine
from debater.reading.sheets import POLICY, OpenHeading, Sheets
from debater.reading.signposts import Signpost, read_heading, read_lead, without_slots

_PLAN = re.compile(r"\W*(?:thus,? )?(?:the |our )?plan(?: text)?\s*(?::|[–—]|-{2,}| - )", re.I)
_READY = r"""(?:is\s)?(?:every|any)(?:one|body)\s(?:not\s)?ready\W*
    |(?:my\s)?time\s(?:starts|begins)\s(?:now|on\smy\sfirst\sword)\W*"""
_ROADMAP = pattern(
    rf"""\W*(?:(?:okay|ok|so|all\s?right|{_READY})\W*)*
    (?:(?:(?:the|my|our|an?|as\sa|for\sa)\s)?(?:(?:quick|brief|off[-\s]?time)\s){{0,2}}
        (?:order|road\s?map)(?:\s(?:is|will\sbe|today\sis)\b|['’]s|:|(?<=map),|\s?[–—-])[^.]{{0,200}}
      |(?:(?:it['’]ll|it\swill|it['’]s\sgoing\sto)\sbe\s)?(?:\d|one|two|three|four|five|six)\soff,?\s(?:and|then)\s
        [^.]{{0,100}}
      |(?:i|we)(?:['’]ll|\swill)\s(?:go\sto|start\s(?:on|with)|begin\s(?:on|with))\s[^.]{{1,100}}\bthen\s[^.]{{1,60}}
    )\.?(?:\s(?:{_READY}))*"""
)
_ONLY_READY = pattern(f"(?:{_READY})+")
_LEAD_LEVEL = 9


@dataclass(frozen=True)
class Passage:
    """A card or an analytic on its sheet."""

    line: TextLine
    position: str
    signpost: str = ""
    """The headings and signposts just before it."""
    block: str = ""
    """The nearest heading above it."""
    is_plan: bool = False
    cards: tuple[Card, ...] = ()
    """Its cards, if its line has none."""
    roadmap: str = ""
    """The order of sheets, if the speech opens with one and this is its first passage."""

    def move(self, id: str) -> Move:
        """The passage as a move that points at nothing."""
        return Move(
            id=id,
            act="claim" if self.is_plan else "argue",
            part=PLAN if self.is_plan else "",
            position=self.position,
            signpost=self.signpost,
            text=self.line.text,
            cards=(self.line.card,) if self.line.card else self.cards,
        )


def on_sheets(
    lines: Sequence[TextLine], slot: Slot, flow: Flow, kinds: Mapping[str, PositionKind]
) -> tuple[list[Passage], list[Position]]:
    """A speech's passages on their sheets, and the sheets that it opens."""
    sheets = Sheets(slot, flow, kinds)
    lines = [piece for line in lines if not line.is_note for piece in _cut_at_names(line, sheets)]
    awaits_plan = flow.format.plans and not slot.answers
    placed: list[Passage] = []
    headings: list[OpenHeading] = []
    said: list[str] = []
    roadmap: list[str] = []
    for at, line in enumerate(lines):
        lead = None if line.is_heading else read_lead(line.text, kinds)
        if line.is_heading:
            headings = [each for each in headings if each.level < line.level]
            below = _under(line, lines[at + 1 : at + 40])
            post = read_heading(line.text, kinds)
            sheet = sheets.for_heading(post, headings, below)
            headings.append(OpenHeading(line.level, line.text, sheet))
            said.append("" if line.silent else _stopped(without_slots(line.text)))
            continue
        is_roadmap = _ROADMAP.fullmatch(line.text) or (roadmap and _ONLY_READY.fullmatch(line.text))
        if is_roadmap and not placed and not line.card and at + 1 < len(lines):
            (said if any(said) else roadmap).append(line.text)
            continue
        written = [each for each in headings if each.level < _LEAD_LEVEL]
        is_free = not any(each.sheet for each in written)
        sheet, is_alone = _turned_to(lines[at : at + 3], lead, sheets) if is_free else (None, False)
        if sheet:
            # Only a signpost on its own is a heading: words after it belong to that passage alone.
            headings = [*written, OpenHeading(_LEAD_LEVEL, line.text if is_alone else "", sheet)]
            if is_alone and not line.card and at + 1 < len(lines):
                said.append(line.text)
                continue
        if _is_caption(line, lead, lines[at + 1 : at + 2]) or _only_restates(
            line, lines[at + 1 : at + 2], sheets
        ):
            said.append(line.text)
            continue
        block = headings[-1].text if headings else ""
        states_plan = awaits_plan and is_plan(line, block)
        awaits_plan = awaits_plan and not states_plan
        sheet = next((each.sheet for each in reversed(headings) if each.sheet), None)
        sheet = sheets.case() if states_plan else sheet or sheets.unmarked(line)
        placed.append(Passage(line, sheets.use(sheet), _joined(said), block, states_plan))
        said = []
    if not placed and not any(said):
        said, roadmap = roadmap, []
    if rest := _joined(said):
        placed.append(Passage(TextLine(rest), sheets.use(sheets.current or sheets.case())))
    if placed and roadmap:
        placed[0] = replace(placed[0], roadmap=_joined(roadmap))
    return placed, list(sheets.opened.values())


def _cut_at_names(line: TextLine, sheets: Sheets) -> list[TextLine]:
    """A passage of prose, cut before each sentence that turns to a sheet by its name alone."""
    if line.level or line.card or line.heard or not sheets.flow.positions:
        return [line]
    spans = sentence_spans(line.text)[1:]
    cuts = [0, *(start for start, end in spans if sheets.called(line.text[start:end])), len(line.text)]
    return [replace(line, text=line.text[start:end].strip()) for start, end in pairwise(cuts)]


def _turned_to(
    lines: Sequence[TextLine], lead: tuple[Signpost, bool] | None, sheets: Sheets
) -> tuple[Position | None, bool]:
    """The sheet that the first line's opening words turn to, and whether it says no more than that."""
    if lead and (sheet := sheets.for_lead(lead[0], lines)):
        return sheet, lead[1]
    text = lines[0].text
    return sheets.called(text) or sheets.announced(lines), not re.search(r"[.:–—]\W*\w| - ", text)


def is_plan(line: TextLine, block: str) -> bool:
    """Whether a line of a case, under this heading, states the plan."""
    if line.card or re.match(r"\W*(?:resolved|resolution)", line.text, re.I):
        return False
    return bool(
        _PLAN.match(line.text) or re.search(r"\bplan\b", block, re.I) or POLICY.search(line.text[:160])
    )


def _under(heading: TextLine, following: Sequence[TextLine]) -> list[TextLine]:
    return list(takewhile(lambda line: not 0 < line.level <= heading.level, following))


def _is_caption(line: TextLine, lead: tuple[Signpost, bool] | None, following: Sequence[TextLine]) -> bool:
    """Whether a tag with no card only introduces the next, as "Prefer it:" and "*find a better card" do."""
    if line.card or line.heard or count_words(line.text) > 4:
        return False
    is_label = line.text.startswith("*") or line.text.endswith(":") or bool(lead and lead[1] and lead[0].kind)
    return is_label and any(each.level == TAG for each in following)


def _only_restates(line: TextLine, following: Sequence[TextLine], sheets: Sheets) -> bool:
    """Whether a line only gives the opponent's claim, and so is the signpost of the answer that follows."""
    if line.card or line.heard or not sheets.slot.answers or not following or following[0].is_heading:
        return False
    lead, after = lead_in(line.text), following[0].text
    stays = not (read_lead(after, sheets.kinds) or sheets.called(after) or lead_in(after).restated)
    return (
        bool(lead.restated)
        and not lead.point
        and stays
        and (bool(following[0].card) or len(sentence_spans(line.text)) == 1)
    )


def _stopped(heading: str) -> str:
    return heading if heading[-1:] in ".:!?" else f"{heading}."


def _joined(said: list[str]) -> str:
    return " ".join(filter(None, said))


def speech_of(slot: Slot, wpm: int, placed: Sequence[Passage], opened: Sequence[Position]) -> Speech:
    """A person's speech of these passages, with every word that was read aloud."""
    roadmap = placed[0].roadmap if placed else ""
    said = (f"{each.signpost} {each.line.spoken}".lstrip() for each in placed)
    return Speech(
        slot=slot.name,
        side=slot.side,
        speaker=slot.speaker,
        wpm=wpm,
        seconds_allowed=slot.seconds,
        roadmap=roadmap,
        positions=tuple(opened),
        moves=tuple(each.move(f"{slot.name}.{number}") for number, each in enumerate(placed, 1)),
        verbatim="\n\n".join([*filter(None, [roadmap]), *said]),
    )
