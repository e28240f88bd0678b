"""An assistant's own speech: drafted, checked at the desk, and given only as it was shown."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from debater.api.assistant import briefing
from debater.api.assistant.forms import LineEdit, SpeechSheet
from debater.api.assistant.seat import AssistantSeat
from debater.core.errors import InputError
from debater.core.speeches import ASSISTANT
from debater.core.text import one_line, plain_words
from debater.desk import Desk, clock, duties
from debater.desk.checking import Checked, check
from debater.desk.lines import Line
from debater.models.prompts import block, quote
from debater.players.drafts import MOST_LINES, Draft, DraftLine
from debater.players.forms import Writing
from debater.players.typesetting import typeset

_OPENING_WORDS = 7
_ANNOUNCED = {"the", "text"}
"""Words of a lead such as "The plan text:", which the desk says itself."""


@dataclass(frozen=True)
class DraftReading:
    """A draft, beside what would be heard of it."""

    draft: Draft
    checked: Checked
    heard: dict[int, list[Line]]
    """By the draft's numbers. Under 0 are the kicks that the desk would add."""
    faults: list[str]


def write(seat: AssistantSeat, sheets: Sequence[SpeechSheet], edits: Sequence[LineEdit], give: str) -> str:
    """Change the draft, and read it back or give it."""
    if not (seat.turn and seat.is_my_turn and seat.turn.kind == "speech"):
        raise InputError(f"It is not the time for your speech. {briefing.next_step(seat)}")
    desk, before = seat.desk(), seat.papers.draft
    if not (duties.open_sheets(desk) or duties.open_kinds(desk)):
        return _passed(seat, desk, give)
    draft = _changed(before, sheets, edits)
    if not draft.entries:
        seat.keep(draft=draft)
        raise InputError("The draft has no lines. Write the speech in `sheets`.")
    reading = _read(seat, desk, draft)
    seat.keep(draft=draft)
    back = block(_read_back(reading))
    if give == "no":
        then = "Mend it with `edits`." if reading.faults else 'It passes. Give it with give="yes".'
        return f"The draft is saved, and not yet given. {then}\n{back}"
    if not reading.checked.speech.moves:
        raise InputError(f"None of it would be spoken. see_round lists the sheets that are open.\n{back}")
    if reading.faults and (give == "yes" or draft != before):
        raise InputError(
            f"The {desk.slot.name} was not given, and its draft is saved. Mend it with `edits`. If what is "
            'left cannot or should not be mended, call again with give="anyway" and no changes: '
            f"the speech is then given as this shows it.\n{back}"
        )
    with seat.taking_turn() as runner:
        runner.give(reading.checked.speech)
    unsaid = [f"L{entry.number}" for entry in draft.entries if entry.number not in reading.heard]
    cut = f" Not spoken: {', '.join(unsaid)}." * bool(unsaid)
    speech = seat.round.speeches[-1]
    if seat.is_on_page:
        shown, roadmap = "The user can read it on the page.", ""
        lines = block("\n".join(f"{move.id} {_opening(move.text)}" for move in speech.moves))
    else:
        shown = "Show the user its words as they stand here, without the ids, labels and long cites."
        roadmap = f"Roadmap: {quote(speech.roadmap)}" * bool(speech.roadmap)
        lines = briefing.heard(seat.desk(), [speech])
    told = [
        f"The {desk.slot.name} is given.{cut} {shown} Your later speeches extend these lines by their ids.",
        roadmap,
        lines,
        briefing.next_step(seat),
    ]
    return "\n".join(filter(None, told))


def _passed(seat: AssistantSeat, desk: Desk, give: str) -> str:
    """With every sheet kicked there is nothing that may be said, and the round must still go on."""
    if give != "anyway":
        raise InputError('No sheet is left to speak to. Call with give="anyway" to pass this speech.')
    with seat.taking_turn() as runner:
        runner.give(check(desk, {}, ASSISTANT).speech)
    return f"You pass the {desk.slot.name}. Tell the user. {briefing.next_step(seat)}"


