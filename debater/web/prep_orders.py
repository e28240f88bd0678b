"""The forms under /prep. Each turns its fields into a call that Python and the command line make too."""

import asyncio
import re
import threading
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal

from pydantic import Field

from debater import render
from debater.api.cutting import UNFETCHED, estimate_cut, usual_article
from debater.api.debate import Debate
from debater.api.estimates import CostEstimate
from debater.api.estimating import estimate_round
from debater.api.prep_work import PrepKind, PrepWork
from debater.api.research import Research
from debater.api.scout import ScoutOptions, ascout, estimate_scouting
from debater.api.setup import is_practice_topic
from debater.core.cards import Card
from debater.core.errors import InputError
from debater.core.events import Event, Noted, Searched, Working
from debater.core.frozen import Frozen
from debater.core.settings import Effort, Level, PlayerName, Team
from debater.core.text import count_words, one_line
from debater.journal import write_whole
from debater.library import Library, cutting, practice_packet
from debater.library.cutting.cutter import MAX_CLAIM_WORDS, READ_WORDS
from debater.library.cutting.plain import read_plain
from debater.models import Calls, Gate, check_ready, parse_model
from debater.prep.research.gathering import MAX_SOURCES
from debater.reading.foreign import refuse_source
from debater.render.labels import model_name
from debater.web.forms import Dollars, Form, Short
from debater.web.site import Site
from debater.web.team_files import SUFFIXES

ARTICLES = (".pdf", ".docx", ".html", ".htm", ".xhtml", ".txt", ".md")

_ADDRESS = re.compile(r"https?://[^\s/?#@]+(?:[/?#]\S*)?", re.IGNORECASE)
_reading = threading.Lock()
_last_estimate: dict[str, CostEstimate] = {}
"""Of research, for which every file has to be read."""

Task = Callable[[], Awaitable[bool]]
"""Does the work, saves its result, and says whether every step was done."""


@dataclass(frozen=True)
class PrepBench:
    """What one try at a piece of work runs with."""

    site: Site
    work: PrepWork
    gate: Gate
    say: Callable[[str], None]


class PrepOrder(Form):
    """The fields that every form has."""

    kind: ClassVar[PrepKind]
    suffixes: ClassVar[Sequence[str]] = SUFFIXES

    files: list[Short] = Field(default=[], max_length=MAX_SOURCES)
    """Each is what an upload was answered with, or a file of earlier work."""
    model: Short = ""
    cap: Dollars | None = None
    effort: Effort = "medium"

    def chosen_model(self, site: Site) -> str:
        return site.allowed(self.model or site.debater)

    def for_coach(self) -> str:
        """What this asks for that only the coach may do, as the end of "Only the coach can", or ""."""
        return ""

    def title(self, files: Sequence[Path]) -> str:
        raise NotImplementedError

    def estimate(self, site: Site, files: Sequence[Path]) -> CostEstimate:
        raise NotImplementedError

    def task(self, bench: PrepBench) -> Task:
        """The work, ready to start or to go on. What can be refused at once is refused here."""
        raise NotImplementedError

    def _check_model(self, site: Site) -> None:
        if site.answerer is None:
            check_ready(parse_model(self.chosen_model(site)))


