"""Which speech of a format each kind of block is for."""

from debater.core.formats import Format, Slot
from debater.core.scouting import Case


def next_reply(format: Format, after: Slot, by: Slot) -> Slot | None:
    """The first speech of `by`'s side that can answer, once both of these have been given."""
    later = format.slots[max(format.slots.index(after), format.slots.index(by)) + 1 :]
    return next((slot for slot in later if slot.side is by.side and slot.answers), None)


def first_attack(case: Case) -> Slot | None:
    """The speech in which the case's opponent first answers it."""
    own = case.format.slot(case.speech.slot)
    later = case.format.slots[case.format.slots.index(own) + 1 :]
    return next((slot for slot in later if slot.side is not own.side and slot.answers), None)


def opening_against(case: Case) -> Slot | None:
    """The speech in which the case's opponent opens positions, unless the case is itself a reply to it."""
    own = case.format.slot(case.speech.slot)
    slots = case.format.slots[case.format.slots.index(own) if own.answers else 0 :]
    return next((slot for slot in slots if slot.side is not own.side and slot.opens), None)


def last_against(case: Case) -> Slot:
    """The last speech of the case's opponent."""
    return [slot for slot in case.format.slots if slot.side is not case.speech.side][-1]
