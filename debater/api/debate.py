"""A round, from Python."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self

from debater.api import setup
from debater.api.files import FilesReport, GivenFiles, check_cases, files_for, files_report
from debater.api.held import Names, listed
from debater.api.roster import Seating, with_students
from debater.api.runner import Hooks, Runner
from debater.api.steering import Steering
from debater.api.student_rounds import enrol
from debater.api.turn_taking import TurnTaking
from debater.checks.audit import Audit, audit, report
from debater.core.ballots import Ballot
from debater.core.blocks import Files
from debater.core.defaults import DEFAULT_CAP
from debater.core.events import Changed, Event
from debater.core.rounds import Round
from debater.core.settings import Effort, Settings, Team
from debater.core.sides import Side, side_called
from debater.core.speeches import Speech
from debater.core.turns import is_finished
from debater.journal import Journal, Playbook, fork
from debater.journal.files import validated
from debater.journal.journal import refuse_used
from debater.journal.paths import user_path
from debater.judging import load_paradigm
from debater.library import Library, practice_packet
from debater.library.cites import check_years
from debater.models import Answerer, Gate, default_debater, default_judge, run_sync
from debater.render import notebook_html, register_notebook_display


class Debate(TurnTaking, Steering):
    """One round. It is saved in `folder` as it goes, and `Debate.resume(folder)` picks it up again.

    With no resolution it is a practice round. `humans` are seats: a speech, a speaker or a side.
    `students` says who sits in them: one name, or a name for each seat, as in {"2N": "Ana"}.
    `aff_files` and `neg_files` are Word files, folders or sources in the library, whose blocks a side reads
    as written; the sides in `files_only` read nothing else.
    `cases` seats documents as speeches. `cap` is in US dollars, and None lifts it.
    `effort` is how hard the models think. `at_once` is the most calls at once: unless it is given,
    eight, and one to a local server. `answerer` takes the place of every model, for tests and benchmarks.
    """

    def __init__(
        self,
        resolution: str | None = None,
        *,
        model: str | None = None,
        library: Library | str | Path | None = None,
        aff_model: str | None = None,
        neg_model: str | None = None,
        judges: Names | None = None,
        paradigm: str | Path | None = None,
        format: str = "hs-policy",
        wpm: int | None = None,
        seed: int | None = None,
        today: int | None = None,
        aff: Team | None = None,
        neg: Team | None = None,
        humans: Names = (),
        students: Seating | None = None,
        cases: Mapping[str, str | Path] | None = None,
        aff_files: GivenFiles = None,
        neg_files: GivenFiles = None,
        files_only: Names = (),
        case_only: bool = False,
        out: str | Path | None = None,
        cap: float | None = DEFAULT_CAP,
        at_once: int | None = None,
        effort: Effort = "medium",
        playbook: str | Path | None = None,
        on_event: Callable[[Event], None] | None = None,
        notify: Callable[[str], None] | None = None,
        gate: Gate | None = None,
        answerer: Answerer | None = None,
    ) -> None:
        if out:
            refuse_used(user_path(out))
        check_years(today)
        book = Playbook(playbook)
        seats = setup.seated(
            book,
            format=format,
            wpm=wpm,
            model=model,
            aff_model=aff_model,
            neg_model=neg_model,
            aff=aff,
            neg=neg,
            judges=judges,
            humans=humans,
            cases=cases,
            case_only=case_only,
            cap=cap,
            at_once=at_once,
            effort=effort,
        )
        seats = with_students(seats, students)
        given = {Side.AFF: aff_files, Side.NEG: neg_files}
        seats, files = files_for(seats, given, files_only, setup.source_library(resolution, library), book)
        check_cases(seats)
        resolution, cards = setup.library_for(seats, resolution, library)
        years = [cards.latest_year, *(each.latest_year for each in files)]
        chosen = {
            "resolution": resolution,
            "today": today
            or (practice_packet().year if cards.is_practice else max(filter(None, years), default=None)),
            "seed": seed,
            "paradigm": load_paradigm(paradigm, book) if paradigm else "",
            "library": "" if cards.is_practice else str(cards.path.resolve()),
            "practice": cards.is_practice,
            "playbook": str(book.folder or ""),
            "prompts": book.digest(),
        }
        settings = validated(Settings, dict(seats) | chosen, "The round")
        setup.check(settings, book, needs_keys=answerer is None)
        journal = setup.begin(settings, cases or {}, out, files)
        enrol(journal.round, journal.folder)
        self._runner = Runner(journal, Hooks(on_event, notify, gate, answerer), cards)
        register_notebook_display()

    @classmethod
    def resume(
        cls,
        folder: str | Path,
        *,
        cap: float | None = None,
        library: Library | str | Path | None = None,
        model: str | None = None,
        judges: Names | None = None,
        effort: Effort | None = None,
        at_once: int | None = None,
        aff_files: GivenFiles = None,
        neg_files: GivenFiles = None,
        files_only: Names = (),
        on_event: Callable[[Event], None] | None = None,
        notify: Callable[[str], None] | None = None,
        gate: Gate | None = None,
        answerer: Answerer | None = None,
    ) -> Self:
        """A saved round, ready to go on. Each setting that is given here replaces its own."""
        debate = cls._of(Runner(Journal(folder), Hooks(on_event, notify, gate, answerer)))
        settings, files = debate._with_files(aff_files, neg_files, files_only, library)
        limits = {"cap": cap, "effort": effort, "at_once": at_once}
        changes: dict[str, Any] = {name: value for name, value in limits.items() if value is not None}
        if library is not None and not settings.practice:
            _, cards = setup.library_for(settings, settings.resolution, library, len(debate.speeches))
            changes["library"] = str(cards.path.resolve())
        if model:
            changes |= {"aff": settings.aff.but(model=model), "neg": settings.neg.but(model=model)}
        if judges:
            changes["judges"] = listed(judges)
        for each in files:
            debate._runner.journal.keep_files(each)
        if (changed := validated(Settings, dict(settings) | changes, "The round")) != debate.round.settings:
            check_cases(changed, len(debate.speeches))
            setup.check(changed, debate._runner.playbook, needs_keys=answerer is None)
            debate._runner.record(Changed(settings=changed))
        return debate

    @classmethod
    def _of(cls, runner: Runner) -> Self:
        debate = cls.__new__(cls)
        debate._runner = runner
        register_notebook_display()
        return debate

    @property
    def folder(self) -> Path:
        return self._runner.journal.folder

    @property
    def speeches(self) -> list[Speech]:
        return list(self.round.speeches)

    @property
    def ballots(self) -> list[Ballot]:
        return self.round.ballots

    @property
    def finished(self) -> bool:
        return is_finished(self.round)

    def step(self) -> Speech | None:
        """Play up to and including the next speech. After the last, cast the ballots and return None.

        Also None when it is a person's turn: see `waiting`.
        """
        return run_sync(self.astep())

    async def astep(self) -> Speech | None:
        """The async twin of `step`."""
        async with self._runner.working() as calls:
            return await self._runner.step(calls)

    def run(self) -> Round:
        """Play the rest and cast the ballots, or stop at a person's turn."""
        return run_sync(self.arun())

    async def arun(self) -> Round:
        """The async twin of `run`."""
        async with self._runner.working() as calls:
            while await self._runner.step(calls):
                pass
        return self.round

    def prepare(self) -> None:
        """While the round waits for a person's speech, let the opponent do what research it can."""
        run_sync(self.aprepare())

    async def aprepare(self) -> None:
        """The async twin of `prepare`. It may be cancelled at any time, and what it had finished is kept."""
        async with self._runner.working() as calls:
            await self._runner.prepare(calls)

    def audit(self) -> Audit:
        """The round's figures and faults."""
        return report(self.round, self._runner.playbook)

    def files(self, side: Side | str) -> Files | None:
        """What was found in a side's files, if it has any."""
        return self._runner.files(side_called(side))

    def files_report(self, *, hide: Side | None = None) -> FilesReport:
        """The blocks read, trimmed and unused so far, and the arguments that had none."""
        return files_report(self.round, hide=hide, playbook=self._runner.playbook)

    def fork(
        self,
        slot: str,
        out: str | Path | None = None,
        *,
        humans: Names | None = None,
        students: Seating | None = None,
        model: str | None = None,
        judges: Names | None = None,
        aff_files: GivenFiles = None,
        neg_files: GivenFiles = None,
        files_only: Names = (),
    ) -> Self:
        """A new round that is this one up to just before a speech. This one stays as it is.

        A side keeps its files unless it is given others here, and a student who keeps a seat keeps
        their name on it unless `students` is given. `model` and `judges` replace the round's own. One that
        a chat assistant played has none, so agents who take its place get the usual model.
        """
        settings, files = self._with_files(aff_files, neg_files, files_only, None)
        if model := model or (default_debater() if settings.assistant and humans is not None else None):
            settings = settings.but(aff=settings.aff.but(model=model), neg=settings.neg.but(model=model))
        if humans is not None:
            seats = setup.slots_of(settings.format, humans)
            cases = {name: path for name, path in settings.cases.items() if name not in seats}
            settings = settings.but(humans=seats, cases=cases, assistant=())
        settings = with_students(settings, students)
        judges = listed(judges) or settings.judges or (default_judge(setup.debaters(settings)),)
        check_cases(settings, len(self.round.before(slot).speeches))
        folder = out or setup.new_folder(settings.resolution)
        journal = fork(self.folder, folder, slot, settings.but(case_only=False, judges=judges))
        for each in files:
            journal.keep_files(each)
        enrol(journal.round, journal.folder)
        return self._of(Runner(journal, self._runner.hooks))

    def _with_files(
        self, aff: GivenFiles, neg: GivenFiles, only: Names, library: Library | str | Path | None
    ) -> tuple[Settings, list[Files]]:
        settings = self.round.settings
        if not (aff or neg or only):
            return settings, []
        library = Library.practice() if settings.practice else library or settings.library
        return files_for(settings, {Side.AFF: aff, Side.NEG: neg}, only, library, self._runner.playbook)

    def __repr__(self) -> str:
        return (
            f"Debate({self.round.resolution!r}, {len(self.round.speeches)} speeches, in {str(self.folder)!r})"
        )

    def _repr_html_(self) -> str:
        return notebook_html(self.round, audit(self.round, self._runner.playbook))


def write_case(resolution: str | None = None, **options: Any) -> Speech:
    """The first speech alone, such as a 1AC. It takes the options of `Debate`, and is saved as a round is."""
    return Debate(resolution, case_only=True, **options).run().speeches[0]
