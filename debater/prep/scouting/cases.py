"""The case in a document: which speech it is, of which format and side, and its sheets."""

import datetime
import re
from collections.abc import Sequence
from pathlib import Path

from debater.core.errors import InputError
from debater.core.flow import Flow
from debater.core.formats import Format, Slot
from debater.core.positions import Kinds
from debater.core.scouting import Case
from debater.core.sides import Side
from debater.core.speeches import Speech
from debater.core.text import count_words, counted, one_line, sentences, spaced
from debater.journal import Playbook
from debater.library.word.sides import side_shown
from debater.reading.lines import TextLine, has_words, lines_of_file, remarks_on
from debater.reading.passages import passages
from debater.reading.placing import on_sheets, speech_of
from debater.reading.readings import read_moves
from debater.reading.sections import split_by_names

MOST_CARDS = 60
MOST_WORDS = 12_000
"""Of those read aloud. The fastest constructive has about 3,500."""
_FEWEST_WORDS = 15

_BLOCKS = re.compile(
    r"\W*(?:(?:at|a/?2|answers? to)\b ?[:—–-]|a/?2\b|(?-i:AT)\b|rebut+al|frontlines?\b)", re.I
)
_STANCE = re.compile(r"\b(?:i|we)(?: \w+)? (?:(affirm)|negate)\b", re.I)
_VALUES = re.compile(
    r"\bcriterion\b|\b(?:my|the) (?:value|standard) (?:\w+ )?(?:is|will be)\b|\bI value\b", re.I
)
_RESOLUTION = re.compile(r"(?:\b(?=resolved ?:)|^\W*(?:resolution|motion|topic) ?: *)(.{10,400})", re.I)
_PRO_OR_CON = re.compile(r" (?:pro|con|pf) ")


def read_case(
    path: Path,
    playbook: Playbook,
    *,
    format: str | None = None,
    side: Side | None = None,
    resolution: str = "",
    wpm: int | None = None,
    today: int | None = None,
) -> Case:
    """The first case in a Word or text file, or that of `side`, with notes on any guess."""
    if not path.is_file():
        raise InputError(f"There is no file {path}. Give the case as a Word, text or Markdown file.")
    kinds, every = playbook.position_kinds(), lines_of_file(path)
    lines = [line for line in every if not line.is_note]
    rules = playbook.format(format or _format_shown(path, lines, playbook))
    slot, own, notes = _own_part(path, lines, rules, side, kinds)
    if not format:
        notes.insert(0, f"The format is a guess: {rules.title or rules.name}. Choose the format (--format).")
    _check_size(path, own)
    notes += remarks_on(own)
    speech = _flowed(own, rules, slot, wpm or rules.wpm, kinds)
    years = [card.year for card in speech.cards if card.year and card.year <= datetime.date.today().year]
    if years and not today:
        notes.append(f"Age is judged from {max(years)}, the year of its newest card. Set the year (--today).")
    return Case(
        name=one_line(path.name),
        format=rules,
        speech=speech,
        resolution=one_line(resolution) or _stated(every),
        year=today or max(years, default=None),
        notes=tuple(notes),
    )


def _stated(lines: Sequence[TextLine]) -> str:
    found = (_RESOLUTION.search(line.text) for line in lines if not line.card)
    return next((one_line(sentences(each[1])[0]) for each in found if each), "")


def _flowed(lines: Sequence[TextLine], format: Format, slot: Slot, wpm: int, kinds: Kinds) -> Speech:
    flow = Flow(format, [])
    placed, opened = on_sheets(passages(lines, kinds), slot, flow, kinds)
    levels = [line.level for line in lines if line.is_heading]
    if len(opened) == 1 and len(levels) > 2 and levels[0] < min(levels[1:]):
        # A title such as "Case evidence" has put every contention on one sheet.
        title = next(line for line in lines if line.is_heading)
        apart = _flowed([line for line in lines if line is not title], format, slot, wpm, kinds)
        if len(apart.positions) > 1:
            return apart
    speech = speech_of(slot, wpm, placed, opened)
    return speech.but(moves=read_moves(placed, opened, slot, flow, kinds), verbatim=None)


