"""Planning the positions that the cards can support, and filing each card under them."""

from collections.abc import Sequence
from itertools import chain, groupby
from typing import Literal

from pydantic import BaseModel

from debater.core.cards import Card
from debater.core.positions import kind_called
from debater.core.sides import Side
from debater.core.text import counted, spaced, speakable
from debater.core.topics import Prospect
from debater.models import together
from debater.prep.research.brief import TopicBrief, room
from debater.prep.research.places import Place, is_unfiled, places, unfiled

_MOST_POSITIONS = 12
"""For each side."""
_MOST_PLACES = 3
_TAG_WORDS, _CARD_WORDS = 22, 110
"""About how long a card is in a prompt: as a tag and cite, and with the words read."""


class Proposed(BaseModel):
    side: Literal["aff", "neg"]
    kind: str
    story: str
    name: str
    text: str


class TopicPlan(BaseModel):
    positions: list[Proposed]


class Filing(BaseModel):
    card: int
    places: list[int]


class Filings(BaseModel):
    filings: list[Filing]


async def plan(cards: Sequence[Card], earlier: Sequence[Prospect], brief: TopicBrief) -> list[Prospect]:
    """The earlier positions, and any others that these cards support."""
    brief.notify("Planning the positions")
    opens = {side: [brief.kinds[name] for name in brief.opens(side)] for side in Side}
    step = -(-len(cards) * _TAG_WORDS // room(brief.model))
    prompt = brief.prompt("plan", cards=cards[::step], opens=opens, earlier=earlier)
    positions = list(earlier)
    for each in (await brief.ask("strategist", prompt, TopicPlan)).positions:
        side, kind, name = Side(each.side), kind_called(each.kind, brief.kinds), speakable(each.name, 8)
        # The sheet with the plan goes by one name in every file, so that answers to it can be found.
        name = brief.kinds[kind].title if kind and brief.kinds[kind].holds_plan else name
        is_new = name and spaced(name) not in {spaced(other.name) for other in positions}
        has_room = sum(other.side is side for other in positions) < _MOST_POSITIONS
        if kind and kind in brief.opens(side) and is_new and has_room:
            proposes = brief.format.plans and any(part.proposal for part in brief.kinds[kind].parts)
            text = speakable(each.text, 80) if proposes else ""
            positions.append(
                Prospect(name=name, kind=kind, side=side, story=speakable(each.story, 70), text=text)
            )
    return positions


async def file(
    cards: Sequence[Card], filed: Sequence[Card], positions: Sequence[Prospect], brief: TopicBrief
) -> list[Card]:
    """The filings so far, and new ones for `cards`. A card that fits nowhere is kept, as unfiled."""
    known = places(positions, brief.kinds)
    size = max(1, room(brief.model) // _CARD_WORDS)
    batches = [cards[at : at + size] for at in range(0, len(cards), size)]
    if cards:
        brief.notify(f"Filing {counted(len(cards), 'card')}")
    new = chain.from_iterable(await together(*(_filed(batch, known, brief) for batch in batches)))
    every: dict[tuple[str, tuple[str, ...]], Card] = {}
    for card in (*filed, *new):
        every.setdefault((card.id, card.origin.headings), card)
    placed = {(card.id, card.read) for card in every.values() if not is_unfiled(card)}
    return [card for card in every.values() if not (is_unfiled(card) and (card.id, card.read) in placed)]


async def _filed(cards: Sequence[Card], known: Sequence[Place], brief: TopicBrief) -> list[Card]:
    if not known:
        return list(map(unfiled, cards))
    numbered = groupby(enumerate(known, 1), lambda pair: pair[1].position)
    prompt = brief.prompt("file", cards=cards, positions=[(each, list(group)) for each, group in numbered])
    chosen = {each.card: each.places for each in (await brief.ask("researcher", prompt, Filings)).filings}
    filings = []
    for number, card in enumerate(cards, 1):
        wanted = [known[at - 1] for at in dict.fromkeys(chosen.get(number, ())) if 0 < at <= len(known)]
        filings += [place.file(card) for place in wanted[:_MOST_PLACES]] or [unfiled(card)]
    return filings
