"""The review of a last speech: the flow shows a new line, but not a new warrant inside an old one."""

from typing import Literal

from pydantic import BaseModel

from debater.core.text import sentences
from debater.players import briefs
from debater.players.choices import speakable
from debater.players.drafts import Draft
from debater.players.prep import Prep


class Fault(BaseModel):
    sentence: int
    reason: str
    fault: Literal["new", "false"]


class Faults(BaseModel):
    faults: list[Fault]


async def strike_new_warrants(prep: Prep, draft: Draft) -> None:
    """Delete the sentences that the reviewer finds new or false. The sheet keeps at least its first."""
    said = [
        (place, sentence)
        for place, line in enumerate(draft.lines)
        if line.move.act != "retract"
        for sentence in sentences(line.move.text)
    ]
    if not said:
        return
    ours = (move for move in prep.flow.alive(prep.side) if move.position != draft.name)
    reply = await prep.ask(
        "reviewer",
        Faults,
        draft.name,
        prompt="last-speech-reviewer",
        name=draft.name,
        latest=prep.round.speeches[-1].slot,
        elsewhere="\n".join(speakable(move.text, 30) for move in ours),
        cross_examination=briefs.cross_examination(prep, draft.name, draft.assignment.orders),
        sheet=briefs.sheet(prep, draft.name),
        draft="\n".join(f"{number}. {sentence}" for number, (_, sentence) in enumerate(said, 1)),
    )
    struck = {fault.sentence - 1: fault for fault in reply.faults if 0 < fault.sentence <= len(said)}
    if len(struck) == len(said):
        del struck[0]
    for number, fault in struck.items():
        draft.struck.append(said[number][1])
        reason = speakable(fault.reason, 30)
        prep.note("reviewer", f'Struck as {fault.fault}: "{said[number][1]}" {reason}', draft.name)
    lines = []
    for place, line in enumerate(draft.lines):
        kept = [text for number, (at, text) in enumerate(said) if at == place and number not in struck]
        if line.move.act == "retract":
            lines.append(line)
        elif kept:
            lines.append(line.but(text=" ".join(kept)))
    draft.lines = lines
