"""Drills: give one speech of a saved round again and again, and hear from the judge each time."""

import hashlib
import shutil
from pathlib import Path

from debater.api.debate import Debate
from debater.api.runner import Hooks, Runner
from debater.checks.audit import audit_speech
from debater.core.ballots import Feedback
from debater.core.defaults import DEFAULT_CAP
from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.core.marks import Mark
from debater.core.rounds import as_events
from debater.core.settings import Settings, Team
from debater.core.speeches import Speech
from debater.journal import JOURNAL_FILE, Journal, Playbook, home, read_round, read_text, write_whole
from debater.journal.paths import user_path
from debater.judging import feedback
from debater.models import Answerer, Calls, Gate, check_ready, default_judge, parse_model, run_sync
from debater.reading.documents import left_unread
from debater.reading.flowing import flowed
from debater.reading.transcripts import ReadRound, read_transcript

_ATTEMPT_FILE = "attempt.json"


class Attempt(Frozen):
    """One try at the speech."""

    version: int = 1
    number: int
    speech: Speech
    feedback: Feedback
    marks: tuple[Mark, ...]
    folder: str
    """A round of its own, which can be resumed to hear the reply."""
    notes: tuple[str, ...] = ()
    """Which of the speech's cards did not count as read."""


class Drill:
    """One speech of a saved round, a transcript or a round's document, to practise.

    Attempts are kept in the data folder, not in the round's. The judge's model flows a transcript, once.
    """

    def __init__(
        self,
        folder: str | Path,
        slot: str,
        *,
        judge: str | None = None,
        gate: Gate | None = None,
        answerer: Answerer | None = None,
    ) -> None:
        self.source = user_path(folder).resolve()
        is_saved = not self.source.exists() or (self.source / JOURNAL_FILE).is_file()
        is_saved = is_saved or self.source.name == JOURNAL_FILE
        read = ReadRound(read_round(folder)) if is_saved else read_transcript(self.source)
        original = read.round
        self.slot = original.format.slot(slot).name
        self.round = original.before(self.slot)
        """The round as it stands when the speech is due."""
        if self.round.next_slot != original.format.slot(slot):
            slots = original.format.slots
            prior = slots[slots.index(original.format.slot(slot)) - 1].name
            raise InputError(
                f"{folder} has not reached the {self.slot}. Drill an earlier speech, or resume it."
                if is_saved
                else f"{folder} has no {prior}, which comes before the {self.slot}. Drill another speech."
            )
        key = f"{self.source}\0{[speech.text for speech in self.round.speeches]}"
        self.folder = home() / "drills" / f"{hashlib.sha256(key.encode()).hexdigest()[:12]}-{self.slot}"
        self._judge = judge
        self._hooks = Hooks(gate=gate, answerer=answerer)
        self._saved = self.source if is_saved else self._flow_transcript()
        self.notes = read.notes
        """What was guessed or left out in reading a transcript and flowing it."""
        if not is_saved:
            self.round = read_round(self._saved)
            self.notes += tuple(filter(None, [self.round.settings.note]))

    def _flow_transcript(self) -> Path:
        """The folder of the round so far, flowed. A flow that is partly a guess is tried again."""
        model = parse_model(self._judge or default_judge([]))
        folder = self.folder / f"flow-{hashlib.sha256(model.name.encode()).hexdigest()[:8]}"
        if (folder / JOURNAL_FILE).is_file() and not read_round(folder).settings.note:
            return folder
        if self._hooks.answerer is None:
            check_ready(model)
        calls = Calls(cap=DEFAULT_CAP, gate=self._hooks.gate, answerer=self._hooks.answerer)
        round, notes = run_sync(flowed(self.round, calls, model, Playbook()))
        team = Team(model=model.name)
        # The folder is the user's own, whoever wrote the file: it names none of the file's models or paths.
        settings = Settings(
            resolution=round.resolution,
            format=round.format,
            wpm=round.settings.wpm,
            practice=round.settings.practice,
            aff=team,
            neg=team,
            judges=(model.name,),
            cap=DEFAULT_CAP,
            note=" ".join(notes),
        )
        shutil.rmtree(folder, ignore_errors=True)
        return Journal.create(folder, settings, as_events(round)).folder

    @property
    def attempts(self) -> list[Attempt]:
        """Every attempt so far, oldest first."""
        saved = (
            Attempt.model_validate_json(read_text(path)) for path in self.folder.glob(f"*/{_ATTEMPT_FILE}")
        )
        return sorted(saved, key=lambda attempt: attempt.number)

    def attempt(self, source: Speech | str | Path) -> Attempt:
        """Give the speech and get the judge's feedback. A str is its words, and a Path is a file."""
        number = 1 + max((int(path.name) for path in self.folder.glob("*") if path.name.isdigit()), default=0)
        original = Debate.resume(self._saved, gate=self._hooks.gate, answerer=self._hooks.answerer)
        debate = original.fork(self.slot, self.folder / str(number), humans=self.slot)
        try:
            if debate.waiting is None or debate.waiting.kind != "speech":
                debate.end_cross_examination()
            speech = debate.give(source)
        except InputError:
            shutil.rmtree(debate.folder)
            raise
        runner = Runner(Journal(debate.folder), self._hooks)
        settings = runner.round.settings

        async def heard() -> Feedback:
            async with runner.working() as calls:
                judge = parse_model(self._judge or settings.judges[0])
                return await feedback(
                    runner.round, self.slot, judge, calls, runner.playbook, settings.paradigm
                )

        attempt = Attempt(
            number=number,
            speech=speech,
            feedback=run_sync(heard()),
            marks=tuple(audit_speech(runner.round, speech, runner.playbook.position_kinds())),
            folder=str(debate.folder),
            notes=()
            if isinstance(source, Speech)
            else tuple(left_unread(source, settings.format, self.slot)),
        )
        write_whole(debate.folder / _ATTEMPT_FILE, attempt.model_dump_json())
        return attempt
