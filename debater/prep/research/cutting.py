"""Reading a source for its cite and its cards, and reading it again for what the files lack."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel

from debater.checks.tags import TAG_WORDS
from debater.core.cards import Card
from debater.core.errors import InputError
from debater.core.sides import side_named
from debater.core.text import speakable
from debater.library.cutting import Article
from debater.library.cutting.citing import CiteWords, cited, front_matter
from debater.models import Prompt
from debater.prep.research.brief import TopicBrief, room
from debater.prep.research.passages import Excerpt, passages

_MOST_CARDS = 30
_SUMMARY_WORDS = 90
_UNUSABLE = {
    "other people's texts": "It is a collection of other people's texts, so its cards would credit the wrong "
    "author. Save each text as a file of its own.",
    "no article": "It has no article, and may be an index or a login page. Save the article's own page.",
}


class PointedCard(BaseModel):
    read: list[str]
    underline: list[int]
    tag: str
    side: Literal["aff", "neg", "either"]


class FirstReading(BaseModel):
    cite: CiteWords
    holds: Literal["one work", "other people's texts", "no article"]
    summary: str
    cards: list[PointedCard]


class SecondReading(BaseModel):
    cards: list[PointedCard]


class NewCut(NamedTuple):
    """A card that has yet to be reviewed, with what its author argues and says on either side of it."""

    card: Card
    article: Article
    summary: str
    before: str
    after: str


class SourceReading(NamedTuple):
    """A source with its cite filled in, what it argues, and its cards."""

    article: Article
    summary: str
    drafts: list[NewCut]


async def read(article: Article, brief: TopicBrief) -> SourceReading:
    """Cut every useful card in a source. Raises InputError if it is not one author's work."""
    summaries: list[str] = []
    drafts: list[NewCut] = []
    parts = passages(article, room(brief.model))
    for part in parts:
        prompt = _prompt(
            brief, part, "read", earlier=" ".join(summaries[-3:]), front_matter=front_matter(article)
        )
        reply = await brief.ask("researcher", prompt, FirstReading)
        if part is parts[0]:
            if reply.holds != "one work":
                raise InputError(_UNUSABLE[reply.holds])
            article = cited(article, reply.cite, overrule=True)
        summaries.append(speakable(reply.summary, _SUMMARY_WORDS))
        if reply.holds == "one work":
            drafts += _drafts(part, reply.cards, article, summaries[-1])
    return SourceReading(article, speakable(" ".join(summaries), 2 * _SUMMARY_WORDS), drafts)


async def read_again(
    part: Excerpt, summary: str, wanted: Sequence[str], have: Sequence[Card], brief: TopicBrief
) -> list[NewCut]:
    """Cards for what is wanted, from paragraphs that have not been cut for that side."""
    taken = dict.fromkeys(
        (*span, card.origin.side or "either") for card in have if (span := part.sentences_of(card))
    )
    prompt = _prompt(brief, part, "read-again", wanted=wanted, taken=sorted(taken), cite=part.article.details)
    reply = await brief.ask("researcher", prompt, SecondReading)
    return _drafts(part, reply.cards, part.article, summary)


def _prompt(brief: TopicBrief, part: Excerpt, task: str, **values: object) -> Prompt:
    return brief.prompt(task, paragraphs=part.numbered(), **values)


def _drafts(part: Excerpt, pointed: Sequence[PointedCard], cite: Article, summary: str) -> list[NewCut]:
    drafts = []
    for each in pointed[:_MOST_CARDS]:
        tag = speakable(each.tag, TAG_WORDS)
        if tag and (card := part.card(each.read, each.underline, cite)):
            card = card.but(tag=tag, origin=card.origin.but(side=side_named(each.side)))
            drafts.append(NewCut(card, cite, summary, *part.around(card)))
    return drafts
