"""The standard strategy, which the library's filing and the flow choose with no model."""

from collections.abc import Sequence
from dataclasses import replace

from debater.checks.tags import doubts
from debater.core.cards import Card
from debater.core.duplicates import is_among
from debater.core.highlighting import match_scores
from debater.core.positions import Position, PositionKind
from debater.core.stems import stems
from debater.core.strategy import is_off_case, offence_on
from debater.core.text import without_resolved
from debater.desk import Desk
from debater.desk.duties import (
    is_vetoed,
    open_kinds,
    open_sheets,
    owed_sheets,
    partner_follows,
    plan_kind,
    required_positions,
)
from debater.desk.lines import Sheets
from debater.desk.old_tags import own_tag
from debater.players.simple import sentences
from debater.players.simple.assignments import Assignment
from debater.players.simple.files import file_of, is_answer, kind_named, name_of, step_of
from debater.players.voice import Voice

_MOST_POSITIONS = 3
_CHAIN_CARDS = 5
_FILES_COMPARED = 8


def subject(desk: Desk) -> str:
    """What the round is about, as words to search for."""
    return desk.plan or resolution_as_plan(desk)


def resolution_as_plan(desk: Desk) -> str:
    return without_resolved(desk.round.resolution)


async def new_positions(voice: Voice, shells: Sheets) -> list[Assignment]:
    """New positions to go with the filed `shells`, each from cards that some team filed together."""
    desk = voice.desk
    moves = {position: [line.move for line in lines] for position, lines in shells.items()}
    filed = [
        Assignment(position, leads=tuple(card for move in some for card in move.cards))
        for position, some in moves.items()
    ]
    plans = [move.text for some in moves.values() for move in some if move.is_plan]
    needs_plan = plan_kind(desk) and not any(desk.kind(position).holds_plan for position in shells)
    made = [*filed, await plan_sheet(voice)] if needs_plan else list(filed)
    if desk.is_kept_to_files:
        return made[len(filed) :]
    topic = made[-1].plan if needs_plan else next(iter(plans), subject(desk))
    wanted = desk.names.lacking(required_positions(desk), moves)
    kinds = [desk.kinds[name] for name in open_kinds(desk)]
    kinds = [kind for kind in kinds if kind.usual and not kind.off_case] or [
        k for k in kinds if not k.holds_plan
    ]
    # A user's own kinds may say nothing of an order, and are then tried as the format lists them.
    places = sorted((place, kind.name) for kind in kinds for place in kind.usual)
    usual = [name for _, name in places] or [kind.name for kind in kinds]
    usual = [name for name in usual if not any(p.kind == name and desk.kind(p).advocacy for p in shells)]
    opened = sum(not desk.kind(position).holds_plan for position in shells)
    most = max(_MOST_POSITIONS - opened, len(wanted)) + len(made)
    for kind, about in [*wanted, *((kind, "") for kind in usual)]:
        if len(made) < most:
            first = all(desk.kind(each.position).holds_plan for each in made)
            bare = not desk.round.format.evidence or not places
            needed = (kind, about) in wanted or (first and desk.kinds[kind].chain) or bare
            made += await _position(voice, desk.kinds[kind], about or topic, made, needed)
    return made[len(filed) :]


async def required_position(
    voice: Voice, kind: str, about: str, opened: Sequence[Position]
) -> list[Assignment]:
    """A position of this kind, beside those that the speech has opened."""
    made = [Assignment(position) for position in opened]
    return await _position(voice, voice.desk.kinds[kind], about or subject(voice.desk), made, needed=True)


