"""Checks that tags and quotations are true to the cards."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from debater.checks.audit.audited import Audited
from debater.core.cards import Card
from debater.core.duplicates import same_evidence
from debater.core.highlighting import shortened, stems
from debater.core.marks import Mark
from debater.core.rounds import Round
from debater.core.speeches import PERSON
from debater.core.text import count_words, is_quoted_from, plain_words, quotations, sentences
from debater.models import load_entailment

TAG_WORDS = 35
_PREMISE_WORDS = 35
_CONTRADICTS = 0.97
"""The entailment model doubts many true tags, so only near certainty counts against one."""
_NUMBER = re.compile(r"(?<![\w.])\d[\d,]*(?:\.\d+)?(?!\d|\s*[.)—–-]+\s|[AN][CR]\b)")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}")
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLED = {word: str(value) for value, word in enumerate(_NUMBER_WORDS.split())} | {
    word: str(20 + 10 * value) for value, word in enumerate(_TENS.split())
}
_KNOWN = "aff neg affirmative negative plan counterplan america american"


def doubts(tag: str, card: Card, resolution: str = "", *, stance: bool = True) -> list[str]:
    """Why a tag may claim more than its card says; empty if it passes. `stance` uses the entailment model."""
    found = []
    if not plain_words(tag):
        return ["it is empty"]
    if count_words(tag) > TAG_WORDS:
        found.append(f"it has {count_words(tag)} words")
    cite = f"{card.cite} {card.spoken_cite}"
    if numbers := sorted(_numbers(tag, spelled=False) - _numbers(f"{card.read} {cite}", spelled=True)):
        found.append(f"the words read do not have {', '.join(numbers)}")
    known = {word[:4] for word in plain_words(f"{card.text} {cite} {resolution} {_KNOWN}")}
    names = _NAME.findall(tag)
    # A tag in Title Case has no names that can be told from its other words.
    if len(names) * 2 < count_words(tag) and (names := [n for n in names if n.casefold()[:4] not in known]):
        found.append(f"the card does not name {', '.join(names)}")
    if not stems(tag) & stems(card.read):
        found.append("it shares no word with the words read")
    if stance and not found and contradicts(_nearest(card, tag), tag):
        found.append("the words read seem to say the opposite")
    return found


def _nearest(card: Card, tag: str) -> str:
    """The read sentences closest to a tag. The entailment model was trained on single sentences."""
    return " ".join(shortened(card, tag, _PREMISE_WORDS).read.split()[: 2 * _PREMISE_WORDS])


def contradicts(passage: str, claim: str) -> bool:
    """Whether the entailment model, where it is available, is sure that the passage denies the claim."""
    return load_entailment() is not None and _contradiction(passage, claim) >= _CONTRADICTS


@lru_cache(maxsize=2048)
def _contradiction(passage: str, claim: str) -> float:
    model = load_entailment()
    return model.score([(passage, claim)])[0].contradiction if model else 0.0


def _numbers(text: str, spelled: bool) -> set[str]:
    if spelled:
        digits = re.findall(r"\d[\d,]*(?:\.\d+)?", text)
        digits += [_SPELLED[word] for word in plain_words(text) if word in _SPELLED]
    else:
        digits = _NUMBER.findall(text)
    return {number.replace(",", "").lstrip("0") for number in digits}


def quotable(round: Round, cards: Iterable[Card] = ()) -> list[str]:
    """Every text that a debater could quote from at this point, with some more cards."""
    texts = [round.resolution, *(speech.text for speech in round.speeches)]
    for card in (*round.cards, *cards):
        texts += [card.text, card.read, card.cite]
    for cx in round.cross_examinations:
        texts += [f"{exchange.question} {exchange.answer}" for exchange in cx.exchanges]
    return texts


def misquoted(text: str, sources: Iterable[str]) -> list[str]:
    """The quotations in the text that are in none of the sources."""
    passages = quotations(text)
    everything = " . ".join(sources) if passages else ""
    return [passage for passage in passages if not is_quoted_from(passage, everything)]


def without_misquotations(text: str, sources: Iterable[str]) -> str:
    """The text, less each sentence that holds a false quotation."""
    false = misquoted(text, sources)
    pieces = [piece for passage in false for piece in sentences(passage)]
    return " ".join(s for s in sentences(text) if not any(piece in s for piece in pieces)) if false else text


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
