"""The rounds in the data folder."""

import asyncio
import secrets
import time
from itertools import islice
from pathlib import Path

from starlette.exceptions import HTTPException

from debater.api.saved_rounds import ListedRound, delete_round, folders_in, is_round, listed_round
from debater.core.errors import InputError
from debater.web.access import may_open, slots_held
from debater.web.room import Room
from debater.web.visitors import Visitor

MOST_RUNNING = 12
MOST_IDLE = 24
LISTED = 30


class Rooms:
    """Opens rounds by name. No name reaches outside the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._open: dict[str, Room] = {}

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
        folder = self.folder_of(name)
        if name not in self._open:
            opened = await asyncio.to_thread(Room, folder)
            self._open.setdefault(name, opened)
        room = self._open[name] = self._open.pop(name)
        idle = [each for each in self._open.values() if not (each.viewers or each.is_ours)]
        for each in idle[:-MOST_IDLE]:
            del self._open[each.name]
        room.refresh()
        return room

    async def close(self) -> None:
        """Stop every round. Each can be resumed."""
        await asyncio.gather(*(room.stop() for room in self._open.values()))

    def folder_of(self, name: str) -> Path:
        """The folder of the round with this name, whether or not its journal can be read."""
        if not is_round(self.folder, name):
            raise HTTPException(404, "There is no such round. It may have been moved or deleted.")
        return self.folder / name

    async def delete(self, name: str) -> None:
        """Stop a round if we are playing it, and delete it."""
        folder, room = self.folder_of(name), self._open.get(name)
        async with room.acting if room else asyncio.Lock():
            if room:
                await room.stop()
            await asyncio.to_thread(delete_round, folder, within=self.folder)
        if room:
            room.refresh()

    def seating(self, student: str) -> list[Room]:
        """The open rounds in which a student has a seat, always in one order."""
        rooms = (self._open[name] for name in sorted(self._open))
        return [room for room in rooms if slots_held(student, room.round.settings)]

    def listed(self, skip: int, visitor: Visitor | None = None) -> tuple[list[ListedRound], bool]:
        """A page of a visitor's rounds, the latest first, and whether there are more. It reads the disk."""
        folders = folders_in(self.folder)
        if visitor is None or visitor.is_coach:
            lines = list(filter(None, map(self._line, folders[skip : skip + LISTED + 1])))
        else:
            every = filter(None, map(self._line, folders))
            shown = (e for e in every if e.settings and may_open(visitor, e.folder, e.settings))
            lines = list(islice(shown, skip, skip + LISTED + 1))
        return lines[:LISTED], len(lines) > LISTED

    def _line(self, folder: Path) -> ListedRound | None:
        room = self._open.get(folder.name)
        return listed_round(folder, room.busy, room.is_ours) if room else listed_round(folder)
