"""How many calls each turn of a round may make, so that no model can run a round past its limit."""

from debater.core.formats import Format, Slot

TEAM_CALLS = 138
SOLO_CALLS = 38
"""For both sides of a whole round, which leaves room for a model's check and a ballot within 140 and 40."""
TEAM_QUESTIONING = 4
SOLO_QUESTIONING = 2
"""Turns of questions in one cross-examination. Each costs a call to ask and a call to answer."""
WRITER_TURNS = 3
RESEARCH_CHAT = 3
"""The fewest calls that a research chat is given: to look again, to hand up its cards, and to review them."""
_MOST_SOLO_TURNS = 6
_CARDS_THAT_COUNT = 16
_CARD_HEAVY = 8


def strategist_turns(format: Format, slot: Slot) -> int:
    """A speech that opens positions looks at the library twice before it chooses them."""
    return 3 if slot.opens and format.evidence else 1


def hearings(slot: Slot) -> int:
    """How often the coach hears a draft. A speech that opens positions spends its calls on research."""
    return 1 if slot.opens else 2


def research_calls(format: Format, slot: Slot) -> int:
    """The calls that a team's research chats share, for one speech."""
    own = sum(
        strategist_turns(format, each) + WRITER_TURNS + hearings(each) + (not each.new_arguments)
        for each in format.slots
    )
    pool = TEAM_CALLS - _questioning(format, TEAM_QUESTIONING) - own
    return max(pool, 0) * _need(format, slot) // max(sum(_need(format, each) for each in format.slots), 1)


def solo_turns(format: Format, slot: Slot) -> int:
    """The calls that a lone agent has for one speech."""
    weights = {each: 4 if each.opens else 3 if each.cards >= _CARD_HEAVY else 2 for each in format.slots}
    pool = SOLO_CALLS - _questioning(format, SOLO_QUESTIONING)
    return min(max(pool * weights[slot] // sum(weights.values()), 1), _MOST_SOLO_TURNS)


def _need(format: Format, slot: Slot) -> int:
    cards = _CARDS_THAT_COUNT if slot.opens else min(slot.cards, _CARDS_THAT_COUNT)
    return cards + 4 if cards and format.evidence else 0


def _questioning(format: Format, turns: int) -> int:
    return 2 * turns * sum(slot.cx is not None for slot in format.slots)
