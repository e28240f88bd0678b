"""The standard strategy, which the ranker and the flow choose with no model.

A small model debates by it. It also fills in for a strategist that left something out.
"""

import re
from collections.abc import Sequence

from debater.checks.tags import doubts
from debater.core.cards import Card
from debater.core.duplicates import is_among
from debater.core.highlighting import match_scores
from debater.core.positions import Position, PositionKind
from debater.core.stems import stems
from debater.core.strategy import is_off_case
from debater.players import briefs, one_sentence
from debater.players.drafts import Assignment
from debater.players.files import file_of, is_answer, kind_of, name_of, step_of
from debater.players.limits import open_kinds, open_sheets, owed_sheets, required_positions
from debater.players.prep import Prep
from debater.players.researcher import subject
from debater.players.reviewer import own_tag

PLAN_WORDS = 80
_USUAL = ("framework", "advantage", "advantage", "advantage", "contention", "contention")
_USUAL_OFF_CASE = ("disadvantage", "counterplan", "kritik", "disadvantage")
_MOST_POSITIONS = 3
_CHAIN_CARDS = 5
_FILES_COMPARED = 8
_UNLABELLED = {"advantage", "disadvantage", "contention"}
"""Kinds that a chain of cards can be read as when its heading names none."""


def case_position(prep: Prep) -> Position:
    return Position(name="Case", kind="case", side=prep.side)


def user_plan(prep: Prep) -> str:
    return next((directed.plan for directed in reversed(prep.directions) if directed.plan), "")


def resolution_as_plan(prep: Prep) -> str:
    return re.sub(r"^\W*resolved\W*(?:that\s+)?", "", prep.round.resolution, flags=re.IGNORECASE)


async def standard_positions(prep: Prep, chosen: Sequence[Assignment]) -> list[Assignment]:
    """New positions, each from the cards that some team filed together, where the library has such files."""
    kinds = open_kinds(prep)
    made = list(chosen)
    topic = next((each.plan for each in made if each.plan), "") or user_plan(prep) or subject(prep)
    if "case" in kinds and not made:
        made.append(await _case(prep, topic))
        topic = made[0].plan
    wanted = required_positions(prep)
    usual = _USUAL if any(kind in kinds for kind in _USUAL) else _USUAL_OFF_CASE
    most = max(_MOST_POSITIONS, len(wanted)) + len(made)
    for kind, about in [*wanted, *((kind, "") for kind in usual if kind in kinds)]:
        if len(made) < most:
            first = all(each.position.kind == "case" for each in made)
            needed = (kind, about) in wanted or (first and kind in _UNLABELLED)
            made += await _position(prep, prep.kinds[kind], about or topic, made, needed)
    return made


async def _case(prep: Prep, topic: str) -> Assignment:
    found = await prep.search(f"{topic} should solves", 12, "Case")
    ours = _trusted(prep, found)
    solvency = [card for card in ours if step_of(prep, card) == "solvency"]
    leads = ours[:1]
    if solvency:
        # Between cases that are equally on offer, the seed chooses.
        files = list({file_of(prep, card): card for card in reversed(solvency)}.values())[::-1]
        leads = await _filed_with(prep, files[(prep.round.settings.seed or 0) % len(files)], [])
    advocate = next((card for card in leads if step_of(prep, card) in {"solvency", ""}), None)
    plan = user_plan(prep) or await one_sentence.plan(prep, advocate, resolution_as_plan(prep))
    return Assignment(case_position(prep), new=True, leads=tuple(leads), plan=plan, words=300)


async def _position(
    prep: Prep, kind: PositionKind, topic: str, made: Sequence[Assignment], needed: bool
) -> list[Assignment]:
    taken = [card for each in made for card in each.leads]
    names = {each.position.name for each in made}
    query = f"{topic} {kind.title} {' '.join(part.search for part in kind.parts[1:2])}"
    found = _trusted(prep, await prep.search(query, 30, kind.title, taken))
    readable_as = {kind.name, None} if kind.name in _UNLABELLED else {kind.name}
    if kind.name == "contention":
        readable_as |= _UNLABELLED
    fitting = [card for card in found if kind_of(prep, card) in readable_as]
    home = file_of(prep, taken[0])[:2] if taken and step_of(prep, taken[0]) else None
    fitting.sort(key=lambda card: home is not None and file_of(prep, card)[:2] != home)
    used = {file_of(prep, card) for card in taken}
    options: list[Assignment] = []
    for lead in {file_of(prep, card): card for card in fitting if file_of(prep, card) not in used}.values():
        name = name_of(prep, lead, kind)
        if not name or name in names or prep.bars(kind.name, name) or len(options) == _FILES_COMPARED:
            continue
        chain = _chain(prep, kind, await _filed_with(prep, lead, taken), topic)
        if len(chain) >= sum(part.essential and part.card == "needed" for part in kind.parts) > 0:
            position = Position(name=name, kind=kind.name, side=prep.side)
            options.append(
                Assignment(position, new=True, orders=own_tag(chain[0]), leads=tuple(chain), words=400)
            )
    if options or not needed:
        return sorted(options, key=lambda each: -_soundness(prep, kind, each.leads))[:1]
    leads = (fitting or found)[:1]
    thesis = own_tag(leads[0]) if leads else topic
    position = Position(name=await one_sentence.name(prep, kind, thesis), kind=kind.name, side=prep.side)
    return [Assignment(position, new=True, orders=thesis, leads=tuple(leads), words=400)]


