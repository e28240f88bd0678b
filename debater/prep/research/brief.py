"""What every step of research shares."""

from collections.abc import Callable
from dataclasses import dataclass

from debater.core.events import Seat
from debater.core.formats import Format
from debater.core.positions import Kinds
from debater.core.sides import Side
from debater.journal import Playbook
from debater.models import Calls, Model, Prompt, render_prompt
from debater.models.schemas import Reply

_MOST_WORDS = 9000
"""In a longer text, a model cuts the opening well and skims the rest."""


@dataclass(frozen=True)
class TopicBrief:
    """The topic, and the model that works on it."""

    resolution: str
    format: Format
    model: Model
    calls: Calls
    playbook: Playbook
    notify: Callable[[str], object]

    @property
    def kinds(self) -> Kinds:
        return self.playbook.position_kinds()

    def opens(self, side: Side) -> list[str]:
        """The kinds of position that the side may run, and that rest on cards."""
        named = dict.fromkeys(kind for slot in self.format.slots if slot.side is side for kind in slot.opens)
        return [name for name in named if any(part.card == "needed" for part in self.kinds[name].parts)]

    def prompt(self, task: str, /, **values: object) -> Prompt:
        return render_prompt(
            self.playbook, f"research/{task}", resolution=self.resolution, format=self.format, **values
        )

    async def ask(
        self,
        role: str,
        prompt: Prompt,
        schema: type[Reply],
        check: Callable[[Reply], str | None] | None = None,
    ) -> Reply:
        return await self.calls.ask(self.model, prompt, schema, Seat(side=None, role=role), check)


def room(model: Model) -> int:
    """The most words of sources or cards to show in one call."""
    return min(_MOST_WORDS, model.profile.context_tokens // 4)
