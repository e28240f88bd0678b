"""What cutting a card is likely to cost."""

from pathlib import Path

from debater.api.estimates import CostEstimate, estimate_work
from debater.core.text import count_words
from debater.library.cutting import Article, read_article
from debater.library.cutting.article import USUAL_WORDS
from debater.library.cutting.cards import LONGEST_PIECE
from debater.library.cutting.choosing import MAX_SHOWN_WORDS
from debater.models import default_debater, parse_model
from debater.models.counting import CHARACTERS_PER_WORD

UNFETCHED = f"No address has been fetched yet, so each is taken for an article of {USUAL_WORDS:,} words."

_INSTRUCTIONS, _REPLY = 3000, 500
"""The characters of the cutter's prompt besides the source, and of its reply."""


def usual_article(address: str) -> Article:
    """Filler that stands for the page at an address in an estimate. Nothing is ever cut from it."""
    return Article(paragraphs=(address + " word" * (USUAL_WORDS - 1),), name=address)


def estimate_cut(
    source: str | Path | Article,
    model: str | None = None,
    *,
    cap: float | None = None,
    effort: str = "medium",
) -> CostEstimate:
    """The likely dollars and minutes of cutting one card. It reads the source, and needs no key."""
    cutter = parse_model(model or default_debater())
    article = source if isinstance(source, Article) else read_article(source)
    words = min(MAX_SHOWN_WORDS, count_words(" ".join(article.paragraphs)))
    shown = LONGEST_PIECE if cutter.profile.small else words * CHARACTERS_PER_WORD
    return estimate_work(cutter.name, 1, 1, _INSTRUCTIONS + shown, _REPLY, cap, effort)
