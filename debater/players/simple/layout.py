"""Lays out a speech by the standard strategy; or the parts of one that a capable model has left out."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from debater.checks.tags import doubts
from debater.core.cards import Card
from debater.core.duplicates import distinct, is_among
from debater.core.moves import PLAN, SURRENDERS, Move
from debater.core.positions import Position
from debater.core.sides import Side
from debater.core.text import speakable
from debater.desk import Desk, duties
from debater.desk.blocks import with_blocks
from debater.desk.lines import Line, Priority, Sheets, is_filed
from debater.desk.routes import kick_line, uncovered
from debater.players.simple import strategy, writer
from debater.players.simple.assignments import Assignment, Offers
from debater.players.voice import Voice

_RANKED = 15
_PER_REPLY = 3
_TRIES = 2


async def laid_out(voice: Voice) -> Sheets:
    """The whole speech, around the blocks that the side's files have for it."""
    desk = voice.desk
    old = strategy.old_sheets(desk)
    kicks = {each.position: [kick_line(desk, each.position)] if each.kick else [] for each in old}
    filed = {p: lines for p, lines in with_blocks(desk, kicks)[0].items() if is_filed(lines)}
    shells = {
        position: lines for position, lines in filed.items() if position.name not in desk.flow.positions
    }
    assignments = [*await strategy.new_positions(voice, shells), *old]
    names = (f"{'kick ' * each.kick}{each.name}" for each in assignments)
    desk.tell("strategist", f"Order: {', '.join(dict.fromkeys([*(p.name for p in shells), *names]))}.")
    written = await _written(voice, assignments, filed)
    for position, lines in shells.items():
        shells[position] = [*await writer.missing_text(voice, position, lines), *lines]
    return shells | written


async def completed(voice: Voice, sheets: Sheets) -> Sheets:
    """A writer's sheets, with what the rules or the user require and it lacks. The user is told of each.

    Only a position that the user requires costs calls. The rest is made from the flow and the library.
    """
    desk, mute = voice.desk, Voice(voice.desk, None)
    argues = _argues(desk, sheets)
    if not argues:
        sheets = {each: lines for each, lines in sheets.items() if each.name not in desk.flow.positions}
    owed, required = uncovered(desk, sheets)
    planned = next((position for position in sheets if desk.kind(position).holds_plan), None)
    needs_plan = duties.plan_kind(desk) and not any(line.move.is_plan for line in chain(*sheets.values()))

    missing = _owed_sheets(desk, owed) if argues else await _every_sheet(mute, but=planned)
    if argues and needs_plan and not planned:
        missing.append(await strategy.plan_sheet(mute))
    added = await _written(mute, missing, sheets)
    for kind, subject in uncovered(desk, sheets | added)[1] if required else ():
        wanted = await strategy.required_position(voice, kind, subject, [*sheets, *added])
        added |= await _written(voice, wanted, sheets | added)
    if needs_plan and planned:
        added[planned] = [_plan_line(desk, planned), *sheets[planned]]

    if added:
        names = ", ".join(position.name for position in added)
        told = f"The writer left out what the {desk.slot.name} must hold, so code laid it out: {names}."
        desk.tell("writer", told, warning=True)
    return _plan_first(desk, sheets | added) if needs_plan else sheets | added


def _argues(desk: Desk, sheets: Sheets) -> bool:
    """Whether a draft does more than open the plan's sheet and give things up."""
    return any(
        line.move.act not in SURRENDERS
        for position, lines in sheets.items()
        for line in lines
        if position.name in desk.flow.positions or not desk.kind(position).holds_plan
    )


def _owed_sheets(desk: Desk, names: Iterable[str]) -> list[Assignment]:
    standard = {each.name: each for each in strategy.old_sheets(desk)}
    return [standard.get(name) or Assignment(desk.flow.positions[name]) for name in names]


