"""Who is in a chat, and what they post."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, Field

from debater.core.frozen import Frozen

Form = TypeVar("Form", bound=BaseModel)


class Message(Frozen):
    """One post in a channel."""

    text: str = ""
    """What the other members read."""
    outcome: str = ""
    """A word for how the turn went, such as "accept". The chat's order goes by it."""
    data: dict[str, Any] = Field(default_factory=dict)
    """The same in a form that a member without a model can act on."""
    pages: str = ""
    """Search results and whole cards. They are the first to go from a prompt that is too long."""
    sender: str = ""


Messages = Sequence[Message]

Clerk = Callable[[Messages], Awaitable[Message]]
"""A member without a model. It is given the channel's messages, and returns its own."""


@dataclass(frozen=True)
class Speaker(Generic[Form]):
    """A member with a model, which takes part as an AG2 agent."""

    model: str
    system: str
    reads: Callable[[Messages], list[str]]
    """The pieces of its prompt, given the channel's messages."""
    think: Callable[[str, list[str]], Awaitable[Form | None]]
    """Its model's reply to the system prompt and those pieces; None if the model will not answer."""
    form: type[Form]
    posts: Callable[[Form | None, Messages], Message]


Member = Clerk | Speaker[Any]
