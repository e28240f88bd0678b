"""Where a round stands, in a few words."""

from typing import NamedTuple

from debater.core.rounds import Round
from debater.core.sides import Side
from debater.core.turns import is_finished, waiting
from debater.render.labels import decision

_TURNS = {"speech": "give the {}", "question": "cross-examine the {}", "answer": "answer questions on the {}"}


class RoomStatus(NamedTuple):
    words: str
    side: Side | None = None
    finished: bool = False


def standing(round: Round, busy: bool, is_transcript: bool) -> RoomStatus:
    """What is happening, or what the round waits for, and whose turn or win that is."""
    if is_transcript:
        judged = len(round.ballots) >= max(len(round.settings.judges), 1)
        if judged and not busy:
            return RoomStatus(decision(round.ballots), round.winner, not any(b.retry for b in round.ballots))
        return RoomStatus("The judge is deciding" if busy else "Not judged yet")
    if is_finished(round):
        return RoomStatus(decision(round.ballots) or "The case is written", round.winner, True)
    if turn := waiting(round):
        return RoomStatus(
            f"Your turn to {_TURNS[turn.kind].format(turn.slot)}", round.format.speakers[turn.speaker]
        )
    last = round.format.slot(round.speeches[-1].slot) if round.speeches else None
    if last and last.cx and not round.cross_examination(last.name):
        what = f"cross-examination of the {last.name}"
        return RoomStatus(f"In the {what}" if busy else f"Paused at the {what}")
    if slot := round.next_slot:
        return RoomStatus(f"{'Preparing' if busy else 'Paused before'} the {slot.name}", slot.side)
    return RoomStatus("The judge is deciding" if busy else "Paused before the ballot")