async def plan_sheet(voice: Voice) -> Assignment:
    """The sheet with the plan, which does what a card on that sheet recommends."""
    desk = voice.desk
    kind = desk.kinds[plan_kind(desk) or ""]
    pivots = {part.name for part in kind.parts if part.pivot}
    ours = _trusted(desk, await desk.search(f"{subject(desk)} should solves", 12, kind.title))
    leads = ours[:1]
    if advocates := [card for card in ours if step_of(desk, card) in pivots]:
        # Between cases that are equally on offer, the seed chooses.
        files = list({file_of(desk, card): card for card in reversed(advocates)}.values())[::-1]
        leads = await _filed_with(desk, files[(desk.round.settings.seed or 0) % len(files)], [])
    advocate = next((card for card in leads if step_of(desk, card) in {*pivots, ""}), None)
    plan = desk.plan or await sentences.plan(voice, advocate, resolution_as_plan(desk))
    position = Position(name=kind.title, kind=kind.name, side=desk.side)
    return Assignment(position, new=True, leads=tuple(leads), plan=plan)


async def _position(
    voice: Voice, kind: PositionKind, topic: str, made: Sequence[Assignment], needed: bool
) -> list[Assignment]:
    desk = voice.desk
    taken = [card for each in made for card in each.leads]
    names = {*desk.flow.positions, *(each.name for each in made)}
    query = f"{topic} {kind.title} {' '.join(part.search for part in kind.parts[1:2])}"
    found = _trusted(desk, await desk.search(query, 30, kind.title, taken))
    readable_as = {kind.name, None} if kind.chain else {kind.name}
    readable_as |= {each.name for each in desk.kinds.values() if each.chain and kind.plain}
    fitting = [card for card in found if kind_named(desk, card) in readable_as]
    home = file_of(desk, taken[0])[:2] if taken and step_of(desk, taken[0]) else None
    fitting.sort(key=lambda card: home is not None and file_of(desk, card)[:2] != home)
    used = {file_of(desk, card) for card in taken}
    options: list[Assignment] = []
    for lead in {file_of(desk, card): card for card in fitting if file_of(desk, card) not in used}.values():
        name = name_of(desk, lead, kind)
        if not name or name in names or desk.bars(kind.name, name) or len(options) == _FILES_COMPARED:
            continue
        chain = _chain(desk, kind, await _filed_with(desk, lead, taken), topic)
        if len(chain) >= sum(part.essential and part.card == "needed" for part in kind.parts) > 0:
            position = Position(name=name, kind=kind.name, side=desk.side)
            options.append(Assignment(position, new=True, thesis=own_tag(chain[0]), leads=tuple(chain)))
    if options or not needed:
        return sorted(options, key=lambda each: -_soundness(desk, kind, each.leads))[:1]
    leads = (fitting or found)[:1]
    thesis = own_tag(leads[0]) if leads else topic
    name = await sentences.name(voice, kind, thesis)
    if name in names or desk.bars(kind.name, name):
        name = f"{kind.title} {len(names) + 1}"
    position = Position(name=name, kind=kind.name, side=desk.side)
    return [Assignment(position, new=True, thesis=thesis, leads=tuple(leads))]


def _soundness(desk: Desk, kind: PositionKind, chain: Sequence[Card]) -> int:
    """Higher for a chain that reaches its last part, under tags that need no rewriting by a small model."""
    complete = bool(step_of(desk, chain[-1]) or stems(chain[-1].tag) & stems(kind.parts[-1].search))
    doubted = sum(bool(doubts(own_tag(card), card, desk.round.resolution, stance=False)) for card in chain)
    return 2 * complete - doubted * (not step_of(desk, chain[-1]))


def _trusted(desk: Desk, cards: list[Card]) -> list[Card]:
    """Without a reviewer that can read, only a card's own label tells its side; unlabelled ones come last."""
    own = [card for card in cards if not is_answer(card)]
    return [card for card in own if card.origin.side is desk.side] or own


async def _filed_with(desk: Desk, lead: Card, taken: list[Card]) -> list[Card]:
    filed = await desk.beside(lead, 60)
    together = [card for card in filed if file_of(desk, card) == file_of(desk, lead)]
    return (
        []
        if any(is_among(card, taken) for card in together[:3])
        else [c for c in together if not is_among(c, taken)]
    )


