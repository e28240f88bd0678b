"""One request to a model, and the ways it can end short of an error."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from debater.models.names import Model
from debater.models.prices import Tokens
from debater.models.prompts import Prompt

Extra = Literal["effort", "caching", "streaming", "usage", "schema"]
"""A part of a request that it can do without, if a server will not take it."""


@dataclass(frozen=True)
class Request:
    model: Model
    prompt: Prompt
    schema: type[BaseModel]
    seed: int
    effort: str = ""
    most_searches: int = 0
    """Above 0, the provider searches the web, and what it finds takes the place of the model's words."""


@dataclass(frozen=True)
class Refusal:
    """A provider's reason for declining to answer."""

    category: str = "unspecified"
    words: str = ""
    is_policy: bool = False
    """The provider named a rule of its own, so chance had little part in it."""


@dataclass(frozen=True)
class Response:
    text: str
    tokens: Tokens
    flaw: str = ""
    """Why the reply is unusable, if that is known without reading it."""
    refusal: Refusal | None = None
    is_cut_off: bool = False
    """It ran to a limit on its size, so each repeat is slow and dear."""
    cut_prompt: str = ""
    """What to tell the user, if the server read only part of the prompt."""


class Setback(Exception):
    """A failure that may pass, such as a rate limit. It is worth `tries` requests in all."""

    def __init__(self, cause: str, *, tries: int = 8, wait: float | None = None) -> None:
        super().__init__(cause)
        self.tries = tries
        self.wait = wait