class CaseOrder(PrepOrder):
    """`write_case`."""

    kind = "case"

    resolution: Short = ""
    format: Short = "hs-policy"
    wpm: int | None = None
    instructions: Short = ""
    level: Level = "varsity"
    player: PlayerName | Literal[""] = ""

    def title(self, files: Sequence[Path]) -> str:
        return self.resolution or practice_packet().resolution

    def estimate(self, site: Site, files: Sequence[Path]) -> CostEstimate:
        return estimate_round(**self._options(site, files))

    def _options(self, site: Site, files: Sequence[Path]) -> dict[str, Any]:
        team = Team(level=self.level, player=self.player or None, instructions=self.instructions)
        side = site.book.format(self.format).slots[0].side
        return {
            "resolution": self.resolution,
            "library": None if is_practice_topic(self.resolution) else site.library,
            "model": self.chosen_model(site),
            side.value: team,
            f"{side}_files": list(files),
            "format": self.format,
            "wpm": self.wpm,
            "effort": self.effort,
            "cap": site.allowed_cap(self.cap),
            "playbook": site.playbook,
            "case_only": True,
        }

    def task(self, bench: PrepBench) -> Task:
        def tell(event: Event) -> None:
            if isinstance(event, Working):
                bench.say(f"{event.seat.role.capitalize()}: {event.stage}")
            elif isinstance(event, Searched):
                bench.say(f"Searched for “{event.query}”")
            elif isinstance(event, Noted):
                bench.say(event.text)

        site, folder = bench.site, bench.work.round
        hooks: dict[str, Any] = {"on_event": tell, "notify": bench.say, "gate": bench.gate}
        hooks["answerer"] = site.answerer
        if folder.exists():
            cap = site.allowed_cap(self.cap)
            debate = Debate.resume(folder, model=self.chosen_model(site), cap=cap, **hooks)
        else:
            debate = Debate(**self._options(site, bench.work.files), out=folder, **hooks)

        async def write() -> bool:
            round = await debate.arun()
            write_whole(bench.work.document, render.round_document(round, round.speeches[0].slot))
            return True

        return write


class ScoutOrder(PrepOrder):
    """`scout`."""

    kind = "scout"

    ours: bool = False
    format: Short = ""
    side: Literal["", "aff", "neg"] = ""
    resolution: Short = ""
    wpm: int | None = None
    today: int | None = Field(default=None, ge=1900, le=9999)

    def title(self, files: Sequence[Path]) -> str:
        return self._case(files).name

    def _case(self, files: Sequence[Path]) -> Path:
        if len(files) != 1:
            raise InputError("Choose the case to scout: one Word, text or Markdown file.")
        return files[0]

    def _options(self, site: Site) -> ScoutOptions:
        return {
            "ours": self.ours,
            "library": Library(site.library) if site.library else None,
            "model": self.chosen_model(site),
            "format": self.format or None,
            "side": self.side or None,
            "resolution": self.resolution,
            "wpm": self.wpm,
            "today": self.today,
            "cap": site.allowed_cap(self.cap),
            "effort": self.effort,
            "playbook": site.book,
            "answerer": site.answerer,
        }

    def estimate(self, site: Site, files: Sequence[Path]) -> CostEstimate:
        return estimate_scouting(self._case(files), **self._options(site))

    def task(self, bench: PrepBench) -> Task:
        work, options = bench.work, self._options(bench.site)
        if self.estimate(bench.site, work.files).calls:
            self._check_model(bench.site)
        options |= {"notify": bench.say, "gate": bench.gate, "call_log": work.folder / "calls.jsonl"}

        async def scout() -> bool:
            done = await ascout(self._case(work.files), **options)
            write_whole(work.result, done.report.model_dump_json())
            return done.is_complete and bool(done.report.model)

        return scout


class ResearchOrder(PrepOrder):
    """`Research`."""

    kind = "research"
    suffixes = (*ARTICLES, ".csv", ".tsv", ".url")

    resolution: Short = ""
    addresses: str = ""
    web: bool = False
    format: Short = "hs-policy"

    def for_coach(self) -> str:
        return "research a topic"

    def title(self, files: Sequence[Path]) -> str:
        return self.resolution

    def _research(self, site: Site, files: Sequence[Path], **hooks: Any) -> Research:
        return Research(
            self.resolution,
            [*files, *map(_address, self.addresses.split())],
            web=self.web,
            library=site.library,
            model=self.chosen_model(site),
            format=self.format,
            cap=site.allowed_cap(self.cap),
            effort=self.effort,
            playbook=site.playbook,
            answerer=site.answerer,
            **hooks,
        )

    def estimate(self, site: Site, files: Sequence[Path]) -> CostEstimate:
        told: list[str] = []
        research = self._research(site, files, notify=told.append)
        # The page asks again as the resolution is typed, which matters only if the topic has cards already.
        filed = [each for each in research.library.sources() if each.name == research.source]
        asked = repr((files, filed, site.debater, site.cap, self.model_dump(exclude={"resolution"})))
        with _reading:
            if asked not in _last_estimate:
                found = research.estimate(fetch=False)
                _last_estimate.clear()
                _last_estimate[asked] = found.but(warnings=(*found.warnings, *told))
            return _last_estimate[asked]

    def task(self, bench: PrepBench) -> Task:
        work = bench.work
        # As a folder, so that an uploaded list of addresses leads to no private one.
        folders = [work.inputs] if work.files else []
        research = self._research(bench.site, folders, notify=bench.say, gate=bench.gate)
        if folders or self.addresses or self.web:
            self._check_model(bench.site)

        async def read() -> bool:
            bench.say(str(await asyncio.to_thread(research.estimate)))
            write_whole(work.result, (await research.arun()).model_dump_json())
            return True

        return read


