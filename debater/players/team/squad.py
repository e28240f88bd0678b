"""The player that holds a team's chats."""

from debater.core.speeches import Speech
from debater.desk import Desk
from debater.desk.checking import as_filed
from debater.players.allowance import TEAM_QUESTIONING, research_calls
from debater.players.finishing import finished
from debater.players.questioning import Examiner
from debater.players.team.speech_chat import SpeechChat
from debater.players.voice import Voice


class Squad(Examiner):
    """Prepares each speech in a speech chat, which holds research chats of its own."""

    turns = TEAM_QUESTIONING

    async def speak(self, desk: Desk) -> Speech:
        voice = Voice(desk, self.calls)
        return as_filed(desk, voice.model("writer").name) or await finished(
            voice, await SpeechChat(voice).hold()
        )

    async def prepare(self, desk: Desk) -> None:
        if desk.can_search and research_calls(desk.round.format, desk.slot):
            await SpeechChat(Voice(desk, self.calls), ahead=True).hold()