def _chain(desk: Desk, kind: PositionKind, filed: list[Card], topic: str) -> list[Card]:
    """One card per part where headings name the parts, else the file's cards up to its first impact."""
    if any(step_of(desk, card) for card in filed):
        by_part = ([card for card in filed if step_of(desk, card) == part.name] for part in kind.parts)
        return [closest(cards, topic) for cards in by_part if cards]
    ending = stems(kind.parts[-1].search)
    ends = [place for place, card in enumerate(filed) if place >= 2 and stems(card.tag) & ending]
    end = ends[0] if ends else len(filed) - 1
    return filed[: end + 1] if end < _CHAIN_CARDS + 2 else []


def closest(cards: Sequence[Card], topic: str) -> Card:
    """The card whose tag and read words best match the topic; the first, where they match alike."""
    scores = match_scores([f"{card.tag} {card.read}" for card in cards], topic)
    return cards[scores.index(max(scores))]


def old_sheets(desk: Desk) -> list[Assignment]:
    """The sheets already on the flow that a speech of this kind usually takes, in the usual order."""
    flow = desk.flow
    offered = [flow.positions[name] for name in open_sheets(desk) if not is_vetoed(desk, name)]
    ours = [each for each in offered if each.side is desk.side]
    ours = [each for each in ours if not flow.is_kicked(each.name)]
    theirs = [each for each in offered if each.side is not desk.side and not flow.is_kicked(each.name)]
    off_case = sorted(
        (each for each in ours if is_off_case(each, desk.kinds)), key=lambda each: _danger(desk, each)
    )
    contested = [each for each in theirs if flow.alive(desk.side, each.name)]
    match desk.slot.task:
        case "split":
            taken = [*off_case, *contested]
            taken = taken[: (len(taken) + 1) // 2] if desk.round.speeches[-1].side is not desk.side else taken
        case "collapse":
            taken = [*(off_case or ours)[:1], *contested]
        case "close":
            standing = sorted(
                (each for each in ours if not desk.kind(each).holds_plan),
                key=lambda each: _danger(desk, each),
            )
            taken = [*theirs, *standing[:1]]
        case _:
            taken = [*theirs, *ours]
    taken += [flow.positions[name] for name in owed_sheets(desk) if flow.positions[name] not in taken]
    argued = [Assignment(each, searches=_searches(desk, each)) for each in taken or offered[:1]]
    turned = [
        position
        for position in map(flow.positions.__getitem__, open_sheets(desk))
        if position.side is desk.side and offence_on(flow, position.name, desk.kinds)
        if position not in (each.position for each in argued) and not desk.kind(position).holds_plan
    ]
    kicks = [Assignment(each, kick=True) for each in turned if not partner_follows(desk)]
    return [*kicks, *_with_card_limit(desk, argued)]


def _with_card_limit(desk: Desk, sheets: list[Assignment]) -> list[Assignment]:
    """Each sheet's first search is granted before any sheet's second."""
    wanted = sorted((rank, place) for place, each in enumerate(sheets) for rank in range(len(each.searches)))
    granted = [place for _, place in wanted[: desk.slot.cards]]
    return [
        replace(each, searches=each.searches[: granted.count(place)]) for place, each in enumerate(sheets)
    ]


def _danger(desk: Desk, position: Position) -> tuple[bool, int]:
    """Lower for the positions that a side would rather go for: a chain, with few answers standing."""
    return not desk.kind(position).chain, len(desk.flow.relevant(desk.side, position.name))


def _searches(desk: Desk, position: Position) -> tuple[str, ...]:
    theirs = desk.flow.relevant(desk.side, position.name)
    about = f"{'' if position.side is desk.side else 'Answers to '}{position.name}"
    claims = [move.text for move in theirs if move.cards][-2:] or [move.text for move in theirs][:1]
    plan = desk.plan if desk.kind(position).holds_plan else ""
    return tuple(f"{about} {plan} {claim}" for claim in claims)