async def _every_sheet(voice: Voice, but: Position | None) -> list[Assignment]:
    """The standard strategy for a whole speech, less a sheet that the writer has opened."""
    old = strategy.old_sheets(voice.desk)
    return [*(each for each in await strategy.new_positions(voice, {}) if each.position != but), *old]


def _plan_line(desk: Desk, position: Position) -> Line:
    text = desk.plan or strategy.resolution_as_plan(desk)
    return Line(Move(id="", act="claim", position=position.name, part=PLAN, text=text), Priority.MUST)


def _plan_first(desk: Desk, sheets: Sheets) -> Sheets:
    return dict(sorted(sheets.items(), key=lambda sheet: not desk.kind(sheet[0]).holds_plan))


async def _written(voice: Voice, assignments: Sequence[Assignment], others: Sheets) -> Sheets:
    sheets: Sheets = {}
    for assignment in assignments:
        taken = [card for line in chain(*(others | sheets).values()) for card in line.move.cards]
        taken += [card for each in assignments if each is not assignment for card in each.leads]
        filed = [line for line in others.get(assignment.position, ()) if line.move.block]
        lines = await _sheet(voice, assignment, taken, filed) or filed or _last_resort(voice.desk, assignment)
        sheets |= {assignment.position: lines} if lines else {}
    return sheets


async def _sheet(voice: Voice, assignment: Assignment, taken: list[Card], filed: list[Line]) -> list[Line]:
    """A sheet's lines. A card with no tag that passes the checks is rejected, and the sheet tried again."""
    desk = voice.desk
    offers = await _offers(desk, assignment, taken)
    lines: list[Line] = []
    for _ in range(_TRIES):
        ruled_out = desk.ruled_out()
        offers = {name: [c for c in cards if c.id not in ruled_out] for name, cards in offers.items()}
        leads = [c for c in assignment.leads if c.id not in ruled_out and not is_among(c, taken)]
        found = list(distinct(filter(None, chain.from_iterable(zip_longest(*offers.values())))))
        lines = await writer.write(voice, assignment, leads if assignment.new else found, offers, filed)
        doubted = {
            line: why
            for line in lines
            if line.card and (why := doubts(line.move.text, line.card, desk.round.resolution))
        }
        for line, why in doubted.items():
            desk.reject(line.move.cards[0], f"its tag fails: {'; '.join(why)}.", assignment.name)
        lines = [line for line in lines if line not in doubted and line.move.text]
        if not doubted:
            break
    return lines


async def _offers(desk: Desk, assignment: Assignment, taken: list[Card]) -> Offers:
    if not assignment.new:
        return {
            query: await desk.search(query, _PER_REPLY, assignment.name, taken)
            for query in assignment.searches
        }
    # A whole plan text would drown out the part's own words, and a resolution ends on its subject.
    ending = " ".join(desk.round.resolution.split()[-3:])
    topic = assignment.thesis or (ending if assignment.plan else strategy.subject(desk))
    return {
        part.name: await desk.search(f"{topic} {part.search}", _RANKED, assignment.name, taken)
        for part in desk.kind(assignment.position).parts
        if part.card != "none"
    }


def _last_resort(desk: Desk, assignment: Assignment) -> list[Line]:
    """With nothing else to say, the side gives its stand, repeats its last argument, or asks for proof."""
    name = assignment.name
    if assignment.new:
        stand = "for" if desk.side is Side.AFF else "against"
        text = f"We stand {stand} this: {strategy.resolution_as_plan(desk)}"
        return [Line(Move(id="", act="argue", position=name, text=text))]
    if ours := desk.flow.alive(desk.side, name):
        text = speakable(ours[-1].text, 80)
        move = Move(
            id="", act="extend", position=name, target=ours[-1].id, signpost="Extend this:", text=text
        )
        return [Line(move, Priority.MUST)]
    text = "The burden of proving this is theirs, and we do not grant it."
    return [
        Line(Move(id="", act="why", position=name, target=move.id, text=text), Priority.MUST)
        for move in desk.flow.relevant(desk.side, name)[:1]
    ]