def _format_shown(path: Path, lines: Sequence[TextLine], playbook: Playbook) -> str:
    formats, kinds = (
        [each for each in playbook.formats().values() if each.evidence],
        playbook.position_kinds(),
    )
    split = split_by_names(lines, formats, kinds)
    first = split.sections[0] if split and split.sections else None
    own = first.lines if first else lines
    if any(_VALUES.search(line.text) for line in own):
        return "lincoln-douglas"
    if _PRO_OR_CON.search(spaced(path.stem)):
        return "public-forum"
    is_whole = split and len(split.sections) == len(split.format.slots)
    if split and (is_whole or split.format is not formats[0] or (first and first.slot.answers)):
        return split.format.name
    as_policy = _flowed(own[: 10 * MOST_CARDS], formats[0], formats[0].slots[0], formats[0].wpm, kinds)
    # A Public Forum case may state the resolution, which reads as a plan does.
    is_stance = any(_STANCE.search(line.text) for line in own)
    has_plan = any(
        move.is_plan and (not is_stance or "plan" in move.text.lower()) for move in as_policy.moves
    )
    return formats[0].name if has_plan else "public-forum"


def _own_part(
    path: Path, lines: list[TextLine], format: Format, side: Side | None, kinds: Kinds
) -> tuple[Slot, list[TextLine], list[str]]:
    """The case's slot and lines, without the document's other speeches and blocks; and notes on that."""
    openers = {slot.side: slot for slot in reversed(format.slots) if slot.opens}
    if len(openers) < len(Side):
        raise InputError(f"In {format.name}, only one side has a case. Choose another format.")
    split = split_by_names(lines, [format], kinds)
    sections = split.sections if split else []
    cases = [each for each in sections if each.slot.name == openers[each.slot.side].name]
    if sections and not cases:
        raise InputError(
            f"{path.name} has the {', '.join(each.slot.name for each in sections)}, but no case. "
            f"Give a document with the {' or '.join(slot.name for slot in reversed(openers.values()))}."
        )
    notes = []
    if cases:
        case = next((each for each in cases if each.slot.side is side), cases[0])
        slot, lines = openers[side or case.slot.side], case.lines
        if others := [each.slot.name for each in sections if each is not case]:
            advice = " For the other case, choose its side (--side)." * (len(cases) > 1 and not side)
            notes.append(f"Only the {case.slot.name} is scouted. Left out: {', '.join(others)}.{advice}")
    else:
        slot = openers[side or _side_shown(path, lines)]
        notes += [f"The side is a guess: {slot.side.full_name}. Choose the side (--side)."] * (not side)
    for at, line in enumerate(lines):
        if not slot.answers and line.is_heading and _BLOCKS.match(line.text) and has_words(lines[:at]):
            return slot, lines[:at], [*notes, f'The blocks from "{line.text[:60]}" on are left out.']
    return slot, lines, notes


def _side_shown(path: Path, lines: Sequence[TextLine]) -> Side:
    if stance := next(filter(None, (_STANCE.search(line.text) for line in lines)), None):
        return Side.AFF if stance[1] else Side.NEG
    return side_shown(path.name, [line.text for line in lines if line.is_heading][:3]) or Side.AFF


def _check_size(path: Path, lines: Sequence[TextLine]) -> None:
    cards = sum(bool(line.card) for line in lines)
    words = sum(count_words(line.text if line.card else line.spoken) for line in lines if not line.is_heading)
    if not cards and words < _FEWEST_WORDS:
        raise InputError(f"{path.name} has no case in it: only {counted(words, 'word')}. Check the file.")
    if cards > MOST_CARDS or words > MOST_WORDS:
        raise InputError(
            f"{path.name} has {counted(cards, 'card')} and {words:,} words outside them, and the limit is "
            f"{MOST_CARDS} and {MOST_WORDS:,}. Copy the case to a file of its own."
        )
