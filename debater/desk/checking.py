"""Checking a draft: the legal speech that it would give, and what its writer should mend first."""

from dataclasses import dataclass

from debater.checks.audit import audit_speech
from debater.core.speeches import Speech
from debater.core.text import count_words
from debater.desk import clock, routes
from debater.desk.desk import Desk
from debater.desk.legality import legal_lines
from debater.desk.lines import Priority, Sheets

_FULL = 0.94
"""A draft that uses less of its time than this is sent back for more."""
_HEEDED = {"dropped", "unkicked turn", "contradiction", "bare extension", "no weighing", "block overlap"}
"""The audit's marks that legality does not already cover."""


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


def check(desk: Desk, draft: Sheets, by: str) -> Checked:
    """Whatever the draft holds, a legal speech by this model, and the reason for each difference."""
    faults: list[str] = []
    sheets = draft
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
        timing += f" The clock would cut lines {', '.join(str(line.number) for line in cut)}."
    if any(line.priority is not Priority.SPARE for line in cut):
        faults.append(
            f"It is {over} words too long. Tighten it, so that the clock cuts nothing that matters."
        )
    elif count_words(speech.text) < _FULL * desk.words:
        faults.append(
            f"It leaves {desk.words - count_words(speech.text)} words unused. Use them; do not pad."
        )
    return Checked(sheets, speech, faults, timing, _advice(desk, heard, speech))


def _advice(desk: Desk, heard: Sheets, speech: Speech) -> list[str]:
    if "flow" in desk.team.without:
        return []
    lines = (line for some in heard.values() for line in some)
    numbers = {move.id: f"line {line.number}" for move, line in zip(speech.moves, lines, strict=True)}
    after = desk.round.but(speeches=(*desk.round.speeches, speech))
    return [
        " ".join(numbers.get(word, word) for word in f"{mark.check.capitalize()}: {mark.message}".split())
        for mark in audit_speech(after, speech, desk.kinds)
        if mark.check in _HEEDED
    ]
