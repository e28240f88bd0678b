"""The reviewer: no card is read until it has been held against its tag and its side."""

import re
from typing import Literal

from pydantic import BaseModel

from debater.checks.tags import TAG_WORDS, doubts
from debater.core.cards import Card
from debater.core.highlighting import skipped_qualifiers
from debater.core.text import one_line, plain_words
from debater.players import briefs
from debater.players.choices import one_each, speakable
from debater.players.drafts import Draft, Line
from debater.players.last_speech import strike_new_warrants
from debater.players.prep import Prep

_LEAD_IN = re.compile(
    r"^\W*(?:(?:and|but|also|next|then|first|second|third|fourth|last|finally|overall|otherwise|thus|moreover"
    r"|furthermore|additionally|independently|specifically|luckily|thankfully|unfortunately|fortunately)"
    r"(?:ly)?\b[,:—–\s-]+(?!is\b)|\[?(?:\d{1,2}|(?-i:[A-Za-z]))\s*[.)\]]\s+|\d{1,2}\s*[—–-]+\s*"
    r"|(?-i:[A-Z]{1,3})\s*[:!]\s+)",
    re.IGNORECASE,
)


class Review(BaseModel):
    reason: str
    verdict: Literal["accept", "helps the other side", "off the point", "too weak"]
    better_tag: str


def own_tag(card: Card) -> str:
    """The tag that a card came with, without the numbering and cite that tied it to someone else's speech."""
    tag = one_line(card.tag).replace("---", " — ")
    if surname := (card.author.split() or [""])[0]:
        tag = re.sub(rf"\W*\b{re.escape(surname)}\b[^.!?]{{0,25}}?\d[\d/]*\W*$", "", tag, flags=re.IGNORECASE)
    tag = re.sub(r"(?<=[.!?]) (?:[A-Z][\w&'’-]* ){1,3}[‘’']?\d{1,4}\W*$", "", tag)
    while (rest := _LEAD_IN.sub("", tag, count=1)) != tag:
        tag = rest
    tag = speakable(tag, TAG_WORDS).rstrip(" ,:;—–-")
    return tag[:1].upper() + tag[1:] + ("" if tag.rstrip('"”’').endswith((".", "!", "?")) or not tag else ".")


async def review(prep: Prep, draft: Draft) -> str:
    """Accept each new card, under the first tag that passes its checks, or send the sheet back."""
    pending = [line for line in draft.lines if not draft.is_accepted(line)]
    draft.objections = []
    by_model = "reviewer" not in prep.team.without and not prep.is_small("reviewer")
    if by_model and not prep.slot.new_arguments and not pending:
        await strike_new_warrants(prep, draft)
    reviews = await _ask(prep, draft, pending) if pending and by_model else [None] * len(pending)
    for line, verdict in zip(pending, reviews, strict=True):
        card = line.move.cards[0]
        if verdict and verdict.verdict != "accept":
            _object(prep, draft, card, f"{verdict.verdict}. {speakable(verdict.reason, 70)}")
            continue
        tags = [
            speakable(verdict.better_tag, 2 * TAG_WORDS) if verdict else "",
            line.move.text,
            own_tag(card),
        ]
        tag = next((t for t in tags if plain_words(t) and not doubts(t, card, prep.round.resolution)), None)
        if tag is None:
            found = "; ".join(doubts(line.move.text, card, prep.round.resolution))
            _object(prep, draft, card, f"its tag fails: {found}.")
        else:
            draft.lines[draft.lines.index(line)] = line.but(text=tag)
            draft.accepted.add((card.id, tag))
    return "again" if draft.objections else "accept"


def _object(prep: Prep, draft: Draft, card: Card, reason: str) -> None:
    prep.reject(card, reason, draft.name)
    draft.rejected.append(card)
    draft.objections.append(f"{card.spoken_cite} is rejected and cannot be read: {reason}")


async def _ask(prep: Prep, draft: Draft, pending: list[Line]) -> list[Review | None]:
    rows = []
    for number, line in enumerate(pending, 1):
        card, target = line.move.cards[0], prep.flow.moves.get(line.move.target or "")
        warnings = [
            f"The tag is doubtful: {doubt}." for doubt in doubts(line.move.text, card, prep.round.resolution)
        ]
        rows += [
            f"CARD {number}: {card.spoken_cite}. {briefs.filed_as(card)}",
            f"   Cite: {briefs.source(card)}",
            f"   Its job: {line.move.attack or line.move.part or 'a reply'}"
            + (f", against: {speakable(target.text, 60)}" if target else ""),
            f"   Our tag: {line.move.text}",
            f"   Words read: {card.read}",
            *(f"   Check: {warning}" for warning in [*warnings, *skipped_qualifiers(card)[:3]]),
        ]
    reply = await prep.ask(
        "reviewer",
        one_each("Reviews", "card", Review, len(pending)),
        draft.name,
        assignment=draft.assignment,
        ours=draft.assignment.position.side is prep.side,
        plan=draft.assignment.plan or briefs.plan_text(prep),
        sheet=briefs.drafted(draft),
        cards="\n".join(rows),
    )
    return list(dict(reply).values())
