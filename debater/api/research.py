"""A topic's files for both sides, from a resolution and some sources."""

import asyncio
import hashlib
from collections.abc import Callable, Iterable
from functools import cached_property
from os import PathLike
from pathlib import Path

from debater.api.cutting import UNFETCHED, usual_article
from debater.api.estimates import CostEstimate, estimate_work
from debater.core.cards import Card
from debater.core.defaults import DEFAULT_CAP
from debater.core.errors import CapReached, InputError, ProviderError, ReplyError
from debater.core.sides import Side
from debater.core.text import count_words, one_line, plain_words, spaced
from debater.core.topics import TopicMap
from debater.journal import Playbook
from debater.journal.files import write_whole
from debater.journal.paths import user_path
from debater.library import Library
from debater.library.cutting import Article
from debater.models import Answerer, Calls, Gate, check_ready, default_debater, parse_model, run_sync
from debater.models.web_search import check_can_search, search_price
from debater.prep.research import gaps
from debater.prep.research.brief import TopicBrief, room
from debater.prep.research.gathering import Gathering, digest
from debater.prep.research.job import ResearchJob
from debater.prep.research.saved import Saved, TopicState
from debater.prep.research.sizing import work_for
from debater.render.word.topics import topic_document

__all__ = ["Research", "TopicMap"]

MAX_RESOLUTION_WORDS = 150

_SOURCE = "Research: "
Place = str | PathLike[str]


