"""An assistant's seat in a round: starting one, finding it again, and writing to it beside the page."""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pydantic import ValidationError

from debater.api import setup
from debater.api.runner import Hooks, Runner
from debater.core.errors import InputError
from debater.core.events import CardReadied, Event
from debater.core.frozen import Frozen
from debater.core.notes import Cut
from debater.core.rounds import Round
from debater.core.settings import Level, Settings, Team
from debater.core.sides import Side
from debater.core.speeches import Speech
from debater.core.text import one_line
from debater.core.turns import Waiting, waiting
from debater.desk import Desk
from debater.journal import JOURNAL_FILE, Journal, Playbook, home, write_whole
from debater.journal.drafts import seat_path
from debater.journal.files import validated
from debater.library import Library, practice_packet
from debater.players.drafts import Draft

PAPERS = "assistant/papers.json"
"""In a round's folder. Only rounds that have it are open to an assistant."""
NO_MODEL = Team(model="local", without=("embeddings",))
"""A side with no agents. A small model is never asked to flow, so none is called or downloaded."""

_PATIENCE_SECONDS = 10
"""How long to wait for the page to let go of the journal."""


class SeatPapers(Frozen):
    """What an assistant has in hand for one turn. It outlasts a restart of the chat's app."""

    version: int = 1
    turn: tuple[int, int] = (0, 0)
    """The round's speeches and rewinds when they were written. At any other time they are void."""
    draft: Draft = Draft()
    heard: Speech | None = None
    """The user's speech, passed on but not yet flowed and given."""
    heard_notes: tuple[str, ...] = ()
    called: tuple[str, ...] = ()
    """The moves whose cards the judge has been handed."""


class AssistantSeat:
    """One round, read afresh from its journal, which the page may be writing too."""

    def __init__(self, name: str) -> None:
        self.name = name.strip()
        folder = next((each for each in folders() if each.name == self.name), None)
        if folder is None:
            raise InputError(
                f'You have no round called "{one_line(name)[:80]}". see_round with no round lists yours.'
            )
        self.folder = folder
        self.runner = Runner(Journal(folder), Hooks())

    @property
    def round(self) -> Round:
        return self.runner.round

    @property
    def is_debating(self) -> bool:
        """False for a transcript, which is only judged."""
        return bool(self.round.settings.assistant)

    @property
    def turn(self) -> Waiting | None:
        return waiting(self.round)

    @property
    def is_my_turn(self) -> bool:
        return self.turn is not None and self.round.settings.is_assistant(self.turn.speaker)

    def drafted_at(self, slot: str) -> float | None:
        """When the user last changed their draft of this speech on the page. Its words are never read."""
        path = seat_path(self.folder, slot)
        return path.stat().st_mtime if path.is_file() else None

    @property
    def is_on_page(self) -> bool:
        """Whether the user wrote their latest speech on the page."""
        given = [each.slot for each in self.round.speeches if each.slot not in self.round.settings.assistant]
        return bool(given and self.drafted_at(given[-1]))

    def desk(self) -> Desk:
        """The assistant's desk for its next speech, or else its last. It holds only its own side's work."""
        settings, given = self.round.settings, len(self.round.speeches)
        own = [slot for slot in settings.format.slots if slot.name in settings.assistant]
        if not own:
            raise InputError("This is a transcript, in which you have no seat. Use read_for_ballot.")
        slot = next((each for each in settings.format.slots[given:] if each in own), own[-1])
        desk = self.runner.desk(slot, slot.speaker)
        desk.record = self.record
        return desk

    def ready(self) -> dict[int, Cut]:
        """The cards that the assistant has cut, by number. A card that is cut again keeps its number."""
        side, events = self.desk().side, self.runner.journal.events
        cuts = {e.cut.card.id: e.cut for e in events if isinstance(e, CardReadied) and e.seat.side is side}
        return dict(enumerate(cuts.values(), 1))

    @property
    def papers(self) -> SeatPapers:
        blank = SeatPapers(turn=self._moment)
        try:
            papers = SeatPapers.model_validate_json((self.folder / PAPERS).read_bytes())
        except (OSError, ValidationError):
            return blank
        return papers if papers.turn == blank.turn else blank

    def keep(self, **changes: object) -> None:
        # Pydantic's own encoder refuses a lone surrogate, which a model's words can hold.
        write_whole(
            self.folder / PAPERS, json.dumps(self.papers.but(**changes).model_dump(), ensure_ascii=False)
        )

    @property
    def _moment(self) -> tuple[int, int]:
        return len(self.round.speeches), self.round.rewinds

    def record(self, event: Event) -> None:
        with self._held():
            self.runner.journal.append(event)

    @contextmanager
    def taking_turn(self) -> Iterator[Runner]:
        """Hold the journal, if the round still stands where it did when it was read."""
        before = self._moment, self.turn, self.round.panel
        with self._held():
            if before != (self._moment, self.turn, self.round.panel):
                raise InputError("The round moved on just now, on the page. Call see_round.")
            yield self.runner

    @contextmanager
    def _held(self) -> Iterator[None]:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        with ExitStack() as stack:
            while True:
                try:
                    stack.enter_context(self.runner.journal.writing())
                    break
                except InputError:
                    if time.monotonic() > deadline:
                        raise
                    time.sleep(0.05)
            yield


def folders() -> list[Path]:
    """The rounds that an assistant began, the latest changed first."""
    rounds = (home() / "rounds").resolve()
    found = (path.parents[1] for path in rounds.glob(f"*/{PAPERS}"))
    own = [each for each in found if (each / JOURNAL_FILE).is_file() and each.resolve().parent == rounds]
    return sorted(own, key=lambda each: -(each / JOURNAL_FILE).stat().st_mtime)


def seats(book: Playbook, side: Side, format: str, level: Level, wpm: int | None) -> Settings:
    """A round between an assistant on this side and its user on the other, with no resolution yet."""
    ours = NO_MODEL.but(level=level)
    aff, neg = (ours if each is side else NO_MODEL for each in (Side.AFF, Side.NEG))
    seated = setup.seated(book, format=format, wpm=wpm, aff=aff, neg=neg, humans=list(Side))
    return seated.but(judges=(), assistant=setup.slots_of(seated.format, side))


def start(
    settings: Settings, resolution: str, library: Library, book: Playbook, paradigm: str
) -> AssistantSeat:
    """A new round, which is on the practice packet if it has no resolution."""
    resolution, cards = setup.topic_and_library(
        resolution,
        None if setup.is_practice_topic(resolution) else library,
        cardless=not settings.format.evidence,
    )
    chosen = {
        "resolution": resolution,
        "today": practice_packet().year if cards.is_practice else cards.latest_year,
        "paradigm": paradigm,
        "library": "" if cards.is_practice else str(cards.path.resolve()),
        "practice": cards.is_practice,
        "playbook": str(book.folder or ""),
        "prompts": book.digest(),
    }
    settings = validated(Settings, dict(settings) | chosen, "The round")
    setup.check(settings, book, needs_keys=False)
    return begin(settings)


def begin(settings: Settings, events: tuple[Event, ...] = (), transcript: str | None = None) -> AssistantSeat:
    """Make the round's folder, among those that the page lists."""
    files = {PAPERS: SeatPapers().model_dump_json()}
    files |= {} if transcript is None else {setup.TRANSCRIPT_FILE: transcript}
    folder = setup.new_folder(settings.resolution or "transcript")
    return AssistantSeat(Journal.create(folder, settings, events, files).folder.name)
