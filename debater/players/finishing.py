"""The last steps of a speech that a capable model has written."""

from debater.core.speeches import Speech
from debater.desk.checking import Checked, check
from debater.players.refining import refined
from debater.players.simple.layout import completed
from debater.players.voice import Voice


async def finished(voice: Voice, checked: Checked) -> Speech:
    """The speech, with whatever it must hold and its writer left out, and its key answer refined if asked."""
    sheets = await refined(voice, await completed(voice, checked.sheets))
    if sheets == checked.sheets:
        return checked.speech
    return check(voice.desk, sheets, checked.speech.by, checked.picks).speech
