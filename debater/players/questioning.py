"""How a capable model asks and answers in cross-examination, with both sides' cards at hand."""

from dataclasses import dataclass

from pydantic import BaseModel

from debater.chats import Message
from debater.checks.quotations import quotable, without_misquotations
from debater.core.highlighting import match_scores
from debater.core.moves import Move
from debater.core.speeches import CrossExamination, Exchange
from debater.core.text import plain_words, spaced, speakable
from debater.core.turns import words_left
from debater.desk import Desk
from debater.desk.block_pages import for_answers, for_questions
from debater.desk.record import questioning
from debater.models import Calls
from debater.players.cross_examination import ANSWER_WORDS, CHAT, QUESTION_WORDS
from debater.players.forms import Jotting
from debater.players.studying import keep_notes, page_of, to_study
from debater.players.voice import Voice

_MOST_OPENED = 4
"""Cards that are opened for one question."""


class Question(BaseModel):
    about: str
    question: str


class Questions(BaseModel):
    notes: list[Jotting]
    aim: str
    questions: list[Question]


class Answers(BaseModel):
    answers: list[str]


@dataclass(frozen=True)
class Examiner:
    """The cross-examination of `team` and `solo`, which differ only in how often they may follow up."""

    calls: Calls

    async def ask(self, desk: Desk, cx: CrossExamination, count: int) -> list[Exchange]:
        voice = Voice(desk, self.calls)
        studied = to_study(desk, voice.room("questioner") // 3)
        is_first = all(desk.round.format.speakers[e.asker or cx.asker] is not desk.side for e in cx.exchanges)
        cue = voice.prompt(
            "debaters/questioner",
            of=next(speech.slot for speech in reversed(desk.round.speeches) if speech.side is not desk.side),
            schemes=list(desk.playbook.schemes().values()),
            take_notes=is_first and bool(studied),
            begun=bool(cx.exchanges),
            count=count,
            words=words_left(desk.round, cx),
        )
        notes = Message(sender="librarian", text=for_questions(desk, voice.room("questioner") // 8))
        pieces = voice.reading("questioner", [notes, *_at_hand(desk, cx, studied, [])], cue.user)
        reply = await voice.think("questioner", CHAT, Questions, voice.system, pieces, resent=-2)
        if reply is None:
            return []
        if is_first:
            keep_notes(desk, "questioner", CHAT, list(studied), reply.notes)
        sources = [*quotable(desk.round), *(exchange.answer for exchange in cx.exchanges)]
        ids = {id.casefold(): id for id in desk.flow.moves}
        asked = [
            Exchange(question=text, answer="", about=ids.get(each.about.strip().casefold()))
            for each in reply.questions
            if plain_words(text := speakable(without_misquotations(each.question, sources), QUESTION_WORDS))
        ]
        return asked[:count]

    async def answer(self, desk: Desk, cx: CrossExamination, asked: list[Exchange]) -> list[Exchange]:
        voice = Voice(desk, self.calls)
        cue = voice.prompt("debaters/witness", questions=[exchange.question for exchange in asked])
        notes = Message(sender="librarian", text=for_answers(desk, voice.room("witness") // 8))
        pieces = voice.reading("witness", [notes, *_at_hand(desk, cx, {}, asked)], cue.user)
        reply = await voice.think(
            "witness", CHAT, Answers, voice.system, pieces, resent=-1 - bool(cx.exchanges)
        )
        sources = [*quotable(desk.round), *(exchange.question for exchange in (*cx.exchanges, *asked))]
        said = (
            [without_misquotations(text, sources) or text.replace('"', "") for text in reply.answers]
            if reply
            else []
        )
        said = [speakable(text, ANSWER_WORDS) for text in said] + [""] * len(asked)
        return [
            exchange.but(answer=text or "I have no answer to that.")
            for exchange, text in zip(asked, said, strict=False)
        ]


def _at_hand(
    desk: Desk, cx: CrossExamination, studied: dict[str, str], asked: list[Exchange]
) -> list[Message]:
    """The cards being studied, then each other card that has come up, and last the exchanges so far."""
    raised = {move.id: move for exchange in (*cx.exchanges, *asked) for move in _raised(desk, exchange)}
    pages = [
        "\n\n".join(studied.values()),
        *(page_of(move) for id, move in raised.items() if id not in studied),
    ]
    so_far = [Message(sender="floor", text=questioning(desk, cx))] * bool(cx.exchanges)
    return [*(Message(pages=page) for page in pages), *so_far]


def _raised(desk: Desk, exchange: Exchange) -> list[Move]:
    """The cards that a question is about: by its aim, by their authors' names, or else by its words."""
    flow = desk.flow
    carded = [move for move in flow.moves.values() if move.cards]
    aimed = flow.carried_by(flow.moves[exchange.about]) if exchange.about in flow.moves else []
    named = [
        m for m in carded if m.cards[0].author and spaced(m.cards[0].author) in spaced(exchange.question)
    ]
    if found := [move for move in (*aimed, *reversed(named)) if move.cards]:
        return found[:_MOST_OPENED]
    scores = match_scores([move.spoken for move in carded], exchange.question)
    return [carded[scores.index(max(scores))]] if any(scores) and not aimed else []
