"""The one check that words in quotation marks were really read or said."""

from collections.abc import Iterable
from functools import lru_cache

from debater.core.cards import Card
from debater.core.rounds import Round
from debater.core.text import quotations, sentences, spaced

# A round's cards and speeches are checked against again and again, and splitting them is the whole cost.
_source_words = lru_cache(maxsize=2048)(spaced)


def quotable(round: Round, cards: Iterable[Card] = ()) -> list[str]:
    """Every text that a debater could quote from at this point, with some more cards."""
    texts = [round.resolution, *(speech.text for speech in round.speeches)]
    for card in (*round.cards, *cards):
        texts += [card.text, card.read, card.cite]
    for cx in round.cross_examinations:
        texts += [said for exchange in cx.exchanges for said in (exchange.question, exchange.answer)]
    return texts


def misquoted(text: str, sources: Iterable[str]) -> list[str]:
    """The quotations in the text that no one source has word for word. Punctuation and case may differ."""
    passages = quotations(text)
    known = [_source_words(source) for source in sources] if passages else []
    wanted = ((passage, spaced(passage)) for passage in passages)
    return [passage for passage, words in wanted if not any(words in source for source in known)]


def without_misquotations(text: str, sources: Iterable[str]) -> str:
    """The text, less each sentence that holds a false quotation."""
    false = misquoted(text, sources)
    pieces = [piece for passage in false for piece in sentences(passage)]
    return " ".join(s for s in sentences(text) if not any(piece in s for piece in pieces)) if false else text
