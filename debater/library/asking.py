"""Answers to a claim, found by a capable model: it words the searches, and reads what they find."""

import asyncio
from itertools import chain, islice, zip_longest

from pydantic import BaseModel

from debater.core.cards import Card
from debater.core.duplicates import distinct, same_evidence
from debater.core.events import Seat
from debater.core.highlighting import shortened
from debater.core.text import speakable
from debater.journal import Playbook
from debater.library.answers import FoundAnswer, check_top, claim_in
from debater.library.bearing import bearing_on
from debater.library.catalog import Filters
from debater.library.opening import LibraryFile
from debater.library.searching import search
from debater.models import Calls, Model, render_prompt

_SEAT = Seat(side=None, role="researcher")
_SEARCHES = 6
_MOST_SHOWN = 48
_READ_WORDS = 80
_TOKENS_TO_A_CARD = 250


class Searches(BaseModel):
    searches: list[str]


class Chosen(BaseModel):
    card: int
    why: str


class Choices(BaseModel):
    cards: list[Chosen]


async def ask_for_answers(
    file: LibraryFile,
    target: str | Card,
    top: int,
    filters: Filters,
    supports: bool,
    model: Model,
    calls: Calls,
    playbook: Playbook,
) -> list[FoundAnswer]:
    """Up to `top` cards against a claim or a card, or with `supports` for it, in two calls."""
    check_top(top)
    claim, own = claim_in(target), target if isinstance(target, Card) else None
    if not (top and claim):
        return []
    asked = {"claim": claim, "read": own and _words(own, claim), "supports": supports, "top": top}
    async with calls:
        prompt = render_prompt(playbook, "answers", cards=(), searches=_SEARCHES, **asked)
        queries = (await calls.ask(model, prompt, Searches, _SEAT)).searches[:_SEARCHES]
        most = max(1, min(_MOST_SHOWN, model.profile.context_tokens // 2 // _TOKENS_TO_A_CARD))
        if not (cards := await asyncio.to_thread(_found, file, claim, own, queries, most, filters)):
            return []
        shown = [(card, "".join(card.origin.headings[-1:])[:100], _words(card, claim)) for card in cards]
        reply = await calls.ask(
            model, render_prompt(playbook, "answers", cards=shown, **asked), Choices, _SEAT
        )
    chosen = {each.card: each.why for each in reply.cards if 0 < each.card <= len(cards)}
    return [
        FoundAnswer(cards[number - 1], f"A model's reading: {speakable(why, 50)}")
        for number, why in chosen.items()
    ][:top]


def _found(
    file: LibraryFile, claim: str, own: Card | None, queries: list[str], most: int, filters: Filters
) -> list[Card]:
    """The best of each search in turn, with those that bear most on the claim's own words."""
    nearest = sorted(bearing_on(file, claim, own, most, filters), key=lambda each: -each.odds)
    lists = [[each.card for each in nearest[start::2]] for start in (0, 1)]
    lists += [search(file, query, most // 4 + 1, filters, "bm25", False) for query in queries]
    cards = (card for card in chain.from_iterable(zip_longest(*lists)) if card)
    return list(islice(distinct(card for card in cards if not (own and same_evidence(card, own))), most))


def _words(card: Card, claim: str) -> str:
    return " ".join(shortened(card, f"{claim} {card.tag}", _READ_WORDS).read.split()[: 2 * _READ_WORDS])
