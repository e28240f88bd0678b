"""A whole cross-examination between two agents."""

import math
from collections.abc import Callable

from debater.core.rounds import Round
from debater.core.speeches import CrossExamination
from debater.core.turns import OpenQuestioning, is_over, words_left
from debater.desk import Desk
from debater.players.player import Player

CHAT = "CX"
QUESTION_WORDS = 35
ANSWER_WORDS = 60
_EXCHANGE_WORDS = 48
"""About what a question and its answer come to."""

Seated = Callable[[str, str], tuple[Player, Desk]]
"""The player and the desk of a speaker, in the role of "questioner" or "witness"."""


async def cross_examine(round: Round, due: OpenQuestioning, seated: Seated) -> CrossExamination:
    """Short lines of questions, each of which has heard the answers to the last, until the time is used."""
    cx = due.cx
    turns = min(seated(*seat)[0].turns for seat in zip(due.seats(0), ("questioner", "witness"), strict=True))
    for turn in range(turns):
        asker, answerer = due.seats(turn)
        (questioner, asking), (witness, answering) = seated(asker, "questioner"), seated(answerer, "witness")
        count = math.ceil(words_left(round, cx) / _EXCHANGE_WORDS / (turns - turn))
        asked = await questioner.ask(asking, cx, count)
        if due.rules.shared:
            asked = [exchange.but(asker=asker, answerer=answerer) for exchange in asked]
        for exchange in await witness.answer(answering, cx, asked) if asked else ():
            longer = cx.but(exchanges=(*cx.exchanges, exchange))
            if words_left(round, longer) < 0:
                return cx
            cx = longer
        if not asked or is_over(round, cx):
            break
    return cx
