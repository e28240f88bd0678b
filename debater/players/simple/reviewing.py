"""A capable reviewer's check of the cards that code has chosen for a small model."""

from typing import Literal

from pydantic import BaseModel

from debater.chats import Message
from debater.checks.tags import TAG_WORDS, doubts
from debater.core.text import speakable
from debater.desk import pages
from debater.desk.lines import Line, Sheets
from debater.players.voice import Voice


class TagVerdict(BaseModel):
    card: int
    reason: str
    verdict: Literal["accept", "mend", "reject"]
    tag: str


class TagReview(BaseModel):
    verdicts: list[TagVerdict]


async def reviewed(voice: Voice, sheets: Sheets) -> Sheets:
    """The sheets with tags mended and bad cards rejected, if the user gave the reviewer a model that can."""
    carded = [line for lines in sheets.values() for line in lines if line.card and not line.move.block]
    if not carded or not voice.can("reviewer"):
        return sheets
    most = min(pages.WHOLE_CHARACTERS, voice.room("reviewer") // 2 // len(carded))
    rows = [
        f"READY {number}. For {line.move.position}. Tag: {line.move.text}\n"
        f"{pages.whole(line.move.cards[0], most)}"
        for number, line in enumerate(carded, 1)
    ]
    shown = [Message(pages="\n\n".join(rows))]
    pieces = voice.reading("reviewer", shown, voice.prompt("debaters/reviewer", fixed=True).user)
    reply = await voice.think("reviewer", "", TagReview, voice.system, pieces, resent=0)
    mended: dict[Line, Line] = {}
    for verdict in (each for each in reply.verdicts if 0 < each.card <= len(carded)) if reply else ():
        line = carded[verdict.card - 1]
        card, tag = line.move.cards[0], speakable(verdict.tag, 2 * TAG_WORDS)
        if verdict.verdict == "reject":
            voice.desk.reject(card, speakable(verdict.reason, 70), line.move.position)
        elif not doubts(tag, card, voice.desk.round.resolution, stance=False):
            mended[line] = line.but(text=tag)
    return {position: [mended.get(line, line) for line in lines] for position, lines in sheets.items()}
