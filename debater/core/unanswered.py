"""What a speech that is about to be given leaves unanswered."""

from collections.abc import Iterable

from debater.core.flow import Flow
from debater.core.moves import ATTACKS, WEIGHING, Move
from debater.core.rounds import Round
from debater.core.speeches import Speech


def unanswered_by(speech: Speech, round: Round) -> list[Move]:
    """The opponent's arguments from its last turn that neither this speech nor a partner's has taken up.

    It goes by the flow's arrows, not by the words. As with a drop, the plan and weighing need no answer,
    and to concede an argument is to take it up. An extension needs an answer again.
    """
    if not round.format.slot(speech.slot).answers:
        return []
    flow = Flow(round.format, [*round.speeches, speech])
    last = max(
        (flow.chance_of(each.slot) for each in round.speeches if each.side is not speech.side), default=0
    )

    def is_taken_up(move: Move) -> bool:
        replies = (reply for reply in flow.replies_to(move) if flow.side_of(reply) is speech.side)
        return any(flow.chance_of(reply.slot) > last for reply in replies)

    standing = {move.id for move in flow.relevant(speech.side)}
    return [
        move
        for sheet in flow.positions
        for move in flow.sheet(sheet)
        if move.id in standing
        and flow.chance_of(move.slot) == last
        and move.act in {*ATTACKS, "extend"}
        and not (move.is_plan or move.part == WEIGHING or is_taken_up(move))
    ]


def by_sheet(moves: Iterable[Move]) -> dict[str, list[Move]]:
    sheets: dict[str, list[Move]] = {}
    for move in moves:
        sheets.setdefault(move.position, []).append(move)
    return sheets
