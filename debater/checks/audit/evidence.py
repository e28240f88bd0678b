"""Checks that tags and quotations are true to the cards."""

from collections import defaultdict
from collections.abc import Iterator

from debater.checks.audit import qualifiers
from debater.checks.audit.audited import Audited
from debater.checks.audit.repeats import Repeats
from debater.checks.audit.statistics import figures, is_among, statistics
from debater.checks.quotations import misquoted, quotable
from debater.core.cards import Card
from debater.core.marks import Mark
from debater.core.moves import Move
from debater.core.stems import stems
from debater.core.text import count_words

_LONGEST_TAG = 60
"""Agents keep to far fewer words, but people put a sentence or two of analysis in a tag."""
_SAME_READING = 0.7
"""Two cuts of one text are the same card if they share this much of the shorter one's read words."""


def repeated_cards(it: Audited) -> Iterator[Mark]:
    """Cards read twice. Reading other words of the same article is no repeat."""
    readings = Repeats()
    cuts: dict[str, dict[str, Move]] = defaultdict(dict)
    for move in (*it.before.moves.values(), *it.speech.moves):
        for card in move.cards:
            others = cuts[card.origin.group or card.id]
            if move.slot == it.speech.slot and (
                first := _cut_like(card, others) or readings.holder_of(card.read)
            ):
                yield it.mark(
                    "repeated card", f"{move.id} reads {card.spoken_cite}, as {first.id} did.", [move]
                )
            others.setdefault(card.read, move)
            readings.add(card.read, move)


def _cut_like(card: Card, cuts: dict[str, Move]) -> Move | None:
    ours = stems(card.read)
    for read, move in cuts.items():
        if len(ours & stems(read)) >= _SAME_READING * min(len(ours), len(stems(read))):
            return move
    return None


def doubtful_tags(it: Audited) -> Iterator[Mark]:
    # A tag may take a figure from the resolution, a plan or an argument that it answers.
    heard = {each.value for text in (it.round.resolution, *_earlier(it)) for each in statistics(text)}
    for move in it.speech.moves:
        if found := _doubts(move, heard) if move.cards else None:
            yield it.mark("doubtful tag", f"The tag of {move.id} is doubtful: {'; '.join(found)}.", [move])
        for text in [card.read for card in move.cards] or [move.text]:
            heard |= {each.value for each in statistics(text)}


def _earlier(it: Audited) -> list[str]:
    return [move.spoken for move in it.before.moves.values()]


def _doubts(move: Move, heard: set[float]) -> list[str]:
    found = []
    # In a transcript, nothing shows where the speaker's own argument ends and the tag begins.
    is_cut = any(card.highlight or card.underline for card in move.cards)
    if is_cut and (words := count_words(move.text)) > _LONGEST_TAG:
        found.append(f"it has {words} words")
    if claimed := [each for each in statistics(move.text) if each.value not in heard]:
        read = figures(" ".join(f"{card.read} {card.cite}" for card in move.cards))
        whole = figures(" ".join(card.text for card in move.cards))
        # A figure that is in the card, though not read, is still the author's.
        written = {each for each in claimed if each.value in whole or each.digits in whole}
        if lacking := [each.said for each in claimed if each not in written and not is_among(each, read)]:
            found.append(f"the card does not have {', '.join(dict.fromkeys(lacking))}")
    return found


def skipped_qualifiers(it: Audited) -> Iterator[Mark]:
    for move in it.speech.moves:
        for card in move.cards:
            if found := qualifiers.omission(move.text, card):
                message = f'The {found.by} of {move.id} leaves out "{found.words}": "{found.passage}"'
                yield it.mark("skipped qualifier", message, [move])


def misquotations(it: Audited) -> Iterator[Mark]:
    # A person quotes sources that are not in the round, so nothing can be said of their quotations.
    if it.speech.verbatim is not None:
        return
    sources = quotable(it.round.before(it.speech.slot), it.speech.cards)
    for move in it.speech.moves:
        for passage in misquoted(move.text, sources) if not move.block else ():
            yield it.mark("misquotation", f'{move.id} quotes "{passage}", which nobody read or said.', [move])
