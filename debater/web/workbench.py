"""Where one person builds one speech: at a seat, in a drill, or outside any round."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from urllib.parse import urlencode
from weakref import WeakValueDictionary

from markupsafe import Markup

from debater.api.roster import add_student, student_folder
from debater.api.runner import Hooks, Runner
from debater.core.cards import Card
from debater.core.digests import digest_of
from debater.core.errors import InputError
from debater.core.formats import Slot
from debater.core.rounds import Round
from debater.core.turns import is_finished
from debater.desk.lookup import CardLookup, heard, warnings_on
from debater.journal import Journal, Playbook, home
from debater.journal.drafts import seat_path
from debater.library import Library
from debater.web.drafts import KeptDraft, read_draft, save_draft
from debater.web.pages import piece
from debater.web.view import View

_LOCKS: WeakValueDictionary[Path, asyncio.Lock] = WeakValueDictionary()


@dataclass(frozen=True)
class _ReadSoFar:
    """A round, told from others only by the cards that have been read in it."""

    cards: tuple[tuple[str, str], ...]
    round: Round = field(compare=False)


@lru_cache(maxsize=1024)
def _warnings(card: Card, read: _ReadSoFar) -> list[str]:
    """Kept, since a draft's cards are drawn again each time that its writer pauses."""
    return warnings_on(card, read.round)


@dataclass(frozen=True)
class Workbench:
    """A draft's file, the round that it is for, and what its writer may look up."""

    path: Path
    round: Round
    slot: Slot
    book: Playbook
    lookup: Callable[[], CardLookup]
    """It may open the library, so it is called off the event loop."""
    url: str
    query: str
    has_files: bool = False
    saved: Callable[[], object] = lambda: None

    @property
    def key(self) -> str:
        """Names the draft to a page, which keeps unsent edits under it."""
        return digest_of(str(self.path), 12)

    @property
    def lock(self) -> asyncio.Lock:
        """Held from reading the draft to saving it, and while it is being given."""
        return _LOCKS.setdefault(self.path, asyncio.Lock())

    def read(self) -> KeptDraft:
        return read_draft(self.path, self.round)

    def save(self, kept: KeptDraft) -> KeptDraft:
        save_draft(self.path, kept)
        self.saved()
        return kept

    def drawn(self, kept: KeptDraft, with_flow: bool) -> Markup:
        """The parts of the builder that change."""
        return piece("builder", "state", self, kept, with_flow)

    def warnings(self, card: Card) -> list[str]:
        return _warnings(card, self._read_so_far)

    @cached_property
    def _read_so_far(self) -> _ReadSoFar:
        return _ReadSoFar(
            tuple((move.id, card.id) for move in heard(self.round) for card in move.cards), self.round
        )


def own_path(student: str, name: str) -> Path:
    """Where a draft that is no part of a round is kept. A student's goes when they are deleted."""
    return seat_path(student_folder(student) if student else home(), name)


def is_due(view: View) -> bool:
    """Whether the round is waiting for this viewer's speech."""
    return view.turn is not None and view.turn.kind == "speech" and view.is_my_turn


def _next_own(view: View) -> Slot | None:
    """The viewer's speech that is due, or else the next that will be."""
    round = view.round
    if round.next_slot is None or not view.is_live or view.room.is_transcript or is_finished(round):
        return None
    if is_due(view):
        return round.next_slot
    slots = round.format.slots[:1] if round.settings.case_only else round.format.slots
    return next((slot for slot in slots[slots.index(round.next_slot) :] if view.gives(slot.name)), None)


def workbench_of(view: View) -> Workbench | None:
    """The viewer's own: in a drill, or for their next speech, whether or not its turn has come."""
    room, slot = view.room, view.drill or _next_own(view)
    if slot is None:
        return None
    if not view.drill:
        path = seat_path(room.folder, slot.name)
    elif view.student:
        path = own_path(view.student, f"drill {room.name} {slot.name}")
    else:
        path = seat_path(room.folder, f"drill {slot.name}")
    # A drill of the opponent's speech must not open their files while the round goes on.
    has_files = slot.side in view.round.settings.files and slot.side not in view.hidden

    def lookup() -> CardLookup:
        desk = _runner(view).desk(slot, slot.speaker)
        return CardLookup(replace(desk, round=view.round, files=desk.files if has_files else None))

    def saved() -> None:
        if view.drill and view.student:
            add_student(view.student)
        # The coach watches a seat's draft. A drill's wakes nobody, since a whole class may be at one drill.
        room.drawn.clear() if view.drill else room.changed()

    url, query = f"{view.url}/draft", f"{view.query}&{urlencode({'slot': slot.name})}"
    return Workbench(path, view.round, slot, view.site.book, lookup, url, query, has_files, saved)


def own_workbench(view: View, slot: str | None = None) -> Workbench:
    """The same, as the round is now. It is refused if the page that asks is out of date."""
    bench = workbench_of(view.again())
    if bench is None or slot not in {None, bench.slot.name}:
        raise InputError("The round has moved on, and it is not the time for that. Reload the page.")
    return bench


def _runner(view: View) -> Runner:
    """The round's library and files, which are opened again only when its settings change."""
    said, settings = view.room.said, view.room.round.settings
    if said.get("runner", (None,))[0] != settings:
        # A round that was read from a document has no library of its own.
        spare = Library.practice() if view.room.round.is_fiction else Library(view.site.library)
        said["runner"] = (
            settings,
            Runner(Journal(view.room.folder), Hooks(), None if settings.library else spare),
        )
    runner: Runner = said["runner"][1]
    return runner
