"""What each line of a block answers or extends, in a round that its writer never saw."""

from collections.abc import Sequence

from debater.core.blocks import Block
from debater.core.moves import Move
from debater.core.positions import Position
from debater.desk.desk import Desk
from debater.reading.cues import first_cued
from debater.reading.likeness import closest

_RELATED = 0.08
"""The least likeness at which an extension is taken to answer one of the opponent's lines as well."""


def aimed(
    desk: Desk, block: Block, position: Position, moves: Sequence[Move], on: Sequence[str]
) -> list[Move]:
    """The block's lines as replies on a sheet. `on` are the lines that it is known to bear on."""
    flow = desk.flow
    ours, theirs = flow.alive(desk.side, position.name), flow.relevant(desk.side, position.name)
    named = [flow.moves[id] for id in on if id in flow.moves and flow.moves[id].position == position.name]
    answered = [move for move in named if flow.side_of(move) is not desk.side]
    kept = [move for move in named if move not in answered and flow.is_alive(move)]
    if position.side is desk.side and not block.argument:
        # An extension of a position carries its whole story forward.
        kept += [move for move in ours if flow.first_form(move).part and not move.is_plan]
    extends = bool(ours) and (not desk.slot.new_arguments or not (block.argument or block.use == "frontline"))
    lines = [
        _extension(desk, move, ours, answered or theirs)
        if extends and not move.cards
        else _answer(desk, block, position, move, answered or theirs, ours if extends else [])
        for move in moves
    ]
    if not lines:
        return []
    first, *rest = lines
    also = [move.id for move in answered if first.target and move.id not in first.targets]
    keeps = [id for id in dict.fromkeys((*first.keeps, *(move.id for move in kept))) if id != first.target]
    return [first.but(also=(*first.also, *also), keeps=keeps), *rest]


def _extension(desk: Desk, move: Move, ours: list[Move], theirs: list[Move]) -> Move:
    own, other = _nearest(desk, move, ours), _nearest(desk, move, theirs, _RELATED)
    return move.but(act="extend", target=own, also=[other] if other else [])


def _answer(
    desk: Desk, block: Block, position: Position, move: Move, theirs: list[Move], ours: list[Move]
) -> Move:
    is_attack = position.side is not desk.side and desk.slot.new_arguments
    answers = [a for a in desk.kind(position).answers if is_attack and a.only_by is not desk.side.opponent]
    # A heading that is the position's name, such as "Defense DA", says nothing of the kind of answer.
    title = "" if block.position.casefold() in block.title.casefold() or block.argument else block.title
    attack = first_cued(answers, [move.text, title])
    on_point = [each for each in theirs if attack and desk.flow.first_form(each).part == attack.part]
    own = _nearest(desk, move, ours)
    return move.but(
        target=_nearest(desk, move, on_point or theirs),
        attack=attack.name if attack else "",
        keeps=[own] if own else [],
    )


def _nearest(desk: Desk, move: Move, among: list[Move], at_least: float = 0.0) -> str | None:
    """The line whose author the move names, or else the one that is most like it."""
    forms = {each.id: desk.flow.first_form(each) for each in among}
    cited = {
        id: first
        for id, first in forms.items()
        if any(c.author and c.author in move.text for c in first.cards)
    }
    words = {id: f"{first.attack} {first.spoken}" for id, first in (cited or forms).items()}
    return closest(move.spoken, words, 0 if cited else at_least)
