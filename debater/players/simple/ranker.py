"""Chooses cards for a small model, which cannot, by their headings, tags and search rank."""

import re

from debater.core.cards import Card
from debater.core.highlighting import match_scores
from debater.core.moves import Move
from debater.core.positions import Answer, Part
from debater.core.stems import stems
from debater.desk import Desk
from debater.players.simple.assignments import Assignment, Offers
from debater.players.simple.files import file_of, is_answer, step_of

_DENIAL = re.compile(
    r"\b(?:no|not|never|cannot|wont|cant|[a-z]+n['’]t|fails?|impossible|unlikely|too|myth)\b", re.I
)


def cards_by_part(
    desk: Desk, assignment: Assignment, leads: list[Card], offers: Offers
) -> dict[str, list[Card]]:
    """The cards for each part of a shell: those that were filed together, else each search's best."""
    parts = [part for part in desk.kind(assignment.position).parts if part.card != "none"]
    if any(step_of(desk, card) for card in leads):
        return {part.name: [card for card in leads if step_of(desk, card) == part.name][:2] for part in parts}
    if parts and len(assignment.leads) > 1 and len(leads) >= min(3, len(parts)):
        # A team's own order runs from uniqueness to impact; what lies between is the links.
        names = [part.name for part in parts[:-1]] or [parts[0].name]
        placed = [names[min(place, len(names) - 1)] for place in range(len(leads) - 1)] + [parts[-1].name]
        return {
            part.name: [card for card, name in zip(leads, placed, strict=True) if name == part.name]
            for part in parts
        }
    chosen: dict[str, list[Card]] = {}
    lead_part = next((part for part in parts if part.pivot), parts[0]) if parts else None
    sided = any(card.origin.side for some in offers.values() for card in some)
    for part in parts:
        ranked = leads if part is lead_part and leads else offers.get(part.name, [])
        used = [
            *(card for some in chosen.values() for card in some),
            *(leads if part is not lead_part else ()),
        ]
        usable = [card for card in ranked if card not in used and not is_answer(card)]
        if not part.essential and part is not lead_part:
            usable = [card for card in usable if _states(desk, card, part)]
        chosen[part.name] = [card for card in usable if card.origin.side is desk.side or not sided][:1]
    return chosen


def _states(desk: Desk, card: Card, part: Part) -> bool:
    """Whether a card's tag is a whole claim with a word of this part's, on the resolution's subject."""
    tag = stems(card.tag)
    return len(tag) >= 4 and bool(tag & stems(part.search) and tag & stems(desk.round.resolution))


def bears_on(desk: Desk, assignment: Assignment, card: Card, read: list[Card]) -> bool:
    """Whether a card was cut for this side and for this fight, going by its headings or its tag."""
    if card.origin.side is not desk.side:
        return False
    if assignment.position.side is desk.side and read and file_of(desk, card) == file_of(desk, read[0]):
        return True
    common = stems(desk.round.resolution) | stems(
        " ".join(f"{k.title} {' '.join(k.aliases)}" for k in desk.kinds.values())
    )
    sheet = stems(desk.plan if desk.kind(assignment.position).holds_plan else assignment.name) - common
    heading = stems(file_of(desk, card)[-1]) if is_answer(card) else set()
    if step_of(desk, card):
        return bool(sheet & heading) and assignment.position.side is not desk.side
    # Shared words show that a card is on the subject, not which way it cuts. Its tag must show that too.
    owner = assignment.position.side
    shell = (
        move.text for move in desk.flow.alive(owner, assignment.name) if move.cards or move.act == "extend"
    )
    on_subject = len((stems(card.tag) - common) & (stems(" ".join(shell)) | sheet)) >= 2
    return bool(sheet & heading) or (
        on_subject and bool(_DENIAL.search(card.tag)) is (owner is not desk.side)
    )


def target_of(desk: Desk, theirs: list[Move], answer: Answer | None, text: str) -> Move:
    on_point = [
        move for move in theirs if answer and desk.flow.first_form(move).part == answer.part
    ] or theirs
    scores = match_scores([move.spoken for move in on_point], text)
    return on_point[scores.index(max(scores))]
