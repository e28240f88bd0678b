"""A short cross-examination against an agent, and the judge's feedback on it."""

from pathlib import Path
from shutil import rmtree
from typing import get_args

from debater.api.attempts import CrossExAttempt, Role, attempts_in, drills_folder, keep, next_place
from debater.api.drill_round import DrillRound
from debater.api.held import remark
from debater.api.roster import add_student, spelt
from debater.api.runner import Hooks, Runner
from debater.core.ballots import CrossExFeedback
from debater.core.errors import InputError, ReplyError
from debater.core.events import Questioned
from debater.core.formats import Questioning
from debater.core.rounds import Round
from debater.core.settings import Settings
from debater.core.speeches import CrossExamination
from debater.core.turns import Waiting, open_questioning, waiting
from debater.journal import JOURNAL_FILE, Journal, read_round
from debater.judging.questioning import cross_ex_feedback
from debater.library import Library
from debater.models import Answerer, Gate, parse_model, run_sync

DRILL_SECONDS = 90
"""Half of a cross-examination: about six questions, which is one line of them."""
SECONDS_RANGE = range(30, 301)


class CrossExDrill:
    """The cross-examination of one speech: the student asks and an agent answers, or the other way round.

    An attempt is saved as it goes, so a new drill with the same arguments takes it up where it stopped.
    Its `seconds` are counted in words, as in a round. `model` is the agent's, in place of the round's.
    """

    def __init__(
        self,
        folder: str | Path,
        slot: str,
        role: Role = "ask",
        *,
        student: str | None = None,
        seconds: int = DRILL_SECONDS,
        judge: str | None = None,
        model: str | None = None,
        gate: Gate | None = None,
        answerer: Answerer | None = None,
    ) -> None:
        if role not in get_args(Role):
            raise InputError(f'There is no role called "{role}" in cross-examination. Choose ask or answer.')
        if seconds not in SECONDS_RANGE:
            raise InputError(
                f"A cross-examination drill lasts {SECONDS_RANGE[0]} to {SECONDS_RANGE[-1]} seconds. "
                "Choose a time in that range."
            )
        self.role, self.student = role, spelt(student) if student else ""
        self.seconds, self._judge, self._model = seconds, judge, model
        self._hooks = Hooks(gate=gate, answerer=answerer)
        self._set_in = DrillRound(folder, slot, through=True)
        self._set_in.flow(judge, self._hooks)
        self.source, self.slot = self._set_in.source, self._set_in.slot.name
        self.round = self._set_in.round
        """The round as it stands when the speech has been given."""
        self.notes = self._set_in.notes
        """What was guessed or left out in reading a transcript and flowing it."""
        self.folder = drills_folder(self.student) / f"{self._set_in.name}-{role}"
        self._open = self.folder / "open"

    @property
    def attempts(self) -> list[CrossExAttempt]:
        """Every finished attempt of this student's in this role, oldest first."""
        return attempts_in(CrossExAttempt, self.folder)

    @property
    def so_far(self) -> CrossExamination | None:
        """The questions and answers of the attempt that is under way, if one is."""
        round = self._under_way()
        due = open_questioning(round) if round else None
        return due.cx if due else round.cross_examination(self.slot) if round else None

    @property
    def waiting(self) -> Waiting | None:
        """The student's turn, with the time left and the question to answer; None if it is not their turn."""
        round = self._under_way()
        return waiting(round) if round and open_questioning(round) else None

    @property
    def is_over(self) -> bool:
        """Whether the time is used, so that only `finish` is left."""
        round = self._under_way()
        return round is not None and open_questioning(round) is None

    def start(self) -> Waiting | None:
        """Begin an attempt, or go on with the one under way, up to the student's turn."""
        run_sync(self._turn(self._runner(), None))
        if self.is_over and (cx := self.so_far) and not cx.exchanges:
            self.abandon()
            raise ReplyError("The agent found no question to ask. Start again, or choose another model.")
        return self.waiting

    def say(self, text: str) -> str:
        """Ask or answer. Returns the agent's answer or its next question, which is "" at the end."""
        text = remark(text)
        if self.is_over:
            raise InputError("The time is up. Finish the attempt to hear from the judge.")
        if self.role == "answer" and self.waiting is None:
            raise InputError("You have not been asked a question yet. Start the drill to hear one.")
        run_sync(self._turn(self._runner(), text))
        if self.role == "answer":
            return turn.question if (turn := self.waiting) else ""
        return cx.exchanges[-1].answer if (cx := self.so_far) else ""

    def finish(self) -> CrossExAttempt:
        """End the attempt, get the judge's feedback, and put it on the record."""
        cx = self.so_far
        if cx is None or not cx.exchanges:
            raise InputError(
                f"There is nothing to judge yet. {self.role.capitalize()} at least one question first."
            )
        runner = self._runner()
        said = run_sync(self._heard(runner, cx))
        with next_place(self.folder, self.student) as place:
            about = self._set_in.about(place, self.student)
            attempt = keep(CrossExAttempt(role=self.role, cross_examination=cx, feedback=said, **about))
            for path in list(self._open.iterdir()):
                path.rename(place / path.name)
        self.abandon()
        return attempt

    def abandon(self) -> None:
        """Throw away the attempt that is under way."""
        rmtree(self._open, ignore_errors=True)

    def _under_way(self) -> Round | None:
        return read_round(self._open) if (self._open / JOURNAL_FILE).is_file() else None

    def _runner(self) -> Runner:
        if not (self._open / JOURNAL_FILE).is_file():
            self.student = add_student(self.student) if self.student else ""
            self.abandon()
            self._set_in.copy(self._open, self._settings())
        # Nobody searches in cross-examination, so the round's own library may be gone.
        return Runner(Journal(self._open), self._hooks, Library())

    def _settings(self) -> Settings:
        """The round's, with a short cross-examination in which one side asks, even where both would."""
        format, slot = self.round.format, self._set_in.slot
        assert slot.cx is not None
        asker = slot.cx.asker if format.speakers[slot.cx.asker] is not slot.side else slot.cx.answerer
        short = slot.but(cx=Questioning(asker=asker, answerer=slot.speaker, seconds=self.seconds))
        seat = asker if self.role == "ask" else slot.speaker
        humans = tuple(each.name for each in format.slots if each.speaker == seat)
        return self._set_in.settings(humans, self._model).but(
            format=format.but(slots=[short if each == slot else each for each in format.slots])
        )

    async def _turn(self, runner: Runner, text: str | None) -> None:
        """The student's words, if any, and then whatever the agent owes."""
        async with runner.working() as calls:
            if text is not None and (due := open_questioning(runner.round)):
                if self.role == "ask":
                    runner.record(Questioned(cross_examination=due.cx, finished=False, pending=text))
                else:
                    runner.answer(due, text)
            if (due := open_questioning(runner.round)) and not waiting(runner.round):
                await runner.question(due, calls)

    async def _heard(self, runner: Runner, cx: CrossExamination) -> CrossExFeedback:
        settings = runner.round.settings
        async with runner.working() as calls:
            if open_questioning(runner.round):
                runner.record(Questioned(cross_examination=cx))
            judge = parse_model(self._judge or settings.judges[0])
            return await cross_ex_feedback(
                runner.round, cx, self.role == "ask", judge, calls, runner.playbook, settings.paradigm
            )
