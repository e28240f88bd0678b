"""The writer's job cut down for a small model: the ranker picks the cards, and the model writes one sentence.

Each sentence has a forced opening and is shown only its own side's evidence, which keeps it on its side.
"""

import re
from functools import cache
from typing import Any

from pydantic import BaseModel, create_model

from debater.core.cards import Card
from debater.core.highlighting import match_scores, shortened, stems
from debater.core.moves import WEIGHING, Move
from debater.core.positions import Answer, Part, PositionKind
from debater.core.sides import Side
from debater.core.strategy import offence_on
from debater.flowing.audit.evidence import contradicts, doubts
from debater.models import Phrase, sentence_starting
from debater.teams import briefs
from debater.teams.choices import speakable
from debater.teams.drafts import Draft, Line, Priority
from debater.teams.files import file_of, is_answer, step_of, titled
from debater.teams.prep import Prep
from debater.teams.researcher import part_search
from debater.teams.reviewer import own_tag
from debater.teams.writer import shell_move

_SHOWN_WORDS = 55
_SENTENCE_WORDS = 60


class Name(BaseModel):
    name: Phrase


@cache
def _schema(opening: str) -> type[BaseModel]:
    fields: dict[str, Any] = {"say": (sentence_starting(opening), ...)}
    return create_model("Sentence", **fields)


async def sentence(prep: Prep, role: str, chat: str, task: str, opening: str, facts: list[str]) -> str:
    """One sentence with this opening, drawn from these facts."""
    reply = await prep.ask(
        role, _schema(opening), chat, prompt="one-sentence", task=task, opening=opening, facts=facts
    )
    return speakable(dict(reply)["say"], _SENTENCE_WORDS)


def gist(card: Card) -> str:
    """As much of a card as a small model has time to read."""
    return speakable(shortened(card, card.tag, _SHOWN_WORDS).read, _SHOWN_WORDS + 20)


async def _reason(prep: Prep, chat: str, opening: str, facts: list[str], claim: str = "") -> str:
    """A sentence of argument, or nothing if it turns against the side's own facts or claim."""
    said = await sentence(prep, "writer", chat, "reason", opening, facts)
    reason = said.removeprefix(opening).strip()
    against = any(contradicts(fact, reason) for fact in [*facts, claim] if fact)
    return "" if against or len(stems(reason)) < 3 else said


async def plan(prep: Prep, advocate: Card | None, resolution: str) -> str:
    """A plan that does what the advocate recommends; the resolution itself if the model's will not do."""
    agent = re.match(r".{3,80}? should(?= )", resolution)
    if not (agent and advocate):
        return resolution
    said = await sentence(prep, "strategist", "Case", "plan", agent.group(), [gist(advocate)])
    action = said.removeprefix(agent.group())
    on_topic = stems(action) & (stems(resolution[agent.end() :]) | stems(advocate.tag))
    return (
        said
        if on_topic and not re.search(r"\bnot\b", action) and not contradicts(resolution, said)
        else resolution
    )


async def name(prep: Prep, kind: PositionKind, thesis: str) -> str:
    """A short name for a position with this thesis."""
    reply = await prep.ask(
        "strategist", Name, kind.title, prompt="one-sentence", task="name", opening="", facts=[thesis]
    )
    return titled(reply.name, kind)


async def write(prep: Prep, draft: Draft) -> list[Line]:
    """The sheet's lines."""
    if draft.assignment.new:
        return await _shell(prep, draft)
    if draft.assignment.kick:
        return await _kick(prep, draft)
    lines = await _extensions(prep, draft)
    lines += await _cards_in_reply(prep, draft)
    if draft.assignment.position.side is not prep.side and not prep.flow.alive(prep.side, draft.name):
        lines += await _first_answer(prep, draft, lines)
    return lines + await _weighing(prep, draft)


async def _tag(prep: Prep, draft: Draft, card: Card) -> str:
    tag = own_tag(card)
    if len(stems(tag)) >= 2 and not doubts(tag, card, prep.round.resolution):
        return tag
    return await sentence(prep, "writer", draft.name, "tag", "", [gist(card)])


