"""The norms of flow debate that both the agents and the audit go by."""

from collections.abc import Iterable

from debater.core.flow import Flow
from debater.core.formats import Slot
from debater.core.moves import ATTACKS, WEIGHING, Move
from debater.core.positions import Kinds, Position, kind_called, kind_of
from debater.core.settings import Team
from debater.core.sides import Side


def is_off_case(position: Position, kinds: Kinds) -> bool:
    return position.kind in kinds and kinds[position.kind].off_case


def required_of(team: Team, slot: Slot, kinds: Kinds) -> list[tuple[str, str]]:
    """The kind and subject of each position that the user requires of a team's speech."""
    found = []
    for wanted in team.require:
        name, _, subject = wanted.partition(":")
        kind = kind_called(name, kinds)
        if kind and kind in slot.opens and not kinds[kind].holds_plan:
            found.append((kind, subject.strip()))
    return found


def one_route(positions: Iterable[Position], kinds: Kinds) -> list[Position]:
    """The first way to win among these positions: a procedural alone, or one story with the other sheets.

    Off-case positions are one story if their kinds go with each other.
    """
    positions = list(positions)
    route: list[Position] = []
    for position in positions:
        if is_off_case(position, kinds) and all(
            position.kind in kinds[each.kind].goes_with for each in route
        ):
            route.append(position)
    if route and kinds[route[0].kind].procedural:
        return route
    return [position for position in positions if position in route or not is_off_case(position, kinds)]


def offence_on(flow: Flow, position: str, kinds: Kinds) -> list[Move]:
    """The turns still kept up against a position. They outlive it if it is kicked carelessly."""
    sheet = flow.positions[position]
    turns = (
        {answer.name for answer in kinds[sheet.kind].answers if answer.offence} if sheet.kind in kinds else ()
    )
    return [
        move for move in flow.alive(sheet.side.opponent, position) if flow.first_form(move).attack in turns
    ]


def double_turns(position: Position, attack: str, others: Iterable[str], kinds: Kinds) -> bool:
    """Whether this kind of answer, beside a side's others on one sheet, makes a double turn."""
    answer = kind_of(position, kinds).answer(attack)
    return answer is not None and not set(others).isdisjoint(answer.never_with)


def is_new(flow: Flow, side: Side, move: Move) -> bool:
    """Whether a move would be a new argument in `side`'s next speech, given the flow before that speech.

    Weighing is never new, nor is answering what the opponent has only just said.
    """
    if any(not flow.is_alive(flow.moves[kept]) for kept in move.keeps if kept in flow.moves):
        return True
    targets = [flow.moves[target] for target in move.targets if target in flow.moves]
    if move.act == "extend":
        return bool(targets) and not flow.is_alive(targets[0])
    if move.act not in ATTACKS or move.part == WEIGHING or not flow.speeches:
        return False
    last_chance = flow.chance_of(flow.speeches[-1].slot)
    if any(flow.chance_of(flow.first_form(target).slot) == last_chance for target in targets):
        return False
    standing = [
        flow.first_form(answer).attack
        for target in targets
        for answer in flow.answers_to(target)
        if flow.side_of(answer) is side and flow.is_alive(answer)
    ]
    return not standing or bool(move.attack and move.attack not in standing)
