"""Checking a draft: the legal speech that it would give, and what its writer should mend first."""

from collections.abc import Sequence
from dataclasses import dataclass

from debater.checks.audit import advice
from debater.core.speeches import Speech
from debater.core.text import count_words
from debater.desk import clock, duties, routes, shells
from debater.desk.block_time import Pick
from debater.desk.blocks import with_blocks
from debater.desk.desk import Desk
from debater.desk.legality import legal_lines
from debater.desk.lines import Line, Priority, Sheets

_FULL = 0.94
"""A draft that uses less of its time than this is sent back for more."""
_FULL_CASE = 0.85
"""A filed case that takes this much of its time is given with nothing added."""


@dataclass(frozen=True)
class Checked:
    """A draft once the desk has been over it."""

    sheets: Sheets
    """Its legal lines, before the clock cuts any."""
    speech: Speech
    """What would be given now. It breaks no rule."""
    faults: list[str]
    timing: str
    advice: list[str]
    """What the audit says of the speech. It can be wrong, and some drops are wise."""
    written: Sheets
    """The draft with its blocks laid in, before any rule."""
    picks: tuple[Pick, ...]


def check(desk: Desk, draft: Sheets, by: str, picks: Sequence[Pick] = ()) -> Checked:
    """Whatever the draft holds, a legal speech by this model, and the reason for each difference."""
    written, faults = with_blocks(desk, draft, picks)
    sheets = written
    for rule in (routes.allowed_sheets, legal_lines, routes.whole_shells, routes.coherent):
        sheets, found = rule(desk, sheets)
        faults += found
    owed, required = routes.uncovered(desk, sheets)
    faults += [f'This speech must cover "{name}".' for name in owed]
    faults += [f"Our human coach requires this position: {kind} {about}".strip() for kind, about in required]
    heard = clock.fitted(desk, sheets)
    speech = clock.spoken(desk, heard, by)
    over = clock.overrun(desk, sheets)
    cut = [
        line for position, lines in sheets.items() for line in lines if line not in heard.get(position, ())
    ]
    timing = f"It comes to {desk.words + over} words, and there is time for {desk.words}."
    if cut:
        timing += f" The clock would cut lines {', '.join(label(desk, line) for line in cut)}."
    if any(line.priority is not Priority.SPARE for line in cut):
        faults.append(
            f"It is {over} words too long. Tighten it, so that the clock cuts nothing that matters."
        )
    elif count_words(speech.text) < _FULL * desk.words:
        faults.append(
            f"It leaves {desk.words - count_words(speech.text)} words unused. Use them; do not pad."
        )
    return Checked(sheets, speech, faults, timing, _advice(desk, heard, speech), written, tuple(picks))


def as_filed(desk: Desk, by: str) -> Speech | None:
    """A case that needs no model: the files leave nothing to choose, and no time to fill."""
    if desk.files is None or desk.slot.answers:
        return None
    checked = check(desk, {}, by)
    speech = checked.speech
    has_plan = not duties.plan_kind(desk) or any(move.is_plan for move in speech.moves)
    if not (speech.moves and has_plan) or routes.uncovered(desk, checked.sheets)[1]:
        return None
    read = {move.block for move in speech.moves}
    is_settled = all(shell.block.id in read for shell in shells.on_offer(desk))
    return (
        speech
        if desk.is_kept_to_files or (is_settled and speech.seconds > _FULL_CASE * desk.slot.seconds)
        else None
    )


def label(desk: Desk, line: Line) -> str:
    """What a writer knows a line by: "7", or "B3.2" for the second line of the third block."""
    return f"B{desk.block_number(line.move.block)}.{line.number}" if line.move.block else str(line.number)


def _advice(desk: Desk, heard: Sheets, speech: Speech) -> list[str]:
    if "flow" in desk.team.without:
        return []
    lines = (line for some in heard.values() for line in some)
    numbers = {move.id: f"line {label(desk, line)}" for move, line in zip(speech.moves, lines, strict=True)}
    after = desk.round.but(speeches=(*desk.round.speeches, speech))
    return [
        " ".join(numbers.get(word, word) for word in f"{mark.check.capitalize()}: {mark.message}".split())
        for mark in advice(after, speech, desk.kinds)
    ]
