"""The reasoning for a claim: written, checked by entailment and a critic, and written again."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

from debater.arguments.counter.brief import Brief, affirms, denies
from debater.arguments.counter.replies import LETTERS
from debater.arguments.counter.simple import steps_for
from debater.chats import hold
from debater.core.cards import Card
from debater.core.counters import CounterDraft, CounterReview
from debater.core.duplicates import is_among, same_evidence
from debater.core.errors import Refused


def lettered(cards: Sequence[Card]) -> dict[str, Card]:
    return dict(zip(LETTERS, cards, strict=False))


async def reason(brief: Brief, claim: str) -> tuple[list[CounterDraft], list[list[Card]]]:
    """Each draft of the reasoning, and the cards that each rests on."""
    chat = _ReasoningChat(brief, claim, await _offered(brief, claim))
    await hold(brief.playbook, "counter-reasoning", {"reasoner": chat.write, "critic": chat.review})
    if not chat.drafts:
        await chat.write()
    return chat.drafts, chat.cards


async def _offered(brief: Brief, claim: str) -> list[Card]:
    """The best-ranked cards, less those on the other side."""
    if not brief.search:
        return []
    wanted = steps_for(brief.model).cards_offered(brief)
    offered: list[Card] = []
    for card in await asyncio.to_thread(brief.search, claim, 3 * brief.model.profile.candidates):
        if len(offered) == wanted:
            break
        theirs = brief.context and same_evidence(card, Card(tag="", cite="", text=brief.context))
        if not (theirs or is_among(card, offered) or await _cuts_against(card, claim, brief.proposition)):
            offered.append(card)
    return offered


async def _cuts_against(card: Card, claim: str, proposition: str) -> bool:
    return await affirms(card.tag, proposition) or await denies(card.tag, claim)


@dataclass
class _ReasoningChat:
    brief: Brief
    claim: str
    offered: list[Card]
    drafts: list[CounterDraft] = field(default_factory=list)
    cards: list[list[Card]] = field(default_factory=list)

    async def write(self) -> str:
        brief, offered, last = self.brief, lettered(self.offered), self.drafts[-1] if self.drafts else None
        try:
            text, chosen = await steps_for(brief.model).reasoning(
                brief, offered, claim=self.claim, last=last, repeat=last and last.text
            )
        except Refused as refused:
            if not offered:
                raise
            brief.go_without("the cards", refused)
            self.offered = []
            return await self.write()
        self.drafts.append(CounterDraft(text=brief.without_false_quotations(text, chosen)))
        self.cards.append(chosen)
        return "written"

    async def review(self) -> str:
        if not self.drafts:
            return "revise"
        brief, draft = self.brief, self.drafts[-1]
        against = await denies(draft.text, self.claim)
        values = {"claim": self.claim, "text": draft.text, "cards": lettered(self.cards[-1])}
        schema = steps_for(brief.model).review_schema("critic")
        try:
            said = (await brief.ask("critic", schema, None, **values)).model_dump()
        except Refused as refused:
            brief.go_without("the critic's review", refused)
            return "refused"
        review = CounterReview(
            by="critic",
            accepted=said["verdict"] == "accept" and not against,
            wrong_side=against,
            comments=said.get("comments", ""),
            faults=("The reasoning reads as denying our claim. Make it prove the claim.",) * against,
        )
        self.drafts[-1] = draft.but(feedback=(review,))
        brief.notify(f"Reasoning {len(self.drafts)}: {'accepted' if review.accepted else 'sent back'}.")
        return "accept" if review.accepted else "revise"
