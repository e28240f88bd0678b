"""The chat that prepares one speech: strategist, the research chats, writer, coach and reviewer."""

from pydantic import BaseModel

from debater.chats import Member, Message, Messages, converse
from debater.core.text import speakable
from debater.desk.checking import Checked
from debater.models import together
from debater.players.allowance import RESEARCH_CHAT, WRITER_TURNS, hearings, research_calls, strategist_turns
from debater.players.forms import Writing
from debater.players.librarian import Librarian
from debater.players.studying import keep_notes
from debater.players.team.coaching import Coaching
from debater.players.team.research_chat import ResearchChat
from debater.players.team.strategy import Strategy
from debater.players.voice import Voice, turns_of

_MOST_CHAT_CALLS = 4
_MOST_LEADS = 8
_AHEAD = "in advance"


class Mend(BaseModel):
    line: int
    fault: str
    text: str


class Mends(BaseModel):
    mends: list[Mend]


class SpeechChat:
    """With `ahead`, the speech before this one is still to come, and the chat ends after its research."""

    def __init__(self, voice: Voice, *, ahead: bool = False) -> None:
        self._voice, self._desk, self._ahead = voice, voice.desk, ahead
        self._chat = _AHEAD * ahead
        self._books = Librarian(voice, "strategist", self._chat)
        format, slot = voice.desk.round.format, voice.desk.slot
        self._looks = strategist_turns(format, slot) - 1
        self._research = research_calls(format, slot) if voice.desk.can_search else 0

    async def hold(self) -> Checked:
        """The draft as the chat left it."""
        voice, desk, chat = self._voice, self._desk, self._chat
        members: dict[str, Member] = {
            "librarian": self._librarian,
            "strategist": voice.speaker(
                "strategist", Strategy, self._strategist, self._strategist_cue, chat=chat
            ),
            "researchers": self._researchers,
            "writer": voice.speaker("writer", Writing, self._writer, self._writer_cue),
            "coach": voice.speaker(
                "coach", Coaching, self._coach, self._coach_cue, once=hearings(desk.slot) == 1
            ),
            "reviewer": voice.speaker("reviewer", Mends, self._reviewer, prompt="last-speech", once=True),
        }
        await converse(desk.playbook, "team", members, seat=desk.seat("", chat), record=desk.record)
        return self._books.check()

    def _strategist_cue(self, messages: Messages) -> dict[str, object]:
        taken = turns_of("strategist", messages)
        return {
            "looks": self._looks - taken,
            "first": not taken,
            "take_notes": bool(self._books.studied) and not taken,
            "errands": self._research // RESEARCH_CHAT,
            "ahead": self._ahead,
        }

    def _strategist(self, strategy: Strategy | None, messages: Messages) -> Message:
        if strategy is None:
            return Message(outcome="ahead" if self._ahead else "write")
        taken = turns_of("strategist", messages)
        notes = keep_notes(
            self._desk, "strategist", self._chat, [] if taken else self._books.studied, strategy.notes
        )
        if taken < self._looks and strategy.requests.any and not strategy.research:
            outcome = "look"
        elif strategy.research and self._research >= RESEARCH_CHAT:
            outcome = "research"
        else:
            outcome = "ahead" if self._ahead else "write"
        return Message(text=f"{notes}\n{strategy}".strip(), outcome=outcome, data=strategy.model_dump())

    async def _researchers(self, messages: Messages) -> Message:
        """Hold a research chat for each errand, all at once, and shelve the cards that they hand up."""
        strategy, shelf = Strategy(**messages[-1].data), self._books.shelf
        errands = strategy.research[: self._research // RESEARCH_CHAT]
        calls = min(self._research // len(errands), _MOST_CHAT_CALLS)
        brief = "\n".join(
            [f"Our strategy: {strategy.choice}", *(f"{e.sheet}: {e.orders}" for e in strategy.sheets)]
        )
        chats, topics = [], set[str]()
        for count, errand in enumerate(errands, 1):
            topic = f"{speakable(errand.topic, 6)[:60].rstrip(' .') or 'Cards'} {self._chat}".strip()
            errand = errand.model_copy(update={"topic": f"{topic} {count}" if topic in topics else topic})
            topics.add(errand.topic)
            leads = [card for number in errand.cards[:_MOST_LEADS] if (card := shelf.card(number))]
            chats.append(ResearchChat(self._voice, errand, brief, leads, calls).hold())
        findings = await together(*chats)
        ruled_out = self._desk.ruled_out()
        rows = []
        for found in findings:
            rows.append(f"ON {found.topic}:")
            for cut in (cut for cut in found.cuts if cut.card.id not in ruled_out):
                rows.append(shelf.show(shelf.take(cut)))
            rows += [f"Not found, or weak: {found.missing}"] * bool(found.missing)
        return Message(text="\n".join(rows), outcome="ahead" if self._ahead else "found")

    def _writer_cue(self, messages: Messages) -> dict[str, object]:
        return {
            "first": not turns_of("writer", messages),
            "left": WRITER_TURNS - turns_of("writer", messages),
        }

    def _writer(self, writing: Writing | None, _: Messages) -> Message:
        if writing is None:
            return Message(outcome="refused")
        return Message(text=str(writing), outcome="written", data=writing.model_dump())

    def _coach_cue(self, messages: Messages) -> dict[str, object]:
        return {"again": bool(turns_of("coach", messages))}

    def _coach(self, coaching: Coaching | None, _: Messages) -> Message:
        if coaching is None:
            return Message(outcome="accept")
        text = "\n".join([coaching.how_we_lose, *coaching.changes])
        return Message(text=text, outcome="revise" if coaching.changes else "accept")

    def _reviewer(self, reply: Mends | None, _: Messages) -> Message:
        mends = reply or Mends(mends=[])
        rows = [f"L{each.line}: {each.fault}" for each in mends.mends] or ["Nothing in it is new or false."]
        return Message(text="\n".join(rows) if reply else "", data=mends.model_dump())

    async def _librarian(self, messages: Messages) -> Message:
        if not messages:
            return (await self._books.opening()).but(outcome="found")
        last = messages[-1]
        if last.sender == "strategist":
            return Message(pages=await self._books.look(Strategy(**last.data).requests), outcome="found")
        undone = ""
        if last.sender == "writer":
            undone = self._books.write(
                Writing(**last.data), last=turns_of("writer", messages) >= WRITER_TURNS
            )
        elif last.sender == "reviewer":
            self._books.reword({each.line: each.text for each in Mends(**last.data).mends})
        checked = self._books.check()
        outcome = self._next(checked, messages)
        is_news = last.sender != "coach" or outcome == "review"
        text = self._books.read_back(checked, whole=outcome in {"drafted", "review"}) if is_news else ""
        return Message(text=f"{undone}\n{text}".strip(), outcome=outcome)

    def _next(self, checked: Checked, messages: Messages) -> str:
        """The coach hears the draft, faults go back to the writer, and a last speech is reviewed."""
        if turns_of("reviewer", messages):
            return "done"
        heard = [message.outcome for message in messages if message.sender == "coach"]
        can_revise = turns_of("writer", messages) < WRITER_TURNS
        is_due = len(heard) < hearings(self._desk.slot) and "accept" not in heard
        if is_due and can_revise and checked.sheets and self._voice.can("coach"):
            return "drafted"
        if checked.faults and can_revise:
            return "faulty"
        is_last = not self._desk.slot.new_arguments
        return "review" if is_last and checked.sheets and self._voice.can("reviewer") else "done"