def _changed(draft: Draft, sheets: Sequence[SpeechSheet], edits: Sequence[LineEdit]) -> Draft:
    rewritten = {one_line(sheet.name).casefold() for sheet in sheets}
    numbers = {entry.number for entry in draft.entries if entry.sheet.casefold() not in rewritten}
    for edit in edits:
        if edit.line not in numbers:
            raise InputError(
                f"The draft has no line {edit.line}, or you also send its sheet. Nothing was changed. "
                "A line that is replaced gets a new number; write_speech with no sheets shows them."
            )
        if bool(edit.new) == (edit.action == "delete"):
            raise InputError(f'Line {edit.line}: "delete" takes no `new` lines, and the others need some.')
    writing = Writing.model_validate(
        {"sheets": [each.model_dump() for each in sheets], "edits": [each.model_dump() for each in edits]}
    )
    changed = draft.after(writing)
    if len(changed.entries) >= MOST_LINES:
        raise InputError(f"A speech has fewer than {MOST_LINES} lines. Nothing was changed. Group some.")
    return changed


def _read(seat: AssistantSeat, desk: Desk, draft: Draft) -> DraftReading:
    written, picks, faults = typeset(desk, draft, seat.ready())
    checked = check(desk, written, ASSISTANT, picks)
    heard = defaultdict(list)
    for lines in clock.fitted(desk, checked.sheets).values():
        for line in lines:
            heard[line.number].append(line)
    legal = {line.number for lines in checked.sheets.values() for line in lines}
    faults += checked.faults
    faults += [
        fault
        for entry in draft.entries
        if not any(each.startswith((f"Line {entry.number} ", f"Line {entry.number},")) for each in faults)
        for fault in _liberties(desk, entry, heard.get(entry.number, []), entry.number in legal)
    ]
    if lost := [str(entry.number) for entry in draft.entries if entry.number not in legal]:
        faults.append(
            f"As it stands, these lines are left out: {', '.join(lost)}. If no fault here says why, a line "
            "is empty, or argues for a position that the speech kicks."
        )
    return DraftReading(draft, checked, dict(heard), faults)


def _liberties(desk: Desk, entry: DraftLine, heard: list[Line], is_legal: bool) -> Iterator[str]:
    """What the desk would do to a line unasked. Our own writers are not told, but a user's speaker is."""
    spoken, name = entry.spoken, f"Line {entry.number}"
    known = {*desk.flow.moves, *(id for cx in desk.round.cross_examinations for id in cx.by_id)}
    named = {id.strip("[]").casefold() for each in spoken.on for id in each.replace(",", " ").split()}
    if unknown := sorted(named - {id.casefold() for id in known}):
        yield f"{name} is on {', '.join(unknown).upper()}, which is no line of this round. Check the id."
    if not (heard and is_legal):
        return
    said = set(plain_words(" ".join(f"{line.move.signpost} {line.move.text}" for line in heard)))
    if set(plain_words(spoken.text)) - said - set(plain_words(spoken.label)) - _ANNOUNCED:
        yield (
            f"{name} reads a card, so its text is only a short signpost that does not repeat the tag. "
            "Put analysis in a line of its own."
            if spoken.card
            else f"{name} would not be spoken in full. Shorten or split it, or keep to the fixed plan."
        )


def _read_back(reading: DraftReading) -> str:
    """Each line as the desk understood it, then the timing, the faults and the audit's advice."""
    rows, sheet = [], None
    for entry in reading.draft.entries:
        if entry.sheet != sheet:
            sheet = entry.sheet
            numbers = (each.number for each in reading.draft.entries if each.sheet == sheet)
            words = sum(line.move.words for number in numbers for line in reading.heard.get(number, ()))
            rows.append(f"Sheet: {sheet}, {words} words")
        lines = reading.heard.get(entry.number)
        rows += [_row(f"L{entry.number}", line) for line in lines or ()] or [
            f"L{entry.number} (NOT SPOKEN) {_opening(entry.spoken.text) or f'card {entry.spoken.card}'}"
        ]
    rows += [_row(f"The desk adds, on {line.move.position},", line) for line in reading.heard.get(0, ())]
    return "\n".join(
        [
            *rows,
            reading.checked.timing,
            *(f"MEND: {fault}" for fault in reading.faults),
            *(f"Advice, which may be wrong: {each}" for each in reading.checked.advice),
        ]
    )


def _row(name: str, line: Line) -> str:
    move = line.move
    aims = " ".join(filter(None, (*move.targets, *move.keeps, move.cx)))
    facts = filter(None, (move.act, move.attack or move.part, aims, f"{move.words} words"))
    cites = "".join(f" [{card.spoken_cite}]" for card in move.cards)
    return f"{name} ({', '.join(facts)}) {_opening(move.text)}{cites}"


def _opening(text: str) -> str:
    words = text.split()
    return " ".join(words[:_OPENING_WORDS]) + " …" * (len(words) > _OPENING_WORDS)
