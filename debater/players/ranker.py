"""Chooses cards for a small model, which cannot, by their headings, tags and search rank."""

import re

from debater.core.cards import Card
from debater.core.highlighting import match_scores
from debater.core.moves import Move
from debater.core.positions import Answer, Part, PositionKind
from debater.core.stems import stems
from debater.players import briefs
from debater.players.drafts import Draft
from debater.players.files import file_of, is_answer, step_of
from debater.players.prep import Prep
from debater.players.researcher import part_search

_DENIAL = re.compile(
    r"\b(?:no|not|never|cannot|wont|cant|[a-z]+n['’]t|fails?|impossible|unlikely|too|myth)\b", re.I
)


def cards_by_part(prep: Prep, draft: Draft, kind: PositionKind) -> dict[str, list[Card]]:
    parts = [part for part in kind.parts if part.card != "none"]
    leads = [card for card in draft.assignment.leads if card in draft.candidates]
    if any(step_of(prep, card) for card in leads):
        return {part.name: [card for card in leads if step_of(prep, card) == part.name][:2] for part in parts}
    if len(draft.assignment.leads) > 1 and len(leads) >= min(3, len(parts)):
        # A team's own order runs from uniqueness to impact; what lies between is the links.
        names = [part.name for part in parts[:-1]] or [parts[0].name]
        placed = [names[min(place, len(names) - 1)] for place in range(len(leads) - 1)] + [parts[-1].name]
        return {
            part.name: [card for card, name in zip(leads, placed, strict=True) if name == part.name]
            for part in parts
        }
    chosen: dict[str, list[Card]] = {}
    lead_part = (
        next((part for part in parts if part.name in {"link", "solvency"}), parts[0]) if parts else None
    )
    sided = any(card.origin.side for some in draft.found.values() for card in some)
    for part in parts:
        ranked = (
            leads
            if part is lead_part and leads
            else draft.found.get(part_search(prep, draft, part.search), [])
        )
        used = [
            *(card for some in chosen.values() for card in some),
            *(leads if part is not lead_part else ()),
        ]
        usable = [card for card in ranked if card not in [*used, *draft.rejected] and not is_answer(card)]
        if not part.essential and part is not lead_part:
            usable = [card for card in usable if _states(prep, card, part)]
        chosen[part.name] = [card for card in usable if card.origin.side is prep.side or not sided][:1]
    return chosen


def _states(prep: Prep, card: Card, part: Part) -> bool:
    """Whether a card's tag is a whole claim with a word of this part's, on the resolution's subject."""
    tag = stems(card.tag)
    return len(tag) >= 4 and bool(tag & stems(part.search) and tag & stems(prep.round.resolution))


def bears_on(prep: Prep, draft: Draft, card: Card, read: list[Card]) -> bool:
    """Whether a card was cut for this side and for this fight, going by its headings or its tag."""
    if card.origin.side is not prep.side:
        return False
    if draft.assignment.position.side is prep.side and read and file_of(prep, card) == file_of(prep, read[0]):
        return True
    common = stems(prep.round.resolution) | stems(
        " ".join(f"{k.title} {' '.join(k.aliases)}" for k in prep.kinds.values())
    )
    sheet = stems(draft.name if draft.assignment.position.kind != "case" else briefs.plan_text(prep)) - common
    heading = stems(file_of(prep, card)[-1]) if is_answer(card) else set()
    if step_of(prep, card):
        return bool(sheet & heading) and draft.assignment.position.side is not prep.side
    # Shared words show that a card is on the subject, not which way it cuts. Its tag must show that too.
    owner = draft.assignment.position.side
    shell = (move.text for move in prep.flow.alive(owner, draft.name) if move.cards or move.act == "extend")
    on_subject = len((stems(card.tag) - common) & (stems(" ".join(shell)) | sheet)) >= 2
    return bool(sheet & heading) or (
        on_subject and bool(_DENIAL.search(card.tag)) is (owner is not prep.side)
    )


def target_of(prep: Prep, theirs: list[Move], answer: Answer | None, text: str) -> Move:
    on_point = [
        move for move in theirs if answer and prep.flow.first_form(move).part == answer.part
    ] or theirs
    scores = match_scores([move.spoken for move in on_point], text)
    return on_point[scores.index(max(scores))]
