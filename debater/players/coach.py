"""The coach: hears the speech with its audit, and sends sheets back before it is given."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from debater.checks.audit import audit_speech
from debater.core.marks import Mark
from debater.core.speeches import Speech
from debater.core.text import count_words
from debater.players import briefs
from debater.players.choices import numbered, speakable
from debater.players.drafts import Draft
from debater.players.limits import needs_writing, open_sheets
from debater.players.prep import Prep

_MOST_SHEETS = 3
_SHORT = 0.88
"""A speech under this share of its time is lengthened; the margin keeps it above the audit's line."""
_AIM = 0.98


class Note(BaseModel):
    sheet: int
    note: str


class Coaching(BaseModel):
    assessment: str
    verdict: Literal["accept", "revise"]
    notes: list[Note]


def faults(prep: Prep, speech: Speech) -> list[Mark]:
    """What the audit would say of this speech, were it given now."""
    return audit_speech(prep.round.but(speeches=(*prep.round.speeches, speech)), speech, prep.kinds)


async def give_notes(prep: Prep, drafts: Sequence[Draft], speech: Speech, strategy: str) -> None:
    """Put the coach's notes on the few sheets that most need rewriting."""
    marks = [mark for mark in faults(prep, speech) if mark.check != "undertime"]
    sheets = [draft for draft in drafts if needs_writing(prep, draft.assignment)]
    heard = []
    for number, draft in enumerate(sheets, 1):
        heard.append(f"SHEET {number}: {draft.name}")
        moves = [move for move in speech.moves if move.position == draft.name]
        for move in moves:
            aim = f" (on {', '.join(move.targets)})" if move.targets else ""
            cites = "".join(f" [{card.spoken_cite}]" for card in move.cards)
            heard.append(f"{move.id}{aim} {move.signpost} {move.text}{cites}")
        said = {move.text for move in moves}
        cut = [speakable(line.move.text, 25) for line in draft.lines if line.move.text not in said]
        heard += (
            [f"Cut for time: {text}" for text in cut]
            if moves
            else ["Nothing: it lacked a part or its cards."]
        )
    heard += [f"Kicked in one sentence: {draft.name}" for draft in drafts if draft not in sheets]
    reply = await prep.ask(
        "coach",
        Coaching,
        flow=briefs.sheets_heard(
            prep, {*open_sheets(prep)} - {draft.name for draft in drafts if draft not in sheets}
        ),
        cross_examination=briefs.cross_examination(prep, "", strategy, {move.cx for move in speech.moves}),
        strategy=strategy,
        speech="\n".join(heard),
        marks=[_told(prep, mark) for mark in marks],
        seconds=round(speech.seconds),
        most=_MOST_SHEETS,
    )
    prep.note("coach", speakable(reply.assessment, 150))
    for note in reply.notes[:_MOST_SHEETS] if reply.verdict == "revise" else ():
        for draft in numbered([note.sheet], sheets):
            draft.notes.append(speakable(note.note, 200))
            draft.notes += [_told(prep, mark) for mark in marks if mark.position == draft.name]


def _told(prep: Prep, mark: Mark) -> str:
    """A mark with the words of the earlier moves that it names, since a writer does not see move ids."""
    earlier = [prep.flow.moves[move] for move in mark.moves if move in prep.flow.moves]
    said = "".join(f" {move.id} said: {speakable(move.text, 25)}" for move in earlier[:4])
    return f"{mark.check.capitalize()}: {mark.message}{said}"


def lengthen(prep: Prep, drafts: Sequence[Draft], speech: Speech) -> None:
    """If the speech leaves time unused, give that time to a few sheets, the furthest under budget first."""
    spoken = count_words(speech.text)
    if spoken >= _SHORT * prep.words:
        return
    heard = {move.position for move in speech.moves}
    sheets = [draft for draft in drafts if not draft.assignment.kick and draft.name in heard]
    sheets.sort(key=lambda draft: (not draft.notes, draft.words - draft.assignment.words))
    missing = int(_AIM * prep.words) - spoken
    chosen = sheets[: min(_MOST_SHEETS, 1 + missing // 120)]
    wanted = (
        "an answer, card or warrant, or a comparison of evidence"
        if prep.slot.new_arguments
        else "weighing, and comparison of the evidence already read, with no new reason"
    )
    for draft in chosen:
        more = missing // len(chosen)
        draft.assignment = replace(draft.assignment, words=draft.words + more)
        draft.notes.append(
            f"The speech has time to spare. Keep what is good and add about {more} words: {wanted}. "
            "Do not pad or repeat."
        )