def _soundness(prep: Prep, kind: PositionKind, chain: Sequence[Card]) -> int:
    """Higher for a chain that reaches its last part, under tags that need no rewriting by a small model."""
    complete = bool(step_of(prep, chain[-1]) or stems(chain[-1].tag) & stems(kind.parts[-1].search))
    doubted = sum(bool(doubts(own_tag(card), card, prep.round.resolution, stance=False)) for card in chain)
    return 2 * complete - doubted * (not step_of(prep, chain[-1]))


def _trusted(prep: Prep, cards: list[Card]) -> list[Card]:
    """Without a reviewer that can read, only a card's own label tells its side; unlabelled ones come last."""
    own = [card for card in cards if not is_answer(card)]
    return [card for card in own if card.origin.side is prep.side] or own


async def _filed_with(prep: Prep, lead: Card, taken: list[Card]) -> list[Card]:
    filed = await prep.beside(lead, 60, skip=[])
    together = [card for card in filed if file_of(prep, card) == file_of(prep, lead)]
    return (
        []
        if any(is_among(card, taken) for card in together[:3])
        else [c for c in together if not is_among(c, taken)]
    )


def _chain(prep: Prep, kind: PositionKind, filed: list[Card], topic: str) -> list[Card]:
    """One card per part where headings name the parts, else the file's cards up to its first impact."""
    if any(step_of(prep, card) for card in filed):
        by_part = ([card for card in filed if step_of(prep, card) == part.name] for part in kind.parts)
        return [closest(cards, topic) for cards in by_part if cards]
    ending = stems(kind.parts[-1].search)
    ends = [place for place, card in enumerate(filed) if place >= 2 and stems(card.tag) & ending]
    end = ends[0] if ends else len(filed) - 1
    return filed[: end + 1] if end < _CHAIN_CARDS + 2 else []


def closest(cards: Sequence[Card], topic: str) -> Card:
    """The card whose tag and read words best match the topic; the first, where they match alike."""
    scores = match_scores([f"{card.tag} {card.read}" for card in cards], topic)
    return cards[scores.index(max(scores))]


def standard_sheets(prep: Prep) -> list[Assignment]:
    """The sheets already on the flow that a speech of this kind usually takes, in the usual order."""
    flow = prep.flow
    offered = [flow.positions[name] for name in open_sheets(prep) if not prep.bars("", name)]
    ours = [each for each in offered if each.side is prep.side and not prep.bars(each.kind, each.name)]
    ours = [each for each in ours if not flow.is_kicked(each.name)]
    theirs = [each for each in offered if each.side is not prep.side and not flow.is_kicked(each.name)]
    off_case = sorted(
        (each for each in ours if is_off_case(each, prep.kinds)), key=lambda each: _danger(prep, each)
    )
    contested = [each for each in theirs if flow.alive(prep.side, each.name)]
    match prep.slot.task:
        case "split":
            taken = [*off_case, *contested]
            taken = taken[: (len(taken) + 1) // 2] if prep.round.speeches[-1].side is not prep.side else taken
        case "collapse":
            taken = [*(off_case or ours)[:1], *contested]
        case "close":
            standing = sorted(
                (each for each in ours if each.kind != "case"), key=lambda each: _danger(prep, each)
            )
            taken = [*theirs, *standing[:1]]
        case _:
            taken = [*theirs, *ours]
    taken += [flow.positions[name] for name in owed_sheets(prep) if flow.positions[name] not in taken]
    return [Assignment(each, searches=_searches(prep, each), words=250) for each in taken or offered[:1]]


def _danger(prep: Prep, position: Position) -> tuple[bool, int]:
    """Lower for the positions that a side would rather go for: a disadvantage, with few answers standing."""
    return position.kind != "disadvantage", len(prep.flow.relevant(prep.side, position.name))


def _searches(prep: Prep, position: Position) -> tuple[str, ...]:
    theirs = prep.flow.relevant(prep.side, position.name)
    about = f"{'' if position.side is prep.side else 'Answers to '}{position.name}"
    claims = [move.text for move in theirs if move.cards][-2:] or [move.text for move in theirs][:1]
    plan = briefs.plan_text(prep) if position.kind == "case" else ""
    return tuple(f"{about} {plan} {claim}" for claim in claims)
