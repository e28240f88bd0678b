"""The order and times of a round's speeches."""

from typing import Literal, Self

from pydantic import Field, model_validator

from debater.core.defaults import DEFAULT_WPM
from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.core.sides import Side


class Questioning(Frozen):
    """The cross-examination that follows a speech."""

    asker: str
    answerer: str
    seconds: int = Field(gt=0)
    shared: bool = False
    """Both sides ask, as in a crossfire."""


class Slot(Frozen):
    """One speech of a format, and what it may do."""

    name: str
    title: str = ""
    aliases: tuple[str, ...] = ()
    side: Side
    speaker: str
    seconds: int = Field(gt=0)
    opens: tuple[str, ...] = ()
    """The kinds of position that it may introduce."""
    answers: bool = True
    """Whether it is a chance to answer the opponent."""
    new_arguments: bool = True
    """False where it may only extend, weigh and answer what the speech before it said."""
    task: Literal["build", "cover", "split", "collapse", "close"] = "cover"
    cards: int = Field(default=0, ge=0)
    """The most cards that an agent reads in it, besides those in the shells of new positions."""
    duty: str = ""
    """What a good speech does here, in words for the agents."""
    cx: Questioning | None = None


class Format(Frozen):
    """An event's speeches, in order."""

    name: str
    title: str = ""
    wpm: int = Field(default=DEFAULT_WPM, gt=0)
    prep_seconds: int = 0
    plans: bool = True
    evidence: bool = True
    """False where nobody reads cards, so that a round needs no library."""
    slots: tuple[Slot, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _seats_exist(self) -> Self:
        if len({slot.name.casefold() for slot in self.slots}) < len(self.slots):
            raise ValueError("two slots have the same name")
        for slot in self.slots:
            if slot.cx and not {slot.cx.asker, slot.cx.answerer} <= self.speakers.keys():
                raise ValueError(f"the cross-examination of the {slot.name} names a speaker with no speech")
        return self

    @property
    def speakers(self) -> dict[str, Side]:
        """Each speaker's side, in speaking order."""
        return {slot.speaker: slot.side for slot in self.slots}

    def slot(self, name: str) -> Slot:
        """The slot with this name or alias, in any letter case."""
        wanted = name.strip().casefold()
        by_alias = {alias.casefold(): slot for slot in self.slots for alias in slot.aliases}
        if found := (by_alias | {slot.name.casefold(): slot for slot in self.slots}).get(wanted):
            return found
        names = ", ".join(slot.name for slot in self.slots)
        raise InputError(f'{self.name} has no speech called "{name}". Choose one of {names}.')

    @property
    def chances(self) -> list[list[Slot]]:
        """The slots grouped into turns: speeches in a row by one side, like the block, are one chance."""
        turns: list[list[Slot]] = []
        for slot in self.slots:
            if turns and turns[-1][-1].side is slot.side:
                turns[-1].append(slot)
            else:
                turns.append([slot])
        return turns
