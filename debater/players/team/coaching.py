"""What the coach says of a draft. Each list is one pass over the round, so that none is skipped."""

from typing import Literal

from pydantic import BaseModel


class TheirPoint(BaseModel):
    point: str
    answers: Literal["strong", "weak", "missing"]
    better: str


class NextMove(BaseModel):
    move: str
    preempt: str


class Correction(BaseModel):
    line: int
    note: str


class Coaching(BaseModel):
    how_we_lose: str
    their_points: list[TheirPoint]
    their_next: list[NextMove]
    unused: list[str]
    tensions: list[str]
    corrections: list[Correction]

    @property
    def changes(self) -> list[str]:
        """What the writer is to act on. With nothing, the draft is accepted."""
        weak = (each for each in self.their_points if each.answers != "strong")
        return [
            *(f"They say: {each.point} Our answer is {each.answers}. Say: {each.better}" for each in weak),
            *(f"Next: {each.move} Pre-empt it: {each.preempt}" for each in self.their_next if each.preempt),
            *(f"Unused: {each}" for each in self.unused),
            *(f"Tension: {each}" for each in self.tensions),
            *(f"L{each.line}: {each.note}" if each.line > 0 else each.note for each in self.corrections),
        ]
