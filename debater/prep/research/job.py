"""One run of research: read, check, plan and file; then look for what is missing, and do so again."""

import asyncio
from collections.abc import Sequence
from itertools import chain

from debater.core.cards import Card
from debater.core.errors import InputError, PromptTooLong, ReplyError
from debater.core.events import Seat
from debater.core.sides import Side
from debater.core.text import counted
from debater.core.topics import SourceRead
from debater.library.cutting import Article
from debater.models import together
from debater.models.web_search import find_addresses
from debater.prep.research import cutting, gaps, planning
from debater.prep.research.brief import TopicBrief, room
from debater.prep.research.cutting import NewCut
from debater.prep.research.gathering import Gathering, digest
from debater.prep.research.passages import Excerpt, passages
from debater.prep.research.places import filed_positions, in_order, places
from debater.prep.research.reviewing import review
from debater.prep.research.saved import Saved, TopicState

SECOND_READINGS = 8
"""The most calls spent on reading sources again for what is missing."""
SEARCHES = 5
"""The most web searches in one request. There is a request for each side, and one for the gaps."""
PAGES = 8
"""The most new pages that are read from one request's results."""


class ResearchJob:
    """Adds to a topic's filed `cards` and its `findings`. Nothing is saved here but the sources' texts."""

    def __init__(
        self,
        brief: TopicBrief,
        saved: Saved,
        gathering: Gathering,
        findings: TopicState,
        cards: Sequence[Card],
    ) -> None:
        self._brief, self._saved, self._gathering = brief, saved, gathering
        self.findings, self.cards = findings, list(cards)
        self.dropped = 0
        self.warnings: list[str] = []
        self._read: dict[str, Article] = {}

    async def run(self, articles: Sequence[Article], web: bool) -> None:
        if self.cards and not self.findings.positions:
            self._recover_positions()
        if web:
            for side in Side:
                articles = [*articles, *await self._search(side=side, wanted=())]
        if not (new := await self._reviewed(await self._first_readings(articles))):
            return
        earlier = self.findings.positions
        positions = await planning.plan(_once([*self.cards, *new]), earlier, self._brief)
        self.findings = self.findings.but(positions=tuple(positions))
        # A new position may have a use for cards that were filed before there was one.
        found = await self._file(_once([*self.cards, *new]) if len(positions) > len(earlier) else new)
        drafts = await self._second_readings(found)
        if web and (wanted := [*chain.from_iterable(found.doubts.values())]):
            drafts += await self._first_readings(await self._search(side=None, wanted=wanted))
        if more := await self._reviewed(drafts):
            await self._file(more)

    @property
    def sources(self) -> list[SourceRead]:
        """The sources that this run read."""
        return [
            SourceRead(
                name=article.name,
                author=article.speaker,
                year=article.year,
                cite=article.details,
                cards=_cut_from(article, self.cards),
            )
            for article in self._read.values()
        ]

    def _recover_positions(self) -> None:
        """The library has moved, or the data folder has gone, but the headings still name the positions."""
        opens = {side: self._brief.opens(side) for side in Side}
        if positions := filed_positions(self.cards, opens, self._brief.kinds):
            self.findings = self.findings.but(positions=tuple(positions))
            self.warnings.append(
                "The notes of the earlier research are gone, so its positions were read from the cards' "
                "headings. They have no story, and no plan or counterplan text."
            )

    async def _search(self, **values: object) -> list[Article]:
        brief = self._brief
        brief.notify("Searching the web")
        read = [
            article.url
            for key in self.findings.summaries
            if (article := self._saved.article(key)) and article.url
        ]
        prompt = brief.prompt("search", known=read[-40:], searches=SEARCHES, **values)
        try:
            addresses = await find_addresses(
                brief.calls, brief.model, prompt, Seat(side=None, role="researcher"), SEARCHES
            )
        except ReplyError as error:
            self.warnings.append(f"A web search failed. {error}")
            return []
        articles: list[Article] = []
        for address in addresses[: 3 * PAGES]:
            if len(articles) < PAGES:
                pages = await asyncio.to_thread(self._gathering.found, [address])
                articles += [page for page in pages if digest(page) not in self.findings.summaries]
        return articles

    async def _first_readings(self, articles: Sequence[Article]) -> list[NewCut]:
        done = 0

        async def read(article: Article) -> cutting.SourceReading | None:
            nonlocal done
            try:
                reading = await cutting.read(article, self._brief)
            except (InputError, ReplyError, PromptTooLong) as error:
                done += 1
                self._gathering.skip(article.name, str(error))
                return None
            done += 1
            cut = counted(len(reading.drafts), "card")
            self._brief.notify(f"Read {done} of {len(articles)}: {article.name}, {cut}")
            return reading

        readings = {digest(each.article): each for each in await together(*map(read, articles)) if each}
        for key, reading in readings.items():
            self._read[key] = reading.article
            self._saved.keep(key, reading.article)
        summaries = {
            key: f"{each.article.speaker} {each.article.year or ''}: {each.summary}"
            for key, each in readings.items()
        }
        self.findings = self.findings.but(summaries=self.findings.summaries | summaries)
        return [draft for each in readings.values() for draft in each.drafts]

    async def _second_readings(self, found: gaps.Gaps) -> list[NewCut]:
        errands = [
            (part, self.findings.summaries[key], wanted)
            for key, wanted in sorted(found.leads.items(), key=lambda lead: -len(lead[1]))
            if (article := self._saved.article(key))
            for part in passages(article, room(self._brief.model))
        ][:SECOND_READINGS]
        if errands:
            self._brief.notify(f"Reading {counted(len(errands), 'source')} again for what is missing")

        async def read(part: Excerpt, summary: str, wanted: list[str]) -> list[NewCut]:
            try:
                return await cutting.read_again(part, summary, wanted, self.cards, self._brief)
            except (ReplyError, PromptTooLong) as error:
                self.warnings.append(f"{part.article.name} could not be read again. {error}")
                return []

        return [*chain.from_iterable(await together(*(read(*each) for each in errands)))]

    async def _reviewed(self, drafts: Sequence[NewCut]) -> list[Card]:
        reviewed = await review(drafts, self.cards, self._brief)
        self.dropped += reviewed.dropped
        for name, why in reviewed.failures.items():
            self.warnings.append(f"Some cards of {name} could not be checked, and are left out. {why}")
        unfinished = {key for key, article in self._read.items() if article.name in reviewed.failures}
        summaries = {key: each for key, each in self.findings.summaries.items() if key not in unfinished}
        self.findings = self.findings.but(summaries=summaries)
        return reviewed.cards

    async def _file(self, cards: Sequence[Card]) -> gaps.Gaps:
        """File the cards, and see what the positions lack now."""
        brief, positions = self._brief, self.findings.positions
        filed = await planning.file(cards, self.cards, positions, brief)
        found = (
            await gaps.audit(positions, filed, self.findings.summaries, brief)
            if positions
            else gaps.Gaps(filed, {}, {})
        )
        self.cards = in_order(found.cards, places(positions, brief.kinds))
        self.findings = self.findings.but(doubts=found.doubts)
        return found


def _cut_from(article: Article, cards: Sequence[Card]) -> int:
    text = "\n".join(article.paragraphs)
    return len(
        {card.id for card in cards if article.details in card.cite and article.unmarked(card.text) in text}
    )


def _once(cards: Sequence[Card]) -> list[Card]:
    """Each cut once, however many places it is filed in."""
    return list({(card.id, card.read): card for card in cards}.values())
