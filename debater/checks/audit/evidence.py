"""Checks that tags and quotations are true to the cards."""

from collections.abc import Iterator

from debater.checks.audit.audited import Audited
from debater.checks.quotations import misquoted, quotable
from debater.checks.tags import doubts
from debater.core.duplicates import same_evidence
from debater.core.marks import Mark
from debater.core.speeches import PERSON


def repeated_cards(it: Audited) -> Iterator[Mark]:
    read = [(move, card) for move in it.before.moves.values() for card in move.cards]
    for move in it.speech.moves:
        for card in move.cards:
            if first := next((earlier for earlier, other in read if same_evidence(card, other)), None):
                yield it.mark(
                    "repeated card", f"{move.id} reads {card.spoken_cite}, as {first.id} did.", [move]
                )
            read.append((move, card))


def doubtful_tags(it: Audited) -> Iterator[Mark]:
    stance = it.recheck or it.speech.by == PERSON
    for move in it.speech.moves:
        if len(move.cards) == 1 and (
            found := doubts(move.text, move.cards[0], it.round.resolution, stance=stance)
        ):
            yield it.mark("doubtful tag", f"The tag of {move.id} is doubtful: {'; '.join(found)}.", [move])


def misquotations(it: Audited) -> Iterator[Mark]:
    sources = quotable(it.round.before(it.speech.slot), it.speech.cards)
    for move in it.speech.moves:
        # A transcript quotes sources that are not in the round, so nothing can be said of its quotations.
        for passage in misquoted(move.text, sources) if it.speech.verbatim is None else ():
            yield it.mark("misquotation", f'{move.id} quotes "{passage}", which nobody read or said.', [move])
