"""How a capable model is asked for each step of a counterargument."""

import asyncio
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, create_model

from debater.arguments.counter.brief import Brief
from debater.arguments.counter.replies import (
    LETTERS,
    Argument,
    Claims,
    Concession,
    Critique,
    Evaluation,
    Judgment,
    Warrant,
)
from debater.core.cards import Card
from debater.core.counters import Parts

CLAIMS = 5
_TAGS_SHOWN = 12
_MOST_CARDS = 3

Reviewer = Literal["critic", "evaluator", "judge"]


class Steps:
    """The requests that write a counterargument. Each takes `values` for its prompt."""

    longest = 3000
    """The most words in an argument to answer."""
    at_once = 4
    """How many of a case's arguments are answered at a time."""
    card_warning = ""
    """What a reader is told of an answer that rests on a card."""
    votes_with_reason = True

    def cards_offered(self, brief: Brief) -> int:
        return min(brief.model.profile.candidates, len(LETTERS))

    def vote_schema(self, claims: int) -> Any:
        """A reply whose `best` is the letter of one of the claims."""
        return _vote(claims, self.votes_with_reason)

    def review_schema(self, by: Reviewer) -> type[BaseModel]:
        """A reply that has at least a `verdict`."""
        return Critique if by == "critic" else Judgment if by == "judge" else Evaluation

    async def claims(self, brief: Brief) -> list[str]:
        cards = await asyncio.to_thread(brief.search, brief.proposition, _TAGS_SHOWN) if brief.search else []
        reply = await brief.ask(
            "claims",
            Claims,
            lambda reply: None if reply.claims else "It had no claims.",
            count=CLAIMS,
            tags=[card.tag for card in cards],
        )
        return reply.claims[:CLAIMS]

    async def reasoning(
        self, brief: Brief, cards: Mapping[str, Card], **values: object
    ) -> tuple[str, list[Card]]:
        """The reasoning, and those of the lettered cards that it rests on."""
        reply = await brief.ask("reasoning", Warrant, None, cards=cards, **values)
        letters = dict.fromkeys(letter.strip(" .").upper() for letter in reply.cards)
        return reply.warrant, [cards[each] for each in letters if each in cards][:_MOST_CARDS]

    async def concession(self, brief: Brief, **values: object) -> str:
        return (await brief.ask("concession", Concession, None, **values)).concession

    async def argument(self, brief: Brief, parts: Parts, **values: object) -> str:
        return (await brief.ask("argument", Argument, None, **values)).argument


@cache
def _vote(count: int, with_reason: bool) -> Any:
    reason: dict[str, Any] = {"reason": str} if with_reason else {}
    letter: Any = Literal[tuple(LETTERS[:count])]
    return create_model("Vote", **reason, best=letter)
