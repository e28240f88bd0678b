"""The rounds in the data folder."""

import asyncio
import re
import secrets
import time
from dataclasses import dataclass
from pathlib import Path

from starlette.exceptions import HTTPException

from debater.core.errors import DebaterError, InputError
from debater.core.sides import Side
from debater.journal import JOURNAL_FILE, read_round
from debater.render.labels import model_name
from debater.web.room import TRANSCRIPT_FILE, Room
from debater.web.standing import standing

MOST_RUNNING = 12
MOST_IDLE = 24
LISTED = 30

_NAME = re.compile(r"[^./\\:\x00][^/\\:\x00]{0,200}")


@dataclass(frozen=True)
class Listed:
    """A round's line on the first page."""

    name: str
    resolution: str
    state: str
    side: Side | None = None
    about: str = ""
    slots: tuple[tuple[Side, bool], ...] = ()
    fiction: bool = False
    note: str = ""


class Rooms:
    """Opens rounds by name. No name reaches outside the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._open: dict[str, Room] = {}
        self._listed: dict[str, tuple[object, Listed]] = {}

    def new_folder(self) -> Path:
        """A place for a new round, if the server has room to run one more."""
        self.refuse_if_full()
        return self.folder / f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}"

    def refuse_if_full(self) -> None:
        if sum(room.busy for room in self._open.values()) >= MOST_RUNNING:
            raise InputError(
                f"{MOST_RUNNING} rounds are running, which is the most. Wait for one, or pause it."
            )

    async def get(self, name: str) -> Room:
        """The round with this folder name, up to date."""
        if not self._is_round(name):
            raise HTTPException(404, "There is no such round. It may have been moved or deleted.")
        if name not in self._open:
            opened = await asyncio.to_thread(Room, self.folder / name)
            self._open.setdefault(name, opened)
        room = self._open[name] = self._open.pop(name)
        idle = [
            each for each in self._open.values() if not (each.viewers or each.busy or each.acting.locked())
        ]
        for each in idle[:-MOST_IDLE]:
            del self._open[each.name]
        room.refresh()
        return room

    async def close(self) -> None:
        """Stop every round. Each can be resumed."""
        await asyncio.gather(*(room.stop() for room in self._open.values()))

    def listed(self, skip: int) -> tuple[list[Listed], bool]:
        """A page of rounds, the latest changed first, and whether there are more. It reads the disk."""
        names = [path.name for path in self.folder.glob("*") if self._is_round(path.name)]
        names.sort(key=lambda name: (self.folder / name / JOURNAL_FILE).stat().st_mtime, reverse=True)
        return [self._line(name) for name in names[skip : skip + LISTED]], len(names) > skip + LISTED

    def _is_round(self, name: str) -> bool:
        path = self.folder / name / JOURNAL_FILE
        try:
            return (
                bool(_NAME.fullmatch(name)) and path.is_file() and path.resolve().is_relative_to(self.folder)
            )
        except OSError:
            return False

    def _line(self, name: str) -> Listed:
        stat = (self.folder / name / JOURNAL_FILE).stat()
        room = self._open.get(name)
        busy = room is not None and room.busy
        stamp = (stat.st_size, stat.st_mtime, busy)
        if name not in self._listed or self._listed[name][0] != stamp:
            self._listed[name] = stamp, self._read(name, busy, stat.st_mtime)
        return self._listed[name][1]

    def _read(self, name: str, busy: bool, changed: float) -> Listed:
        try:
            round = read_round(self.folder / name)
        except DebaterError:
            return Listed(name, "", "Cannot be read")
        is_transcript = (self.folder / name / TRANSCRIPT_FILE).is_file()
        now = standing(round, busy, is_transcript)
        settings = round.settings
        if is_transcript:
            who = "a transcript"
        elif settings.humans:
            who = f"you give the {', '.join(settings.humans)}"
        else:
            debaters = [speech.by for speech in round.speeches] or [settings.aff.model, settings.neg.model]
            who = ", ".join(dict.fromkeys(model_name(name) for name in debaters if name))
        about = (time.strftime("%d %b %Y, %H:%M", time.localtime(changed)), round.format.title, who)
        slots = tuple((slot.side, round.speech(slot.name) is not None) for slot in round.format.slots)
        return Listed(
            name,
            round.resolution,
            now.words,
            now.side,
            " · ".join(filter(None, about)),
            slots,
            round.is_fiction,
            settings.note,
        )
