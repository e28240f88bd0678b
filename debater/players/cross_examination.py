"""Cross-examination: one agent asks short questions at a speech's weak points, and another answers."""

from dataclasses import dataclass, field

from pydantic import BaseModel

from debater.chats import hold
from debater.checks.quotations import quotable, without_misquotations
from debater.core.cards import Card
from debater.core.highlighting import match_scores, skipped_qualifiers
from debater.core.moves import Move
from debater.core.rounds import Round
from debater.core.speeches import CrossExamination, Exchange
from debater.core.text import plain_words, sentence_spans
from debater.core.turns import OpenQuestioning, is_over, words_left
from debater.players import briefs, one_sentence
from debater.players.choices import numbered, one_each, speakable
from debater.players.prep import Prep, Supplies

QUESTION_WORDS = 35
ANSWER_WORDS = 60
_LINE_OF_QUESTIONS = 4
_UNREAD_WORDS = 70
_SMALL_OPENINGS = ("How do you know that", "What proof do you have that", "Why should the judge believe that")


class Question(BaseModel):
    line: int
    question: str


async def questions(prep: Prep, cx: CrossExamination, count: int) -> list[Exchange]:
    """The next few questions, as exchanges that have no answers yet."""
    speech = next(speech for speech in reversed(prep.round.speeches) if speech.side is not prep.side)
    moves = list(speech.moves)
    if prep.is_small("questioner"):
        return await _small_question(prep, cx, moves)
    reply = await prep.ask(
        "questioner",
        one_each("Questions", "question", Question, count),
        "CX",
        outline=briefs.outline(prep, skip_slot=speech.slot),
        of=speech.slot,
        speech="\n".join(_examined(number, move) for number, move in enumerate(moves, 1)) or speech.text,
        schemes=list(prep.supplies.playbook.schemes().values()),
        so_far=_so_far(cx),
        count=count,
        last=words_left(prep.round, cx) < 260,
    )
    sources = quotable(prep.round)
    asked = []
    for each in dict(reply).values():
        text = speakable(without_misquotations(each.question, sources), QUESTION_WORDS)
        about = next((move.id for move in numbered([each.line], moves)), None)
        if plain_words(text):
            asked.append(Exchange(question=text, answer="", about=about))
    return asked


async def answers(prep: Prep, cx: CrossExamination, asked: list[Exchange]) -> list[Exchange]:
    """The exchanges with their answers."""
    ours = [speech for speech in prep.round.speeches if speech.side is prep.side]
    moves = list(ours[-1].moves) if ours else []
    if prep.is_small("witness"):
        said = [await _small_answer(prep, exchange, moves) for exchange in asked]
    else:
        about = {exchange.about for exchange in asked}
        reply = await prep.ask(
            "witness",
            one_each("Answers", "answer", str, len(asked)),
            "CX",
            outline=briefs.outline(prep, skip_slot=ours[-1].slot if ours else ""),
            speech="\n".join(
                _examined(n, move, move.id in about or None in about) for n, move in enumerate(moves, 1)
            ),
            so_far=_so_far(cx),
            questions=[exchange.question for exchange in asked],
        )
        said = list(dict(reply).values())
    sources = [*quotable(prep.round), *(exchange.question for exchange in asked)]
    return [
        exchange.but(
            answer=speakable(without_misquotations(text, sources) or text.replace('"', ""), ANSWER_WORDS)
        )
        for exchange, text in zip(asked, said, strict=True)
    ]


def _examined(number: int, move: Move, closely: bool = True) -> str:
    rows = [
        f"[{number}] {move.position}, {move.attack or move.part or move.act}: {speakable(move.text, 150)}"
    ]
    for card in move.cards:
        if not closely:
            rows[0] += f" [{card.spoken_cite}]"
            continue
        rows += [
            f"    cite: {briefs.source(card)}",
            f"    read aloud: {speakable(card.read, 200)}",
        ]
        if left_out := _unread(card):
            rows.append(f"    in the card but not read: {left_out}")
        rows += [f"    {warning}" for warning in skipped_qualifiers(card)[:2]]
    return "\n".join(rows)


