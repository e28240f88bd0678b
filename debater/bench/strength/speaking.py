"""A contestant's speech at a state: played in a fork of the saved round, and read back from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from debater.api import setup
from debater.api.files import GivenFiles, check_cases, files_for
from debater.api.runner import Hooks, Runner
from debater.bench.strength.states import SAVED, WITH_FILES, SavedState
from debater.core.blocks import Files
from debater.core.errors import InputError
from debater.core.events import Called, Changed, Event, Questioned, SpeechGiven
from debater.core.settings import Settings
from debater.core.sides import Side
from debater.core.speeches import Speech
from debater.core.turns import open_questioning
from debater.journal import JOURNAL_FILE, Journal, Playbook, fork
from debater.library import Library


@dataclass(frozen=True)
class PreparedSpeech:
    """A contestant's speech, and the calls that prepared it."""

    speech: Speech
    calls: tuple[Called, ...]
    folder: Path
    prompts: str
    """The digest of the roles and workflows that it was prepared with."""
    files: str
    """Where its round keeps the speaker's files, which differs if they do; empty if it had none."""


def attempt_at(state: SavedState, contestant: str, out: Path) -> PreparedSpeech | None:
    """The speech that a contestant has given at a state, if it has."""
    folder = state.source if contestant == SAVED else state.folder_in(out) / contestant
    if not (folder / JOURNAL_FILE).exists():
        return None
    journal = Journal(folder)
    if (speech := journal.round.speech(state.slot.name)) is None:
        return None
    settings = journal.round.settings
    files = settings.files[speech.side].path if speech.side in settings.files else ""
    return PreparedSpeech(speech, _calls_for(speech, journal.events), folder, settings.prompts, files)


def _calls_for(speech: Speech, events: Sequence[Event]) -> tuple[Called, ...]:
    """Its side's calls since the speech or cross-examination before it."""
    found: tuple[Called, ...] = ()
    since: list[Called] = []
    for event in events:
        if isinstance(event, Called) and event.seat.side is speech.side:
            since.append(event)
        elif isinstance(event, SpeechGiven | Questioned):
            if isinstance(event, SpeechGiven) and event.speech.slot == speech.slot:
                found = tuple(since)
            since = []
    return found


def _seated(
    state: SavedState, player: str, model: str, library: Library | str | Path | None, book: Playbook | None
) -> Settings:
    """The round's settings with this player at the lectern, and no person or document seated from here on."""
    settings, side = state.round.settings, state.slot.side
    given = {speech.slot for speech in state.round.speeches}
    book = book or Playbook(settings.playbook)
    changes: dict[str, Any] = {
        side.value: settings.team(side).but(player=player, model=model, roles={}),
        side.opponent.value: settings.team(side.opponent).but(model=model, roles={}),
    }
    if library is not None and not settings.practice:
        changes["library"] = str(setup.topic_and_library(settings.resolution, library)[1].path.resolve())
    return settings.but(
        **changes,
        humans=[slot for slot in settings.humans if slot in given],
        cases={slot: path for slot, path in settings.cases.items() if slot in given},
        case_only=False,
        judges=(),
        cap=None,
        playbook=str(book.folder or ""),
        prompts=book.digest(),
    )


@dataclass(frozen=True)
class Lectern:
    """How a contestant is seated at a state."""

    state: SavedState
    settings: Settings
    files: Files | None


@dataclass
class Lineup:
    """What one run gives its contestants."""

    model: str
    library: Library | str | Path | None
    book: Playbook | None
    given: Mapping[Side, GivenFiles]
    at_once: int
    _read: dict[tuple[Path, Side], Files | None] = field(default_factory=dict)

    def lectern(self, state: SavedState, contestant: str) -> Lectern:
        """The contestant at a state. Only one that is named for them has files."""
        side, player = state.slot.side, contestant.removesuffix(WITH_FILES)
        settings = _seated(state, player, self.model, self.library, self.book).but(at_once=self.at_once)
        if player == contestant:
            theirs = {each: index for each, index in settings.files.items() if each is not side}
            return Lectern(state, settings.but(files=theirs), None)
        if (files := self.files(state)) is None:
            raise InputError(
                f"{contestant} has no files for {state.name}. Give them with --{side}-files, "
                f"or choose the {side.opponent}'s speeches with --slot."
            )
        settings = settings.with_files(files, only=settings.is_kept_to_files(side))
        check_cases(settings, len(state.round.speeches))
        return Lectern(state, settings, files)

    def files(self, state: SavedState) -> Files | None:
        """The speaking side's files: those given to this run, or else the saved round's."""
        side, settings = state.slot.side, state.round.settings
        if (key := (state.source, side)) not in self._read:
            if given := self.given.get(side):
                library = settings.library if self.library is None else self.library
                cards = Library.practice() if settings.practice else library
                book = self.book or Playbook(settings.playbook)
                _, (self._read[key],) = files_for(settings, {side: given}, (), cards, book)
            else:
                self._read[key] = Journal(state.source).files(side)
        return self._read[key]


async def give_speech(lectern: Lectern, folder: Path, hooks: Hooks) -> None:
    """Play the state's speech, or what is left of it, in a fork that `folder` keeps."""
    state, settings = lectern.state, lectern.settings
    started = (folder / JOURNAL_FILE).exists()
    journal = Journal(folder) if started else fork(state.source, folder, state.slot.name, settings)
    runner = Runner(journal, hooks)
    with journal.writing():
        if journal.round.speech(state.slot.name):
            return
        if lectern.files:
            journal.keep_files(lectern.files)
        if journal.round.settings != settings:
            journal.append(Changed(settings=settings))
        # Questions that the saved round never asked would make this another state.
        if due := open_questioning(journal.round):
            journal.append(Questioned(cross_examination=due.cx))
        async with runner.working() as calls:
            await runner.step(calls)
