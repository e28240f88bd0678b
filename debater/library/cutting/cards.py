"""What both ways of cutting a card need."""

from debater.core.cards import Card, Origin, Span, merge_spans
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


def as_printed(card: Card, article: Article) -> Card:
    """The card with its source's note marks back in the body, where they are never read."""
    marked = dict(article.printed)
    text = "\n".join(marked.get(line, line) for line in card.text.split("\n"))
    remaining = iter(enumerate(text))
    places = [next((at for at, printed in remaining if printed == each), None) for each in card.text]
    if text == card.text or None in places:
        return card

    def moved(spans: tuple[Span, ...]) -> tuple[Span, ...]:
        return merge_spans((at, at + 1) for a, b in spans for at in places[a:b] if at is not None)

    return card.but(id="", text=text, underline=moved(card.underline), highlight=moved(card.highlight))


def name_of(article: Article) -> str:
    return article.name or "the source"


def has_tag(tag: str) -> str | None:
    """Why a model's tag is refused, if it is."""
    return None if one_line(tag) else "The tag is empty."
