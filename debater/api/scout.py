"""Scouting a case: its weaknesses, questions on it, and the blocks to read against it or for it."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypedDict, Unpack

from debater.api.estimates import CostEstimate, estimate_work
from debater.api.setup import check_pace
from debater.api.verdict import PathLike
from debater.core.defaults import ADD_EVIDENCE, DEFAULT_CAP
from debater.core.digests import digest_of
from debater.core.errors import CapReached, InputError, ProviderError, ReplyError
from debater.core.scouting import (
    Case,
    CaseCard,
    PreparedQuestion,
    RankedStrategy,
    ScoutingReport,
    WrittenBlock,
)
from debater.core.settings import Effort
from debater.core.sides import side_called
from debater.core.text import counted
from debater.journal import Playbook, home, write_whole
from debater.journal.call_log import CallLog
from debater.journal.paths import user_path
from debater.library import Library
from debater.models import Answerer, Calls, Gate, check_ready, default_debater, parse_model, run_sync
from debater.models.inner_gate import InnerGate
from debater.prep.scouting.cases import read_case
from debater.prep.scouting.job import CallLimit, ScoutingJob
from debater.prep.scouting.pipeline import checked_by_code, scout_case, workload
from debater.render import scouting as views

__all__ = ["Scouting", "ascout", "estimate_scouting", "scout"]


@dataclass(frozen=True, repr=False)
class Scouting:
    """A scouted case. It shows as a page in a notebook, and prints as a summary."""

    report: ScoutingReport
    files: tuple[Path, ...] = ()
    """The Word file and the page, if `out` was given."""
    is_complete: bool = True
    """False if a step had no usable reply. A warning names it, and the same call tries it again."""

    @property
    def cards(self) -> list[CaseCard]:
        """The case's cards, each with its `weaknesses`."""
        return list(self.report.cards)

    @property
    def questions(self) -> list[PreparedQuestion]:
        return list(self.report.questions)

    @property
    def strategies(self) -> list[RankedStrategy]:
        return list(self.report.strategies)

    @property
    def frontlines(self) -> list[WrittenBlock]:
        return self.report.frontlines

    def to_json(self) -> dict[str, Any]:
        """What `debater scout --json` prints."""
        return views.scouting_json(self.report) | {"files": list(map(str, self.files))}

    def save(self, path: PathLike) -> Path:
        """Write a .docx, .html or .json file, in place of any that is there."""
        from debater.render.word.scouting import scouting_document

        match user_path(path).suffix.lower():
            case ".docx":
                return write_whole(user_path(path), scouting_document(self.report))
            case ".html":
                return write_whole(user_path(path), views.scouting_html(self.report))
            case ".json":
                return write_whole(user_path(path), json.dumps(self.to_json(), ensure_ascii=False, indent=2))
        raise InputError(f"Cannot save the scouting as {path}. Name a .docx, .html or .json file.")

    def __repr__(self) -> str:
        return views.scouting_text(self.report)

    def _repr_html_(self) -> str:
        return views.scouting_html(self.report, whole_page=False)


class ScoutOptions(TypedDict, total=False):
    """The options of `ascout`, which `scout` takes too."""

    ours: bool
    library: Library | PathLike | None
    model: str | None
    out: PathLike | None
    format: str | None
    side: str | None
    resolution: str
    wpm: int | None
    today: int | None
    cap: float | None
    effort: Effort
    at_once: int | None
    seed: int | None
    playbook: Playbook | PathLike | None
    notify: Callable[[str], object]
    answerer: Answerer | None
    gate: Gate | None
    call_log: PathLike | None


class _LimitWithin(InnerGate, CallLimit):
    """A scouting's limit on calls, inside any limits that it shares with other work."""


def scout(case: PathLike, **options: Unpack[ScoutOptions]) -> Scouting:
    """Scout the case in a Word or text file: an opponent's, or with `ours=True` your own.

    Blocks use the cards of `library`, which is your own unless you give another. `out` names a new .docx
    file, and a page is saved beside it. `format` and `side` are the case's, and are guessed unless given.
    `today` is the year from which a card's age is judged. `notify` is told the estimate and the progress.
    If the cap or a provider stops it, the same call goes on from there, and pays for nothing twice.
    Its calls wait for that in the data folder, or in the file `call_log`. `gate` shares limits with others.
    """
    return run_sync(ascout(case, **options))


