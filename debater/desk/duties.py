"""What a speech may open, may speak to and must cover, whoever gives it."""

from debater.core.moves import SURRENDERS, Move
from debater.core.positions import Part, PositionKind
from debater.core.strategy import offence_on, required_of
from debater.desk.desk import Desk


def open_kinds(desk: Desk) -> list[str]:
    """The kinds of position that this speech may introduce."""
    required = {kind for kind, _ in required_positions(desk)}
    kinds = [desk.kinds[name] for name in desk.slot.opens if name in desk.kinds]
    allowed = [kind for kind in kinds if kind.holds_plan or not desk.bars(kind.name)]
    lay = desk.team.level == "lay"
    return [k.name for k in allowed if k.name in required or not (lay and (k.technical or k.procedural))]


def plan_kind(desk: Desk) -> str | None:
    """The kind of sheet on which this speech must read a plan, if it must read one."""
    return next((name for name in open_kinds(desk) if desk.kinds[name].holds_plan), None)


def needs_card(desk: Desk, kind: PositionKind, part: Part) -> bool:
    """Whether a step must be read from a card. A rule of the round can be argued from the wording alone."""
    return desk.round.format.evidence and not kind.procedural and part.card == "needed"


def required_positions(desk: Desk) -> list[tuple[str, str]]:
    """The kind and subject of each position that the user requires of this speech."""
    return required_of(desk.team, desk.slot, desk.kinds)


def open_sheets(desk: Desk) -> list[str]:
    """The positions on the flow that this speech may speak to."""
    flow = desk.flow
    if not desk.slot.answers:
        return []
    live = [name for name in flow.positions if not flow.is_kicked(name) or offence_on(flow, name, desk.kinds)]
    previous = desk.round.speeches[-1:]
    taken = {move.position for speech in previous if speech.side is desk.side for move in speech.moves}
    return [name for name in live if name not in taken] or live


def owed_sheets(desk: Desk) -> list[str]:
    """The sheets that this speech cannot leave alone."""
    if partner_follows(desk):
        return []
    flow = desk.flow
    first_defence = desk.slot.task == "cover" and all(m.act != "extend" for m in flow.moves_by(desk.side))
    owed = []
    for name in open_sheets(desk):
        position = flow.positions[name]
        kind = desk.kind(position)
        if position.side is desk.side:
            attacked = kind.holds_plan and bool(flow.relevant(desk.side, name))
            needed = kind.rests_on_plan and (attacked or first_defence) and not is_vetoed(desk, name)
        else:
            needed = (kind.off_case or kind.must_answer) and not flow.is_kicked(name)
        if needed:
            owed.append(name)
    return owed


def is_vetoed(desk: Desk, name: str) -> bool:
    """Whether the user has ruled out one of this side's positions since it was read."""
    position = desk.flow.positions[name]
    return (
        position.side is desk.side and not desk.kind(position).holds_plan and desk.bars(position.kind, name)
    )


def partner_follows(desk: Desk) -> bool:
    """Whether the next speech is this side's too, as in the block."""
    return desk.round.format.chances[desk.flow.chance_of(desk.slot.name)][-1] != desk.slot


def standing(desk: Desk, name: str, *, ours: bool) -> list[Move]:
    """The lines on a sheet in which one side's live arguments were last heard."""
    flow, side = desk.flow, desk.side if ours else desk.side.opponent
    live = flow.alive(side, name) if ours else flow.relevant(desk.side, name)
    heard = {(flow.first_form(move).id, flow.chance_of(flow.latest_form(move).slot)) for move in live}
    return [
        move
        for move in flow.moves_by(side)
        if move.act not in SURRENDERS
        and any((first.id, flow.chance_of(move.slot)) in heard for first in flow.carried_by(move))
    ]
