"""What a viewer has to do now."""

from functools import lru_cache

from debater import media
from debater.core.rounds import Round
from debater.core.turns import OpenQuestioning, is_person, open_questioning, words_left
from debater.web.pages import Region, keyed, piece
from debater.web.seating import seats_region
from debater.web.view import View
from debater.web.workbench import workbench_of

can_transcribe = lru_cache(lambda: media.can_transcribe())


def desk_region(view: View) -> Region:
    if bench := workbench_of(view):
        key = f"{bench.key}-{view.round.rewinds}"
        return {key: piece("builder", "builder", bench, can_transcribe(), view)}
    due = open_questioning(view.round) if view.is_live else None
    if due and view.is_my_turn:
        return keyed(piece("desk", "questioning", view, due, _words_left(view.round, due)))
    if seats := seats_region(view):
        return seats
    if due and any(is_person(view.round, speaker, due.slot) for speaker in due.seats()):
        return keyed(piece("desk", "listening", due, _words_left(view.round, due)))
    return {}


def _words_left(round: Round, due: OpenQuestioning) -> tuple[int, int]:
    """How many words the cross-examination still has time for, and how many it had."""
    return max(words_left(round, due.cx), 0), max(words_left(round, due.cx.but(exchanges=())), 1)