async def _shell(prep: Prep, draft: Draft) -> list[Line]:
    kind = prep.kind(draft.assignment.position)
    cards = _cards_by_part(prep, draft, kind)
    facts = [own_tag(card) for some in cards.values() for card in some][:2] or [draft.assignment.orders]
    lines = []
    for part in kind.parts:
        for place, card in enumerate(cards.get(part.name, ())):
            move = shell_move(draft, part.name, await _tag(prep, draft, card), card)
            lines.append(Line(move, Priority.SHOULD, part.essential and place == 0))
        if part.essential and not cards.get(part.name):
            text = draft.assignment.plan if part.name == "plan" else await _part(prep, draft, part, facts)
            lines.append(Line(shell_move(draft, part.name, text, None), Priority.MUST, essential=True))
    return lines


async def _part(prep: Prep, draft: Draft, part: Part, facts: list[str]) -> str:
    if part.name == "violation":
        facts = [*facts[:1], f"The plan: {briefs.plan_text(prep)}"]
    opening = part.opening or f"The plan is {'good' if prep.side is Side.AFF else 'bad'}, because"
    return await sentence(prep, "writer", draft.name, "reason", opening, facts)


def _cards_by_part(prep: Prep, draft: Draft, kind: PositionKind) -> dict[str, list[Card]]:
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
        sided = any(card.origin.side for some in draft.found.values() for card in some)
        chosen[part.name] = [card for card in usable if card.origin.side is prep.side or not sided][:1]
    return chosen


async def _cards_in_reply(prep: Prep, draft: Draft) -> list[Line]:
    flow, position = prep.flow, draft.assignment.position
    theirs = flow.relevant(prep.side, draft.name)
    answers = {
        answer.name: answer for answer in prep.kind(position).answers if position.side is not prep.side
    }
    read = [card for move in flow.sheet(draft.name) if flow.side_of(move) is prep.side for card in move.cards]
    steps = {step_of(prep, card) for card in read if is_answer(card) or step_of(prep, card) == "link"}
    fitting = [card for card in draft.candidates if theirs and _bears_on(prep, draft, card, read)]
    scores = match_scores([f"{card.tag} {card.read}" for card in fitting], briefs.plan_text(prep))
    lines: list[Line] = []
    for _, card in sorted(zip(scores, fitting, strict=True), key=lambda pair: -pair[0]):
        step = step_of(prep, card)
        # Two cards under one heading of a file are often for two different plans: read only the closer.
        if (step and step in steps) or len(lines) > len(draft.assignment.searches):
            continue
        steps.add(step)
        target = _target(prep, theirs, answers.get(step), card.tag)
        move = Move(
            id="",
            act="argue",
            position=draft.name,
            target=target.id,
            attack=step if step in answers else "",
            signpost=f"{step.capitalize()}:" if step in answers else _against(target),
            text=await _tag(prep, draft, card),
            cards=(card,),
        )
        lines.append(Line(move))
    return lines


def _bears_on(prep: Prep, draft: Draft, card: Card, read: list[Card]) -> bool:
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
    claims = (
        stems(" ".join(move.text for move in prep.flow.relevant(prep.side, draft.name) if move.cards))
        - common
    )
    return bool(sheet & heading) or len((stems(card.tag) - common) & (claims | sheet)) >= 2


def _target(prep: Prep, theirs: list[Move], answer: Answer | None, text: str) -> Move:
    on_point = [
        move for move in theirs if answer and prep.flow.first_form(move).part == answer.part
    ] or theirs
    scores = match_scores([move.spoken for move in on_point], text)
    return on_point[scores.index(max(scores))]


def _against(move: Move) -> str:
    return f"Against {move.cards[0].spoken_cite}:" if move.cards else "Against their answer:"


def _our_case(prep: Prep) -> list[str]:
    """This side's main claims: its links and impacts."""
    shells = [prep.flow.first_form(move) for move in prep.flow.alive(prep.side)]
    sheets = {move.position for move in shells if prep.flow.positions[move.position].side is prep.side}
    claims = [
        m for m in prep.flow.moves_by(prep.side) if m.position in sheets and m.part in {"link", "impact"}
    ]
    return [move.text for move in claims[:2]]


