"""One judge in one round."""

from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel

from debater.core.events import Seat
from debater.core.rounds import Round
from debater.journal import Playbook
from debater.judging.pages import how_heard
from debater.judging.paradigms import Paradigm, Preferences
from debater.models import Calls, Model, Prompt, render_prompt

Reply = TypeVar("Reply", bound=BaseModel)

LOWEST_POINTS, HIGHEST_POINTS = 25.0, 30.0


@dataclass(frozen=True)
class Chair:
    """A model's place on a panel, and its way to be asked things."""

    round: Round
    model: Model
    calls: Calls
    playbook: Playbook
    number: int = 0

    def prompt(self, task: str, **values: Any) -> Prompt:
        """The prompt in agents/judge/TASK.md."""
        example = f"{self.round.speeches[0].slot}.1" if self.round.speeches else ""
        about = {"resolution": self.round.resolution, "format": self.round.format, "example": example}
        return render_prompt(self.playbook, f"judge/{task}", **about, **how_heard(self.round), **values)

    async def ask(self, prompt: Prompt, schema: type[Reply]) -> Reply:
        seat = Seat(side=None, role="judge", chat=f"chair {self.number + 1}")
        return await self.calls.ask(self.model, prompt, schema, seat)

    async def read(self, paradigm: Paradigm) -> Paradigm:
        """The paradigm with settings that follow its statement. A small model leaves it unread."""
        if paradigm.read or self.model.profile.small:
            return paradigm
        prompt = self.prompt(
            "paradigm",
            text=paradigm.text,
            usual=paradigm.settings.model_dump(),
        )
        return paradigm.but(settings=await self.ask(prompt, Preferences), read=True)


def on_the_scale(points: float) -> float:
    """Speaker points from 25 to 30, in tenths."""
    return round(min(HIGHEST_POINTS, max(LOWEST_POINTS, points)), 1)
