"""Playing the speeches that are missing, and then having them compared and graded."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from debater.api import setup
from debater.api.files import GivenFiles
from debater.api.runner import Hooks
from debater.bench.strength import scoring
from debater.bench.strength.asking import Grade, Inquiry
from debater.bench.strength.scoring import Bout, Entry, StateResult, StrengthReport
from debater.bench.strength.speaking import Lectern, Lineup, PreparedSpeech, attempt_at, give_speech
from debater.bench.strength.states import (
    SAVED,
    WITH_FILES,
    Folders,
    SavedState,
    Words,
    contestants_named,
    each_once,
    results_folder,
    saved_rounds,
    states_of,
)
from debater.core.addresses import without_addresses
from debater.core.defaults import DEFAULT_CAP
from debater.core.errors import InputError
from debater.core.events import Called
from debater.core.sides import Side
from debater.journal import JOURNAL_FILE, Journal, Playbook, write_whole
from debater.library import Library
from debater.models import (
    Answerer,
    Calls,
    Gate,
    check_ready,
    default_debater,
    default_judge,
    parse_model,
    run_sync,
    together,
)


async def abench_strength(
    rounds: Folders | None = None,
    players: Words | None = None,
    *,
    slots: Words = (),
    model: str | None = None,
    library: Library | str | Path | None = None,
    aff_files: GivenFiles = None,
    neg_files: GivenFiles = None,
    judges: Words | None = None,
    grader: str | None = None,
    judging: bool = True,
    grading: bool = True,
    out: str | Path | None = None,
    cap: float | None = DEFAULT_CAP,
    at_once: int = 8,
    playbook: str | Path | None = None,
    notify: Callable[[str], None] | None = None,
    answerer: Answerer | None = None,
) -> StrengthReport:
    """The first player against each other one, speech against speech, from the states of saved rounds.

    Everything is kept in `out`, and no call is repeated. Without `judging` the speeches are only played.
    `cap` is the dollars that this run may spend. Only a player such as "solo+files" has files: `aff_files`
    or `neg_files`, or else the saved round's.
    """
    names, debater = contestants_named(players), parse_model(model or default_debater()).name
    if judging and len(names) < 2:
        raise InputError("A comparison needs two contestants. Name another --player, or give --no-judge.")
    panel = each_once([parse_model(name).name for name in each_once(judges)])
    panel = (panel or [default_judge([debater])]) if judging else []
    grader = parse_model(grader or panel[0]).name if judging and grading else None
    if answerer is None:
        for name in filter(None, (*panel, grader)):
            check_ready(name)
    by_round = states_of(saved_rounds(rounds), each_once(slots))
    states = [state for each in by_round for state in each]
    gate, tell, book = Gate(cap, at_once), notify or (lambda _: None), Playbook(playbook)
    contest = Contest(names, results_folder(out), Hooks(None, tell, gate, answerer), at_once, book, tell)
    given = {Side.AFF: aff_files, Side.NEG: neg_files}
    if any(given.values()) and not any(name.endswith(WITH_FILES) for name in names):
        contest.notes.add(f"Nobody had the files. They go to a contestant such as solo{WITH_FILES}.")
    await contest.play(by_round, Lineup(debater, library, book if playbook else None, given, at_once))
    if panel:
        await _side_by_side((contest.compare(each, panel) for each in by_round), at_once)
    # Grading comes last, so that a judge who also grades has seen no card's unread words.
    if grader:
        await _side_by_side((contest.grade(each, grader) for each in by_round), at_once)
    results = [contest.result(state) for state in states]
    report = StrengthReport(
        contestants=[scoring.record_of(name, results) for name in names],
        against=[scoring.head_to_head(rival, results) for rival in names[1:] if panel],
        states=results,
        judges=panel,
        grader=grader,
        usage=gate.usage,
        notes=sorted(contest.notes),
    )
    if panel:
        write_whole(contest.out / "report.json", without_addresses(report.model_dump_json(indent=2)) + "\n")
    return report


def bench_strength(
    rounds: Folders | None = None, players: Words | None = None, **options: Any
) -> StrengthReport:
    """The same as `abench_strength`, for ordinary code and notebooks."""
    return run_sync(abench_strength(rounds, players, **options))


@dataclass
class Contest:
    """One run's speeches, verdicts and grades, each under its state's mark."""

    names: Sequence[str]
    out: Path
    hooks: Hooks
    at_once: int
    playbook: Playbook
    tell: Callable[[str], None]
    notes: set[str] = field(default_factory=set)
    _attempts: dict[tuple[str, str], PreparedSpeech] = field(default_factory=dict)
    _grades: dict[tuple[str, str], Grade] = field(default_factory=dict)
    _bouts: dict[str, list[Bout]] = field(default_factory=dict)

    async def play(self, by_round: Sequence[Sequence[SavedState]], seating: Lineup) -> None:
        """Give each missing speech, once it is known that every one of them can be given."""
        turns = []
        for states in by_round:
            for name in self.names:
                missing = [state for state in states if not self._found(state, name)]
                if missing and name == SAVED:
                    raise InputError(
                        f"{missing[0].source} has no {missing[0].slot.name} of its own. "
                        f"Choose an earlier --slot, or leave out the contestant {SAVED}."
                    )
                turns.append((name, [self._checked(seating.lectern(state, name)) for state in missing]))
                if name.endswith(WITH_FILES):
                    self._note_other_files(states, name, seating)
        if kept := [each for (_, name), each in self._attempts.items() if name != SAVED]:
            self.tell(f"Speeches kept from earlier runs: {len(kept)}.")
            if any(each.prompts != self.playbook.digest() for each in kept):
                self.notes.add("Some kept speeches were played with other prompts. A new --out plays afresh.")
        await _side_by_side((self._play_in_order(*turn) for turn in turns), self.at_once)

    def _found(self, state: SavedState, name: str) -> bool:
        if attempt := attempt_at(state, name, self.out):
            self._attempts[state.mark, name] = attempt
        return attempt is not None

    def _note_other_files(self, states: Sequence[SavedState], name: str, seating: Lineup) -> None:
        for state in (each for each in states if seating.given.get(each.slot.side)):
            kept, files = self._attempts.get((state.mark, name)), seating.files(state)
            if kept and files and kept.files != files.path:
                self.notes.add(f"{state.name} by {name} had other files. A new --out plays afresh.")

    def _checked(self, lectern: Lectern) -> Lectern:
        settings = lectern.settings
        setup.check(settings, Playbook(settings.playbook), needs_keys=self.hooks.answerer is None)
        setup.library_of(settings)
        return lectern

    async def _play_in_order(self, name: str, turns: Sequence[Lectern]) -> None:
        for lectern in turns:
            state = lectern.state
            await give_speech(lectern, state.folder_in(self.out) / name, self.hooks)
            self._found(state, name)
            self.tell(f"{state.name}: {name} has spoken.")

    async def compare(self, states: Sequence[SavedState], panel: Sequence[str]) -> None:
        """Have the first contestant's speeches compared with each rival's, in the order of the round."""
        for state in states:
            async with self._questions(state) as questions:
                bouts = await together(*(self._bout(questions, rival, panel) for rival in self.names[1:]))
            self._bouts[state.mark] = bouts
            self.tell(f"{state.name}: " + ", ".join(f"{each.result} against {each.rival}" for each in bouts))

    async def _bout(self, questions: Inquiry, rival: str, panel: Sequence[str]) -> Bout:
        state, first = questions.state, self.names[0]
        # The state settles who leads, so that no judge always finds one contestant in one place.
        one, other = sorted((first, rival), reverse=int(state.mark, 16) % 2 == 1)
        asked = []
        for count, judge in enumerate(panel if len(panel) > 1 else [*panel, *panel]):
            shown = (other, one) if count % 2 else (one, other)
            speeches = [self._attempts[state.mark, name].speech for name in shown]
            asked.append(questions.prefer(judge, shown, speeches))
        preferences = await together(*asked)
        self.notes |= {f"{state.name} lacks a verdict. {p.reasons}" for p in preferences if not p.preferred}
        return scoring.bout(first, rival, preferences)

    async def grade(self, states: Sequence[SavedState], grader: str) -> None:
        """Have each speech's tags and new arguments labelled."""
        for state in states:
            speeches = [self._attempts[state.mark, name].speech for name in self.names]
            async with self._questions(state) as questions:
                grades = await together(*(questions.grade(grader, speech) for speech in speeches))
            for name, grade in zip(self.names, grades, strict=True):
                if isinstance(grade, Grade):
                    self._grades[state.mark, name] = grade
                else:
                    self.notes.add(f"{state.name} by {name} is not graded. {grade}")
            self.tell(f"{state.name}: grading is done.")

    @asynccontextmanager
    async def _questions(self, state: SavedState) -> AsyncIterator[Inquiry]:
        """Questions whose replies a journal keeps, and gives back when the same one is put again."""
        folder = state.folder_in(self.out) / "judging"
        started = (folder / JOURNAL_FILE).exists()
        journal = Journal(folder) if started else Journal.create(folder, state.round.settings)
        with journal.writing():
            async with Calls(
                record=journal.append,
                remembered=[event for event in journal.events if isinstance(event, Called)],
                at_once=self.at_once,
                notify=self.tell,
                answerer=self.hooks.answerer,
                gate=self.hooks.gate,
            ) as calls:
                yield Inquiry(state, calls, self.playbook)

    def result(self, state: SavedState) -> StateResult:
        entries = {}
        for name in self.names:
            attempt = self._attempts[state.mark, name]
            entries[name] = Entry(
                folder=str(attempt.folder),
                model=attempt.speech.by,
                calls=len(attempt.calls),
                prompt_chars=sum(call.prompt_chars for call in attempt.calls),
                time_used=attempt.speech.seconds / attempt.speech.seconds_allowed,
                blocks=len({move.block for move in attempt.speech.moves if move.block}),
                grade=self._grades.get((state.mark, name)),
            )
        bouts = self._bouts.get(state.mark, ())
        return StateResult(round=state.source.name, slot=state.slot.name, entries=entries, bouts=bouts)


async def _side_by_side(jobs: Iterable[Awaitable[None]], at_once: int) -> None:
    """Do the jobs, a few at a time. A failure lets those under way go on, so that no paid call is lost."""
    waiting = iter(jobs)

    async def work() -> None:
        for job in waiting:
            await job

    for outcome in await asyncio.gather(*(work() for _ in range(at_once)), return_exceptions=True):
        if outcome is not None:
            raise outcome
