"""What every kind of player does."""

from typing import Protocol

from debater.core.speeches import CrossExamination, Exchange, Speech
from debater.desk import Desk


class Player(Protocol):
    """Gives one side's speeches and cross-examines, using only what its desk shows."""

    @property
    def turns(self) -> int:
        """The most times that it asks, or answers, in one cross-examination with another agent."""

    async def speak(self, desk: Desk) -> Speech:
        """A legal speech for the desk's slot."""

    async def ask(self, desk: Desk, cx: CrossExamination, count: int) -> list[Exchange]:
        """Up to `count` questions, as exchanges with no answers yet. None ends the cross-examination."""

    async def answer(self, desk: Desk, cx: CrossExamination, asked: list[Exchange]) -> list[Exchange]:
        """The exchanges with their answers."""

    async def prepare(self, desk: Desk) -> None:
        """Do what can be done for the desk's slot while a person prepares the speech before it."""
