"""One request to a model, and the two ways it can end short of an error."""

from dataclasses import dataclass

from pydantic import BaseModel

from debater.models.names import Model
from debater.models.prices import Tokens
from debater.models.prompts import Prompt


@dataclass(frozen=True)
class Request:
    model: Model
    prompt: Prompt
    schema: type[BaseModel]
    seed: int


@dataclass(frozen=True)
class Response:
    text: str
    tokens: Tokens | None = None
    """None when the server did not count them."""
    flaw: str = ""
    """Why the reply is unusable, when the provider says that it is."""
    refusal: str = ""
    """The category under which the provider declined to answer, if it did."""


class Setback(Exception):
    """A failure that may pass, such as a rate limit. It is worth `tries` requests in all."""

    def __init__(self, cause: str, *, tries: int = 8, wait: float | None = None) -> None:
        super().__init__(cause)
        self.tries = tries
        self.wait = wait
