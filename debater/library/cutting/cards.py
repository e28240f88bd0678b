"""What both ways of cutting a card need."""

from debater.core.cards import Card, Origin, Span
from debater.core.events import Seat
from debater.core.text import one_line
from debater.library.cutting.article import Article

SEAT = Seat(side=None, role="cutter")
LONGEST_PIECE = 1500
"""The most characters of one sentence or clause that a model is shown."""


def card_from(article: Article, text: str, underline: tuple[Span, ...], read: tuple[Span, ...]) -> Card:
    """An untagged card of this passage, cited to the article and marked as our highlighting."""
    origin = Origin(source=article.name, own=True, our_highlight=True)
    card = Card(tag="", cite="", author=article.speaker, year=article.year, text=text, origin=origin)
    cite = (
        f"{card.spoken_cite} [{details}]"
        if (details := article.details or article.name)
        else card.spoken_cite
    )
    return card.but(cite=cite, underline=underline, highlight=read)


def name_of(article: Article) -> str:
    return article.name or "the source"


def has_tag(tag: str) -> str | None:
    """Why a model's tag is refused, if it is."""
    return None if one_line(tag) else "The tag is empty."