class CheckedCut(Frozen):
    """A new card, and what to check in it."""

    card: Card
    warnings: tuple[str, ...]


class CutOrder(PrepOrder):
    """`library.cutting.cut`."""

    kind = "cut"
    suffixes = ARTICLES

    claim: Short = ""
    source: Literal["text", "file", "address"] = "text"
    text: str = ""
    address: Short = ""
    words: int = Field(default=READ_WORDS, ge=1)
    authors: Short = ""
    """With semicolons between them."""
    qualifications: Short = ""
    date: Short = ""
    article_title: Short = ""

    def for_coach(self) -> str:
        return "have the server fetch an address" if self.source == "address" else ""

    def title(self, files: Sequence[Path]) -> str:
        return one_line(self.claim)

    def _article(self, files: Sequence[Path]) -> cutting.Article:
        if self.source == "address":
            article = cutting.read_article(_address(self.address))
        elif self.source == "file":
            if len(files) != 1:
                raise InputError("Choose the article to cut from: one PDF, saved page, Word or text file.")
            article = cutting.read_article(files[0])
        elif any(map(str.isalpha, self.text)):
            refuse_source(self.text)
            article = read_plain(self.text).but(name="Pasted text")
        else:
            raise InputError("Paste the text to cut from.")
        given = {
            "authors": [name.strip() for name in self.authors.split(";") if name.strip()],
            "qualifications": self.qualifications,
            "date": self.date,
            "title": self.article_title,
        }
        return article.but(**{name: value for name, value in given.items() if value})

    def estimate(self, site: Site, files: Sequence[Path]) -> CostEstimate:
        # An address is estimated while it is still being typed, so it is not fetched.
        is_guess = self.source == "address"
        article = usual_article(_address(self.address)) if is_guess else self._article(files)
        model, cap = self.chosen_model(site), site.allowed_cap(self.cap)
        found = estimate_cut(article, model, cap=cap, effort=self.effort)
        return found.but(warnings=(*found.warnings, *[UNFETCHED] * is_guess))

    def task(self, bench: PrepBench) -> Task:
        site, work = bench.site, bench.work
        if not 0 < count_words(self.claim) <= MAX_CLAIM_WORDS:
            raise InputError(f"Say what the card should prove, in at most {MAX_CLAIM_WORDS} words.")
        self.estimate(site, work.files)
        self._check_model(site)
        model = parse_model(self.chosen_model(site))
        calls = Calls(
            cap=site.allowed_cap(self.cap),
            notify=bench.say,
            answerer=site.answerer,
            gate=bench.gate,
            effort=self.effort,
            playbook=site.book,
        )

        async def cut() -> bool:
            bench.say("Reading the source")
            article = await asyncio.to_thread(self._article, work.files)
            bench.say(f"Asking {model_name(model.name)} for the passage")
            card = await cutting.acut(
                article, self.claim, model, words=self.words, calls=calls, playbook=site.book
            )
            checked = CheckedCut(card=card, warnings=(*cutting.faults(card), *cutting.cautions(model)))
            write_whole(work.result, checked.model_dump_json())
            return True

        return cut


ORDERS: dict[str, type[PrepOrder]] = {
    each.kind: each for each in (CaseOrder, ScoutOrder, ResearchOrder, CutOrder)
}


def _address(given: str) -> str:
    """A web address. Anything else would be taken for a path, and a password would be stored."""
    if not _ADDRESS.fullmatch(given):
        named = f"“{given[:80]}” is not a web address. " if given and "@" not in given else ""
        raise InputError(f"{named}Give an address that begins with https:// or http://, and has no password.")
    return given
