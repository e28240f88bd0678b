"""An open round's audit, made in the background a speech at a time."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from debater.checks.audit import Audit, audit_speech, unchecked
from debater.checks.audit.overclaims import TagReading
from debater.core.digests import digest_of
from debater.core.errors import InputError
from debater.core.events import Usage
from debater.core.frozen import Frozen
from debater.core.marks import Mark
from debater.core.positions import Kinds
from debater.core.rounds import Round
from debater.core.speeches import CrossExamination, Speech
from debater.journal import Playbook, write_whole
from debater.web.jobs import Job

TAGS_FILE = "tags.json"


class _Checked(NamedTuple):
    speech: Speech
    questioning: CrossExamination | None
    marks: list[Mark]
    is_read: bool
    """A model has been given its tags."""


class KeptTags(Frozen):
    """What a model made of a round's tags. It holds for a speech until that speech is given again."""

    model: str
    speeches: tuple[str, ...]
    """The digest of each speech that it was given."""
    marks: tuple[Mark, ...]
    notes: tuple[str, ...]
    """Which tags it did not read, and why."""
    usage: Usage

    def has_read(self, speech: Speech) -> bool:
        return _digest(speech) in self.speeches


def marks_of(round: Round, speech: Speech, kinds: Kinds, tags: KeptTags | None) -> list[Mark]:
    """The audit's marks on a speech, then those of a model that has read its tags."""
    doubts = tags.marks if tags and tags.has_read(speech) else ()
    return [*audit_speech(round, speech, kinds), *(mark for mark in doubts if mark.slot == speech.slot)]


class Auditing:
    """Each speech is checked once, and its marks show as soon as it is."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / TAGS_FILE
        self._checked: list[_Checked] = []
        self._begun: object = None
        self._job: Job | None = None
        self.tags: KeptTags | None = None
        self.reading: Job | None = None
        """A model's reading of the tags, under way or last ended."""
        with suppress(OSError, ValidationError):
            self.tags = KeptTags.model_validate_json(self._file.read_bytes())
        self._merged = self.tags

    @property
    def error(self) -> str:
        return self._job.error if self._job else ""

    def marks(self, round: Round) -> list[list[Mark]]:
        """The marks of each of the round's speeches, as far as they have been checked."""
        return [checked.marks for checked in self._current(round)]

    def unread(self, round: Round) -> list[str]:
        """The checked speeches with cards whose tags no model has been given."""
        return [each.speech.slot for each in self._current(round) if each.speech.cards and not each.is_read]

    def _current(self, round: Round) -> list[_Checked]:
        found = []
        for checked, speech in zip(self._checked, round.speeches, strict=False):
            if checked.speech is not speech and checked.speech != speech:
                break
            found.append(checked)
        return found

    def unchecked(self, round: Round) -> str:
        """What the marks do not cover, apart from the tags, which the page says beside its offer."""
        return " ".join(unchecked(round, TagReading("", (), (), Usage())))

    def keep_up(self, round: Round) -> None:
        """Start on whatever is new in the round, unless a check is under way."""
        said = (round.speeches, round.cross_examinations, self.tags)
        if said != self._begun and not (self._job and self._job.running):
            self._begun = said
            self._job = Job("Auditing", lambda: self._check(round))

    async def _check(self, round: Round) -> None:
        kinds, tags = Playbook(round.settings.playbook or None).position_kinds(), self.tags
        if tags is not self._merged:
            self._checked, self._merged = [], tags
        for count, speech in enumerate(round.speeches):
            said = (speech, round.cross_examination(speech.slot))
            if count >= len(self._checked) or self._checked[count][:2] != said:
                is_read = bool(tags and tags.has_read(speech))
                marks = marks_of(round, speech, kinds, tags)
                self._checked = [*self._checked[:count], _Checked(*said, marks, is_read)]

    def read_tags(self, round: Round, audit: Callable[[], Awaitable[Audit]]) -> Job:
        """Start `audit`, which has a model read this round's tags, and keep what it finds."""
        if self.reading and self.reading.running:
            raise InputError("A model is reading the tags already. Wait for it, or stop it.")

        async def read() -> None:
            found, general = await audit(), unchecked(round)
            notes = tuple(note for note in found.unchecked if note not in general)
            if not found.usage.calls:
                raise InputError(" ".join(notes))
            marks = [mark for mark in found.marks if mark.by == found.model]
            if notes:
                # A reading with gaps must not lose what an earlier one found.
                moves = {mark.moves for mark in marks}
                earlier = (mark for each in self.marks(round) for mark in each if mark.by)
                marks += [mark for mark in earlier if mark.moves not in moves]
            tags = KeptTags(
                model=found.model,
                speeches=tuple(map(_digest, round.speeches)),
                marks=tuple(marks),
                notes=notes,
                usage=found.usage,
            )
            # The round may have been deleted meanwhile, and must not get its folder back.
            if self._file.parent.is_dir():
                write_whole(self._file, tags.model_dump_json())
            self.tags = tags

        self.reading = Job("Reading the tags", read)
        return self.reading


def _digest(speech: Speech) -> str:
    tagged = [(move.id, move.text, [card.read for card in move.cards]) for move in speech.moves]
    return digest_of(repr((speech.slot, tagged)), 16)