class Research:
    """Cuts and files the cards on a resolution, from `sources` (folders, files, addresses and lists of them).

    With `web`, the provider's search finds more. Running it again skips what has been read, goes on with
    a stopped run, and adds to the same files. `out` is a folder for Aff.docx and Neg.docx, or one .docx.
    `gate` shares limits with other work.
    """

    def __init__(
        self,
        resolution: str,
        sources: Place | Iterable[Place] = (),
        *,
        web: bool = False,
        library: Library | Place | None = None,
        model: str | None = None,
        format: str = "hs-policy",
        out: Place | None = None,
        cap: float | None = DEFAULT_CAP,
        effort: str = "medium",
        at_once: int | None = None,
        playbook: str | Path | None = None,
        notify: Callable[[str], object] = lambda _: None,
        answerer: Answerer | None = None,
        gate: Gate | None = None,
    ) -> None:
        self.resolution = one_line(resolution)
        if not plain_words(resolution) or count_words(resolution) > MAX_RESOLUTION_WORDS:
            raise InputError(f"Give the resolution to research, in at most {MAX_RESOLUTION_WORDS} words.")
        self.library = library if isinstance(library, Library) else Library(library)
        if self.library.is_practice:
            raise InputError("The practice packet is fiction and cannot change. Use another library.")
        self._sources = [sources] if isinstance(sources, str | PathLike) else list(sources)
        self._playbook = Playbook(playbook)
        self._format = self._playbook.format(format)
        if not self._format.evidence:
            raise InputError(f"Nobody reads cards in {format}. Choose another format.")
        self._model = parse_model(model or default_debater())
        if web:
            check_can_search(self._model)
        self._web, self._cap, self._effort, self._at_once = web, cap, effort, at_once
        self._notify, self._answerer, self._gate = notify, answerer, gate
        self._out = _word_files(user_path(out)) if out else {}
        self._saved = Saved(self.library.path, self.resolution, self._format.name)
        self._gathering = Gathering(self._saved.article, self._saved.keep, notify)
        if not (self._sources or web or self._filed()):
            raise InputError(
                "There is nothing to read. Name articles, a folder of them or a list of addresses (--from), "
                "or have the provider search for some (--web)."
            )
        if self._model.profile.small and (self._sources or web):
            raise InputError(
                f"{self._model.name} is too small to tell which side a passage helps. Name a stronger model "
                '(--model), or set one up ("debater setup"). '
                'Any model can cut one card ("debater evidence cut").'
            )

    @cached_property
    def source(self) -> str:
        """The name under which the library holds this topic's cards."""
        event = "" if self._format.name == "hs-policy" else f" ({self._format.name})"
        name = f"{_SOURCE}{self.resolution}{event}"
        return next((each.name for each in self.library.sources() if spaced(each.name) == spaced(name)), name)

    def estimate(self, *, fetch: bool = True) -> CostEstimate:
        """What `run` is likely to cost. It opens the sources, but calls no model.

        Without `fetch`, an address that has never been read counts as an article of the usual length.
        """
        unfetched: list[str] = []

        def guessed(address: str) -> Article:
            if article := self._saved.article(address):
                return article
            unfetched.append(address)
            return usual_article(address)

        findings = self._findings(self._filed())
        gathering = self._gathering if fetch else Gathering(guessed, self._saved.keep, self._notify)
        articles = self._articles if fetch else gathering.named(self._sources)
        unread = [article for article in articles if digest(article) not in findings.summaries]
        work = work_for(unread, self._web, room(self._model))
        searching = work.searches * search_price(self._model) if work.searches else 0
        found = estimate_work(
            self._model.name,
            work.calls,
            work.chain,
            work.read,
            work.written,
            self._cap,
            self._effort,
            searching,
        )
        return found.but(warnings=(*found.warnings, *[UNFETCHED] * bool(unfetched)))

    def run(self) -> TopicMap:
        """Read what is new, add its cards to the library, and give the map of the whole topic."""
        return run_sync(self.arun())

    async def arun(self) -> TopicMap:
        """The async twin of `run`."""
        saved = self._saved
        with saved.lock.held():
            filed = self._filed()
            findings = self._findings(filed)
            self._check_out(findings)
            unread = await asyncio.to_thread(self._unread, findings)
            if unread or self._web:
                check_ready(self._model)
                # Find out now, and not after paying, whether the library can be written.
                self.library.add_cards([], self.source)
            calls = Calls(
                saved.log.record,
                saved.log.remembered(),
                self._cap,
                self._at_once,
                notify=self._notify,
                answerer=self._answerer,
                gate=self._gate,
                effort=self._effort,
                playbook=self._playbook,
            )
            brief = TopicBrief(
                self.resolution, self._format, self._model, calls, self._playbook, self._notify
            )
            job = ResearchJob(brief, saved, self._gathering, findings, filed)
            try:
                async with calls:
                    await job.run(unread, self._web)
            except (CapReached, ProviderError, ReplyError) as error:
                error.args = (f"{error} Run it again to go on: no call is paid for twice.",)
                raise
            if not job.cards:
                raise InputError(self._why_no_cards(job))
            if job.cards != filed:
                job.warnings += self.library.replace_source(job.cards, self.source).skipped_lines()
            saved.save(job.findings)
            if unread or self._web:
                saved.log.clear()
            topic = self._map(job, filed, read_before=len(self._articles) - len(unread)).but(
                usage=calls.usage
            )
            self._write(topic, job.findings)
            return topic

    @cached_property
    def _articles(self) -> list[Article]:
        return self._gathering.named(self._sources)

    def _unread(self, findings: TopicState) -> list[Article]:
        return [article for article in self._articles if digest(article) not in findings.summaries]

    def _filed(self) -> list[Card]:
        is_there = any(each.name == self.source for each in self.library.sources())
        return self.library.filed(self.source) if is_there else []

    def _findings(self, filed: list[Card]) -> TopicState:
        """What earlier runs found, unless their cards have since been removed from the library."""
        findings = self._saved.findings()
        return findings if filed else TopicState(written=findings.written)

    def _map(self, job: ResearchJob, before: list[Card], read_before: int) -> TopicMap:
        cards, kinds, findings = self._filed(), self._playbook.position_kinds(), job.findings
        uncited = [
            f"{each.name} gives no {'date' if each.author else 'author'}. "
            'Add it to its cards in the library ("debater evidence edit").'
            for each in job.sources
            if each.cards and not (each.author and each.year)
        ]
        return TopicMap(
            resolution=self.resolution,
            source=self.source,
            cards=tuple(cards),
            positions=tuple(
                gaps.mapped(each, cards, kinds, findings.doubts.get(each.name, ()))
                for each in findings.positions
            ),
            new_cards=len({card.id for card in cards} - {card.id for card in before}),
            read=tuple(job.sources),
            read_before=read_before,
            skipped=tuple(self._gathering.skipped.items()),
            dropped=job.dropped,
            warnings=(*job.warnings, *uncited),
        )

    def _why_no_cards(self, job: ResearchJob) -> str:
        if job.dropped or job.warnings:
            cause, fix = (
                "No card was cut and passed the review",
                "Try again, with other sources or another model",
            )
        elif job.sources:
            cause, fix = "No source had a card on this resolution", "Try other sources"
        else:
            cause, fix = "No source could be read", "Try other sources"
        skipped = [f"Skipped {name}: {reason}" for name, reason in self._gathering.skipped.items()]
        return "\n".join([f"{cause}, so nothing was added. {fix}.", *skipped[:20], *job.warnings])

    def _check_out(self, findings: TopicState) -> None:
        for path in self._out:
            if path.exists() and (
                path.is_dir() or findings.written.get(str(path)) != _hash(path.read_bytes())
            ):
                raise InputError(
                    f"{path} is there already, and is not as this research left it. "
                    "Move it, or name another --out."
                )

    def _write(self, topic: TopicMap, findings: TopicState) -> None:
        self._check_out(findings)
        for path, side in self._out.items():
            content = topic_document(topic, self._format, side)
            self._notify(f"Wrote {write_whole(path, content)}")
            findings = findings.but(written=findings.written | {str(path): _hash(content)})
            self._saved.save(findings)


def _word_files(out: Path) -> dict[Path, Side | None]:
    """Each file to write, and the side whose cards it has."""
    if out.suffix.lower() == ".docx":
        return {out.resolve(): None}
    if out.is_file():
        raise InputError(f"{out} is not a folder. Give --out a folder, or a name that ends in .docx.")
    return {out.resolve() / f"{side.title()}.docx": side for side in Side}


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
