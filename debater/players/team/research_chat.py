"""A research chat: researcher, librarian and reviewer find the cards for one position, and hand them up."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from pydantic import BaseModel

from debater.chats import Member, Message, Messages, converse
from debater.checks.tags import TAG_WORDS
from debater.core.cards import Card
from debater.core.notes import Cut
from debater.core.text import speakable
from debater.players.forms import CardChoice, Requests
from debater.players.librarian import Librarian
from debater.players.studying import NOTE_WORDS
from debater.players.team.strategy import Errand
from debater.players.voice import Voice, turns_of

_OPENED_UNASKED = 6
"""The best results of a look are opened at once, which often saves the researcher a turn."""
_MOST_CUTS = 12


class ResearchTurn(BaseModel):
    cuts: list[CardChoice]
    missing: str
    requests: Requests


class CardVerdict(BaseModel):
    card: int
    reason: str
    verdict: Literal["accept", "mend", "reject"]
    read: list[str]
    tag: str


class Review(BaseModel):
    verdicts: list[CardVerdict]


@dataclass(frozen=True)
class Findings:
    """What a research chat hands up."""

    topic: str
    cuts: list[Cut]
    missing: str


class ResearchChat:
    """`brief` is the strategist's word to it, and `leads` are cards to start from."""

    def __init__(self, voice: Voice, errand: Errand, brief: str, leads: Sequence[Card], calls: int) -> None:
        self._voice, self._desk, self._errand, self._brief = voice, voice.desk, errand, brief
        self._books = Librarian(voice, "researcher", errand.topic)
        self._leads = [self._books.shelf.number(card) for card in leads]
        self._is_reviewed = voice.can("reviewer")
        self._turns = max(calls - self._is_reviewed, 1)

    async def hold(self) -> Findings:
        """The cards that were cut and passed review."""
        voice, desk, topic = self._voice, self._desk, self._errand.topic
        reader = partial(voice.speaker, chat=topic, cards_first=True)
        members: dict[str, Member] = {
            "strategist": self._strategist,
            "librarian": self._librarian,
            "researcher": reader("researcher", ResearchTurn, self._researcher, self._cue),
            "reviewer": reader("reviewer", Review, self._reviewer, once=True),
        }
        said = await converse(
            desk.playbook, "research", members, seat=desk.seat("", topic), record=desk.record
        )
        latest = {message.sender: message.data for message in said}
        missing = (
            [speakable(ResearchTurn(**latest["researcher"]).missing, 2 * NOTE_WORDS)]
            if "researcher" in latest
            else []
        )
        verdicts = Review(**latest["reviewer"]).verdicts if "reviewer" in latest else []
        passed = set() if self._is_reviewed else set(self._books.shelf.cuts)
        for verdict in {each.card: each for each in verdicts}.values():
            if not (cut := self._books.shelf.cuts.get(verdict.card)):
                continue
            if verdict.verdict == "reject":
                desk.reject(cut.card, reason := speakable(verdict.reason, NOTE_WORDS), topic)
                missing.append(f"{cut.card.spoken_cite} was rejected: {reason}")
            else:
                tag = speakable(verdict.tag, 2 * TAG_WORDS) or cut.tag
                self._books.shelf.cut(verdict.card, tag, verdict.read, cut.note)
                passed.add(verdict.card)
        cuts = [cut for number, cut in self._books.sound.items() if number in passed][:_MOST_CUTS]
        for cut in cuts:
            desk.keep_cut("researcher", topic, cut)
        return Findings(topic, cuts, " ".join(missing).strip())

    async def _strategist(self, _: Messages) -> Message:
        asked = Requests(searches=self._errand.searches, open=self._leads, filed_with=[])
        text = f"{self._brief}\nYour errand, {self._errand.topic}: {self._errand.need}"
        return Message(text=text, data=ResearchTurn(cuts=[], missing="", requests=asked).model_dump())

    async def _librarian(self, messages: Messages) -> Message:
        last = ResearchTurn(**messages[-1].data)
        rows = self._books.cut(last.cuts)
        taken = turns_of("researcher", messages)
        if not taken or (last.requests.any and taken < self._turns):
            # After the first look the researcher has seen the list, and names what it wants opened.
            best = max(_OPENED_UNASKED - len(last.requests.open), 2 * bool(last.requests.searches))
            pages = await self._books.look(last.requests, best)
            return Message(text="\n".join(rows), pages=pages, outcome="found")
        text = "\n".join([*rows, *self._books.as_cut(self._books.shelf.cuts)])
        return Message(text=text, outcome="cut" if self._is_reviewed and self._books.shelf.cuts else "done")

    def _cue(self, messages: Messages) -> dict[str, object]:
        return {"left": self._turns - turns_of("researcher", messages)}

    def _researcher(self, reply: ResearchTurn | None, _: Messages) -> Message:
        if reply is None:
            reply = ResearchTurn(cuts=[], missing="", requests=Requests(searches=[], open=[], filed_with=[]))
        cut = "\n".join(f"Cut {each.card}: {each.tag}" for each in reply.cuts)
        said = (cut, reply.missing and f"Missing: {reply.missing}", str(reply.requests))
        return Message(text="\n".join(filter(None, said)), data=reply.model_dump())

    def _reviewer(self, reply: Review | None, _: Messages) -> Message:
        reply = reply or Review(verdicts=[])
        rows = [
            f"Card {each.card}, {each.verdict}: {each.reason} {each.tag}".strip() for each in reply.verdicts
        ]
        return Message(text="\n".join(rows), data=reply.model_dump())
