"""Drills: give one speech of a saved round again and again, and hear from the judge each time."""

from pathlib import Path

from debater.api.attempts import Attempt, attempts_in, drills_folder, keep, next_place
from debater.api.debate import Debate
from debater.api.drill_round import DrillRound
from debater.api.roster import add_student, spelt
from debater.api.runner import Hooks, Runner
from debater.api.turn_taking import DryRun
from debater.checks.audit import audit_speech
from debater.core.ballots import Feedback
from debater.core.drafts import SpeechDraft
from debater.core.speeches import Speech
from debater.journal import Journal
from debater.judging import feedback
from debater.models import Answerer, Gate, parse_model, run_sync

__all__ = ["Attempt", "Drill"]


class Drill:
    """One speech of a saved round, a transcript or a round's document, to practise.

    Attempts are kept in the data folder, not in the round's: on the record of `student`, or as nobody's.
    The judge's model flows a transcript, once. `model` flows each attempt, in place of the round's.
    """

    def __init__(
        self,
        folder: str | Path,
        slot: str,
        *,
        student: str | None = None,
        judge: str | None = None,
        model: str | None = None,
        gate: Gate | None = None,
        answerer: Answerer | None = None,
    ) -> None:
        self.student = spelt(student) if student else ""
        """As the roster spells it. The first attempt puts a new name there."""
        self._judge, self._model = judge, model
        self._hooks = Hooks(gate=gate, answerer=answerer)
        self._set_in = DrillRound(folder, slot)
        self._set_in.flow(judge, self._hooks)
        self.source, self.slot = self._set_in.source, self._set_in.slot.name
        self.round = self._set_in.round
        """The round as it stands when the speech is due."""
        self.notes = self._set_in.notes
        """What was guessed or left out in reading a transcript and flowing it."""
        self.folder = drills_folder(self.student) / self._set_in.name

    @property
    def attempts(self) -> list[Attempt]:
        """Every attempt of this student's so far, oldest first."""
        return attempts_in(Attempt, self.folder)

    def attempt(self, source: Speech | SpeechDraft | str | Path) -> Attempt:
        """Give the speech and get the judge's feedback. A str is its words, and a Path is a file."""
        student = add_student(self.student) if self.student else ""
        with next_place(self.folder, student) as place:
            debate = self._due_in(place)
            tried = DryRun(speech=source) if isinstance(source, Speech) else debate.dry_run(source)
            speech = debate.give(tried.speech)
            runner = Runner(Journal(place), self._hooks)
            return keep(
                Attempt(
                    speech=speech,
                    feedback=run_sync(self._heard(runner)),
                    marks=tuple(audit_speech(runner.round, speech, runner.playbook.position_kinds())),
                    notes=tried.warnings,
                    **self._set_in.about(place, student),
                )
            )

    def _due_in(self, place: Path) -> Debate:
        """A copy of the round that waits for the speech."""
        self._set_in.copy(place, self._set_in.settings((self.slot,), self._model))
        debate = Debate.resume(place, gate=self._hooks.gate, answerer=self._hooks.answerer)
        if debate.waiting is None or debate.waiting.kind != "speech":
            debate.end_cross_examination()
        return debate

    async def _heard(self, runner: Runner) -> Feedback:
        settings = runner.round.settings
        async with runner.working() as calls:
            judge = parse_model(self._judge or settings.judges[0])
            return await feedback(runner.round, self.slot, judge, calls, runner.playbook, settings.paradigm)
