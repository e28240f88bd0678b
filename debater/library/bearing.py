"""The cards that bear on a claim, whichever way they go."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from debater.core.cards import Card
from debater.core.duplicates import same_evidence
from debater.core.stems import stem_each
from debater.library import rerank
from debater.library.catalog import Filters
from debater.library.opening import LibraryFile, Open
from debater.library.postings import Floats
from debater.library.searching import Match, best_matches, first_distinct, vector_cache
from debater.library.wording import halves, search_words, subjects

_DENYING = "no not won doesn fails wrong false a2 defense turn"
"""Words of tags and headings that answer something. A second search favours them, and a card's opponents."""
_NEIGHBOURS = 4
_NEIGHBOURS_WEIGHT = 0.6
_CONTEXT_CHARACTERS = 500
_CONTEXT_WEIGHT = 0.3
"""How much a card's read words count beside its tag."""
_MOST_SUBJECTS = 30
_SAID_CHARACTERS = 1500


class Bearing(NamedTuple):
    card: Card
    odds: float
    """The log odds that the card is about the claim."""


def bearing_on(
    file: LibraryFile, claim: str, card: Card | None, wanted: int, filters: Filters
) -> list[Bearing]:
    """Up to `wanted` distinct cards on a claim's subjects, other than the `card` that makes it."""
    context = card.read[:_CONTEXT_CHARACTERS] if card else ""
    side = filters.side or (card.origin.side.opponent if card and card.origin.side else None)
    with file.reading() as open_:
        if not open_ or not subjects(claim):
            return []
        scores = _scores(open_, claim, context)
        denying = scores * (1 + _scaled(open_.catalog.scores(open_.db, _DENYING)))
        found = [
            _best(open_, scores, filters, wanted * 3 // 4, card),
            _best(open_, denying, replace(filters, side=side), wanted // 2, card),
        ]
    matches = first_distinct([*found[0], *found[1]], wanted)
    if not matches:
        return []
    about = subjects(claim)
    words = np.array([match.score for match in matches])
    headed = np.array([_share(about, " ".join(match.card.origin.headings[-2:])) for match in matches])

    # A card on what causes war is no answer to "Warming causes war" unless it names warming.
    topic = halves(claim)[0]
    unnamed = np.array([not topic & subjects(_said(match.card)) for match in matches])

    from debater.models import load_encoder

    # The weights are rounded from a logistic regression on model-labelled results for 20 claims.
    if encoder := load_encoder():
        cards = [match.card for match in matches]
        alike = rerank.likeness(f"{claim} {context}".strip(), cards, encoder, vector_cache(file))
        odds = 4.5 * words + 7.5 * alike + 1.2 * headed - 8.0
    else:
        tagged = np.array([_share(about, match.card.tag) for match in matches])
        odds = 6.0 * words + 1.0 * tagged + 1.2 * headed - 5.8
    odds -= 1.5 * unnamed
    return [Bearing(match.card, each) for match, each in zip(matches, odds.tolist(), strict=True)]


def _scores(open_: Open, claim: str, context: str) -> Floats:
    """BM25 over the claim's subjects, with more for a cut whose neighbours speak of both halves of the claim.

    Neighbours tell the debate that a card was cut for: proliferation by reactors, or by nervous allies.
    """
    db, catalog = open_
    parts = halves(claim)
    sums = np.zeros((len(parts), catalog.size), np.float32)
    for subject, words in list(search_words(claim).items())[:_MOST_SUBJECTS]:
        distinct = dict(zip(stem_each(words), words, strict=True)).values()
        half = next((at for at, part in enumerate(parts) if subject in part), 0)
        sums[half] += np.max([catalog.scores(db, word) for word in distinct], axis=0)
    own = _scaled(sums.sum(axis=0))
    window = np.ones(2 * _NEIGHBOURS + 1, np.float32)
    around = [np.convolve(each, window)[_NEIGHBOURS:-_NEIGHBOURS] for each in sums if each.any()]
    if not around:
        return own
    neighbours = _scaled(np.prod(around, axis=0) ** (1 / len(around)))
    more = _CONTEXT_WEIGHT * _scaled(catalog.scores(db, context))
    return np.asarray((own + _NEIGHBOURS_WEIGHT * neighbours + more) * (own > 0), np.float32)


def _best(open_: Open, scores: Floats, filters: Filters, wanted: int, own: Card | None) -> list[Match]:
    """The best matches, with their scores as shares of the first's."""
    matches = best_matches(open_, scores, filters, wanted)
    found = first_distinct(
        (match for match in matches if not (own and same_evidence(match.card, own))), wanted
    )
    return [Match(match.card, match.score / found[0].score) for match in found]


def _said(card: Card) -> str:
    return " ".join([*card.origin.headings[-1:], card.tag, card.read])[:_SAID_CHARACTERS]


def _scaled(scores: Floats) -> Floats:
    return scores / (scores.max(initial=0) or np.float32(1))


def _share(about: frozenset[str], text: str) -> float:
    return len(about & subjects(text)) / len(about)
