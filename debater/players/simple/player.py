"""The player for a small model."""

from dataclasses import dataclass

from debater.core.highlighting import match_scores
from debater.core.speeches import CrossExamination, Exchange, Speech
from debater.core.text import speakable
from debater.desk import Desk
from debater.desk.block_time import Pick
from debater.desk.checking import as_filed, check
from debater.models import Calls
from debater.players.cross_examination import ANSWER_WORDS, CHAT, QUESTION_WORDS
from debater.players.refining import refined
from debater.players.simple.layout import laid_out
from debater.players.simple.reviewing import reviewed
from debater.players.simple.sentences import sentence, warrant_of
from debater.players.voice import Voice

_OPENINGS = ("How do you know that", "What proof do you have that", "Why should the judge believe that")


@dataclass(frozen=True)
class Simple:
    """Asks its model for one sentence at a time, each with a forced opening."""

    calls: Calls
    turns: int = 3

    async def speak(self, desk: Desk) -> Speech:
        voice = Voice(desk, self.calls)
        if speech := as_filed(desk, voice.model("writer").name):
            return speech
        sheets = await refined(voice, await reviewed(voice, await laid_out(voice)))
        opened = (
            line
            for position, lines in sheets.items()
            if position.name not in desk.flow.positions
            for line in lines
        )
        kept = {line.move.block: line.move.position for line in opened if line.move.block}
        positions = {position.name: position for position in sheets}
        picks = [Pick(desk.block_number(id), positions[name]) for id, name in kept.items()]
        return check(desk, sheets, voice.model("writer").name, picks).speech

    async def prepare(self, desk: Desk) -> None:
        """Its searches take no time worth saving."""

    async def ask(self, desk: Desk, cx: CrossExamination, count: int) -> list[Exchange]:
        flow = desk.flow
        speech = next(speech for speech in reversed(desk.round.speeches) if speech.side is not desk.side)
        asked = {exchange.about for exchange in cx.exchanges}
        sheets = {flow.moves[about].position for about in asked if about in flow.moves}
        pivots = {part.name for kind in desk.kinds.values() for part in kind.parts if part.pivot}
        fresh = [move for move in speech.moves if move.id not in asked and move.act in {"argue", "extend"}]
        fresh.sort(key=lambda move: (not move.cards, move.position in sheets, move.part not in pivots))
        if not fresh:
            return []
        opening, facts = _OPENINGS[len(cx.exchanges) % len(_OPENINGS)], [speakable(fresh[0].text, 40)]
        text = await sentence(Voice(desk, self.calls), "questioner", CHAT, "question", opening, facts)
        question = speakable(text, QUESTION_WORDS).rstrip(".!?")
        return [Exchange(question=f"{question}?", answer="", about=fresh[0].id)] * bool(question)

    async def answer(self, desk: Desk, cx: CrossExamination, asked: list[Exchange]) -> list[Exchange]:
        voice = Voice(desk, self.calls)
        return [each.but(answer=speakable(await _answer(voice, each), ANSWER_WORDS)) for each in asked]


async def _answer(voice: Voice, exchange: Exchange) -> str:
    desk = voice.desk
    ours = [speech for speech in desk.round.speeches if speech.side is desk.side]
    moves = list(ours[-1].moves) if ours else []
    scores = match_scores([move.spoken for move in moves], exchange.question)
    move = desk.flow.moves.get(exchange.about or "") or (moves[scores.index(max(scores))] if moves else None)
    if cards := desk.flow.first_form(move).cards if move else ():
        return await warrant_of(
            voice, "witness", CHAT, cards[0], f"Our {cards[0].spoken_cite} evidence says that"
        )
    facts = [speakable(move.text, 60) if move else desk.round.resolution]
    return await sentence(voice, "witness", CHAT, "reason", "We say so because", facts)
