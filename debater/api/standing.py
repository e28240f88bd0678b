"""Where a round stands, in a few words for the page, the command line and Python alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from debater.api.roster import same_student
from debater.core.addresses import without_addresses
from debater.core.errors import CapReached, DebaterError, ProviderError, ReplyError, for_page
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.core.turns import Waiting, is_finished, owed_chairs, seat_of, waiting
from debater.journal.cover import Stop, keep_stop
from debater.models import Gate
from debater.models.names import redact
from debater.render.labels import decision

ASSIGNED = "assigned-"
"""Begins the folder's name of a round that was copied for an assignment, and waits for nothing."""

_TURNS = {"speech": "give the {}", "question": "cross-examine the {}", "answer": "answer questions on the {}"}
_CAUSES = {
    "model": "a model failed",
    "cap": "its spending cap is reached",
    "total cap": "the total spending cap was reached",
    "other": "something went wrong",
}


class RoomStatus(NamedTuple):
    """What is happening or is waited for, and whose turn or win that is."""

    words: str
    side: Side | None = None
    finished: bool = False
    why: str = ""
    """What stopped the round or its judge, in full."""
    task: str = ""
    """What a person is waited for to do, such as "give the 1AR"."""
    holder: str = ""
    """That person, if they are a named student."""

    @property
    def why_on_a_page(self) -> str:
        """`why`, without the options that only the command line has."""
        return for_page(self.why)

    def words_to(self, student: str) -> str:
        """The status for a student to read, who is told "Your turn" only if the seat is theirs."""
        if student and self.task and same_student(student, self.holder):
            return f"Your turn to {self.task}"
        return (
            f"Waiting for a person to {self.task}"
            if student and self.task and not self.holder
            else self.words
        )


def standing(
    round: Round,
    busy: bool,
    is_transcript: bool,
    *,
    stop: Stop | None = None,
    elsewhere: bool = False,
    for_drills: bool = False,
) -> RoomStatus:
    """A round's status. It is `busy` if we are playing it, and `elsewhere` if another process is."""
    turn = None if is_transcript else waiting(round)
    owed = bool(owed_chairs(round))
    finished = bool(round.ballots) and not owed if is_transcript else is_finished(round)
    place, doing, side = _place(round, is_transcript)
    if stop and not (busy or elsewhere) and (owed or not finished):
        why = without_addresses(stop.message)
        return RoomStatus(f"Stopped {place}: {_CAUSES[stop.cause]}", side, finished, why)
    if turn:
        return awaited(round, turn)
    if (busy or elsewhere) and (owed or not finished):
        return RoomStatus(doing if busy else f"Running in another program: {_lower(doing)}", side, finished)
    if round.ballots and (is_transcript or finished):
        failed = [ballot for ballot in round.ballots if ballot.retry]
        words = decision(round.ballots)
        if failed and len(failed) == len(round.ballots):
            words = (
                f"No decision yet: {'the judge' if len(failed) == 1 else 'the judges'} could not be reached"
            )
        return RoomStatus(words, round.winner, finished, without_addresses(failed[0].rfd) if failed else "")
    if finished and round.settings.case_only:
        return RoomStatus("The case is written", None, True)
    if finished:
        return RoomStatus(
            "No ballot yet" + ". Ask your assistant to judge." * bool(round.settings.assistant), None, True
        )
    if for_drills:
        return RoomStatus("Set for drills")
    return RoomStatus("Not judged yet" if is_transcript else f"Paused {place}", side)


def awaited(round: Round, turn: Waiting) -> RoomStatus:
    """Whose turn it is, and to do what."""
    task, side = _TURNS[turn.kind].format(turn.slot), round.format.speakers[turn.speaker]
    if round.settings.is_assistant(turn.speaker):
        return RoomStatus(f"Waiting for your assistant to {task}. If it has stopped, tell it to go on.", side)
    holder = round.settings.students.get(seat_of(round, turn), "")
    words = f"Waiting for {holder} to {task}" if holder else f"Your turn to {task}"
    return RoomStatus(words, side, task=task, holder=holder)


@contextmanager
def noting_stops(folder: Path, gate: Gate | None) -> Iterator[None]:
    """Do some work on a round. If it fails, its folder says why until the next try."""
    keep_stop(folder, None)
    try:
        yield
    except Exception as error:
        keep_stop(folder, _stop(error, gate))
        raise


def _stop(error: Exception, gate: Gate | None) -> Stop:
    if not isinstance(error, DebaterError):
        return Stop(
            cause="other", message=f"Debater failed ({type(error).__name__}). What was finished is saved."
        )
    message = redact(str(error))
    if isinstance(error, CapReached):
        shared = gate.refusal if gate else ""
        return Stop(cause="total cap" if shared else "cap", message=shared or message)
    return Stop(cause="model" if isinstance(error, ProviderError | ReplyError) else "other", message=message)


def _place(round: Round, is_transcript: bool) -> tuple[str, str, Side | None]:
    """Where the round is, what the agents do there, and whose speech that is."""
    last = round.format.slot(round.speeches[-1].slot) if round.speeches else None
    if is_transcript or (slot := round.next_slot) is None:
        return "before the ballot", "The judge is deciding", None
    if last and last.cx and not round.cross_examination(last.name):
        what = f"the cross-examination of the {last.name}"
        return f"at {what}", f"In {what}", None
    return f"before the {slot.name}", f"Preparing the {slot.name}", slot.side


def _lower(words: str) -> str:
    return words[:1].lower() + words[1:]