async def _first_answer(prep: Prep, draft: Draft, cards: list[Line]) -> list[Line]:
    """An analytic against a position that this side has not yet answered."""
    theirs = prep.flow.relevant(prep.side, draft.name)
    made = {line.move.attack for line in cards}
    answers = [a for a in prep.kind(draft.assignment.position).answers if a.opening and a.name not in made]
    answer = next((each for each in answers if each.card == "none"), None)
    if not theirs or not answers or (cards and not answer):
        return []
    facts = _our_case(prep) if answer else []
    answer = answer or next((each for each in answers if each.part in {"link", "solvency"}), answers[0])
    target = _target(prep, theirs, answer, "")
    if facts:
        text = await _reason(prep, draft.name, answer.opening, facts)
    else:
        text = await sentence(
            prep, "writer", draft.name, "doubt", answer.opening, [speakable(target.text, 40)]
        )
    move = Move(id="", act="argue", position=draft.name, target=target.id, attack=answer.name, text=text)
    return [Line(move, Priority.MUST)]


async def _extensions(prep: Prep, draft: Draft) -> list[Line]:
    """The side's arguments on this sheet said again, the most attacked of them with a fresh warrant."""
    flow = prep.flow
    theirs = flow.relevant(prep.side, draft.name)
    standing = [
        move for move in flow.alive(prep.side, draft.name) if move.act != "claim" and move.part != WEIGHING
    ]

    def attacks(move: Move) -> list[str]:
        return [answer.id for answer in flow.answers_to(move) if answer in theirs]

    carded = [move for move in standing if flow.first_form(move).cards]
    key = max(carded, key=lambda move: len(attacks(move)), default=None)
    wanted = {
        "link",
        "impact",
        "solvency",
        "net benefit",
        "alternative",
        "interpretation",
        "violation",
        "voter",
        "",
    }
    lines = []
    for move in standing:
        first = flow.first_form(move)
        if move is not key and not attacks(move) and first.part not in wanted:
            continue
        text = speakable(first.text, _SENTENCE_WORDS)
        if move is key:
            opening = f"{first.cards[0].author or 'Our author'} explains that"
            text += " " + await _reason(prep, draft.name, opening, [gist(first.cards[0])], first.text)
        signpost = f"Extend {first.cards[0].spoken_cite}:" if first.cards else "Extend our argument:"
        extension = Move(
            id="",
            act="extend",
            position=draft.name,
            target=move.id,
            also=tuple(attacks(move)),
            signpost=signpost,
            text=text.strip(),
        )
        lines.append(Line(extension, Priority.MUST if move is key else Priority.SHOULD))
    return lines


async def _weighing(prep: Prep, draft: Draft) -> list[Line]:
    position = draft.assignment.position
    if prep.slot.new_arguments or position.side is not prep.side or position.kind == "case":
        return []
    shell = [move for move in prep.flow.sheet(draft.name) if move.slot == prep.flow.sheet(draft.name)[0].slot]
    opening = f"Vote {prep.side.full_name}: this matters most, because"
    text = await _reason(
        prep, draft.name, opening, [speakable(move.text, 40) for move in shell[1:2] + shell[-1:]]
    )
    return [Line(Move(id="", act="argue", position=draft.name, part=WEIGHING, text=text), Priority.MUST)]


async def _kick(prep: Prep, draft: Draft) -> list[Line]:
    """Concede a piece of their defence, which takes their turn out with the position."""
    turns = offence_on(prep.flow, draft.name, prep.kinds)
    defence = [
        m
        for m in prep.flow.relevant(prep.side, draft.name)
        if m not in turns and prep.flow.first_form(m).attack
    ]
    useful = [
        move
        for move in defence
        if prep.flow.first_form(move).attack in {"no internal link", "impact defence"}
    ]
    return [
        Line(
            Move(
                id="",
                act="concede",
                position=draft.name,
                target=move.id,
                text=f"We concede their {prep.flow.first_form(move).attack}, which takes out their turn too.",
            ),
            Priority.MUST,
        )
        for move in useful[:1]
    ]
