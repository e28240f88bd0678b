"""The round that a drill is set in: a saved one, or a transcript that is flowed once."""

import shutil
from pathlib import Path
from typing import Any

from debater.api.attempts import DrillKind, drills_folder, now
from debater.api.runner import Hooks
from debater.api.saved_rounds import find_round
from debater.api.setup import debaters
from debater.core.defaults import DEFAULT_CAP
from debater.core.digests import digest_of
from debater.core.errors import InputError
from debater.core.rounds import Round, as_events
from debater.core.settings import Settings, Team
from debater.journal import JOURNAL_FILE, Journal, Playbook, fork, read_round
from debater.journal.paths import user_path
from debater.models import Calls, check_ready, default_debater, default_judge, parse_model, run_sync
from debater.reading.flowing import flowed
from debater.reading.transcripts import ReadRound, read_transcript


def drill_name(source: Path, round: Round, slot: str) -> str:
    """The name of a drill's folder. It changes if an earlier speech does."""
    key = f"{source}\0{[speech.text for speech in round.speeches]}"
    return f"{digest_of(key)}-{slot}"


def _located(source: str | Path) -> str | Path:
    """The path as given, or the folder of the saved round that has this name."""
    return source if user_path(source).exists() else find_round(source)


def _read(source: str | Path) -> tuple[bool, ReadRound]:
    """Whether it is a saved round, and the round in it."""
    path = user_path(source).resolve()
    is_saved = not path.exists() or (path / JOURNAL_FILE).is_file() or path.name == JOURNAL_FILE
    return is_saved, ReadRound(read_round(source)) if is_saved else read_transcript(path)


def drills_in(source: str | Path) -> dict[DrillKind, list[str]]:
    """For each kind of drill, the speeches of a round or a document that it can be set on."""
    round = _read(_located(source))[1].round
    reached = [slot for slot in round.format.slots if round.before(slot.name).next_slot == slot]
    asked = [slot.name for slot in round.format.slots if slot.cx and round.speech(slot.name)]
    return {"speech": [slot.name for slot in reached], "ask": asked, "answer": asked}


class DrillRound:
    """A round as it stood just before one speech; with `through`, just after it and before questions."""

    def __init__(self, folder: str | Path, slot: str, *, through: bool = False) -> None:
        folder = _located(folder)
        self.source = user_path(folder).resolve()
        self.is_saved, read = _read(folder)
        self.slot = read.round.format.slot(slot)
        self.notes = read.notes
        """What was guessed or left out in reading a transcript and flowing it."""
        self._through = through
        self._refuse_if_short(read.round, str(folder))
        self.round = self._so_far(read.round)
        self.name = drill_name(self.source, self.round, self.slot.name)
        self.basis = digest_of(f"{self.round.resolution} {[speech.text for speech in self.round.speeches]}")
        self._saved = self.source

    def _refuse_if_short(self, round: Round, named: str) -> None:
        slot, slots = self.slot, round.format.slots
        if self._through and slot.cx is None:
            asked = ", ".join(each.name for each in slots if each.cx)
            fix = f"Choose among {asked}." if asked else "Choose a round whose format has one."
            raise InputError(f"No cross-examination follows the {slot.name}. {fix}")
        if not self._through and round.before(slot.name).next_slot != slot:
            prior = slots[slots.index(slot) - 1].name
            raise InputError(
                f"{named} has not reached the {slot.name}. Drill an earlier speech, or resume it."
                if self.is_saved
                else f"{named} has no {prior}, which comes before the {slot.name}. Drill another speech."
            )
        if self._through and round.speech(slot.name) is None:
            raise InputError(f"{named} has no {slot.name} to ask about. Choose a speech that was given.")

    def _so_far(self, round: Round) -> Round:
        before = round.before(self.slot.name)
        return (
            before.but(speeches=(*before.speeches, round.speech(self.slot.name))) if self._through else before
        )

    def is_in(self, folder: Path) -> bool:
        """Whether the round in this folder has the same resolution and speeches, as far as the drill."""
        try:
            return DrillRound(folder, self.slot.name, through=self._through).basis == self.basis
        except InputError:
            return False

    def flow(self, judge: str | None, hooks: Hooks) -> None:
        """Have the judge's model flow a transcript, once. A flow that is partly a guess is tried again."""
        if self.is_saved:
            return
        model = parse_model(judge or default_judge([]))
        folder = drills_folder("") / self.name / f"flow-{digest_of(model.name, 8)}"
        if not (folder / JOURNAL_FILE).is_file() or read_round(folder).settings.note:
            if hooks.answerer is None:
                check_ready(model)
            calls = Calls(cap=DEFAULT_CAP, gate=hooks.gate, answerer=hooks.answerer)
            round, notes = run_sync(flowed(self.round, calls, model, Playbook()))
            team = Team(model=model.name)
            # The folder is the user's own, so it names none of the file's models or paths.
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
            Journal.create(folder, settings, as_events(round))
        self._saved, self.round = folder, read_round(folder)
        self.notes += tuple(filter(None, [self.round.settings.note]))

    def settings(self, humans: tuple[str, ...], model: str | None = None) -> Settings:
        """The round's settings with these seats for a person, agents in the rest, and no student's name."""
        settings = self.round.settings
        # A chat assistant's round has no models of its own.
        if model := model or (default_debater() if settings.assistant else None):
            teams = {"aff": settings.aff, "neg": settings.neg}
            settings = settings.but(**{side: team.but(model=model, roles={}) for side, team in teams.items()})
        return settings.but(
            humans=humans,
            students={},
            assistant=(),
            cases={slot: path for slot, path in settings.cases.items() if slot not in humans},
            case_only=False,
            judges=settings.judges or (default_judge(debaters(settings)),),
        )

    def copy(self, folder: Path, settings: Settings) -> Journal:
        """The round so far, as a new round in an empty folder."""
        if not self._through:
            return fork(self._saved, folder, self.slot.name, settings)
        # One team's document may lack the speech before, where a fork would have to start.
        journal = fork(self._saved, folder, settings.format.slots[0].name, settings)
        for event in as_events(self.round):
            journal.append(event)
        return journal

    def about(self, place: Path, student: str) -> dict[str, Any]:
        """The fields that any attempt in this round has, given its folder."""
        return {
            "number": int(place.name),
            "folder": str(place.resolve()),
            "student": student,
            "at": now(),
            "source": str(self.source),
            "resolution": self.round.resolution,
            "basis": self.basis,
            "fiction": self.round.is_fiction,
        }
