"""An open round's audit, made in the background a speech at a time."""

from typing import NamedTuple

from debater.checks.audit import audit_speech, unchecked
from debater.core.marks import Mark
from debater.core.rounds import Round
from debater.core.speeches import CrossExamination, Speech
from debater.journal import Playbook
from debater.web.jobs import Job


class _Checked(NamedTuple):
    speech: Speech
    questioning: CrossExamination | None
    marks: list[Mark]


class Auditing:
    """Each speech is checked once, and its marks show as soon as it is."""

    def __init__(self) -> None:
        self._checked: list[_Checked] = []
        self._begun: object = None
        self._job: Job | None = None

    @property
    def error(self) -> str:
        return self._job.error if self._job else ""

    def marks(self, round: Round) -> list[list[Mark]]:
        """The marks of each of the round's speeches, as far as they have been checked."""
        found = []
        for checked, speech in zip(self._checked, round.speeches, strict=False):
            if checked.speech is not speech and checked.speech != speech:
                break
            found.append(checked.marks)
        return found

    def unchecked(self, round: Round) -> str:
        """What the marks do not cover."""
        return " ".join(unchecked(round))

    def keep_up(self, round: Round) -> None:
        """Start on whatever is new in the round, unless a check is under way."""
        said = (round.speeches, round.cross_examinations)
        if said != self._begun and not (self._job and self._job.running):
            self._begun = said
            self._job = Job("Auditing", lambda: self._check(round))

    async def _check(self, round: Round) -> None:
        kinds = Playbook(round.settings.playbook or None).position_kinds()
        for count, speech in enumerate(round.speeches):
            said = (speech, round.cross_examination(speech.slot))
            if count >= len(self._checked) or self._checked[count][:2] != said:
                self._checked = [*self._checked[:count], _Checked(*said, audit_speech(round, speech, kinds))]
