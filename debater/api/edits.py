"""A person's changes to the moves of a speech."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from debater.api.refitting import refitted
from debater.checks.tags import doubts
from debater.core.cards import Card
from debater.core.duplicates import is_among
from debater.core.errors import InputError
from debater.core.events import Event, Noted, Rewound
from debater.core.formats import Slot
from debater.core.highlighting import shortened
from debater.core.moves import Move
from debater.core.positions import Kinds
from debater.core.rounds import Round
from debater.core.rules import broken_rules
from debater.core.sides import Side
from debater.core.speeches import PERSON, Speech
from debater.core.text import count_words
from debater.desk.old_tags import own_tag

TIMEKEEPER = "timekeeper"
"""The role whose notes say what an edit cut."""


class SpeechEdit(NamedTuple):
    """A speech after an edit, the move that was edited, and what was cut to make room."""

    speech: Speech
    move: Move
    cuts: list[str]


def move_called(round: Round, move_id: str) -> Move:
    moves = {name.casefold(): move for name, move in round.flow.moves.items()}
    if move := moves.get(move_id.strip().casefold()):
        return move
    raise InputError(f'The round has no move "{move_id}". Use an id from the flow, such as 1AC.3.')


def also_naming(round: Round, move: Move, names: str) -> Move:
    """The move with the further ids typed in `names`: it extends its own side's, and answers the others."""
    flow, side = round.flow, round.format.slot(move.slot).side
    known = {id.casefold(): id for id in flow.moves}
    typed = (known.get(name.casefold(), name) for name in re.findall(r"[^\s,;]+", names))
    ids = [id for id in dict.fromkeys(typed) if id != move.target]
    own = [id for id in ids if id in flow.moves and flow.side_of(flow.moves[id]) is side]
    return move.but(also=[id for id in ids if id not in own], keeps=own)


def plan_slot(round: Round) -> Slot:
    """The speech that reads the plan."""
    if not round.format.plans:
        raise InputError(f"{round.format.title} has no plans. Give the side instructions instead.")
    return next(slot for slot in round.format.slots if slot.side is Side.AFF)


def refuse_unread_plan(round: Round, slot: Slot, is_agents: bool) -> None:
    """With no plan on the flow, raise unless agents have yet to give the speech that reads it."""
    if round.speech(slot.name):
        fix = "Redo it" if is_agents else "Redo it, and give it again with the new plan"
        raise InputError(
            f"No line of the {slot.name} was flowed as the plan, so there is none to edit. {fix}."
        )
    if not is_agents:
        whose = "is read from a document" if slot.name in round.settings.cases else "is a person's to give"
        raise InputError(f"The {slot.name} {whose}, so no agent would read this plan. Put it in the speech.")


def with_move(round: Round, move: Move, kinds: Kinds) -> SpeechEdit:
    """The speech that holds this move's id, with the move in its place and, if it is an agent's, in time.

    Raises if that breaks a rule.
    """
    speech = round.speech(move.slot)
    assert speech is not None
    edited = speech.but(
        moves=[move if each.id == move.id else each for each in speech.moves],
        verbatim=_reworded(speech, round.flow.moves[move.id], move),
    )
    cuts: list[str] = []
    if speech.by != PERSON and speech.verbatim is None:
        edited, cuts = refitted(round, edited, move.id, kinds)
    if broken := broken_rules(round.before(speech.slot), edited):
        even = " That is with all that it can spare cut." * (
            bool(cuts) and edited.seconds > edited.seconds_allowed
        )
        raise InputError(
            f"That change breaks a rule. {broken[0]}{even} Try something shorter, or redo the speech."
        )
    return SpeechEdit(edited, move, cuts)


def _reworded(speech: Speech, old: Move, new: Move) -> str | None:
    """A person's exact words with one line's replaced, if they say that line once, as it was flowed."""
    if speech.verbatim is None:
        return None
    places = list(re.finditer(r"\s+".join(map(re.escape, old.text.split())), speech.verbatim))
    if len(places) != 1 or new.cards != old.cards:
        raise InputError(f"The {speech.slot} is in a person's own words. Redo it and give it again.")
    return speech.verbatim[: places[0].start()] + new.text + speech.verbatim[places[0].end() :]


def cuts_in(events: Sequence[Event]) -> list[str]:
    """What was cut from a speech when the round last went back."""
    since = takewhile(lambda event: not isinstance(event, Rewound), reversed(events))
    return [each.text for each in since if isinstance(each, Noted) and each.seat.role == TIMEKEEPER][::-1]


def report(done: str, cuts: Sequence[str]) -> str:
    """What to tell the person who made an edit."""
    return f"{done} The speech was cut to fit its time. {' '.join(cuts)}" if cuts else done


def with_card(round: Round, move: Move, cards: Iterable[Card], kinds: Kinds) -> SpeechEdit:
    """The move's speech, reading the first of these cards that the rules allow in place of its own."""
    if not move.cards:
        raise InputError(f"{move.id} is an analytic. Choose a move that reads a card.")
    refusal = InputError(f"The library has no other card for {move.id}. Add evidence, or redo the speech.")
    for card in cards:
        if card.origin.fiction != round.settings.practice:
            raise InputError("Practice cards and real cards never mix. Choose one from this round's library.")
        if is_among(card, move.cards):
            continue
        cut = shortened(card, move.text, count_words(move.cards[0].read))
        # The old tag was checked against the old card, so the new card's own comes first.
        tag = next(
            (t for t in (own_tag(cut), move.text) if not doubts(t, cut, round.resolution)), own_tag(cut)
        )
        try:
            return with_move(round, move.but(text=tag, cards=(cut,), block=""), kinds)
        except InputError as error:
            refusal = error
    raise refusal
