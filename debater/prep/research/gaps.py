"""What each position still lacks: parts with no card, breaks in its chain, and answers to it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from debater.core.cards import Card
from debater.core.duplicates import is_among
from debater.core.positions import Kinds, kind_of
from debater.core.text import speakable
from debater.core.topics import Mapped, Prospect, Step
from debater.prep.research.brief import TopicBrief, room
from debater.prep.research.places import places

_MOST_GAPS = 4
"""For each position."""
_TAG_WORDS = 22


class WantedCard(BaseModel):
    wanted: str
    sources: list[int]


class Appraisal(BaseModel):
    position: int
    shell: list[int]
    gaps: list[WantedCard]


class FileAudit(BaseModel):
    positions: list[Appraisal]


class Gaps(NamedTuple):
    """`cards` has each position's best shell first. `leads` says what to look for in which source."""

    cards: list[Card]
    doubts: dict[str, tuple[str, ...]]
    leads: dict[str, list[str]]


def mapped(position: Prospect, cards: Sequence[Card], kinds: Kinds, doubts: Sequence[str] = ()) -> Mapped:
    """A position as its cards stand. One card cannot be two steps of a shell, since it is read once."""
    kind = kind_of(position, kinds)
    needed = [part.name for part in kind.parts if part.essential and part.card == "needed"]
    held = {place: [card for card in cards if place.holds(card)] for place in places([position], kinds)}
    parts = {place.step: found for place, found in held.items() if not place.is_answer}
    leaders: dict[str, Card] = {}
    # The parts with least to choose from choose first.
    for name in sorted(parts, key=lambda name: (name not in needed, len(parts[name]))):
        if leader := next((card for card in parts[name] if not is_among(card, leaders.values())), None):
            leaders[name] = leader
    return Mapped(
        position=position,
        title=kind.title,
        steps=tuple(
            Step(name=name, cards=tuple(sorted(found, key=lambda card: card != leaders.get(name))))
            for name, found in parts.items()
            if found
        ),
        answers=tuple(
            Step(name=place.step, cards=tuple(found))
            for place, found in held.items()
            if found and place.is_answer
        ),
        missing=tuple(name for name in needed if name not in leaders),
        doubts=tuple(doubts),
    )


async def audit(
    positions: Sequence[Prospect], cards: Sequence[Card], sources: Mapping[str, str], brief: TopicBrief
) -> Gaps:
    """Read each position as an opponent would. `sources` says what each argues, by its digest."""
    brief.notify("Looking for what is missing")
    every = [mapped(position, cards, brief.kinds) for position in positions]
    steps = sum(len(each.steps) + len(each.answers) for each in every)
    most = max(1, brief.model.profile.context_tokens // 4 // _TAG_WORDS // max(1, steps))
    shown = [card for each in every for step in (*each.steps, *each.answers) for card in step.cards[:most]]
    numbers = {card: number for number, card in enumerate(shown, 1)}
    words = max(10, room(brief.model) // 2 // max(1, len(sources)))
    summaries = [speakable(summary, words) for summary in sources.values()]
    prompt = brief.prompt("audit", positions=every, numbers=numbers, sources=summaries)
    reply = await brief.ask("coach", prompt, FileAudit)
    digests = list(sources)
    best: set[Card] = set()
    doubts: dict[str, tuple[str, ...]] = {}
    leads: dict[str, list[str]] = {}
    for each in reply.positions:
        if not 0 < each.position <= len(positions):
            continue
        name = positions[each.position - 1].name
        best |= {shown[number - 1] for number in each.shell if 0 < number <= len(shown)}
        gaps = {
            wanted: gap.sources for gap in each.gaps[:_MOST_GAPS] if (wanted := speakable(gap.wanted, 50))
        }
        doubts[name] = tuple(gaps)
        for wanted, likely in gaps.items():
            for number in dict.fromkeys(number for number in likely if 0 < number <= len(digests)):
                leads.setdefault(digests[number - 1], []).append(f"{name}: {wanted}")
    return Gaps(sorted(cards, key=lambda card: card not in best), doubts, leads)
