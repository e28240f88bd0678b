"""What every stage of a counterargument works from."""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from pydantic import BaseModel

from debater.checks.quotations import misquoted
from debater.core.cards import Card
from debater.core.errors import Refused
from debater.core.events import Seat
from debater.journal import Playbook
from debater.models import Calls, Model, load_entailment, render_prompt

Reply = TypeVar("Reply", bound=BaseModel)

# The entailment model is good at spotting a reversed claim and poor at confirming a true one: it only vetoes.
_SURE = 0.8


@dataclass(frozen=True)
class Brief:
    """The argument to answer, and who answers it with what."""

    proposition: str
    calls: Calls
    model: Model
    playbook: Playbook
    words: int = 150
    context: str = ""
    stance: str = ""
    """Our side's position, which the answer must not cut against."""
    search: Callable[[str, int], Sequence[Card]] | None = None
    seat: Seat = field(default_factory=lambda: Seat(side=None, role="counter"))
    notify: Callable[[str], object] = lambda _: None
    losses: list[str] = field(default_factory=list)
    """What the answer has gone without because a provider refused it."""

    async def ask(
        self,
        role: str,
        schema: type[Reply],
        check: Callable[[Reply], str | None] | None = None,
        **values: object,
    ) -> Reply:
        """The reply to agents/counter/ROLE.md."""
        shared = {name: getattr(self, name) for name in ("proposition", "context", "stance", "words")}
        # Each prompt's file has a wording for either size of model.
        shared["small"] = self.model.profile.small
        prompt = render_prompt(self.playbook, f"counter/{role}", **shared | values)
        return await self.calls.ask(self.model, prompt, schema, self.seat.but(role=f"counter/{role}"), check)

    def go_without(self, what: str, refused: Refused) -> None:
        """Note, for the user, a part that the answer can do without."""
        loss = f'A provider refused {what} (category "{refused.category}"), so the answer went without.'
        if loss not in self.losses:
            self.losses.append(loss)

    def without_false_quotations(self, text: str, cards: Sequence[Card]) -> str:
        """The text with no quotation marks round words that neither the opponent nor a card has."""
        sources = (
            self.proposition,
            self.context,
            *(each for card in cards for each in (card.text, card.read)),
        )
        for passage in misquoted(text, sources):
            text = re.sub(f'["“]({re.escape(passage)})["”]', r"\1", text)
        return text


async def denies(text: str, statement: str) -> bool:
    """Whether the entailment model, if it is on, is sure that the text contradicts the statement."""
    return await asyncio.to_thread(_likelihood, text, statement, "contradiction") > _SURE


async def affirms(text: str, statement: str) -> bool:
    """Whether the entailment model, if it is on, is sure that the text entails the statement."""
    return await asyncio.to_thread(_likelihood, text, statement, "entailment") > _SURE


def _likelihood(text: str, statement: str, relation: str) -> float:
    model = load_entailment()
    return float(getattr(model.score([(text, statement)])[0], relation)) if model else 0.0
