"""One tiny call that shows whether a model's name, key and server work."""

from pydantic import BaseModel

from debater.core.events import Seat
from debater.models.calls import Calls
from debater.models.names import Model
from debater.models.prompts import Prompt

CHECKING = Seat(side=None, role="model check")
_QUESTION = Prompt("", 'This only checks that you can be reached. Reply with {"ready": true}.')


class Readiness(BaseModel):
    ready: bool


async def try_model(model: Model | str, calls: Calls) -> None:
    """Raise, as any call would, unless the model gives a reply that fits a schema."""
    await calls.ask(model, _QUESTION, Readiness, CHECKING)
