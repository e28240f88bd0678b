"""A person's changes to the moves of a speech."""

import re
from collections.abc import Iterable

from debater.checks.tags import doubts
from debater.core.cards import Card
from debater.core.duplicates import is_among
from debater.core.errors import InputError
from debater.core.highlighting import shortened
from debater.core.moves import Move
from debater.core.rounds import Round
from debater.core.rules import broken_rules
from debater.core.speeches import Speech
from debater.core.text import count_words
from debater.desk.old_tags import own_tag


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


def with_move(round: Round, move: Move) -> Speech:
    """The speech that holds this move's id, with the move in its place. Raises if that breaks a rule."""
    speech = round.speech(move.slot)
    if speech is None or speech.verbatim is not None:
        raise InputError(f"The {move.slot} is in a person's own words. Redo it and give it again.")
    edited = speech.but(moves=[move if each.id == move.id else each for each in speech.moves])
    if broken := broken_rules(round.before(speech.slot), edited):
        raise InputError(f"That change breaks a rule. {broken[0]} Try something shorter, or redo the speech.")
    return edited


def with_card(round: Round, move: Move, cards: Iterable[Card]) -> Speech:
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
            return with_move(round, move.but(text=tag, cards=(cut,), block=""))
        except InputError as error:
            refusal = error
    raise refusal
