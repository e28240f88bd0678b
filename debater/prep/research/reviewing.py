"""Holding each new tag against its card, before the card is filed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from debater.checks.tags import TAG_WORDS, doubts, unread_numbers
from debater.core.cards import Card
from debater.core.duplicates import same_evidence
from debater.core.errors import ReplyError
from debater.core.text import count_words, counted, speakable
from debater.desk import pages
from debater.library.cutting.cards import as_printed
from debater.models import together
from debater.prep.research.brief import TopicBrief, room
from debater.prep.research.cutting import NewCut

_MOST_AT_ONCE = 24


class CutVerdict(BaseModel):
    card: int
    fault: str
    verdict: Literal["keep", "retag", "drop"]
    tag: str


class CutReview(BaseModel):
    verdicts: list[CutVerdict]


@dataclass
class Reviewed:
    """The cards that passed, how many failed, and why any could not be reviewed, by their source."""

    cards: list[Card] = field(default_factory=list)
    dropped: int = 0
    failures: dict[str, str] = field(default_factory=dict)


async def review(drafts: Iterable[NewCut], have: Sequence[Card], brief: TopicBrief) -> Reviewed:
    """Pass, retag or drop each draft. One that repeats a card of its own side is left out unseen."""
    new: list[NewCut] = []
    for draft in drafts:
        if not any(_repeats(draft.card, other) for other in (*have, *(each.card for each in new))):
            new.append(draft)
    batches = list(_batches(new, room(brief.model)))
    if new:
        brief.notify(f"Checking the tags of {counted(len(new), 'card')}")
    reviewed = Reviewed()
    for batch, reply in zip(batches, await together(*(_ask(each, brief) for each in batches)), strict=True):
        if isinstance(reply, ReplyError):
            reviewed.failures |= {draft.card.origin.source: str(reply) for draft in batch}
            continue
        verdicts = {each.card: each for each in reply.verdicts}
        passed = [
            _passed(as_printed(draft.card, draft.article), verdicts[number])
            for number, draft in enumerate(batch, 1)
        ]
        reviewed.cards += filter(None, passed)
        reviewed.dropped += passed.count(None)
    return reviewed


def _repeats(card: Card, other: Card) -> bool:
    sides = {card.origin.side, other.origin.side}
    return (len(sides) == 1 or None in sides or card.read == other.read) and same_evidence(card, other)


def _passed(card: Card, verdict: CutVerdict) -> Card | None:
    tag = speakable(verdict.tag, TAG_WORDS) if verdict.verdict == "retag" else card.tag
    return card.but(tag=tag) if verdict.verdict != "drop" and tag and not unread_numbers(tag, card) else None


def _batches(drafts: Sequence[NewCut], words: int) -> Iterator[list[NewCut]]:
    batch: list[NewCut] = []
    size = 0
    for draft in drafts:
        more = count_words(" ".join([draft.card.text[: pages.WHOLE_CHARACTERS], draft.before, draft.after]))
        if batch and (size + more > words or len(batch) == _MOST_AT_ONCE):
            yield batch
            batch, size = [], 0
        batch.append(draft)
        size += more
    if batch:
        yield batch


async def _ask(batch: Sequence[NewCut], brief: TopicBrief) -> CutReview | ReplyError:
    shown = [
        {
            **draft._asdict(),
            "page": pages.whole(draft.card),
            "doubts": doubts(draft.card.tag, draft.card, brief.resolution, stance=False),
        }
        for draft in batch
    ]

    def is_whole(reply: CutReview) -> str | None:
        missing = sorted(set(range(1, len(batch) + 1)) - {each.card for each in reply.verdicts})
        return f"Give a verdict for every card. These have none: {missing}." if missing else None

    try:
        return await brief.ask("reviewer", brief.prompt("review", drafts=shown), CutReview, is_whole)
    except ReplyError as error:
        return error