def _unread(card: Card) -> str:
    """The sentences that the speaker skipped, those that hedge or object first."""
    skipped = [
        card.text[start:end].strip()
        for start, end in sentence_spans(card.text)
        if not any(low < end and start < high for low, high in card.read_spans)
    ]
    turns = {
        "but",
        "however",
        "although",
        "though",
        "yet",
        "not",
        "only",
        "unless",
        "may",
        "might",
        "critics",
    }
    skipped.sort(key=lambda sentence: not turns & set(plain_words(sentence)))
    return speakable(" ".join(skipped[:8]), _UNREAD_WORDS)


def _so_far(cx: CrossExamination) -> str:
    return "\n".join(
        f"{each.asker or cx.asker}: {each.question}\n{each.answerer or cx.answerer}: {each.answer}"
        for each in cx.exchanges
    )


async def _small_question(prep: Prep, cx: CrossExamination, moves: list[Move]) -> list[Exchange]:
    asked = {exchange.about for exchange in cx.exchanges}
    sheets = {prep.flow.moves[about].position for about in asked if about in prep.flow.moves}
    fresh = [move for move in moves if move.id not in asked and move.act in {"argue", "extend"}]
    fresh.sort(
        key=lambda move: (not move.cards, move.position in sheets, move.part not in {"link", "solvency"})
    )
    if not fresh:
        return []
    opening = _SMALL_OPENINGS[len(cx.exchanges) % len(_SMALL_OPENINGS)]
    text = await one_sentence.sentence(
        prep, "questioner", "CX", "question", opening, [speakable(fresh[0].text, 40)]
    )
    return [
        Exchange(question=speakable(text, QUESTION_WORDS).rstrip(".!?") + "?", answer="", about=fresh[0].id)
    ]


async def _small_answer(prep: Prep, exchange: Exchange, moves: list[Move]) -> str:
    scores = match_scores([move.spoken for move in moves], exchange.question)
    move = prep.flow.moves.get(exchange.about or "") or (moves[scores.index(max(scores))] if moves else None)
    cards = prep.flow.first_form(move).cards if move else ()
    if cards:
        opening = f"Our {cards[0].spoken_cite} evidence says that"
        return await one_sentence.warrant_of(prep, "witness", "CX", cards[0], opening)
    facts = [speakable(move.text, 60) if move else prep.round.resolution]
    return await one_sentence.sentence(prep, "witness", "CX", "reason", "We say so because", facts)


@dataclass
class _Chat:
    round: Round
    due: OpenQuestioning
    supplies: Supplies
    cx: CrossExamination
    turn: int = 0
    asked: list[Exchange] = field(default_factory=list)

    async def questioner(self) -> str:
        asker, answerer = self.due.seats(self.turn)
        asked = await questions(
            Prep(self.round, self.due.slot, asker, self.supplies), self.cx, _LINE_OF_QUESTIONS
        )
        self.asked = [
            each.but(asker=asker, answerer=answerer) if self.due.rules.shared else each for each in asked
        ]
        return "asked" if asked else "done"

    async def witness(self) -> str:
        prep = Prep(self.round, self.due.slot, self.due.seats(self.turn)[1], self.supplies)
        self.turn += 1
        for exchange in await answers(prep, self.cx, self.asked):
            longer = self.cx.but(exchanges=(*self.cx.exchanges, exchange))
            if words_left(self.round, longer) < 0:
                return "done"
            self.cx = longer
        return "done" if is_over(self.round, self.cx) else "answered"


async def cross_examine(round: Round, due: OpenQuestioning, supplies: Supplies) -> CrossExamination:
    """A whole cross-examination between two agents."""
    chat = _Chat(round, due, supplies, due.cx)
    members = {"questioner": chat.questioner, "witness": chat.witness}
    await hold(supplies.playbook, "cross-examination", members)
    return chat.cx
