"""A viewer's own part in a round: the speech that they are building, and what else calls for them."""

from functools import lru_cache

from debater import media
from debater.core.rounds import Round
from debater.core.text import count_words
from debater.core.turns import OpenQuestioning, Waiting, is_person, open_questioning, seat_of, words_left
from debater.web.pages import Region, keyed, piece
from debater.web.seating import seats_region
from debater.web.view import View
from debater.web.workbench import is_due, workbench_of

can_transcribe = lru_cache(lambda: media.can_transcribe())


def desk_region(view: View) -> Region:
    """The builder, which keeps its key while the round goes on, and how far the round has come."""
    if (bench := workbench_of(view)) is None:
        return {}
    builder = piece("builder", "builder", bench, can_transcribe(), view)
    stage = piece("desk", "stage", bench, bool(view.drill) or is_due(view))
    return {f"{bench.key}-{view.round.rewinds}": builder} | keyed(stage)


def floor_region(view: View) -> Region:
    """A cross-examination that a person is in, or else the seats."""
    due = open_questioning(view.round) if view.is_live and not view.room.is_transcript else None
    if due is None:
        return {} if is_due(view) else seats_region(view)
    part = _part_in(view, due)
    so_far = piece("desk", "so_far", view, due, _words_left(view.round, due))
    if part:
        return keyed(so_far, piece("desk", "questioning", view, part))
    has_person = any(is_person(view.round, speaker, due.slot) for speaker in due.seats())
    return seats_region(view) or (keyed(so_far) if has_person else {})


def _part_in(view: View, due: OpenQuestioning) -> Waiting | None:
    """What the viewer does in the present exchange, whether or not it is their turn yet."""
    if view.is_my_turn:
        return view.turn
    asker, answerer = due.seats()
    parts = (
        Waiting(kind="question", slot=due.slot.name, speaker=asker, seconds=0),
        Waiting(kind="answer", slot=due.slot.name, speaker=answerer, seconds=0),
    )
    persons = (part for part in parts if is_person(view.round, part.speaker, due.slot))
    return next((part for part in persons if view.gives(seat_of(view.round, part))), None)


def _words_left(round: Round, due: OpenQuestioning) -> tuple[int, int]:
    """How many words the cross-examination still has time for, and how many it had."""
    left = words_left(round, due.cx) - count_words(due.pending)
    return max(left, 0), max(words_left(round, due.cx.but(exchanges=())), 1)
