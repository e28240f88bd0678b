"""A speaker's model as an AG2 configuration, so that its calls are journalled, replayed and capped."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from ag2.context import ConversationContext
from ag2.events import BaseEvent, ModelMessage, ModelRequest, ModelResponse, TextInput

from debater.chats.members import Speaker
from debater.models.local.embedded import OwnConfig


@dataclass(frozen=True)
class Mind(OwnConfig):
    """Answers an agent with its speaker's model. The answer is empty if the model would give none."""

    speaker: Speaker[Any]

    @property
    def model(self) -> str:
        return self.speaker.model

    def create(self) -> Self:
        return self

    async def __call__(
        self, messages: Sequence[BaseEvent], context: ConversationContext, **_: object
    ) -> ModelResponse:
        request = next(message for message in reversed(messages) if isinstance(message, ModelRequest))
        pieces = [part.content for part in request.parts if isinstance(part, TextInput)]
        reply = await self.speaker.think("\n".join(context.prompt), pieces)
        return ModelResponse(ModelMessage(reply.model_dump_json() if reply else ""))
