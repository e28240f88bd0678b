"""`solo`: one agent with the same desk as a team, and no partner."""

from pydantic import BaseModel

from debater.chats import Member, Message, Messages, converse
from debater.core.speeches import Speech
from debater.desk import Desk
from debater.desk.checking import as_filed
from debater.players.allowance import SOLO_QUESTIONING, solo_turns
from debater.players.finishing import finished
from debater.players.forms import CardChoice, Jotting, Requests, Writing
from debater.players.librarian import Librarian
from debater.players.questioning import Examiner
from debater.players.studying import keep_notes
from debater.players.voice import Voice, turns_of

_OPENED_UNASKED = 14
"""A lone agent has few turns, so the best results of its searches are opened at once."""


class SoloTurn(BaseModel):
    notes: list[Jotting]
    strategy: str
    requests: Requests
    cuts: list[CardChoice]
    writing: Writing


class Solo(Examiner):
    """Looks, cuts, writes and revises by turns, with the librarian's answer after each."""

    turns = SOLO_QUESTIONING

    async def speak(self, desk: Desk) -> Speech:
        voice = Voice(desk, self.calls)
        if speech := as_filed(desk, voice.model("writer").name):
            return speech
        chat = _SoloChat(voice)
        members: dict[str, Member] = {
            "librarian": chat.librarian,
            "writer": voice.speaker("writer", SoloTurn, chat.writer, chat.cue, prompt="solo"),
        }
        await converse(desk.playbook, "solo", members, seat=desk.seat(""), record=desk.record)
        for cut in chat.books.sound.values():
            if cut not in desk.ready:
                desk.keep_cut("writer", "", cut)
        return await finished(voice, chat.books.check())

    async def prepare(self, desk: Desk) -> None:
        """It has no calls to spare."""


class _SoloChat:
    def __init__(self, voice: Voice) -> None:
        self._desk = voice.desk
        self._turns = solo_turns(voice.desk.round.format, voice.desk.slot)
        self.books = Librarian(voice, "writer")

    def _left(self, messages: Messages) -> int:
        return self._turns - turns_of("writer", messages)

    def cue(self, messages: Messages) -> dict[str, object]:
        return {
            "left": self._left(messages),
            "first": not turns_of("writer", messages),
            "take_notes": bool(self.books.studied) and not turns_of("writer", messages),
            "has_library": bool(self._desk.can_search and (self._desk.slot.cards or self._desk.slot.opens)),
        }

    def writer(self, turn: SoloTurn | None, messages: Messages) -> Message:
        if turn is None:
            return Message(outcome="refused")
        studied = [] if turns_of("writer", messages) else self.books.studied
        notes = keep_notes(self._desk, "writer", "", studied, turn.notes)
        said = (notes, turn.strategy, str(turn.requests), str(turn.writing))
        return Message(text="\n".join(filter(None, said)), outcome="worked", data=turn.model_dump())

    async def librarian(self, messages: Messages) -> Message:
        if not messages:
            return (await self.books.opening()).but(outcome="more")
        turn, left = SoloTurn(**messages[-1].data), self._left(messages)
        rows = [*self.books.cut(turn.cuts), *self.books.as_cut(each.card for each in turn.cuts)]
        pages = await self.books.look(turn.requests, _OPENED_UNASKED) if left and turn.requests.any else ""
        rows.append(self.books.write(turn.writing, last=not left))
        checked = self.books.check()
        has_written = any(SoloTurn(**each.data).writing.any for each in messages if each.data)
        rows += [self.books.read_back(checked)] * has_written
        is_content = has_written and not (turn.writing.any or turn.requests.any or checked.faults)
        return Message(
            text="\n".join(rows).strip(), pages=pages, outcome="more" if left and not is_content else "done"
        )
