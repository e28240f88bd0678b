"""Cutting a card for a claim, highlighting one, and what to check in the result."""

import asyncio
import re
from pathlib import Path

from debater.core.cards import Card
from debater.core.errors import InputError
from debater.core.highlighting import (
    skipped_qualifiers,
)
from debater.core.text import count_words, one_line
from debater.journal import Playbook
from debater.library.cutting.article import FILE_DATED, Article
from debater.library.cutting.cards import as_printed
from debater.library.cutting.choosing import ByChoice
from debater.library.cutting.simple import ByRank
from debater.library.cutting.sources import read_article
from debater.models import (
    Calls,
    Model,
    default_debater,
    parse_model,
    run_sync,
)

READ_WORDS = 80
MAX_CLAIM_WORDS = 100
LONGEST_TAG = 35

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def cut(
    source: str | Path | Article,
    claim: str,
    model: str | Model | None = None,
    *,
    words: int = READ_WORDS,
    calls: Calls | None = None,
    playbook: Playbook | None = None,
) -> Card:
    """A card for the claim: whole paragraphs of the source, with about `words` of them highlighted.

    Raises InputError if nothing in the source supports the claim. `faults` says what to check in the card.
    """
    return run_sync(acut(source, claim, model, words=words, calls=calls, playbook=playbook))


async def acut(
    source: str | Path | Article,
    claim: str,
    model: str | Model | None = None,
    *,
    words: int = READ_WORDS,
    calls: Calls | None = None,
    playbook: Playbook | None = None,
) -> Card:
    """The async twin of `cut`."""
    claim = one_line(claim)
    if not 0 < count_words(claim) <= MAX_CLAIM_WORDS:
        raise InputError(f"Give the claim that the card should prove, in at most {MAX_CLAIM_WORDS} words.")
    _check_budget(words)
    model = _chosen(model)
    article = source if isinstance(source, Article) else await asyncio.to_thread(read_article, source)
    card = await _way_of(model).cut(article, claim, words, calls or Calls(), model, playbook or Playbook())
    return as_printed(card, article)


def highlight(
    card: Card,
    model: str | Model | None = None,
    *,
    words: int = READ_WORDS,
    calls: Calls | None = None,
    playbook: Playbook | None = None,
) -> Card:
    """The card with whole sentences for its tag highlighted, within `words`, and marked as ours.

    A card that fits comes back as it is. The ranker chooses for a small model, or one that gives no answer.
    """
    return run_sync(ahighlight(card, model, words=words, calls=calls, playbook=playbook))


async def ahighlight(
    card: Card,
    model: str | Model | None = None,
    *,
    words: int = READ_WORDS,
    calls: Calls | None = None,
    playbook: Playbook | None = None,
) -> Card:
    """The async twin of `highlight`."""
    _check_budget(words)
    model = _chosen(model)
    if count_words(card.read) <= words:
        return card
    return await _way_of(model).highlight(card, words, calls or Calls(), model, playbook or Playbook())


def faults(card: Card) -> list[str]:
    """What a debater should check in a new card before reading it."""
    found = skipped_qualifiers(card, whole_sentences=True)
    read = {number.replace(",", "") for number in _NUMBER.findall(card.read)}
    found += [
        f"The tag has the number {number}, and the highlighted words do not."
        for number in _NUMBER.findall(card.tag)
        if number.replace(",", "") not in read
    ]
    if count_words(card.tag) > LONGEST_TAG:
        found.append(f"The tag has {count_words(card.tag)} words. Shorten it.")
    if FILE_DATED in card.cite:
        found.append("The date is the day that the PDF was made. If the text is older, give its date.")
    unknown = [name for name, known in (("author", card.author), ("date", card.year)) if not known]
    return found + [f"The source gives no {' or '.join(unknown)}."] * bool(unknown)


def cautions(model: Model) -> list[str]:
    """What a debater should know of every card that this model cuts."""
    return list(_way_of(model).cautions)


def _way_of(model: Model) -> ByRank | ByChoice:
    return ByRank() if model.profile.small else ByChoice()


def _check_budget(words: int) -> None:
    if words < 1:
        raise InputError(f"Cannot highlight {words} words. Ask for 1 or more.")


def _chosen(model: str | Model | None) -> Model:
    return model if isinstance(model, Model) else parse_model(model or default_debater())
