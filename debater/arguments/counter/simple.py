"""A counterargument from a small model: code lays it out, and the model finishes one sentence at a time."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, create_model

from debater.arguments.counter.brief import Brief
from debater.arguments.counter.replies import Verdict, has_words
from debater.arguments.counter.steps import Reviewer, Steps
from debater.core.cards import Card
from debater.core.counters import Parts
from debater.models import Model, sentence_starting

_CLAIM_OPENINGS = ("They overlook that", "That would do harm, because", "The trouble with that is that")


class BareVerdict(BaseModel):
    verdict: Verdict


class SimpleSteps(Steps):
    """Every reply has one field, and a sentence is begun for the model."""

    longest = 300
    at_once = 1
    card_warning = "The search chose the card, as a small model cannot. Read it first."
    votes_with_reason = False

    def cards_offered(self, brief: Brief) -> int:
        return 1

    def review_schema(self, by: Reviewer) -> type[BaseModel]:
        return BareVerdict

    async def claims(self, brief: Brief) -> list[str]:
        return [
            await sentence(brief, "claims", opening, number=n) for n, opening in enumerate(_CLAIM_OPENINGS)
        ]

    async def reasoning(
        self, brief: Brief, cards: Mapping[str, Card], **values: object
    ) -> tuple[str, list[Card]]:
        return await sentence(brief, "reasoning", "This is because", cards=cards, **values), list(
            cards.values()
        )

    async def concession(self, brief: Brief, **values: object) -> str:
        return await sentence(brief, "concession", "It is true that", **values)

    async def argument(self, brief: Brief, parts: Parts, **values: object) -> str:
        # It cannot hold a paragraph together, so code joins the parts and it writes the close.
        close = await sentence(brief, "argument", "Even so, they are wrong, because", **values)
        return " ".join((parts.claim, parts.reasoning, parts.concession, close))


def steps_for(model: Model) -> Steps:
    """The way in which this model is asked."""
    return SimpleSteps() if model.profile.small else Steps()


async def sentence(brief: Brief, role: str, opening: str, **values: object) -> str:
    """One sentence in reply to agents/counter/ROLE.md, which starts with `opening`."""
    return str((await brief.ask(role, one_sentence(opening), None, **values)).sentence)


@cache
def one_sentence(opening: str) -> Any:
    """A reply whose `sentence` starts with these words."""
    field: Any = Annotated[sentence_starting(opening), AfterValidator(has_words)]
    return create_model("OneSentence", sentence=field)
