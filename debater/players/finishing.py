"""The last steps of a speech that a capable model has written."""

from debater.core.speeches import Speech
from debater.desk import duties, shells
from debater.desk.checking import Checked, check
from debater.desk.routes import uncovered
from debater.players.refining import refined
from debater.players.simple.layout import completed
from debater.players.voice import Voice

_FULL = 0.85
"""A filed case that takes this much of its time is given with nothing added."""


async def finished(voice: Voice, checked: Checked) -> Speech:
    """The speech, with whatever it must hold and its writer left out, and its key answer refined if asked."""
    sheets = await refined(voice, await completed(voice, checked.sheets))
    if sheets == checked.sheets:
        return checked.speech
    return check(voice.desk, sheets, checked.speech.by, checked.picks).speech


def as_filed(voice: Voice) -> Speech | None:
    """A case that needs no model: the files leave nothing to choose, and no time to fill."""
    desk = voice.desk
    if desk.files is None or desk.slot.answers:
        return None
    checked = check(desk, {}, voice.model("writer").name)
    speech = checked.speech
    has_plan = not duties.plan_kind(desk) or any(move.is_plan for move in speech.moves)
    if not (speech.moves and has_plan) or uncovered(desk, checked.sheets)[1]:
        return None
    read = {move.block for move in speech.moves}
    is_settled = all(shell.block.id in read for shell in shells.on_offer(desk))
    return (
        speech
        if desk.is_kept_to_files or (is_settled and speech.seconds > _FULL * desk.slot.seconds)
        else None
    )