async def ascout(case: PathLike, **options: Unpack[ScoutOptions]) -> Scouting:
    """The async twin of `scout`."""
    book = _playbook(options)
    read, notify = _case(case, book, options), options.get("notify", lambda _: None)
    outputs, library = _new_files(options.get("out")), _library(read, options.get("library"))
    model, ours = parse_model(options.get("model") or default_debater()), options.get("ours", False)
    for note in read.notes:
        notify(note)
    if model.profile.small:
        return _saved(checked_by_code(read, ours, model.name), outputs)
    check_ready(model)
    name = digest_of(f"{model.name} {ours} {read.model_dump_json()}", 16)
    log = CallLog(user_path(options.get("call_log") or home() / "scouting" / f"{name}.jsonl"))
    remembered = log.remembered()
    calls = Calls(
        log.record,
        remembered,
        cap=options.get("cap", DEFAULT_CAP),
        at_once=options.get("at_once"),
        seed=options.get("seed"),
        notify=notify,
        answerer=options.get("answerer"),
        gate=_LimitWithin(options.get("gate") or Gate()),
        effort=options.get("effort", "medium"),
        playbook=book,
    )
    job = ScoutingJob(read, ours, model, calls, book, library, notify)
    notify(str(_estimate(job, options)))
    if remembered:
        notify(f"Going on from an earlier run, which paid for {counted(len(remembered), 'call')}.")
    try:
        async with calls:
            report = await scout_case(job)
    except (CapReached, ProviderError):
        if paid := calls.usage.calls:
            notify(f"The {counted(paid, 'call')} so far are kept. Run it again to go on from here.")
        raise
    except ReplyError:
        # Kept, the same useless replies would end every later try.
        log.clear()
        raise
    done = _saved(report.but(usage=calls.usage), outputs)
    if job.is_complete:
        log.clear()
    return replace(done, is_complete=job.is_complete)


def estimate_scouting(case: PathLike, **options: Unpack[ScoutOptions]) -> CostEstimate:
    """The likely dollars and minutes of `scout` with the same arguments. It needs no key."""
    book = _playbook(options)
    read, model = _case(case, book, options), parse_model(options.get("model") or default_debater())
    library, calls = _library(read, options.get("library")), Calls(effort=options.get("effort", "medium"))
    if model.profile.small:
        found = estimate_work(model.name, 0, 0, 0, 0, None, "medium")
        return found.but(warnings=(*checked_by_code(read, False, model.name).warnings, *read.notes))
    job = ScoutingJob(read, options.get("ours", False), model, calls, book, library, lambda _: None)
    found = _estimate(job, options)
    return found.but(warnings=(*found.warnings, *read.notes))


def _estimate(job: ScoutingJob, options: ScoutOptions) -> CostEstimate:
    cap, effort = options.get("cap", DEFAULT_CAP), options.get("effort", "medium")
    return estimate_work(job.model.name, *workload(job), cap, effort)


def _playbook(options: ScoutOptions) -> Playbook:
    given = options.get("playbook")
    return given if isinstance(given, Playbook) else Playbook(user_path(given) if given else None)


def _case(path: PathLike, book: Playbook, options: ScoutOptions) -> Case:
    if unknown := options.keys() - ScoutOptions.__annotations__.keys():
        raise TypeError(f"Scouting has no option {min(unknown)!r}.")
    side, wpm = options.get("side"), options.get("wpm")
    if wpm is not None:
        check_pace(wpm)
    return read_case(
        user_path(path),
        book,
        format=options.get("format"),
        side=side_called(side) if side else None,
        resolution=options.get("resolution", ""),
        wpm=wpm,
        today=options.get("today"),
    )


def _library(case: Case, given: Library | PathLike | None) -> Library | None:
    """The library given, the practice packet for a case made of its cards, or else the user's own."""
    if given is None:
        is_practice = any(card.origin.fiction for card in case.speech.cards)
        library = Library.practice() if is_practice else Library()
    else:
        library = given if isinstance(given, Library) else Library(given)
        # A path may be mistyped. A Library is simply empty until it is given cards.
        if not (isinstance(given, Library) or library.path.exists()):
            raise InputError(f"There is no library at {library.path}. Check the path. {ADD_EVIDENCE}")
    return library if case.format.evidence and len(library) else None


def _new_files(out: PathLike | None) -> tuple[Path, ...]:
    """The Word file and its page. They are checked before any call is paid for."""
    if out is None:
        return ()
    if (path := user_path(out)).suffix.lower() != ".docx":
        raise InputError(
            f"Cannot save the scouting as {out}. Name a .docx file: the page is saved beside it."
        )
    for each in (paths := (path, path.with_suffix(".html"))):
        if each.exists():
            raise InputError(
                f"{each} exists already, and may have your edits. Remove it, or choose another name."
            )
    return paths


def _saved(report: ScoutingReport, outputs: tuple[Path, ...]) -> Scouting:
    return Scouting(report, tuple(map(Scouting(report).save, outputs)))
